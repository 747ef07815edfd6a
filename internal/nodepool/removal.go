package nodepool

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// finishRemovals repeats the open removals of nodes that have left the cluster.
func (p *Pool) finishRemovals(ctx context.Context, drainer *evict.Drainer, now *roster.Roster) error {
	present := now.Surge.ByName()
	for _, name := range p.capacity.OpenRemovals(now) {
		if present[name].Node != nil {
			continue
		}
		if err := p.remove(progress.WithUnit(ctx, name), drainer, now.Record.Roll.Surge[name].AsNode(name)); err != nil {
			return err
		}
	}
	return nil
}

// remove hands an empty surge node back: to the spares, or to the scaler.
func (p *Pool) remove(ctx context.Context, drainer *evict.Drainer, node *corev1.Node) error {
	progress.Phase(ctx, "removing")
	_, err := p.store.Edit(ctx, func(rec *record.Record) { rec.SetSurgeState(node, record.SurgeRemoving) })
	var now *roster.Roster
	if err == nil {
		now, err = p.liveRoster(ctx)
	}
	if err == nil {
		err = p.capacity.Remove(ctx, drainer.View(), now, node)
	}
	if err == nil {
		_, err = p.store.Edit(ctx, func(rec *record.Record) {
			delete(rec.Roll.Surge, node.Name)
			delete(rec.Units, node.Name)
		})
	}
	return update.Failure(node.Name, "cannot be removed", err, scaleInRemedy)
}

func (p *Pool) removeSurge(ctx context.Context, drainer *evict.Drainer, now *roster.Roster) error {
	if _, err := drainer.Assess(now.Surge.Names()); err != nil {
		return err
	}
	if err := p.capacity.CheckRemoval(ctx); err != nil {
		return err
	}
	schedule, err := p.schedule(drainer, now, func(now *roster.Roster) []rollout.Unit { return now.Removals(drainer.HasPods) })
	if err != nil {
		return err
	}
	// One after another, each would take the pods of the last, and move them again.
	schedule.NoCanary = true
	nodes, tenants := now.Surge.ByName(), tenantsOfSurge(drainer, now)
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		return update.Failure(unit.Name, "cannot leave the pool", p.updates.Node(nodes[unit.Name].Node, drainer).Retire(ctx, tenants), scaleInRemedy)
	}
	// One removal at a time keeps the size that the scaler is told right. None follows
	// a failed one, since a scaler that took the wrong machine would take another.
	var removing sync.Mutex
	var failed string
	schedule.Finish = func(ctx context.Context, name string) error {
		removing.Lock()
		defer removing.Unlock()
		if failed != "" {
			return &step.Failure{Summary: "Node " + name + " is empty, and was not removed", Cause: fmt.Errorf("the removal of %s failed before it", failed)}
		}
		err := p.remove(ctx, drainer, nodes[name].Node)
		if err != nil {
			failed = name
		}
		return err
	}
	return schedule.Run(ctx)
}

// tenantsOfSurge is counted before any eviction, since the surge nodes may share workloads and take each other's pods.
func tenantsOfSurge(drainer *evict.Drainer, now *roster.Roster) (tenants record.Tenants) {
	for _, node := range now.Surge {
		begun, _ := now.Record.UnitOf(node.Node)
		tenants = tenants.With(begun.Tenants).With(drainer.TenantsOf(node.Name))
	}
	return tenants
}
