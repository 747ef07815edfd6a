package nodepool

import (
	"context"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const defaultHealthDeadline = 10 * time.Minute

// roller takes nodes out of service within the pool's limits.
type roller struct {
	*Pool
	view    *kube.View
	drainer *evict.Drainer
}

// newRoller follows the cluster until ctx ends.
func (p *Pool) newRoller(ctx context.Context) (roller, error) {
	view, drainer, err := p.watch(ctx)
	return roller{Pool: p, view: view, drainer: drainer}, err
}

// schedule returns a roll that keeps the pool's floor, windows and health checks. units says what a roster leaves to do.
func (r roller) schedule(now *roster.Roster, units func(*roster.Roster) []rollout.Unit) (rollout.Roll, error) {
	surge, unavailable := now.Limits()
	first := now.All().ByName()
	schedule := rollout.Roll{
		Units: units(now),
		Look: func(context.Context, []string) (_ []rollout.Unit, err error) {
			if now, err = r.cachedRoster(r.view); err != nil {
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
		BatchSize:   surge + unavailable,
		CheckWindow: r.checkWindow,
		Choose:      func(admitted, inFlight []string) (string, string) { return r.choose(now, admitted, inFlight) },
		Changed:     r.view.Changed,
		Patience:    r.target.NodeWait(),
	}
	if r.target.Health == nil {
		return schedule, nil
	}
	spec := *r.target.Health
	spec.Deadline = step.Duration(spec.Deadline.Or(defaultHealthDeadline))
	monitor, err := health.NewMonitor(spec, r.clients.Health)
	schedule.Health = func(ctx context.Context) error { return monitor.Await(ctx, 0) }
	return schedule, err
}
