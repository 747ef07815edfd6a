package nodepool

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/clusterapi"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// nodeChanges is the source of the unverified mark that surge and drain set.
const nodeChanges = "the nodes"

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
	if _, err := p.edit(ctx, func(r *record) {
		if r.Roll == nil {
			r.Roll = &roll{Members: map[string]types.UID{}}
			for _, node := range slices.Concat(s.members, s.excluded) {
				r.Roll.Members[node.Name] = node.UID
			}
		}
		s.forgetDeparted(r)
		r.markUnverified(nodeChanges)
	}); err != nil {
		return nil, err
	}
	if err := p.editAll(ctx, slices.Concat(s.members, s.surge), func(node *marked) {
		node.enrol(p.target.PoolID)
		node.pin()
		node.setOutdated(s.unproven(*node))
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
	if err := p.editAll(ctx, s.leftovers(), func(node *marked) {
		if !s.inFlight(*node) {
			node.uncordon()
		}
		node.release()
	}); err != nil {
		return err
	}
	if err := p.withDeployment(ctx, func(d *clusterapi.Deployment) error { return d.Sweep(ctx) }); err != nil {
		return err
	}
	_, err = p.store.update(ctx, func(r *record) error {
		s.forgetDeparted(r)
		r.Roll = nil
		return nil
	})
	return err
}

// leftovers returns the nodes with a hold that no unit accounts for.
func (s *survey) leftovers() []marked {
	return where(s.all(), func(node marked) bool {
		return node.member.Pool == s.pool.target.PoolID && (node.hold.Pinned || node.tainted() || node.hold.Cordon && !s.inFlight(node))
	})
}

// forgetDeparted drops the units and surge nodes that are no longer in the
// cluster, and of which the scaler has nothing left to remove.
func (s *survey) forgetDeparted(r *record) {
	present := byName(s.all())
	departed := func(name string, uid types.UID) bool { return present[name].Node == nil || present[name].UID != uid }
	maps.DeleteFunc(r.Units, func(name string, u unit) bool { return departed(name, u.UID) })
	if r.Roll != nil {
		maps.DeleteFunc(r.Roll.Surge, func(name string, node surgeNode) bool {
			return departed(name, node.UID) && !s.removalIsOpen(name)
		})
	}
}
