package update

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// vacate returns once the cordoned node is empty, and etcd could spare it. A second call catches
// whatever came back meanwhile, and an uncordon.
func (n *NodeUpdate) vacate(ctx context.Context) error {
	if err := n.leave(ctx); err != nil {
		return err
	}
	if !n.draining {
		progress.Phase(ctx, "draining")
		n.draining = true
	}
	if err := n.drainer.Drain(ctx, n.node.Name); err != nil {
		return err
	}
	return n.awaitQuorum(ctx)
}

func (n *NodeUpdate) leave(ctx context.Context) error {
	commands := n.pool.Target.Commands
	if !n.unit.Left && (commands.Leave != nil || commands.Rejoin != nil) {
		if err := n.note(ctx, func(u *record.Unit) { u.Left = true }); err != nil {
			return err
		}
	}
	if commands.Leave != nil && !n.hasLeft {
		progress.Phase(ctx, "leaving")
		if err := n.run(ctx, "commands.leave", commands.Leave.Command(n.machine.env)); err != nil {
			return err
		}
		n.hasLeft = true
	}
	return nil
}

func (n *NodeUpdate) rejoin(ctx context.Context) error {
	if !n.unit.Left {
		return nil
	}
	if command := n.pool.Target.Commands.Rejoin; command != nil {
		progress.Phase(ctx, "rejoining")
		if err := n.run(ctx, "commands.rejoin", command.Command(n.machine.env)); err != nil {
			return err
		}
	}
	return n.note(ctx, func(u *record.Unit) { u.Left = false })
}

func (n *NodeUpdate) restore(ctx context.Context) error {
	if err := n.rejoin(ctx); err != nil {
		return err
	}
	if err := n.machine.sweep(ctx); err != nil {
		return err
	}
	node, err := n.pool.Store.EditNode(ctx, n.node, func(node *record.Node) {
		node.MarkProven(n.pool.Target)
		node.Uncordon()
	})
	if err != nil || node.Spec.Unschedulable {
		return err
	}
	progress.Phase(ctx, "uncordoned")
	// The gate goes by the view, and must know that a withdrawal would take an available node.
	if err := n.awaitNode(progress.Silenced(ctx), waitingForOurUncordon); err != nil {
		return err
	}
	return n.drainer.AwaitReturn(ctx, n.node)
}

func waitingForOurUncordon(node *corev1.Node) string {
	if marks, err := record.ReadMarks(node); err == nil && marks.Hold.Cordon {
		return "the uncordon to show"
	}
	return ""
}

// Withdraw takes a node out of service again, and leaves its pods.
func (n *NodeUpdate) Withdraw(ctx context.Context) error {
	// In a new attempt, leave and rejoin run again.
	if err := n.begin(ctx, func(r *record.Record) { r.EditUnit(n.node, func(u *record.Unit) { u.Attempt = record.Token() }) }); err != nil {
		return err
	}
	if _, err := n.pool.Store.EditNode(ctx, n.node, (*record.Node).Cordon); err != nil {
		return err
	}
	return n.leave(ctx)
}
