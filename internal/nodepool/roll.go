package nodepool

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/clusterapi"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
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
func (p *Pool) openRoll(ctx context.Context, s *survey) (*survey, error) {
	if _, err := p.store.Edit(ctx, func(r *record.Record) {
		if r.Roll == nil {
			r.Roll = &record.Roll{Members: map[string]types.UID{}}
			for _, node := range slices.Concat(s.members, s.excluded) {
				r.Roll.Members[node.Name] = node.UID
			}
		}
		s.forgetDeparted(r)
		r.MarkUnverified(record.NodeChanges)
	}); err != nil {
		return nil, err
	}
	if err := p.store.EditNodes(ctx, slices.Concat(s.members, s.surge), func(node *record.Node) {
		node.Enrol(p.target.PoolID)
		node.Pin()
		node.SetOutdated(s.unproven(*node))
	}); err != nil {
		return nil, err
	}
	return p.resurvey(ctx)
}

// closeRoll releases the roll's holds, and only then forgets it.
func (p *Pool) closeRoll(ctx context.Context) error {
	s, err := p.survey(ctx)
	if err != nil {
		return err
	}
	if err := p.store.EditNodes(ctx, s.leftovers(), func(node *record.Node) {
		if !s.inFlight(*node) {
			node.Uncordon()
		}
		node.Release()
	}); err != nil {
		return err
	}
	if err := p.withDeployment(ctx, func(d *clusterapi.Deployment) error { return d.Sweep(ctx) }); err != nil {
		return err
	}
	_, err = p.store.Update(ctx, func(r *record.Record) error {
		s.forgetDeparted(r)
		r.Roll = nil
		return nil
	})
	return err
}

// leftovers returns the nodes with a hold that no unit accounts for.
func (s *survey) leftovers() record.Nodes {
	return s.all().Where(func(node record.Node) bool {
		return node.Member.Pool == s.pool.target.PoolID && (node.Hold.Pinned || node.Tainted() || node.Hold.Cordon && !s.inFlight(node))
	})
}

// forgetDeparted drops the units and surge nodes that are no longer in the
// cluster, and of which the scaler has nothing left to remove.
func (s *survey) forgetDeparted(r *record.Record) {
	present := s.all().ByName()
	departed := func(name string, uid types.UID) bool { return present[name].Node == nil || present[name].UID != uid }
	maps.DeleteFunc(r.Units, func(name string, u record.Unit) bool { return departed(name, u.UID) })
	if r.Roll != nil {
		maps.DeleteFunc(r.Roll.Surge, func(name string, node record.SurgeNode) bool {
			return departed(name, node.UID) && !s.removalIsOpen(name)
		})
	}
}
