package nodepool

import (
	"context"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// writeBootFiles is for nodes that already run what is required, and returns a new roster.
// That takes no node out of service. But a bad boot file breaks the next boot, so it is a roll like any other.
func (p *Pool) writeBootFiles(ctx context.Context, now *roster.Roster, transient record.Nodes) (*roster.Roster, error) {
	if len(transient) == 0 {
		return now, nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	drainer, err := p.watch(ctx)
	if err != nil {
		return nil, err
	}
	nodes := transient.ByName()
	schedule, err := p.schedule(drainer, now, func(now *roster.Roster) []rollout.Unit {
		return now.BootFileWrites(transient.Names(), drainer.HasPods)
	})
	if err != nil {
		return nil, err
	}
	schedule.Floor, schedule.Choose, schedule.Stages = 0, nil, *p.staged(record.InPlace, now.Stages())
	schedule.Prepare = func(ctx context.Context, _ []string) error {
		_, err := p.store.Edit(ctx, func(r *record.Record) { r.MarkUnverified(record.NodeChanges) })
		return err
	}
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		return update.Failure(unit.Name, "cannot get its boot files", p.updates.WriteBootFiles(ctx, nodes[unit.Name]), inspectRemedy)
	}
	if err := schedule.Run(ctx); err != nil {
		return nil, err
	}
	return p.adoptedRoster(ctx)
}
