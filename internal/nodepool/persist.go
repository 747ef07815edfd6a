package nodepool

import (
	"context"
	"errors"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// persist writes the boot files of nodes that already run what is required, and returns a new roster.
// That takes no node out of service. But a bad boot file breaks the next boot, so it is a roll like any other.
func (p *Pool) persist(ctx context.Context, now *roster.Roster, transient record.Nodes) (*roster.Roster, error) {
	if len(transient) == 0 {
		return now, nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r, err := p.newRoller(ctx)
	if err != nil {
		return nil, err
	}
	nodes := transient.ByName()
	schedule, err := r.schedule(now, func(now *roster.Roster) []rollout.Unit {
		return now.BootFileWrites(transient.Names(), r.drainer.HasPods)
	})
	if err != nil {
		return nil, err
	}
	schedule.Floor, schedule.Choose = 0, nil
	schedule.Prepare = func(ctx context.Context, _ []string) error {
		_, err := p.store.Edit(ctx, func(r *record.Record) { r.MarkUnverified(record.NodeChanges) })
		return err
	}
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		return nodeFailure(unit.Name, "cannot get its boot files", p.writeBootFiles(ctx, nodes[unit.Name]), inspectRemedy)
	}
	if err := schedule.Run(ctx); err != nil {
		return nil, err
	}
	return p.adoptedRoster(ctx)
}

func (p *Pool) writeBootFiles(ctx context.Context, node record.Node) error {
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	for _, change := range node.Unproven(p.target.Config) {
		absent, err := p.check(ctx, m, change)
		if errors.Is(absent, nodeconfig.ErrTransient) {
			change = change.Adopt()
			progress.Phase(ctx, "running "+change.Name)
			if err = p.noteWritten(ctx, node, change); err == nil {
				err = runJob(ctx, m, change.Name, jobOn(node.Node, change.Name, record.Token(), change.Command(m.env)))
			}
		}
		if err != nil {
			return err
		}
	}
	return p.inspectNode(ctx, node)
}
