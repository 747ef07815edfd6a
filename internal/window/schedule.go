package window

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	attribute  = "maintenance_windows"
	MaxWindows = 100

	// Paused is the summary of every error that a closed window causes. Pipelines match it, so it never changes.
	Paused = step.Paused + " outside the maintenance windows"
)

// Schedule is the maintenance_windows attribute. With no window, it is always open.
type Schedule []Window

// Clock tells the time of the system to be changed, since the runner's may be wrong.
type Clock func(context.Context) (time.Time, error)

// Validate reports every problem.
func (s Schedule) Validate() error {
	_, err := s.read()
	return err
}

func (s Schedule) read() ([]rule, error) {
	if len(s) > MaxWindows {
		return nil, step.Invalid(attribute, fmt.Errorf("it has %d windows, and the limit is %d", len(s), MaxWindows))
	}
	rules, problems := make([]rule, len(s)), make([]error, len(s))
	for i, w := range s {
		rules[i], problems[i] = w.read(fmt.Sprintf("%s[%d]", attribute, i))
	}
	return rules, errors.Join(problems...)
}

// Check returns a Failure with the summary [Paused] unless a window is open.
func (s Schedule) Check(ctx context.Context, clock Clock) error {
	closure, err := s.closure(ctx, clock)
	if err != nil || closure == "" {
		return err
	}
	return &step.Failure{Summary: Paused, Cause: errors.New(closure), Remedy: "Apply again in a window to carry on."}
}

// Warnings says at plan time that an apply would pause.
func (s Schedule) Warnings(ctx context.Context, clock Clock) []step.Warning {
	closure, err := s.closure(ctx, clock)
	switch {
	case err != nil:
		return []step.Warning{{Kind: "window", Summary: "Cannot tell whether a maintenance window is open", Detail: err.Error()}}
	case closure != "":
		return []step.Warning{{
			Kind: "window", Summary: "No maintenance window is open", Detail: closure + ". An apply would pause before it disrupts anything new.",
		}}
	}
	return nil
}

// closure is empty while a window is open.
func (s Schedule) closure(ctx context.Context, clock Clock) (string, error) {
	rules, err := s.read()
	if err != nil || len(rules) == 0 {
		return "", err
	}
	now, err := clock(ctx)
	if err != nil {
		return "", fmt.Errorf("read the time for %s: %w", attribute, err)
	}
	var next time.Time
	for _, r := range rules {
		if opens, ok := r.opening(now); ok && (next.IsZero() || opens.Before(next)) {
			next = opens
		}
	}
	switch {
	case next.IsZero():
		return "Every window is in the past: add one to " + attribute, nil
	case next.After(now):
		return fmt.Sprintf("The next opens on %s at %s (%s)", next.Weekday(), next.Format(time.RFC3339), next.Location()), nil
	}
	return "", nil
}
