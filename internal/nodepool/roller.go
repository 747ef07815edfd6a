package nodepool

import (
	"context"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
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

// schedule returns a roll that keeps the pool's floor, windows and health checks. units says what a survey leaves to do.
func (r roller) schedule(s *survey, units func(*survey) []rollout.Unit) (rollout.Roll, error) {
	surge, unavailable := s.limits()
	first := s.all().ByName()
	schedule := rollout.Roll{
		Units: units(s),
		Look: func(context.Context, []string) (_ []rollout.Unit, err error) {
			if s, err = r.glance(r.view); err != nil {
				return nil, err
			}
			// A node that has taken another's name counts towards the floor, and its own work is for the next pass.
			now, nodes := units(s), s.all().ByName()
			for i, unit := range now {
				if was, ok := first[unit.Name]; ok && was.UID != nodes[unit.Name].UID {
					now[i].Progress = rollout.Done
				}
			}
			return now, nil
		},
		Noun:        "node",
		Floor:       s.floor(),
		BatchSize:   surge + unavailable,
		CheckWindow: r.checkWindow,
		Choose:      func(admitted, inFlight []string) (string, string) { return r.choose(s, admitted, inFlight) },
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
