// Package scaler adds nodes to a pool, and takes named nodes away.
package scaler

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

// Scaler changes the size of a pool. Each call is safe to repeat, and may
// return before the cluster shows its effect.
type Scaler interface {
	// Grow asks for the pool to have size nodes.
	Grow(ctx context.Context, size int) error
	// Remove takes away a drained node, which leaves size nodes.
	Remove(ctx context.Context, node *corev1.Node, size int) error
}

// New returns the scaler of a valid Spec of standby or command. That of
// cluster_api is a clusterapi.Deployment, which needs a connection.
func New(spec policy.Scaler, pool string) Scaler {
	if spec.Standby != nil {
		return standby{}
	}
	return commandScaler{ScalerCommands: *spec.Command, pool: pool}
}
