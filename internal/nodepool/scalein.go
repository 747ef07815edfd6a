package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const scaleInRemedy = "Mend the cause, or name the node in `exclude` to keep it, then apply again."

// ScaleIn drains and removes the surge nodes, and ends the roll.
type ScaleIn struct {
	*Pool
	warnings []step.Warning
}

// Observe implements step.Step.
func (si *ScaleIn) Observe(ctx context.Context) (step.Status, error) {
	return si.observe(ctx, func(now *roster.Roster) []string {
		var pending []string
		for _, node := range now.Surge {
			pending = append(pending, "node "+node.Name+": held as a surge node")
		}
		if len(pending) == 0 && now.Record.HoldsSurge() {
			pending = append(pending, "pool "+si.target.Name+": its surge is not released")
		}
		return pending
	})
}

// Run implements step.Step.
func (si *ScaleIn) Run(ctx context.Context) error {
	return si.exclusively(ctx, "cannot be scaled in", func(ctx context.Context, now *roster.Roster) (err error) {
		if !now.Record.HoldsSurge() {
			return si.store.CheckTarget(now.Record)
		}
		if err := si.checkScaleIn(now); err != nil {
			return err
		}
		si.warnings, err = si.scaleIn(ctx, now)
		return err
	})
}

// Warnings implements step.Warner.
func (si *ScaleIn) Warnings() []step.Warning { return si.warnings }

func (p *Pool) checkScaleIn(now *roster.Roster) error {
	if err := p.store.CheckTarget(now.Record); err != nil {
		return err
	}
	if len(now.Record.Unverified) > 0 {
		return &step.Failure{
			Summary: "Pool " + p.target.Name + " is not verified",
			Cause:   fmt.Errorf("no verification has passed since the change to %s", step.Names(slices.Collect(maps.Keys(now.Record.Unverified)))),
			Remedy:  "Give an upgrade_verification this pool's `nodepool`, put its receipt in the `after` of scale-in, and apply again.",
		}
	}
	// A node that joined in answer to the surge is about to go, whatever it lacks.
	rest, newcomers := *now, p.capacity.Newcomers(now).ByName()
	rest.Members = now.Members.Where(func(node record.Node) bool { return newcomers[node.Name].Node == nil })
	if len(now.Surge) > 0 && len(rest.Members) < now.Size() {
		return &step.Failure{
			Summary: "Pool " + p.target.Name + " still needs its surge",
			Cause:   fmt.Errorf("it began the roll with %s, and would end with %d", step.Count(now.Size(), "node"), len(rest.Members)),
			Remedy:  "Replace the lost nodes. Or name in `exclude` either them, to accept a smaller pool, or the surge nodes, to keep them.",
		}
	}
	return p.checkUpToDate(&rest, "its surge can go")
}

func (p *Pool) scaleIn(ctx context.Context, now *roster.Roster) ([]step.Warning, error) {
	now, err := p.adoptNewcomers(ctx, now)
	if err != nil {
		return nil, err
	}
	r, err := p.newRoller(ctx)
	if err != nil {
		return nil, err
	}
	// Only a live roster can say that no surge node is left.
	for {
		if err := r.finishRemovals(ctx, now); err != nil {
			return nil, err
		}
		if len(now.Surge) == 0 {
			break
		}
		if err := r.removeSurge(ctx, now); err != nil {
			return nil, err
		}
		if now, err = p.liveRoster(ctx); err != nil {
			return nil, err
		}
	}
	if now, err = p.liveRoster(ctx); err != nil {
		return nil, err
	}
	awaited, err := p.capacity.Settle(ctx, now)
	if err != nil {
		return nil, err
	}
	kept := now.Excluded.Where(func(node record.Node) bool { return now.Record.SurgeStateOf(node.Node) != "" })
	if err := p.disown(ctx, kept); err != nil {
		return nil, err
	}
	return p.scaleInWarnings(kept, awaited), p.closeRoll(ctx)
}

