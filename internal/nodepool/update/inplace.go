package update

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// InPlace takes the node from wherever an earlier run left it to back in service. It does not disturb
// one that is on trial. One that is behind must have had its Download, if the pool has any.
func (n *NodeUpdate) InPlace(ctx context.Context, from rollout.Progress) error {
	marks, err := record.ReadMarks(n.node)
	if err != nil {
		return err
	}
	n.config = n.pool.Target.Config.After(marks.Member.Written)
	if err := n.begin(ctx, func(r *record.Record) {
		state := r.SurgeStateOf(n.node)
		r.EditUnit(n.node, func(u *record.Unit) {
			u.Retarget(n.config.Digests())
			// A surge node has yet to join whatever the rejoin command joins.
			u.Left = u.Left || state == record.SurgeAdded && n.pool.Target.Commands.Rejoin != nil
		})
		if state == record.SurgeLeaving {
			r.SetSurgeState(n.node, record.SurgeAdded)
		}
	}); err != nil {
		return Failure(n.node.Name, "cannot be started", err, ResumeRemedy)
	}
	type stage struct {
		run    func(context.Context) error
		failed string
	}
	customise := func(ctx context.Context) error { return n.customise(ctx, from) }
	stages := []stage{{customise, "cannot be customised"}, {n.reboot, "cannot be rebooted"}}
	if from == rollout.OnTrial {
		stages = nil
	}
	for _, stage := range append(stages, stage{n.prove, "does not meet its requirements"}, stage{n.restore, "cannot return to service"}) {
		if err := stage.run(ctx); err != nil {
			return Failure(n.node.Name, stage.failed, err, ResumeRemedy)
		}
	}
	return nil
}

// customise empties the node only once a change turns out to be needed, so
// that a revert is not held up by whatever blocked the drain.
func (n *NodeUpdate) customise(ctx context.Context, from rollout.Progress) error {
	node, err := n.pool.Store.EditNode(ctx, n.node, (*record.Node).Cordon)
	if err != nil || n.unit.Customised {
		return err
	}
	progress.Phase(ctx, "cordoned")
	// The change that is to be mended or undone may be why the kubelet is down.
	if n.config.Kubelet() == nil || !n.unit.Touched {
		if err := n.awaitNode(ctx, waitingForReady); err != nil {
			return err
		}
	}
	if from != rollout.Behind {
		if err := n.download(ctx, node, n.unit.Attempt); err != nil {
			return err
		}
	}
	for _, change := range n.config.Changes {
		needed, err := n.needs(ctx, change, node.Member.Proven)
		if err != nil {
			return err
		}
		if !needed {
			continue
		}
		if err := n.checkAccess(ctx, change); err != nil {
			return err
		}
		if err := n.vacate(ctx); err != nil {
			return err
		}
		if err := n.apply(ctx, change); err != nil {
			return err
		}
	}
	return n.note(ctx, func(u *record.Unit) { u.Customised = true })
}

// checkAccess keeps a node on which nothing can run from being drained for a change that has no check to show that.
func (n *NodeUpdate) checkAccess(ctx context.Context, change nodeconfig.Change) error {
	if change.Checkable() || !n.machine.remote || n.draining || n.unit.Touched {
		return nil
	}
	_, err := n.machine.check(ctx, nodeconfig.Change{Name: "node_access", Script: nodeconfig.Script{Check: "true"}})
	return err
}

func (n *NodeUpdate) needs(ctx context.Context, change nodeconfig.Change, proven []string) (bool, error) {
	unproven := !slices.Contains(proven, change.Digest())
	_, started := n.unit.Started[change.Digest()]
	// A change loses its proof as it starts, so one that has it again is finished.
	started = started && unproven
	if change.Kind != "" && !n.machine.remote {
		return false, policy.NeedsTheNode(change)
	}
	if started || !change.Checkable() || n.unit.Abandoned && unproven {
		return started || unproven, nil
	}
	absent, err := n.machine.check(ctx, change)
	return absent != nil, err
}

func (n *NodeUpdate) apply(ctx context.Context, change nodeconfig.Change) error {
	if err := n.pool.noteWritten(ctx, n.node, change); err != nil {
		return err
	}
	// The change may undo one that an earlier policy had, and a revert must make that again.
	node, err := n.pool.Store.EditNode(ctx, n.node, func(node *record.Node) {
		node.Member.Proven = slices.DeleteFunc(node.Member.Proven, func(digest string) bool {
			return digest == change.Digest() || !slices.Contains(n.unit.Goal, digest)
		})
	})
	if err != nil {
		return err
	}
	if err := n.note(ctx, func(u *record.Unit) { u.Touched, u.Started[change.Digest()] = true, node.Status.NodeInfo.BootID }); err != nil {
		return err
	}
	progress.Phase(ctx, "running "+change.Name)
	return n.run(ctx, change.Name, change.Command(n.machine.env))
}
