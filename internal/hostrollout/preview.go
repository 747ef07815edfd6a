package hostrollout

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

func (r *Rollout) preview(ctx context.Context) (warnings []step.Warning) {
	roll := r.roll()
	byVersion := map[string][]string{}
	count := 0
	for _, u := range r.units {
		if !r.due(u) {
			continue
		}
		if count++; u.running != nil && !r.complies(u) {
			byVersion[u.running.Bare()] = append(byVersion[u.running.Bare()], u.Name)
		}
	}
	if count == 0 {
		return roll.Stages.Warnings(r.spec.ID())
	}
	if slices.ContainsFunc(roll.Units, rollout.Unit.NeedsWindow) {
		warnings = r.spec.Windows.Warnings(ctx, host.Clock(r.units[0]))
	}
	warnings = append(warnings, r.majorityWarnings(roll.BatchSize)...)
	roll.BatchSize = max(min(roll.BatchSize, len(roll.Units)-roll.Floor), 1)
	leaders := r.leaders(ctx, slices.Concat(slices.Collect(maps.Values(byVersion))...))
	slices.SortStableFunc(roll.Units, func(a, b rollout.Unit) int { return slices.Index(leaders, a.Name) - slices.Index(leaders, b.Name) })
	lines := []string{roll.Preview()}
	if len(leaders) > 0 {
		lines = append(lines, "The leader, now "+step.Names(leaders)+", goes last.")
	}
	for _, from := range slices.Sorted(maps.Keys(byVersion)) {
		lines = append(lines, fmt.Sprintf("From %s: %s.", from, step.Names(byVersion[from])))
	}
	commands := host.SetAmong(r.spec.Commands.byName(), "prepare", "leave", "stop", "install", "start", "rejoin")
	lines = append(lines, "Each gets the commands "+strings.Join(commands, ", ")+". None reboots, unless a command does that.", roll.Stages.Preview())
	return append(warnings, step.Warning{
		Summary: fmt.Sprintf("%s will be %sd to %s on %s", r.spec.ID(), r.direction, r.target.Bare(), step.Count(count, "host")),
		Detail:  strings.TrimSpace(strings.Join(lines, "\n")),
	})
}

func (r *Rollout) isAhead(u *unit) bool {
	had, known := u.lastVersion()
	return known && r.target.Before(had)
}

// lastVersion is the one that runs, or else the one that was last seen to.
func (u *unit) lastVersion() (_ version.Version, known bool) {
	if u.running != nil {
		return *u.running, true
	}
	had, err := version.Parse(u.Mark.Ran)
	return had, err == nil
}
