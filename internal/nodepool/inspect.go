package nodepool

import (
	"context"
	"errors"
	"slices"
	"sync"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

const inspectRemedy = "Mend the cause, or name the node in `exclude`, then apply again."

// spareThoseThatComply leaves outdated only the nodes that need a drain, and those returned, whose boot files must wait.
func (p *Pool) spareThoseThatComply(ctx context.Context, now *roster.Roster) (*roster.Roster, record.Nodes, error) {
	now, transient, err := p.inspect(ctx, now)
	// Nodes in flight go first, and may be why health fails.
	if err != nil || slices.ContainsFunc(now.Work(), now.InFlight) {
		return now, transient, err
	}
	now, err = p.writeBootFiles(ctx, now, transient)
	return now, nil, err
}

// inspect marks the outdated members that turn out to comply, so that they are never
// disrupted, and returns a new roster. The transient ones comply only until their next boot.
func (p *Pool) inspect(ctx context.Context, now *roster.Roster) (_ *roster.Roster, transient record.Nodes, _ error) {
	candidates := now.Work().Where(func(node record.Node) bool {
		checkable := !slices.ContainsFunc(node.Unproven(p.target.Config), func(change nodeconfig.Change) bool { return !change.Checkable() })
		isNew := now.Progress(node) == rollout.Behind && now.Record.SurgeStateOf(node.Node) == ""
		return kube.NodeReady(node.Node) && (isNew && checkable || now.Progress(node) == rollout.OnTrial)
	})
	if len(candidates) == 0 {
		return now, nil, nil
	}
	var found sync.Map
	err := parallel.Each(candidates, func(node record.Node) (err error) {
		ctx := progress.WithUnit(ctx, node.Name)
		if now.InFlight(node) {
			err = p.updates.Recheck(ctx, node)
		} else if err = p.updates.Inspect(ctx, node); errors.Is(err, nodeconfig.ErrTransient) {
			found.Store(node.Name, true)
			return nil
		}
		return update.Failure(node.Name, "cannot be inspected", err, inspectRemedy)
	})
	if err != nil {
		return nil, nil, err
	}
	now, err = p.adoptedRoster(ctx)
	return now, candidates.Where(func(node record.Node) bool { _, ok := found.Load(node.Name); return ok }), err
}
