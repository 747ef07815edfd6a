// Package poll asks again and again, where there is nothing to watch.
package poll

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Until calls done at once, and then after pauses that grow to longest, until it
// holds or fails. When ctx ends first, the error is its cause.
func Until(ctx context.Context, longest time.Duration, done func() (bool, error)) error {
	pauses := wait.Backoff{Duration: longest / 10, Factor: 1.25, Cap: longest, Steps: math.MaxInt}
	var failure error
	if pauses.DelayFunc().Until(ctx, true, true, func(context.Context) (finished bool, _ error) {
		finished, failure = done()
		return finished || failure != nil, nil
	}) != nil {
		return context.Cause(ctx)
	}
	return failure
}

// Seen is the start of an error, to follow what a wait wants.
func Seen(err error) string {
	return fmt.Sprintf(" (%.160s)", strings.Join(strings.Fields(err.Error()), " "))
}

// Await repeats a probe until it passes or gives a step.Failure, and reports the wait. what follows "waiting for".
func Await(ctx context.Context, limit time.Duration, what string, probe func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	last := errors.New("no answer")
	err := Until(limited, 500*time.Millisecond, func() (bool, error) {
		err := probe(limited)
		if err == nil || step.IsFailure(err) {
			return true, err
		}
		if limited.Err() == nil {
			last = err
			progress.Waiting(limited, what+Seen(err))
		}
		return false, nil
	})
	switch {
	case err == nil || step.IsFailure(err):
		return err
	case ctx.Err() != nil:
		return fmt.Errorf("stopped while waiting for %s: %w", what, err)
	}
	return fmt.Errorf("gave up after %s waiting for %s: %w", limit, what, last)
}
