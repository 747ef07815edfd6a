package nodepool

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// finishRemovals repeats the open removals of nodes that have left the cluster.
func (r roller) finishRemovals(ctx context.Context, now *roster.Roster) error {
	present := now.Surge.ByName()
	for _, name := range r.openRemovals(now) {
		if present[name].Node != nil {
			continue
		}
		if err := r.remove(progress.WithUnit(ctx, name), now.Record.Roll.Surge[name].AsNode(name)); err != nil {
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
	now, err := r.liveRoster(ctx)
	if err != nil {
		return err
	}
	size := len(now.Population())
	if slices.ContainsFunc(now.Surge, func(other record.Node) bool { return other.UID == node.UID }) {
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
		lost := now.Members.Where(func(member record.Node) bool { _, present := r.seen(member.Node); return !present })
		if len(lost) > 0 {
			return "", fmt.Errorf("%s left the cluster in its place: the scaler must remove exactly the node that it is given", step.Names(lost.Names()))
		}
		return "the node to leave the cluster", nil
	})
}

// openRemovals names the surge nodes whose removal the scaler has yet to confirm. A Node
// that is gone does not show that its machine is.
func (p *Pool) openRemovals(now *roster.Roster) []string {
	if now.Record.Roll == nil || p.target.Standby() != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(now.Record.Roll.Surge)), func(name string) bool {
		return now.Record.Roll.Surge[name].State != record.SurgeRemoving || p.target.Excludes(name)
	})
}
