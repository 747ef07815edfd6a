package kube

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

// startingTime is how long an API server that was away may refuse everyone, until it has read the roles.
const startingTime = 10 * time.Second

type restartKey struct{}

// ExpectRestart is for work that restarts an API server. Under it, [Retry] doubts a refusal even with no outage before it.
func ExpectRestart(ctx context.Context) context.Context {
	return context.WithValue(ctx, restartKey{}, true)
}

// Retry repeats a call through conflicts and passing faults of the API server,
// for about a minute. A reply can be lost after the write took effect, so the
// call must be safe to repeat. When ctx ends, it returns the fault that it was
// waiting out.
func Retry(ctx context.Context, call func() error) error {
	const patience = time.Minute
	deadline := time.Now().Add(patience)
	delay := wait.Backoff{Duration: 10 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 9}
	var fault error
	var lastOutage time.Time
	if ctx.Value(restartKey{}) != nil {
		lastOutage = time.Now()
	}
	for {
		err := call()
		if fault != nil && ctx.Err() != nil && errors.Is(err, ctx.Err()) {
			return fault
		}
		if isOutage(err) {
			lastOutage = time.Now()
		}
		starting := apierrors.IsForbidden(err) && time.Since(lastOutage) < startingTime
		if !IsTransient(err) && !starting || time.Now().After(deadline) {
			return err
		}
		fault = err
		select {
		case <-ctx.Done():
			return err
		case <-time.After(delay.Step()):
		}
	}
}

// IsTransient reports whether the same request may succeed later. A 401 counts,
// because it makes an exec plugin fetch a new token.
func IsTransient(err error) bool {
	return isOutage(err) || apierrors.IsConflict(err) || apierrors.IsTooManyRequests(err) || apierrors.IsUnauthorized(err)
}

func isOutage(err error) bool {
	var status apierrors.APIStatus
	if errors.As(err, &status) {
		return status.Status().Code >= http.StatusInternalServerError
	}
	var transport *url.Error
	var untrusted *tls.CertificateVerificationError
	return errors.As(err, &transport) && !errors.As(err, &untrusted)
}