func (r roller) removeSurge(ctx context.Context, now *roster.Roster) error {
	if _, err := r.drainer.Assess(now.Surge.Names()); err != nil {
		return err
	}
	if err := r.capacity.CheckRemoval(ctx); err != nil {
		return err
	}
	schedule, err := r.schedule(now, func(now *roster.Roster) []rollout.Unit { return now.Removals(r.drainer.HasPods) })
	if err != nil {
		return err
	}
	// One after another, each would take the pods of the last, and move them again.
	schedule.NoCanary = true
	nodes, tenants := now.Surge.ByName(), r.tenantsOfSurge(now)
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		return nodeFailure(unit.Name, "cannot leave the pool", r.retire(ctx, nodes[unit.Name].Node, tenants), scaleInRemedy)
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
		err := r.remove(ctx, nodes[name].Node)
		if err != nil {
			failed = name
		}
		return err
	}
	return schedule.Run(ctx)
}

// disown leaves surge nodes as they are, cordoned or not, to the operator.
func (p *Pool) disown(ctx context.Context, nodes record.Nodes) error {
	if err := p.store.EditNodes(ctx, nodes, func(node *record.Node) { node.Hold.Cordon = false }); err != nil {
		return err
	}
	_, err := p.store.Edit(ctx, func(r *record.Record) {
		for _, node := range nodes {
			delete(r.Units, node.Name)
		}
	})
	return err
}

func (p *Pool) scaleInWarnings(kept record.Nodes, awaited int) []step.Warning {
	var warnings []step.Warning
	if len(kept) > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + p.target.Name + " keeps " + step.Count(len(kept), "excluded surge node"),
			Detail:  "Scale-in leaves " + step.Names(kept.Names()) + " to you, cordoned or not as it found them.",
		})
	}
	if awaited > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + p.target.Name + " may still grow",
			Detail: "The scaler was asked for " + step.Count(awaited, "node") + " that never joined. " +
				"Lower the pool's size by hand: doing so from here would let the scaler pick a node in use.",
		})
	}
	return warnings
}

// tenantsOfSurge is counted before any eviction, since the surge nodes may share workloads and take each other's pods.
func (r roller) tenantsOfSurge(now *roster.Roster) (tenants record.Tenants) {
	for _, node := range now.Surge {
		begun, _ := now.Record.UnitOf(node.Node)
		tenants = tenants.With(begun.Tenants).With(r.drainer.TenantsOf(node.Name))
	}
	return tenants
}

// retire empties a surge node, and waits for its tenants and those given.
func (r roller) retire(ctx context.Context, node *corev1.Node, tenants record.Tenants) error {
	before := r.store.Latest()
	if before.SurgeStateOf(node) == record.SurgeRemoving {
		return nil
	}
	if err := r.checkNoData(node); err != nil {
		return err
	}
	attempt, tenants := record.Token(), tenants.With(r.drainer.TenantsOf(node.Name))
	v, err := r.begin(ctx, node, func(rec *record.Record) {
		if rec.SurgeStateOf(node) != record.SurgeLeaving {
			rec.EditUnit(node, func(u *record.Unit) { u.Attempt, u.Tenants = attempt, tenants })
			rec.SetSurgeState(node, record.SurgeLeaving)
		}
	})
	if err != nil {
		return err
	}
	// Nothing can run on a node that is down, and it has left in any case.
	v.hasLeft = !kube.NodeReady(node)
	if _, err := v.store.EditNode(ctx, node, (*record.Node).Cordon); err != nil {
		return err
	}
	if err := v.vacate(ctx); err != nil {
		return err
	}
	if err := errors.Join(v.machine.sweep(ctx), r.checkNoData(node)); err != nil {
		return err
	}
	return r.drainer.AwaitRecovery(ctx, v.unit.Tenants)
}

func (r roller) checkNoData(node *corev1.Node) error {
	claims := r.drainer.BoundClaims(node)
	if len(claims) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: "Surge node " + node.Name + " holds data",
		Cause:   fmt.Errorf("the volumes of %s can be reached from no other node", step.Names(claims)),
		Remedy:  "Move the data and delete the claims, or name the node in `exclude` to keep it. Then apply again.",
	}
}
