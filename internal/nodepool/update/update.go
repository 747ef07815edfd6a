// Package update takes one node from serving to serving: changed in place, or emptied
// for good. It does not ask whether it may: that is for the scheduler.
package update

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const ResumeRemedy = "Mend the cause, revert the configuration, or name the node in `exclude`. The next apply resumes with this node."

// Pool is what it takes to reach and mark the nodes of a pool.
type Pool struct {
	Target  *policy.Target
	Cluster *kube.Cluster
	Store   *record.Store
	SSH     func() (*host.Dialer, error)
	Runner  *Runner
}

// NodeUpdate is one run's work on one node. Whatever must outlast the run is in unit.
type NodeUpdate struct {
	pool    Pool
	drainer *evict.Drainer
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

// Node returns an update, for one call of one of its methods.
func (p Pool) Node(node *corev1.Node, drainer *evict.Drainer) *NodeUpdate {
	return &NodeUpdate{pool: p, drainer: drainer, node: node}
}

// Failure names the node in an error.
func Failure(node, failed string, err error, remedy string) error {
	return step.OfUnit("Node", node, failed, err, remedy)
}

// begin records the unit, along with edit, before anything is done to its node.
func (n *NodeUpdate) begin(ctx context.Context, edit func(*record.Record)) (err error) {
	if n.machine, err = n.pool.machineOf(n.node); err != nil {
		return err
	}
	current, err := n.pool.Store.Edit(ctx, edit)
	n.unit, _ = current.UnitOf(n.node)
	return err
}

func (n *NodeUpdate) note(ctx context.Context, edit func(*record.Unit)) error {
	current, err := n.pool.Store.Edit(ctx, func(r *record.Record) { r.EditUnit(n.node, edit) })
	n.unit, _ = current.UnitOf(n.node)
	return err
}

// run runs a command to success at most once in an attempt, and never beside
// another of the same node's.
func (n *NodeUpdate) run(ctx context.Context, name string, command host.Command) error {
	return runJob(ctx, n.machine, name, n.job(name, command))
}

func (n *NodeUpdate) job(name string, command host.Command) host.Job {
	return jobOn(n.node, name, n.unit.Attempt, command)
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
func (n *NodeUpdate) awaitNode(ctx context.Context, waitingFor func(*corev1.Node) string) error {
	view := n.drainer.View()
	return view.Until(ctx, n.pool.Target.NodeWait(), func(context.Context) (string, error) {
		live, ok := view.Current(n.node)
		if !ok {
			return "", errNodeGone
		}
		return waitingFor(live), nil
	})
}

// waitingForReady includes the taints, which the control plane lifts a little later.
func waitingForReady(node *corev1.Node) string {
	unready := slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable
	})
	switch {
	case !kube.NodeReady(node):
		return "the node to be Ready (" + kube.WhyNotReady(node) + ")"
	case unready:
		return "the node to be Ready (it is still tainted as not)"
	}
	return ""
}
