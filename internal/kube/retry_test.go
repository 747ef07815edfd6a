package kube_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

func TestRetryGoesThroughPassingFaultsAndStopsAtALastingOne(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		nodes := corev1.Resource("nodes")
		lasting := apierrors.NewNotFound(nodes, "w3")
		replies := []error{
			apierrors.NewConflict(nodes, "w3", errors.New("changed")),
			apierrors.NewTooManyRequests("busy", 1),
			apierrors.NewUnauthorized("expired"),
			fmt.Errorf("wrapped: %w", apierrors.NewServiceUnavailable("restarting")),
			&url.Error{Op: "Get", Err: io.EOF},
			apierrors.NewForbidden(nodes, "w3", errors.New("the roles are not read yet")),
			lasting,
			nil,
		}

		err := kube.Retry(t.Context(), func() (err error) {
			err, replies = replies[0], replies[1:]
			return err
		})

		assert.Equal(t, lasting, err)
	})
}

func TestRetryTakesARefusalForFinalUnlessTheServerHasJustBeenAway(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		start, refusal := time.Now(), apierrors.NewForbidden(corev1.Resource("nodes"), "w3", errors.New("no"))
		require.ErrorIs(t, kube.Retry(t.Context(), func() error { return refusal }), refusal)
		assert.Zero(t, time.Since(start))

		require.ErrorIs(t, kube.Retry(kube.ExpectRestart(t.Context()), func() error { return refusal }), refusal)
		assert.GreaterOrEqual(t, time.Since(start), 10*time.Second)

		start = time.Now()
		var reply error = &url.Error{Op: "Get", Err: io.EOF}
		require.ErrorIs(t, kube.Retry(t.Context(), func() (err error) {
			err, reply = reply, refusal
			return err
		}), refusal)
		assert.WithinRange(t, time.Now(), start.Add(10*time.Second), start.Add(20*time.Second))
	})
}

func TestRetryGivesUpAfterAboutAMinute(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		start, fault := time.Now(), apierrors.NewServiceUnavailable("restarting")

		require.ErrorIs(t, kube.Retry(t.Context(), func() error { return fault }), fault)

		assert.WithinRange(t, time.Now(), start.Add(time.Minute), start.Add(70*time.Second))
	})
}

func TestRetryStopsWithItsContextAndKeepsTheFault(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		fault, calls := apierrors.NewServiceUnavailable("restarting"), 0

		err := kube.Retry(ctx, func() error {
			if calls++; calls < 3 {
				return fault
			}
			cancel()
			return &url.Error{Op: "Get", Err: ctx.Err()}
		})

		require.ErrorIs(t, err, fault)
		assert.Equal(t, 3, calls)
	})
}
