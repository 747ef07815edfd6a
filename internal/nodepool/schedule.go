package nodepool

import (
	"context"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const defaultHealthDeadline = 10 * time.Minute

// schedule returns a roll that keeps the pool's floor, windows and health checks. units says what a roster leaves to do.
func (p *Pool) schedule(drainer *evict.Drainer, now *roster.Roster, units func(*roster.Roster) []rollout.Unit) (rollout.Roll, error) {
	schedule := now.Schedule(units, func() (_ *roster.Roster, err error) {
		now, err = p.cachedRoster(drainer.View())
		return now, err
	})
	schedule.CheckWindow, schedule.Changed = p.checkWindow, drainer.View().Changed
	schedule.Choose = func(admitted, inFlight []string) (string, string) { return choose(drainer, now, admitted, inFlight) }
	if p.target.Health == nil {
		return schedule, nil
	}
	spec := *p.target.Health
	spec.Deadline = step.Duration(spec.Deadline.Or(defaultHealthDeadline))
	monitor, err := health.NewMonitor(spec, p.clients.Health)
	schedule.Health = func(ctx context.Context) error { return monitor.Await(ctx, 0) }
	return schedule, err
}

// watch follows the cluster until ctx ends.
func (p *Pool) watch(ctx context.Context) (*evict.Drainer, error) {
	return evict.Watch(ctx, p.cluster, p.target.Eviction, p.clients.Queues)
}
