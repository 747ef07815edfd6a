package nodepool

import (
	"context"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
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
	monitor, err := p.monitor()
	schedule.Health = func(ctx context.Context) error { return monitor.Await(ctx, 0) }
	return schedule, err
}

func (p *Pool) monitor() (*health.Monitor, error) {
	spec := *p.target.Health
	spec.Deadline = step.Duration(spec.Deadline.Or(defaultHealthDeadline))
	return health.NewMonitor(spec, p.clients.Health)
}

// staged lets a roster's stages soak, and keep their record in the pool's.
func (p *Pool) staged(kind record.RollKind, stages rollout.Stages) *rollout.Stages {
	stages.Save = func(ctx context.Context, waves rollout.WaveRecord) error {
		_, err := p.store.Edit(ctx, func(r *record.Record) {
			if r.Waves == nil {
				r.Waves = map[record.RollKind]rollout.WaveRecord{}
			}
			r.Waves[kind] = waves
		})
		return err
	}
	stages.Soak = func(ctx context.Context, stableFor time.Duration) error {
		monitor, err := p.monitor()
		if err != nil {
			return err
		}
		return monitor.Soak(ctx, stableFor)
	}
	return &stages
}

// watch follows the cluster until ctx ends.
func (p *Pool) watch(ctx context.Context) (*evict.Drainer, error) {
	return evict.Watch(ctx, p.cluster, p.target.Eviction, p.clients.Queues)
}
