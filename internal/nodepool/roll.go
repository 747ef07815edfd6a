package nodepool

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// checkWindow comes before each hold and each unit.
func (p *Pool) checkWindow(ctx context.Context) error {
	return p.target.Windows.Check(ctx, p.cluster.Now)
}

// WindowWarnings says at plan time that a change on the pool would pause.
func (p *Pool) WindowWarnings(ctx context.Context) []step.Warning {
	return p.target.Windows.Warnings(ctx, p.cluster.Now)
}

// openRoll records the pool's size unless a roll has, and takes the holds that
// last for the roll.
func (p *Pool) openRoll(ctx context.Context, now *roster.Roster) (*roster.Roster, error) {
	if _, err := p.store.Edit(ctx, func(r *record.Record) {
		if r.Roll == nil {
			r.Roll = &record.Roll{Members: map[string]types.UID{}}
			for _, node := range slices.Concat(now.Members, now.Excluded) {
				r.Roll.Members[node.Name] = node.UID
			}
		}
		now.ForgetDeparted(r, p.capacity.OpenRemovals(now))
		r.MarkUnverified(record.NodeChanges)
	}); err != nil {
		return nil, err
	}
	if err := p.store.EditNodes(ctx, now.Counted(), func(node *record.Node) {
		node.Enrol(p.target.PoolID)
		node.Pin()
		node.SetOutdated(now.IsOutdated(*node))
	}); err != nil {
		return nil, err
	}
	return p.adoptedRoster(ctx)
}

// closeRoll releases the roll's holds, and only then forgets it.
func (p *Pool) closeRoll(ctx context.Context) error {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return err
	}
	if err := p.store.EditNodes(ctx, now.Leftovers(), func(node *record.Node) {
		if !now.InFlight(*node) {
			node.Uncordon()
		}
		node.Release()
	}); err != nil {
		return err
	}
	if err := p.capacity.Sweep(ctx); err != nil {
		return err
	}
	_, err = p.store.Update(ctx, func(r *record.Record) error {
		now.ForgetDeparted(r, p.capacity.OpenRemovals(now))
		r.Roll = nil
		return nil
	})
	return err
}
