package nodepool

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// finishRemovals repeats the open removals of nodes that have left the cluster.
func (r roller) finishRemovals(ctx context.Context, now *roster.Roster) error {
	present := now.Surge.ByName()
	for _, name := range r.capacity.OpenRemovals(now) {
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
	var now *roster.Roster
	if err == nil {
		now, err = r.liveRoster(ctx)
	}
	if err == nil {
		err = r.capacity.Remove(ctx, r.view, now, node)
	}
	if err == nil {
		_, err = r.store.Edit(ctx, func(rec *record.Record) {
			delete(rec.Roll.Surge, node.Name)
			delete(rec.Units, node.Name)
		})
	}
	return nodeFailure(node.Name, "cannot be removed", err, scaleInRemedy)
}
