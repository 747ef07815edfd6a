package hostrollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// look asks the hosts again. One that is down on another's account stops the roll.
// Each start needs answers of its own, since a host may die while a slower one is still being asked.
func (r *Rollout) look(ctx context.Context, inFlight []string) ([]rollout.Unit, error) {
	// These come first, since a silent one takes long.
	serving := r.askExcluded(ctx)
	idle := slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool { return slices.Contains(inFlight, u.Name) })
	err := askEach(idle, func(u *unit) error { return r.askVersion(ctx, u) })
	if ctx.Err() != nil {
		return nil, fmt.Errorf("stopped while asking the hosts: %w", context.Cause(ctx))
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
