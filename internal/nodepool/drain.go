package nodepool

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Drain brings every member up to date, a few at a time.
type Drain struct{ Pool *Pool }

// Locate implements step.Locator.
func (d Drain) Locate(ctx context.Context) (string, error) { return d.Pool.Locate(ctx) }

// Observe implements step.Step.
func (d Drain) Observe(ctx context.Context) (step.Status, error) {
	p := d.Pool
	return p.observe(ctx, func(now *roster.Roster) []string {
		pending := now.Undone()
		for _, node := range now.SurgeIn(record.SurgeAdded, record.SurgeServing).Where(now.InFlight) {
			pending = append(pending, "surge node "+node.Name+": its change was interrupted")
		}
		if len(pending) == 0 && now.RollIsSpent() {
			pending = append(pending, "pool "+p.target.Name+": the taints and annotations of its last roll are not removed")
		}
		return pending
	})
}

// Run implements step.Step.
func (d Drain) Run(ctx context.Context) error {
	p := d.Pool
	return p.exclusively(ctx, "cannot be rolled", func(ctx context.Context, now *roster.Roster) (err error) {
		if err := p.store.CheckTarget(now.Record); err != nil {
			return err
		}
		// A node may join during a pass, so passes go on until one finds no work.
		for {
			if now, err = p.adoptNewcomers(ctx, now); err != nil {
				return err
			}
			var transient record.Nodes
			if now, transient, err = p.spareThoseThatComply(ctx, now); err != nil {
				return err
			}
			if len(now.Work()) == 0 {
				break
			}
			if err := p.rollOnce(ctx, now, transient); err != nil {
				return err
			}
			if now, err = p.liveRoster(ctx); err != nil {
				return err
			}
		}
		return p.conclude(ctx, now)
	})
}

// conclude follows the last node.
func (p *Pool) conclude(ctx context.Context, now *roster.Roster) error {
	if err := p.staged(record.InPlace, now.Stages()).Close(ctx); err != nil {
		return err
	}
	if now.RollIsSpent() {
		if err := p.closeRoll(ctx); err != nil {
			return err
		}
	}
	return p.awaitResources(ctx, now)
}

// rollOnce takes each node in hand once, but for those that only lack boot files.
func (p *Pool) rollOnce(ctx context.Context, now *roster.Roster, transient record.Nodes) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	drainer, err := p.watch(ctx)
	if err != nil {
		return err
	}
	schedule, err := p.schedule(drainer, now, func(now *roster.Roster) []rollout.Unit { return now.Updates(drainer.HasPods) })
	if err != nil {
		return err
	}
	schedule.Stages = *p.staged(record.InPlace, now.Stages())
	later := transient.ByName()
	schedule.Units = slices.DeleteFunc(schedule.Units, func(unit rollout.Unit) bool { return later[unit.Name].Node != nil })
	if err := schedule.CheckStart(ctx); err != nil {
		return err
	}
	if lacking := now.SurgeLacking(); lacking > 0 {
		return &step.Failure{
			Summary: "Pool " + p.target.Name + " has not surged",
			Cause:   fmt.Errorf("max_surge asks for %s before %s can be drained", step.Count(lacking, "more node"), step.Names(now.Outdated().Names())),
			Remedy:  "Put the receipt of an upgrade_nodepool_surge in this step's `after`, and apply again.",
		}
	}
	if err := p.preflight.CheckCanFinish(ctx, now, drainer); err != nil {
		return err
	}
	if _, err := p.openRoll(ctx, now); err != nil {
		return err
	}

	nodes := now.Work().ByName()
	if p.updates.HasDownloads() {
		schedule.Fetch = func(ctx context.Context, name string) error {
			return p.updates.Node(nodes[name].Node, drainer).Download(ctx)
		}
	}
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		if kubeversion.IsControlPlane(nodes[unit.Name].Node) {
			release, err := p.takeTurn(ctx, drainer.View(), now, nodes[unit.Name], unit)
			if err != nil {
				return err
			}
			defer release()
			ctx = kube.ExpectRestart(ctx)
		}
		if err := p.capacity.Hold(ctx, nodes[unit.Name].Node, unit.Progress != rollout.Behind); err != nil {
			return update.Failure(unit.Name, "cannot be kept from remediation", err, update.ResumeRemedy)
		}
		return p.updates.Node(nodes[unit.Name].Node, drainer).InPlace(ctx, unit.Progress)
	}
	schedule.Withdraw = func(ctx context.Context, name string) error {
		return p.updates.Node(nodes[name].Node, drainer).Withdraw(ctx)
	}
	schedule.Finish = func(ctx context.Context, name string) error { return p.finishNode(ctx, nodes[name].Node) }
	return schedule.Run(ctx)
}

func (p *Pool) finishNode(ctx context.Context, node *corev1.Node) error {
	if err := p.capacity.Lift(ctx, node); err != nil {
		return update.Failure(node.Name, "cannot be handed back to its MachineHealthCheck", err, update.ResumeRemedy)
	}
	_, err := p.store.Edit(ctx, func(r *record.Record) {
		delete(r.Units, node.Name)
		if r.SurgeStateOf(node) != "" {
			r.SetSurgeState(node, record.SurgeServing)
		}
		r.MarkUnverified(record.NodeChanges)
	})
	return update.Failure(node.Name, "cannot be recorded as done", err, update.ResumeRemedy)
}

// awaitResources waits for members that have every change and still offer too
// little. Draining them would not help.
func (p *Pool) awaitResources(ctx context.Context, now *roster.Roster) error {
	short := now.Members.Where(func(node record.Node) bool { return len(p.target.Config.Shortfalls(node.Node)) > 0 })
	if len(short) == 0 {
		return nil
	}
	drainer, err := p.watch(ctx)
	if err != nil {
		return err
	}
	return parallel.Each(short, func(node record.Node) error {
		ctx := progress.WithUnit(ctx, node.Name)
		progress.Phase(ctx, "checking")
		return update.Failure(node.Name, "lacks resources", p.updates.Node(node.Node, drainer).AwaitResources(ctx),
			"Mend what provides them, such as a device plugin, or name the node in `exclude`, then apply again.")
	})
}
