package nodepool

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// removalIsOpen reports whether the scaler has yet to confirm a removal. A Node
// that is gone does not show that its machine is.
func (s *survey) removalIsOpen(name string) bool {
	return s.record.Roll != nil && s.record.Roll.Surge[name].State == record.SurgeRemoving &&
		s.pool.target.Standby() == nil && !s.pool.target.Excludes(name)
}

// finishRemovals repeats the open removals of nodes that have left the cluster.
func (r roller) finishRemovals(ctx context.Context, s *survey) error {
	if s.record.Roll == nil {
		return nil
	}
	present := s.surge.ByName()
	for _, name := range slices.Sorted(maps.Keys(s.record.Roll.Surge)) {
		if present[name].Node != nil || !s.removalIsOpen(name) {
			continue
		}
		if err := r.remove(progress.WithUnit(ctx, name), s.record.Roll.Surge[name].AsNode(name)); err != nil {
			return err
		}
	}
	return nil
}

// remove hands an empty surge node back: to the spares, or to the scaler.
func (r roller) remove(ctx context.Context, node *corev1.Node) error {
	progress.Phase(ctx, "removing")
	_, err := r.store.Edit(ctx, func(rec *record.Record) { rec.SetSurgeState(node, record.SurgeRemoving) })
	switch {
	case err != nil:
	case r.target.Standby() != nil:
		_, err = r.store.EditNode(ctx, node, func(spare *record.Node) {
			spare.Spec.Unschedulable, spare.Hold.Cordon = true, false
			spare.Release()
		})
	default:
		err = r.removeMachine(ctx, node)
	}
	if err == nil {
		_, err = r.store.Edit(ctx, func(rec *record.Record) {
			delete(rec.Roll.Surge, node.Name)
			delete(rec.Units, node.Name)
		})
	}
	return nodeFailure(node.Name, "cannot be removed", err, scaleInRemedy)
}

// removeMachine confirms that this node left, and no other in its place.
func (r roller) removeMachine(ctx context.Context, node *corev1.Node) error {
	s, err := r.survey(ctx)
	if err != nil {
		return err
	}
	size := s.population()
	if slices.ContainsFunc(s.surge, func(other record.Node) bool { return other.UID == node.UID }) {
		size--
	} else if heir, err := r.view.Nodes.Get(node.Name); err == nil && heir.UID != node.UID {
		// The scaler would remove the node that has the name now.
		return nil
	}
	machines, err := r.scaler(ctx)
	if err != nil {
		return err
	}
	if err := machines.Remove(ctx, node, size); err != nil {
		return err
	}
	return r.view.Until(ctx, r.target.NodeWait(), func(context.Context) (string, error) {
		if _, present := r.seen(node); !present {
			return "", nil
		}
		lost := s.members.Where(func(member record.Node) bool { _, present := r.seen(member.Node); return !present })
		if len(lost) > 0 {
			return "", fmt.Errorf("%s left the cluster in its place: the scaler must remove exactly the node that it is given", step.Names(lost.Names()))
		}
		return "the node to leave the cluster", nil
	})
}
