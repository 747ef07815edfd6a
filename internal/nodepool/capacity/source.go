// Package capacity adds nodes to a pool and takes named nodes away: by standby
// spares, by commands or by Cluster API. No code outside asks which.
package capacity

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
)

// Source is where a pool's surge nodes come from and go. Each call is safe to repeat.
type Source interface {
	// IsSpare reports whether a node of the pool is meant to stay cordoned until a surge borrows it.
	IsSpare(node *corev1.Node) bool
	// Offer says what would make up the surge that the pool lacks, and fails if that is too little.
	Offer(now *roster.Roster) (Offer, error)
	// Grow asks for the pool to have size nodes, and may return before they join.
	Grow(ctx context.Context, size int) error
	// Newcomers returns the nodes that answer the roll's open request.
	Newcomers(now *roster.Roster) record.Nodes
	// Replaced names the surge nodes that are gone, and for which others will come unasked.
	Replaced(now *roster.Roster) []string

	// Remove returns once an empty surge node is out of the pool. The roster must be live.
	Remove(ctx context.Context, view *kube.View, now *roster.Roster, node *corev1.Node) error
	// OpenRemovals names the surge nodes whose removal is yet to be confirmed. A Node that is gone does not show that its machine is.
	OpenRemovals(now *roster.Roster) []string
	// Settle follows the last removal, and counts the nodes that were asked for and may still come.
	Settle(ctx context.Context, now *roster.Roster) (expected int, err error)

	Machines
}

// Offer is the nodes that would be added.
type Offer struct {
	Spares   []string
	NewNodes int
}

// Machines keeps a controller of the pool's machines from working against a roll.
type Machines interface {
	// Enrol marks the machines as the pool's. CheckEnrol refuses what it would, and Pending describes what it would change.
	Enrol(ctx context.Context, now *roster.Roster) error
	CheckEnrol(ctx context.Context, now *roster.Roster) error
	Pending(ctx context.Context) ([]string, error)

	// CheckRoll refuses to start on another node while the controller is changing the machines.
	CheckRoll(ctx context.Context, now *roster.Roster) error
	// CheckRemoval spares the surge nodes a drain that no removal could follow.
	CheckRemoval(ctx context.Context) error
	// MissingPermissions lists what a roll needs in the management cluster, and may not do.
	MissingPermissions(ctx context.Context) ([]kube.Permission, error)

	// Hold keeps a node's reboot from passing for a fault, until Lift or Sweep.
	Hold(ctx context.Context, node *corev1.Node, resumed bool) error
	Lift(ctx context.Context, node *corev1.Node) error
	Sweep(ctx context.Context) error
}

// Management connects to the cluster that runs Cluster API.
type Management func() (*kube.Cluster, error)

// Open sends no request.
func Open(target *policy.Target, store *record.Store, management Management) Source {
	switch scaler := target.Scaler; {
	case scaler == nil:
		// Such a pool is never asked to grow or shrink.
		return commands{}
	case scaler.Standby != nil:
		return standby{spares: scaler.Standby, store: store}
	case scaler.ClusterAPI != nil:
		return clusterAPI{target: target, ref: *target.Deployment(), management: management, store: store}
	default:
		return commands{pool: target.Name, spec: *scaler.Command}
	}
}

// unmanaged are Machines with no controller that we know of.
type unmanaged struct{}

func (unmanaged) Enrol(context.Context, *roster.Roster) error                   { return nil }
func (unmanaged) CheckEnrol(context.Context, *roster.Roster) error              { return nil }
func (unmanaged) Pending(context.Context) ([]string, error)                     { return nil, nil }
func (unmanaged) CheckRoll(context.Context, *roster.Roster) error               { return nil }
func (unmanaged) CheckRemoval(context.Context) error                            { return nil }
func (unmanaged) MissingPermissions(context.Context) ([]kube.Permission, error) { return nil, nil }
func (unmanaged) Hold(context.Context, *corev1.Node, bool) error                { return nil }
func (unmanaged) Lift(context.Context, *corev1.Node) error                      { return nil }
func (unmanaged) Sweep(context.Context) error                                   { return nil }

// answering returns as many candidates as the roll awaits.
func answering(now *roster.Roster, candidates record.Nodes) record.Nodes {
	if now.Record.Roll == nil {
		return nil
	}
	return candidates[:min(len(candidates), now.Record.Roll.Awaited)]
}
