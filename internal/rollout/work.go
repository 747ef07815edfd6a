package rollout

import (
	"context"
	"errors"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// outcome ends a unit's time in flight, or its fetch.
type outcome struct {
	unit Unit
	err  error
	// unhealthy means that err is that of Health, after the unit's Work.
	unhealthy bool
	ofFetch   bool
}

func (s *scheduler) start(ctx context.Context, unit Unit, work func(context.Context, Unit) outcome) {
	s.inFlight = append(s.inFlight, unit)
	go func() {
		ctx := progress.WithUnit(progress.WithTally(ctx, s.tally), unit.Name)
		result := work(ctx, unit)
		if result.unit = unit; result.err != nil {
			s.halted.Store(true)
		}
		if result.err != nil && !result.unhealthy && s.Diagnose != nil && ctx.Err() == nil {
			result.err = step.WithNote(result.err, s.Diagnose(ctx, unit.Name))
		}
		switch {
		case result.err == nil:
			s.tally.Finish()
			progress.Rest(ctx, "done")
		case !result.unhealthy:
			progress.Rest(ctx, "stopped")
		}
		s.outcomes <- result
	}()
}

func (s *scheduler) do(ctx context.Context, unit Unit) outcome {
	if err := s.Work(ctx, unit); err != nil {
		return outcome{err: err}
	}
	if err := s.awaitHealth(ctx); err != nil {
		return outcome{err: err, unhealthy: ctx.Err() == nil}
	}
	if s.Finish == nil {
		return outcome{}
	}
	return outcome{err: s.Finish(ctx, unit.Name)}
}

func (s *scheduler) awaitHealth(ctx context.Context) error {
	if s.Health == nil {
		return nil
	}
	progress.Phase(ctx, "checking health")
	return s.Health(ctx)
}

func (s *scheduler) record(ctx context.Context, result outcome) {
	if result.ofFetch {
		s.recordFetch(result)
		return
	}
	s.inFlight = without(s.inFlight, result.unit.Name)
	switch {
	case result.unhealthy:
		s.withdraw(ctx, result.unit, result.err)
	case result.err != nil:
		s.failed, s.failures = append(s.failed, result.unit.Name), append(s.failures, result.err)
	default:
		s.finished++
		s.count(result.unit)
	}
}

// withdraw takes a unit out of service again if the gate lets it, and has it fail either way.
func (s *scheduler) withdraw(ctx context.Context, unit Unit, unhealthy error) {
	var refusal error
	if s.Withdraw != nil {
		refusal = s.checkWithdrawal(ctx, unit)
	}
	s.start(ctx, unit, func(ctx context.Context, unit Unit) outcome {
		stopped := &step.Failure{
			Summary: "Health checks fail after " + unit.Name,
			Remedy:  "Mend the cause or revert the configuration, then apply again. It resumes with " + unit.Name + ".",
		}
		if refusal != nil {
			stopped.Cause = fmt.Errorf("%s stays in service, since it cannot be taken out: %w", unit.Name, refusal)
		} else if s.Withdraw != nil {
			if err := s.Withdraw(ctx, unit.Name); err != nil {
				stopped.Cause = fmt.Errorf("%s could not be taken out of service again: %w", unit.Name, err)
			}
		}
		return outcome{err: errors.Join(stopped, unhealthy)}
	})
}
