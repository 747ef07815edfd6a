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
	err := p.handBack(ctx, drainer, node,
		func(r *record.Record) { r.SetSurgeState(node, record.SurgeRemoving) },
		func(r *record.Record, _ int) { delete(r.Roll.Surge, node.Name) })
	return update.Failure(node.Name, "cannot be removed", err, scaleInRemedy)
}

// handBack takes an empty node out of the pool, between two edits of the record. The second gets the size that is left.
func (p *Pool) handBack(ctx context.Context, drainer *evict.Drainer, node *corev1.Node, begin func(*record.Record), end func(*record.Record, int)) error {
	progress.Phase(ctx, "removing")
	if _, err := p.store.Edit(ctx, begin); err != nil {
		return err
	}
	now, err := p.liveRoster(ctx)
	if err != nil {
		return err
	}
	if err := p.capacity.Remove(ctx, drainer.View(), now, node); err != nil {
		return err
	}
	left := now.Population().Where(func(other record.Node) bool { return other.UID != node.UID })
	_, err = p.store.Edit(ctx, func(r *record.Record) {
		end(r, len(left))
		delete(r.Units, node.Name)
	})
	return err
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
	nodes, tenants := now.Surge.ByName(), tenantsOf(drainer, now, now.Surge)
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		return update.Failure(unit.Name, "cannot leave the pool", p.updates.Node(nodes[unit.Name].Node, drainer).Retire(ctx, tenants), scaleInRemedy)
	}
	schedule.Finish = oneAtATime(func(ctx context.Context, name string) error { return p.remove(ctx, drainer, nodes[name].Node) })
	return schedule.Run(ctx)
}

// oneAtATime keeps the size that the scaler is told right. No removal follows
// a failed one, since a scaler that took the wrong machine would take another.
func oneAtATime(remove func(ctx context.Context, name string) error) func(context.Context, string) error {
	var removing sync.Mutex
	var failed string
	return func(ctx context.Context, name string) error {
		removing.Lock()
		defer removing.Unlock()
		if failed != "" {
			return &step.Failure{Summary: "Node " + name + " is empty, and was not removed", Cause: fmt.Errorf("the removal of %s failed before it", failed)}
		}
		err := remove(ctx, name)
		if err != nil {
			failed = name
		}
		return err
	}
}

// tenantsOf is counted before any eviction, since the nodes may share workloads and take each other's pods.
func tenantsOf(drainer *evict.Drainer, now *roster.Roster, nodes record.Nodes) (tenants record.Tenants) {
	for _, node := range nodes {
		begun, _ := now.Record.UnitOf(node.Node)
		tenants = tenants.With(begun.Tenants).With(drainer.TenantsOf(node.Name))
	}
	return tenants
}
