package hostrollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// round is the last time that all hosts were asked for their version.
type round struct {
	ended time.Time
	// skipped were in flight when it began.
	skipped []string
	// overtaken is set once a host has finished after its end.
	overtaken atomic.Bool
}

// stands is true in the moment after a round, when the places of the hosts that finished during it are filled.
func (last *round) stands() bool {
	return time.Since(last.ended) < 100*time.Millisecond && !last.overtaken.Load()
}

// look asks the hosts again. One that is down on another's account stops the roll.
func (r *Rollout) look(ctx context.Context, inFlight []string) ([]rollout.Unit, error) {
	// These come first, since a silent one takes long.
	serving := r.askExcluded(ctx)
	idle := slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool { return slices.Contains(inFlight, u.Name) })
	onlySkipped := len(inFlight) > 0 && r.lastRound.stands()
	err := askEach(idle, func(u *unit) error {
		if onlySkipped && !slices.Contains(r.lastRound.skipped, u.Name) {
			return u.err
		}
		return r.askVersion(ctx, u)
	})
	if ctx.Err() != nil {
		return nil, fmt.Errorf("stopped while asking the hosts: %w", context.Cause(ctx))
	}
	if !onlySkipped {
		r.lastRound.ended, r.lastRound.skipped = time.Now(), inFlight
		r.lastRound.overtaken.Store(false)
	}
	return append(r.facts(idle), bystanders(serving)...), errors.Join(err, r.obstacles(idle))
}

// checkOthers is look for a host's own work, which may not change the other units.
func (r *Rollout) checkOthers(ctx context.Context) error {
	serving := r.askExcluded(ctx)
	others := parallel.Map(r.units, func(u *unit) *unit {
		if u.taken.Load() {
			return nil
		}
		seen := &unit{Unit: &hostrecord.Unit{Named: u.Named}}
		if err := r.askVersion(ctx, seen); err != nil {
			seen.down = err
		}
		if u.taken.Load() {
			return nil
		}
		return seen
	})
	others = slices.DeleteFunc(others, func(u *unit) bool { return u == nil })
	return cmp.Or(context.Cause(ctx), r.obstacles(others), r.checkFloor(len(others), serving))
}
