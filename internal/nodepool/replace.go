package nodepool

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const replaceRemedy = "Mend the cause or revert the configuration, then apply again."

// Replace empties every node that keep does not match. With a scaler, it also adds the new nodes and removes the old.
type Replace struct {
	Pool *Pool
	Spec policy.Replacement
	// Previous is the keep with which this resource was last applied, if its state has one.
	Previous policy.Keep

	// drainer and warnings are those of the latest run.
	drainer  *evict.Drainer
	warnings []step.Warning
}

// Locate implements step.Locator.
func (re *Replace) Locate(ctx context.Context) (string, error) { return re.Pool.Locate(ctx) }

// Observe implements step.Step. After a revert the new nodes are the old ones, so the step runs before their group is destroyed.
func (re *Replace) Observe(ctx context.Context) (step.Status, error) {
	return re.Pool.observe(ctx, func(now *roster.Roster) []string { return now.Replacing(re.Spec).Undone() })
}

// Preflight implements step.Preflighter.
func (re *Replace) Preflight(ctx context.Context) ([]step.Warning, error) {
	return re.Pool.preflight.PlanReplacement(ctx, re.Spec, re.Previous)
}

// Warnings implements step.Warner.
func (re *Replace) Warnings() []step.Warning { return re.warnings }

// Run implements step.Step.
func (re *Replace) Run(ctx context.Context) error {
	p := re.Pool
	if err := re.Spec.Validate(p.target.Policy); err != nil {
		return err
	}
	return p.exclusively(ctx, "cannot be replaced", func(ctx context.Context, now *roster.Roster) (err error) {
		if err := p.store.CheckTarget(now.Record); err != nil {
			return err
		}
		first := now.Replacing(re.Spec)
		if err := preflight.CheckNotRolling(first); err != nil {
			return err
		}
		if re.drainer, err = p.watch(ctx); err != nil {
			return err
		}
		replace := re.emptyGroup
		if p.target.ReplacesByScaler() {
			replace = re.replaceInRounds
		}
		if err := replace(ctx, first); err != nil {
			return err
		}
		return re.close(ctx)
	})
}

func (re *Replace) live(ctx context.Context) (roster.Replacement, error) {
	now, err := re.Pool.liveRoster(ctx)
	if err != nil {
		return roster.Replacement{}, err
	}
	return now.Replacing(re.Spec), nil
}

// await gives the pool node_timeout to have nothing to wait for.
func (re *Replace) await(ctx context.Context, waitingFor func(roster.Replacement) (string, error)) error {
	view := re.drainer.View()
	return view.Until(ctx, re.Pool.target.NodeWait(), func(context.Context) (string, error) {
		now, err := re.Pool.cachedRoster(view)
		if err != nil {
			return "", err
		}
		return waitingFor(now.Replacing(re.Spec))
	})
}

// reinstate puts back in service the nodes that keep matches again. That disturbs nothing, so it needs no window.
func (re *Replace) reinstate(ctx context.Context, now roster.Replacement) error {
	return parallel.Each(now.Returning(), func(node record.Node) error {
		ctx := progress.WithUnit(ctx, node.Name)
		return update.Failure(node.Name, "cannot return to service", re.Pool.updates.Node(node.Node, re.drainer).Reinstate(ctx), replaceRemedy)
	})
}

// schedule returns a roll that empties these old nodes, and fails if it could not start or finish.
func (re *Replace) schedule(ctx context.Context, now roster.Replacement, nodes record.Nodes) (rollout.Roll, error) {
	p, chosen := re.Pool, nodes.ByName()
	schedule, err := p.schedule(re.drainer, now.Pool, func(now *roster.Roster) []rollout.Unit {
		return now.Replacing(re.Spec).Retirements(chosen, re.drainer.HasPods)
	})
	if now.Limit(&schedule); err != nil {
		return schedule, err
	}
	schedule.Stages = *re.stages(now)
	if err := schedule.CheckStart(ctx); err != nil {
		return schedule, err
	}
	return schedule, p.preflight.CheckCanReplace(ctx, now, re.drainer)
}

