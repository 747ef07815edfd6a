package nodepool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

const resumeRemedy = "Mend the cause, revert the configuration, or name the node in `exclude`. The next apply resumes with this node."

// upgrade takes one node from wherever an earlier run left it to back in service. It does not disturb one that is on trial.
func (r roller) upgrade(ctx context.Context, node *corev1.Node, from rollout.Progress) error {
	marks, err := record.ReadMarks(node)
	if err != nil {
		return err
	}
	config := r.target.Config.After(marks.Member.Written)
	goal := config.Digests()
	v, err := r.begin(ctx, node, func(rec *record.Record) {
		state := rec.SurgeStateOf(node)
		rec.EditUnit(node, func(u *record.Unit) {
			u.Retarget(goal)
			// A surge node has yet to join whatever the rejoin command joins.
			u.Left = u.Left || state == record.SurgeAdded && r.target.Commands.Rejoin != nil
		})
		if state == record.SurgeLeaving {
			rec.SetSurgeState(node, record.SurgeAdded)
		}
	})
	if err != nil {
		return nodeFailure(node.Name, "cannot be started", err, resumeRemedy)
	}
	v.config = config
	type stage struct {
		run    func(context.Context) error
		failed string
	}
	stages := []stage{{v.customise, "cannot be customised"}, {v.reboot, "cannot be rebooted"}}
	if from == rollout.OnTrial {
		stages = nil
	}
	for _, stage := range append(stages, stage{v.prove, "does not meet its requirements"}, stage{v.restore, "cannot return to service"}) {
		if err := stage.run(ctx); err != nil {
			return nodeFailure(node.Name, stage.failed, err, resumeRemedy)
		}
	}
	return nil
}

// customise empties the node only once a change turns out to be needed, so
// that a revert is not held up by whatever blocked the drain.
func (v *visit) customise(ctx context.Context) error {
	node, err := v.store.EditNode(ctx, v.node, (*record.Node).Cordon)
	if err != nil || v.unit.Customised {
		return err
	}
	progress.Phase(ctx, "cordoned")
	if err := v.awaitNode(ctx, v.node, waitingForReady); err != nil {
		return err
	}
	if err := v.download(ctx, node); err != nil {
		return err
	}
	for _, change := range v.config.Changes {
		needed, err := v.needs(ctx, change, node.Member.Proven)
		if err != nil {
			return err
		}
		if !needed {
			continue
		}
		if err := v.vacate(ctx); err != nil {
			return err
		}
		if err := v.apply(ctx, change); err != nil {
			return err
		}
	}
	return v.note(ctx, func(u *record.Unit) { u.Customised = true })
}

// download spares the drain the time, and finds a package or a device that cannot be had while the pods still run.
func (v *visit) download(ctx context.Context, node record.Node) error {
	for _, change := range node.Unproven(v.target.Config) {
		if download, ok := change.Download(); ok && v.machine.remote {
			progress.Phase(ctx, "preparing "+change.Name)
			if err := v.run(ctx, download.Name, download.Command(v.machine.env)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *visit) needs(ctx context.Context, change nodeconfig.Change, proven []string) (bool, error) {
	_, started := v.unit.Started[change.Digest()]
	unproven := !slices.Contains(proven, change.Digest())
	if change.Kind != "" && !v.machine.remote {
		return false, policy.NeedsTheNode(change)
	}
	if started || !change.Checkable() || v.unit.Abandoned && unproven {
		return started || unproven, nil
	}
	absent, err := v.check(ctx, v.machine, change)
	return absent != nil, err
}

func (v *visit) apply(ctx context.Context, change nodeconfig.Change) error {
	if err := v.noteWritten(ctx, record.Node{Node: v.node}, change); err != nil {
		return err
	}
	// The change may undo one that an earlier policy had, and a revert must make that again.
	node, err := v.store.EditNode(ctx, v.node, func(node *record.Node) {
		node.Member.Proven = slices.DeleteFunc(node.Member.Proven, func(digest string) bool {
			return digest == change.Digest() || !slices.Contains(v.unit.Goal, digest)
		})
	})
	if err != nil {
		return err
	}
	if err := v.note(ctx, func(u *record.Unit) { u.Touched, u.Started[change.Digest()] = true, node.Status.NodeInfo.BootID }); err != nil {
		return err
	}
	progress.Phase(ctx, "running "+change.Name)
	return v.run(ctx, change.Name, change.Command(v.machine.env))
}

// prove demands every check and every resource, since Ready says nothing of devices.
func (v *visit) prove(ctx context.Context) error {
	progress.Phase(ctx, "proving")
	if err := v.awaitNode(ctx, v.node, waitingForReady); err != nil {
		return err
	}
	deadline := time.Now().Add(v.settleTime())
	for _, change := range v.config.Changes {
		if change.Checkable() {
			if err := v.proveChange(ctx, change, deadline); err != nil {
				return err
			}
		}
	}
	return v.awaitAllocatable(ctx, v.node)
}

func (v *visit) proveChange(ctx context.Context, change nodeconfig.Change, deadline time.Time) error {
	return poll.Until(ctx, longestPause, func() (bool, error) {
		absent, err := v.check(ctx, v.machine, change)
		if absent == nil {
			return true, err
		}
		if time.Now().After(deadline) {
			return true, errors.Join(fmt.Errorf("the check of %s fails: %w", change.Name, absent), v.note(ctx, (*record.Unit).StartOver))
		}
		progress.Waiting(ctx, "the check of "+change.Name+" to pass")
		return false, nil
	})
}

func (v *visit) restore(ctx context.Context) error {
	if err := v.rejoin(ctx); err != nil {
		return err
	}
	if err := v.machine.sweep(ctx); err != nil {
		return err
	}
	node, err := v.store.EditNode(ctx, v.node, func(node *record.Node) {
		node.MarkProven(v.target)
		node.Uncordon()
	})
	if err != nil || node.Spec.Unschedulable {
		return err
	}
	progress.Phase(ctx, "uncordoned")
	// The gate goes by the view, and must know that a withdrawal would take an available node.
	if err := v.awaitNode(ctx, v.node, waitingForOurUncordon); err != nil {
		return err
	}
	return v.drainer.AwaitReturn(ctx, v.node)
}

func waitingForOurUncordon(node *corev1.Node) string {
	if marks, err := record.ReadMarks(node); err == nil && marks.Hold.Cordon {
		return "the uncordon to show"
	}
	return ""
}

// withdraw takes a node out of service again, and leaves its pods.
func (r roller) withdraw(ctx context.Context, node *corev1.Node) error {
	// In a new attempt, leave and rejoin run again.
	v, err := r.begin(ctx, node, func(rec *record.Record) { rec.EditUnit(node, func(u *record.Unit) { u.Attempt = record.Token() }) })
	if err != nil {
		return err
	}
	if _, err := r.store.EditNode(ctx, node, (*record.Node).Cordon); err != nil {
		return err
	}
	return v.leave(ctx)
}

// waitingForReady includes the taints, which the control plane lifts a little later.
func waitingForReady(node *corev1.Node) string {
	unready := slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable
	})
	if unready || !kube.NodeReady(node) {
		return "the node to be Ready"
	}
	return ""
}
