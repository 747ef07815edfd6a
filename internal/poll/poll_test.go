package poll_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestPausesGrowToTheLongest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pauses []time.Duration
		last := time.Now()
		require.NoError(t, poll.Until(t.Context(), time.Second, func() (bool, error) {
			pauses, last = append(pauses, time.Since(last)), time.Now()
			return len(pauses) == 20, nil
		}))
		assert.Equal(t, []time.Duration{0, 100 * time.Millisecond, 125 * time.Millisecond}, pauses[:3])
		assert.Equal(t, []time.Duration{time.Second, time.Second}, pauses[18:])
	})
}

func TestAwaitSaysWhyItEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		await := func(ctx context.Context, answer error) error {
			return poll.Await(ctx, time.Minute, "db2", func(context.Context) error { return answer })
		}
		require.NoError(t, await(t.Context(), nil))
		require.EqualError(t, await(t.Context(), errors.New("it is down")), "gave up after 1m0s waiting for db2: it is down")
		require.EqualError(t, await(t.Context(), &step.Failure{Summary: "Login refused"}), "Login refused")

		ctx, cancel := context.WithCancelCause(t.Context())
		time.AfterFunc(time.Second, func() { cancel(errors.New("the lease is lost")) })
		require.EqualError(t, await(ctx, errors.New("it is down")), "stopped while waiting for db2: the lease is lost")
	})
}