func (re *Replace) stages(now roster.Replacement) *rollout.Stages {
	return re.Pool.staged(record.Replacing, now.Stages(re.Previous))
}

// fitPatience lets a Ready node lose the taints of its network, and offer its devices.
const fitPatience = 30 * time.Second

func (re *Replace) awaitFit(ctx context.Context, nodes record.Nodes) (misfit error) {
	err := re.drainer.View().Until(ctx, min(fitPatience, re.Pool.target.NodeWait()), func(context.Context) (string, error) {
		if misfit = preflight.CheckFit(nodes, re.drainer); misfit != nil {
			return "room for the pods of " + step.Names(nodes.Names()), nil //nolint:nilerr // It may pass, and is returned if it does not.
		}
		return "", nil
	})
	if misfit == nil || ctx.Err() != nil {
		return err
	}
	return misfit
}

// hold keeps the autoscaler from the new nodes while they are empty, and steers pods to them.
func (re *Replace) hold(ctx context.Context, now roster.Replacement, effect corev1.TaintEffect) error {
	p, tenants := re.Pool, tenantsOf(re.drainer, now.Pool, now.Old)
	if _, err := p.store.Edit(ctx, func(r *record.Record) {
		r.NoteOld(nil)
		r.Replacement.Tenants = r.Replacement.Tenants.With(tenants)
		r.MarkUnverified(record.NodeChanges)
	}); err != nil {
		return err
	}
	old := now.Old.ByName()
	lacking := slices.Concat(now.Old, now.Kept.Where(func(node record.Node) bool { return !node.Hold.Pinned }))
	return p.store.EditNodes(ctx, lacking, func(node *record.Node) {
		if node.Enrol(p.target.PoolID); old[node.Name].Node == nil {
			node.Pin()
		} else {
			node.Repel(effect)
		}
	})
}

// empty succeeds on a node that has left the cluster meanwhile, as a spot machine may.
func (re *Replace) empty(ctx context.Context, node record.Node, awaited record.Tenants) error {
	err := re.Pool.updates.Node(node.Node, re.drainer).EmptyOld(ctx)
	if err == nil || re.isGone(ctx, node) {
		err = re.drainer.AwaitRecovery(ctx, awaited)
	}
	return update.Failure(node.Name, "cannot be emptied", err, replaceRemedy)
}

// isGone is false if it cannot tell.
func (re *Replace) isGone(ctx context.Context, node record.Node) bool {
	live, err := re.Pool.cluster.CoreV1().Nodes().Get(ctx, node.Name, metav1.GetOptions{})
	return apierrors.IsNotFound(err) || err == nil && live.UID != node.UID
}

// close releases the holds, and only then forgets the replacement. It labels the nodes that joined after the strategy ran.
func (re *Replace) close(ctx context.Context) error {
	p := re.Pool
	now, err := p.liveRoster(ctx)
	if err != nil {
		return err
	}
	if err := p.enrol(ctx, now); err != nil {
		return err
	}
	if err := re.stages(now.Replacing(re.Spec)).Close(ctx); err != nil {
		return err
	}
	if now.Record.Replacement == nil {
		return nil
	}
	if err := p.store.EditNodes(ctx, now.Leftovers(), (*record.Node).Release); err != nil {
		return err
	}
	_, err = p.store.Edit(ctx, func(r *record.Record) {
		now.ForgetDeparted(r, p.capacity.OpenRemovals(now))
		r.Replacement = nil
	})
	return err
}

// replacementWarnings say what the destroy of a strategy leaves of a replacement.
func (p *Pool) replacementWarnings(now *roster.Roster) (warnings []step.Warning) {
	if now.Record.Replacement != nil {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + p.target.Name + " is left in the middle of a replacement",
			Detail:  "Nothing empties its nodes now. Drain a group before you destroy it.",
		})
	}
	if retired := now.Outgoing.Where(func(node record.Node) bool { return node.IsRetired() }); len(retired) > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + p.target.Name + " leaves " + step.Count(len(retired), "retired node") + " cordoned",
			Detail:  "Remove " + step.Names(retired.Names()) + ", or uncordon them.",
		})
	}
	return warnings
}
