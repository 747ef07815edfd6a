package nodepool

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// visit is one run's work on one node. Whatever must outlast the run is in unit.
type visit struct {
	roller
	node    *corev1.Node
	machine machine
	// config is the pool's, with what must be withdrawn from this node.
	config nodeconfig.Config
	// unit mirrors the record.
	unit record.Unit
	// hasLeft is set once this run has seen the leave command succeed.
	hasLeft bool
	// draining is set once this run has reported the drain.
	draining bool
}

// begin records the unit, along with edit, before anything is done to its node.
func (r roller) begin(ctx context.Context, node *corev1.Node, edit func(*record.Record)) (*visit, error) {
	m, err := r.machineOf(node)
	if err != nil {
		return nil, err
	}
	current, err := r.store.Edit(ctx, edit)
	v := &visit{roller: r, node: node, machine: m}
	v.unit, _ = current.UnitOf(node)
	return v, err
}

func (v *visit) note(ctx context.Context, edit func(*record.Unit)) error {
	current, err := v.store.Edit(ctx, func(r *record.Record) { r.EditUnit(v.node, edit) })
	v.unit, _ = current.UnitOf(v.node)
	return err
}

// vacate returns once the cordoned node is empty. A second call catches
// whatever came back meanwhile, and an uncordon.
func (v *visit) vacate(ctx context.Context) error {
	if err := v.leave(ctx); err != nil {
		return err
	}
	if !v.draining {
		progress.Phase(ctx, "draining")
		v.draining = true
	}
	return v.drainer.Drain(ctx, v.node.Name)
}

func (v *visit) leave(ctx context.Context) error {
	commands := v.target.Commands
	if !v.unit.Left && (commands.Leave != nil || commands.Rejoin != nil) {
		if err := v.note(ctx, func(u *record.Unit) { u.Left = true }); err != nil {
			return err
		}
	}
	if commands.Leave != nil && !v.hasLeft {
		progress.Phase(ctx, "leaving")
		if err := v.run(ctx, "commands.leave", commands.Leave.Command(v.machine.env)); err != nil {
			return err
		}
		v.hasLeft = true
	}
	return nil
}

func (v *visit) rejoin(ctx context.Context) error {
	if !v.unit.Left {
		return nil
	}
	if command := v.target.Commands.Rejoin; command != nil {
		progress.Phase(ctx, "rejoining")
		if err := v.run(ctx, "commands.rejoin", command.Command(v.machine.env)); err != nil {
			return err
		}
	}
	return v.note(ctx, func(u *record.Unit) { u.Left = false })
}

// run runs a command to success at most once in an attempt, and never beside
// another of the same node's.
func (v *visit) run(ctx context.Context, name string, command host.Command) error {
	return runJob(ctx, v.machine, name, v.job(name, command))
}

func (v *visit) job(name string, command host.Command) host.Job {
	return jobOn(v.node, name, v.unit.Attempt, command)
}

func jobOn(node *corev1.Node, name, attempt string, command host.Command) host.Job {
	return host.Job{Lock: "node " + string(node.UID), ID: fmt.Sprintf("%s on %s, attempt %s", name, node.Name, attempt), Command: command}
}

func runJob(ctx context.Context, m machine, name string, job host.Job) error {
	result, err := host.RunDetached(ctx, m, job)
	if err == nil {
		err = result.Err()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

var errNodeGone = errors.New("the node has left the cluster")

// awaitNode waits, for at most node_timeout, until the node waits for nothing.
func (r roller) awaitNode(ctx context.Context, node *corev1.Node, waitingFor func(*corev1.Node) string) error {
	return r.view.Until(ctx, r.target.NodeWait(), func(context.Context) (string, error) {
		live, ok := r.view.Current(node)
		if !ok {
			return "", errNodeGone
		}
		return waitingFor(live), nil
	})
}
