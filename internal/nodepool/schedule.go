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
	first := now.All().ByName()
	schedule := rollout.Roll{
		Units: units(now),
		Look: func(context.Context, []string) (_ []rollout.Unit, err error) {
			if now, err = p.cachedRoster(drainer.View()); err != nil {
				return nil, err
			}
			// A node that has taken another's name counts towards the floor, and its own work is for the next pass.
			seen, nodes := units(now), now.All().ByName()
			for i, unit := range seen {
				if was, ok := first[unit.Name]; ok && was.UID != nodes[unit.Name].UID {
					seen[i].Progress = rollout.Done
				}
			}
			return seen, nil
		},
		Noun:        "node",
		Floor:       now.Floor(),
		BatchSize:   now.BatchSize(),
		CheckWindow: p.checkWindow,
		Choose:      func(admitted, inFlight []string) (string, string) { return admit(drainer, now, admitted, inFlight) },
		Changed:     drainer.View().Changed,
		Patience:    p.target.NodeWait(),
	}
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
