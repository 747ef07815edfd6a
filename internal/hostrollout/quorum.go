package hostrollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// questionPatience bounds the wait for an excluded host, which may well be dead.
const questionPatience = 10 * time.Second

// askExcluded lists the excluded hosts whose service answers. Only min_available has any asked.
func (r *Rollout) askExcluded(ctx context.Context) (serving []string) {
	ctx, cancel := context.WithTimeout(ctx, questionPatience)
	defer cancel()
	for i, answers := range parallel.Map(r.excluded, func(h host.Named) bool {
		seen := &unit{Unit: &hostrecord.Unit{Named: h}}
		return r.askVersion(ctx, seen) == nil && seen.running != nil
	}) {
		if answers {
			serving = append(serving, r.excluded[i].Name)
		}
	}
	return serving
}

// checkFloor fails if too few hosts would serve, given how many of the rollout's own would.
func (r *Rollout) checkFloor(own int, excludedServing []string) error {
	left := own + len(excludedServing)
	if left >= r.spec.MinAvailable {
		return nil
	}
	var silent []string
	for _, h := range r.excluded {
		if !slices.Contains(excludedServing, h.Name) {
			silent = append(silent, h.Name)
		}
	}
	return &step.Failure{
		Summary: "No host of " + r.spec.ID() + " can be spared", Attribute: "min_available",
		Cause:  fmt.Errorf("that would leave %d serving, and min_available is %d: there is no answer from the excluded %s", left, r.spec.MinAvailable, step.Names(silent)),
		Remedy: "Bring it back or replace it, then apply again.",
	}
}

// majorityWarnings take every excluded host for down.
func (r *Rollout) majorityWarnings(batchSize int) []step.Warning {
	all, left := len(r.spec.Hosts), max(len(r.units)-batchSize, 0)
	if r.spec.MinAvailable > 0 || len(r.units) == all || left > all/2 {
		return nil
	}
	return []step.Warning{{
		Summary: r.spec.ID() + " may lose its quorum",
		Detail: fmt.Sprintf("If the excluded hosts are down, only %d of %d will serve at times. If the service needs a majority, "+
			"set min_available = %d, and the rollout will not go below that.", left, all, all/2+1),
	}}
}

// leaders are those that say so, and those that cannot be asked.
func (r *Rollout) leaders(ctx context.Context, names []string) (leaders []string) {
	command := r.spec.Commands.IsLeader
	if command == nil {
		return nil
	}
	for i, leads := range parallel.Map(names, func(name string) bool {
		_, err := host.Output(ctx, r.byName[name], command.Command(r.env(r.byName[name])))
		_, denies := errors.AsType[*host.ExitError](err)
		return !denies
	}) {
		if leads {
			leaders = append(leaders, names[i])
		}
	}
	return leaders
}

// leaderLast is a rollout.Choice. A leader that went earlier would hand over to a host that has yet to restart.
func (r *Rollout) leaderLast(ctx context.Context, admitted, inFlight []string) (name, waitingFor string) {
	leaders := r.leaders(ctx, admitted)
	switch follower := slices.IndexFunc(admitted, func(name string) bool { return !slices.Contains(leaders, name) }); {
	case follower >= 0:
		return admitted[follower], ""
	case len(inFlight) > 0:
		return "", "the other hosts, since " + admitted[0] + " is the leader"
	}
	return admitted[0], ""
}
