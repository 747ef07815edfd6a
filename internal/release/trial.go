package release

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func (s Spec) verification() *health.Verification {
	return &health.Verification{Spec: *s.Health, StableFor: time.Duration(s.StableFor)}
}

func (s Spec) validateTrial() error {
	switch {
	case s.Health != nil:
		return errors.Join(s.verification().Validate(), s.Health.RefuseOVN("a release has no OVN deployment"))
	case s.StableFor > 0:
		return step.Invalid("stable_for", errors.New("it needs `health`, which says what must stay well"))
	}
	return nil
}

func (s *Step) trialWarnings(ctx context.Context) []step.Warning {
	if s.spec.Health == nil {
		return nil
	}
	verification := s.spec.verification()
	verification.Dependencies = s.Health
	warnings, _ := verification.Preflight(ctx) // It has no errors.
	return warnings
}

// monitor is nil without health checks.
func (s *Step) monitor() (*health.Monitor, error) {
	if s.spec.Health == nil {
		return nil, nil
	}
	return health.NewMonitor(*s.spec.Health, s.Health)
}

// trial is what a new revision must pass once it is ready, or nil. The checks get
// health.deadline in all, or else ready_timeout to come online.
func (s *Step) trial(monitor *health.Monitor, patience helm.Patience) func(context.Context) error {
	if monitor == nil {
		return nil
	}
	stableFor := time.Duration(s.spec.StableFor)
	return func(ctx context.Context) error {
		limit := s.spec.Health.Deadline.Or(patience.Each + stableFor)
		if !patience.Until.IsZero() {
			limit = min(limit, time.Until(patience.Until)+stableFor)
		}
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		progress.Phase(ctx, "checking health")
		if failure, ok := errors.AsType[*step.Failure](monitor.AwaitWithNoLapse(ctx, stableFor)); ok {
			return fmt.Errorf("it was ready, but its health checks did not pass. %w", failure.Cause)
		}
		return nil
	}
}
