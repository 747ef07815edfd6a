package nodepool

import (
	"context"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
)

// adoptNewcomers makes surge nodes of those that were asked for and have joined.
func (p *Pool) adoptNewcomers(ctx context.Context, now *roster.Roster) (_ *roster.Roster, err error) {
	if err := p.awaitReplacements(ctx, now); err != nil {
		return nil, err
	}
	if newcomers := p.capacity.Newcomers(now); len(newcomers) > 0 {
		if now.Record, err = p.store.Edit(ctx, func(r *record.Record) {
			for _, node := range newcomers {
				if r.SurgeStateOf(node.Node) == "" {
					r.SetSurgeState(node.Node, record.SurgeAdded)
					r.Roll.Awaited--
				}
			}
		}); err != nil {
			return nil, err
		}
	}
	unheld := now.All().Where(func(node record.Node) bool {
		return now.Record.SurgeStateOf(node.Node) == record.SurgeAdded && !node.Hold.Pinned
	})
	if len(unheld) == 0 {
		return now, nil
	}
	if err := p.store.EditNodes(ctx, unheld, func(node *record.Node) {
		node.Enrol(p.target.PoolID)
		node.Pin()
		// A spare's cordon becomes ours to lift.
		node.Spec.Unschedulable, node.Hold.Cordon = true, true
	}); err != nil {
		return nil, err
	}
	return p.liveRoster(ctx)
}

// awaitReplacements has the replacement of a surge node taken for one, and not for a member that stays.
func (p *Pool) awaitReplacements(ctx context.Context, now *roster.Roster) (err error) {
	if replaced := p.capacity.Replaced(now); len(replaced) > 0 {
		now.Record, err = p.store.Edit(ctx, func(r *record.Record) {
			before := len(r.Roll.Surge)
			maps.DeleteFunc(r.Roll.Surge, func(name string, _ record.SurgeNode) bool { return slices.Contains(replaced, name) })
			r.Roll.Awaited += before - len(r.Roll.Surge)
		})
	}
	return err
}

// adoptedRoster adopts the nodes that joined since the last roster. Taken for
// members, they would be asked for again and never removed.
func (p *Pool) adoptedRoster(ctx context.Context) (*roster.Roster, error) {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return nil, err
	}
	return p.adoptNewcomers(ctx, now)
}
