package nodepool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// mostReturns ends the chase of a pod that tolerates cordons from one retired node to the next.
const mostReturns = 3

// emptyGroup is a replacement in which Terraform owns the machines, and destroys the old ones once it succeeds.
func (re *Replace) emptyGroup(ctx context.Context, first roster.Replacement) (err error) {
	defer func() {
		if err != nil && re.Pool.store.Latest().Replacement != nil {
			err = errors.Join(err, re.soften(ctx))
		}
	}()
	// An old node may join during a pass, or pods may reach a retired one, so passes go on until one finds no work.
	for now, returns := first, 0; ; {
		if now, err = re.awaitNewGroup(ctx, now); err != nil {
			return err
		}
		if len(now.Old) > 0 {
			if err := re.retire(ctx, now); err != nil {
				return err
			}
		}
		if open := re.Pool.store.Latest().Replacement; open != nil {
			progress.Phase(ctx, "emptied")
			if err := re.drainer.AwaitRecovery(ctx, open.Tenants); err != nil {
				return re.Pool.target.CannotReplace(err, "The old nodes are empty. Find why these pods are not Ready, then apply again.")
			}
		}
		if now, err = re.live(ctx); err != nil {
			return err
		}
		if reoccupied := re.reoccupied(now); len(reoccupied) > 0 {
			if returns++; returns > mostReturns {
				return re.Pool.target.CannotReplace(fmt.Errorf("pods keep coming back to the cordoned %s", step.Names(reoccupied.Names())),
					"Remove their toleration of "+corev1.TaintNodeUnschedulable+", or list them in eviction.skip_pods, then apply again.")
			}
		} else if len(now.Old)+len(now.Returning()) == 0 && len(now.Serving()) >= now.MinNodes() {
			re.warnings = re.lossWarnings(first, now)
			return errors.Join(re.checkOneGroup(now), preflight.CheckNothingIsLost(now, re.drainer))
		}
	}
}

// awaitNewGroup returns a live roster once the floor holds.
func (re *Replace) awaitNewGroup(ctx context.Context, now roster.Replacement) (roster.Replacement, error) {
	p, reoccupied := re.Pool, re.reoccupied(now)
	// The record comes first, so that a revert knows these nodes even if no new one ever joins.
	if changing := slices.Concat(now.Old, now.Returning(), reoccupied); len(changing) > 0 {
		if _, err := p.store.Edit(ctx, func(r *record.Record) { r.NoteOld(changing) }); err != nil {
			return now, err
		}
	}
	if err := p.store.EditNodes(ctx, reoccupied, func(node *record.Node) { node.Hold.Retired = false }); err != nil {
		return now, err
	}
	if err := re.reinstate(ctx, now); err != nil {
		return now, err
	}
	err := re.await(ctx, func(seen roster.Replacement) (string, error) {
		if now = seen; len(now.Serving()) >= now.MinNodes() {
			return "", nil
		}
		return fmt.Sprintf("%s to match keep and be available (%d so far)", step.Count(now.MinNodes(), "node"), len(now.Serving())), nil
	})
	switch {
	case err == nil:
		return re.live(ctx)
	case ctx.Err() == nil && len(now.Kept) == 0 && len(now.Old)+len(now.Retired) > 0:
		return now, &step.Failure{
			Summary: "No node of pool " + p.target.Name + " matches keep", Attribute: "keep", Cause: err,
			Remedy: "Its nodes have " + preflight.OldTraits(now) + ". Correct keep, or find why no new node joins the pool, then apply again.",
		}
	}
	return now, p.target.CannotReplace(err, "Find why the new nodes are missing, cordoned or not Ready, or lower min_nodes, then apply again.")
}

func (re *Replace) reoccupied(now roster.Replacement) record.Nodes {
	return now.Retired.Where(func(node record.Node) bool { return re.drainer.HasPods(node.Name) })
}

func (re *Replace) checkOneGroup(now roster.Replacement) error {
	first, further := now.TwoGroups(re.Previous)
	if len(further) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: "Keep seems to match two groups of pool " + re.Pool.target.Name, Attribute: "keep",
		Cause: fmt.Errorf("it matches %s, which were to be replaced, and the newer %s", step.Names(first.Names()), step.Names(further.Names())),
		Remedy: "After a revert, Terraform makes a further group and destroys the first. Give keep a label that only the newest group has. " +
			"If all these nodes will stay, name the newer ones in `exclude` for one apply.",
	}
}

// retire is one pass over the old nodes.
func (re *Replace) retire(ctx context.Context, now roster.Replacement) error {
	p := re.Pool
	schedule, err := re.schedule(ctx, now, now.Old)
	if err = errors.Join(err, re.checkOneGroup(now)); err != nil {
		return err
	}
	if err := re.awaitFit(ctx, now.Old); err != nil {
		return err
	}
	nodes := now.Old.ByName()
	var proven atomic.Bool
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		// The first pods to move show that the new nodes can run any. After them, budgets set the pace.
		var awaited record.Tenants
		if !proven.Load() {
			awaited = tenantsOf(re.drainer, now.Pool, record.Nodes{nodes[unit.Name]})
		}
		err := re.empty(ctx, nodes[unit.Name], awaited)
		proven.CompareAndSwap(false, err == nil && len(awaited) > 0)
		return err
	}
	schedule.Finish = func(ctx context.Context, name string) error {
		err := p.store.EditNodes(ctx, record.Nodes{nodes[name]}, (*record.Node).Retire)
		if err == nil {
			_, err = p.store.Edit(ctx, func(r *record.Record) { delete(r.Units, name) })
		}
		return update.Failure(name, "cannot be recorded as retired", err, replaceRemedy)
	}
	if err := re.hold(ctx, now, corev1.TaintEffectNoSchedule); err != nil {
		return err
	}
	return schedule.Run(ctx)
}

// soften frees pods to start on the old nodes that are left, since the new ones may be what is wrong.
// It follows an interruption too, and so has little time.
func (re *Replace) soften(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	now, err := re.Pool.liveRoster(ctx)
	if err == nil {
		tainted := now.All().Where(func(node record.Node) bool { return node.Tainted() })
		err = re.Pool.store.EditNodes(ctx, tainted, func(node *record.Node) { node.Repel(corev1.TaintEffectPreferNoSchedule) })
	}
	if err != nil {
		return &step.Failure{Summary: "Old nodes may still take no pod", Cause: err, Remedy: "The next apply mends their NoSchedule taint, even if it fails."}
	}
	return nil
}

// lossWarnings tells of old nodes that went before they were retired, which is all that a provider sees of an unsafe wiring.
func (re *Replace) lossWarnings(first, now roster.Replacement) []step.Warning {
	present := now.Pool.All().ByName()
	lost := first.Old.Where(func(node record.Node) bool { return present[node.Name].Node == nil })
	previousIsGone := !re.Previous.IsEmpty() && first.Pool.Record.Replacement == nil && len(first.Old)+len(first.Retired) == 0 &&
		!slices.ContainsFunc(first.Pool.All(), func(node record.Node) bool { return re.Previous.Matches(node.Node) })
	if len(lost) == 0 && !previousIsGone {
		return nil
	}
	return []step.Warning{{Summary: "Old nodes of pool " + re.Pool.target.Name + " were gone before this step had finished", Detail: preflight.SafeWiring}}
}
