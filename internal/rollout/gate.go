package rollout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// The gate is these two checks. Every disruption passes both, be it a first try, a resume, a revert or a withdrawal.

// checkWindow lets load be disturbed only in a maintenance window.
func (r Roll) checkWindow(ctx context.Context, disturbsLoad bool) error {
	if !disturbsLoad || r.CheckWindow == nil {
		return nil
	}
	return r.CheckWindow(ctx)
}

// lacksRoom says what an available unit must wait for before it is taken, going by the last look. A
// unit that is down counts whoever caused it, and so does one that this run has taken and not given back.
func (s *scheduler) lacksRoom() (waitingFor string) {
	if s.Retires {
		return s.lacksSuccessors()
	}
	taken := slices.Concat(names(s.inFlight), s.failed)
	available, down := 0, slices.Clone(taken)
	for _, unit := range s.seen {
		switch {
		case slices.Contains(taken, unit.Name):
		case unit.Available:
			available++
		default:
			down = append(down, unit.Name)
		}
	}
	if available > s.Floor {
		return ""
	}
	waitingFor = "more than " + step.Count(s.Floor, s.Noun) + " to be available"
	if len(down) > 0 {
		waitingFor += " (out of service: " + step.Names(down) + ")"
	}
	return waitingFor
}

// lacksSuccessors is lacksRoom for a roll that retires its units.
func (s *scheduler) lacksSuccessors() (waitingFor string) {
	serving := where(slices.Collect(maps.Values(s.seen)), func(unit Unit) bool { return unit.Progress == Done && unit.Available })
	if len(serving) >= s.Floor {
		return ""
	}
	return fmt.Sprintf("%s to be available (%d now)", step.Count(s.Floor, "new "+s.Noun), len(serving))
}

// checkWithdrawal is the gate for a unit after which health has failed. It needs
// no window if this run began the unit or put it back in service, since it only undoes that.
func (s *scheduler) checkWithdrawal(ctx context.Context, admitted Unit) error {
	if err := s.look(ctx); err != nil {
		return err
	}
	now := s.seen[admitted.Name]
	if obstacle := s.lacksRoom(); now.Available && obstacle != "" {
		return errors.New("that needs " + obstacle)
	}
	if s.checkWindow(ctx, admitted.Progress == OnTrial && admitted.CarriesLoad && admitted.Available) != nil {
		return errors.New("that needs an open maintenance window")
	}
	return nil
}
