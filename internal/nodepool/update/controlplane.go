package update

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

const (
	// afterFailover outlasts the pods that still show as they were, and the election of another controller manager.
	afterFailover = 30 * time.Second
	// afterOutage is the longest that a client of the API backs off. Until then, a kube-proxy may not hear that a pod has moved.
	afterOutage = time.Minute
)

// Turn lets the pools of one apply have one control-plane node in hand at a time. The zero value is ready to use.
type Turn struct {
	once  sync.Once
	taken chan struct{}
}

// Take waits for the turn.
func (t *Turn) Take(ctx context.Context) (release func(), err error) {
	t.once.Do(func() { t.taken = make(chan struct{}, 1) })
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	if len(t.taken) > 0 {
		progress.Waiting(ctx, "another node of the control plane")
	}
	select {
	case t.taken <- struct{}{}:
		return func() { <-t.taken }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("stopped while waiting for another node of the control plane: %w", context.Cause(ctx))
	}
}

// awaitQuorum comes just before each disruption, since a cordoned node still has its member of etcd, and another may have died during its drain.
func (n *NodeUpdate) awaitQuorum(ctx context.Context) error {
	if !kubeversion.IsControlPlane(n.node) {
		return nil
	}
	return n.awaitNode(ctx, func(node *corev1.Node) string { return n.drainer.View().ControlPlane().Quorum().Obstacle(node.Name) })
}

// awaitControlPlane returns once the static pods of a changed control-plane node are Ready, and have stayed so.
func (n *NodeUpdate) awaitControlPlane(ctx context.Context) error {
	if !kubeversion.IsControlPlane(n.node) || !n.unit.Touched {
		return nil
	}
	var own []string
	since := time.Now()
	return n.awaitNode(ctx, func(node *corev1.Node) string {
		plane := n.drainer.View().ControlPlane()
		pods, steadyFor := plane.Pods, afterFailover
		if len(plane.Quorum()) < kubeversion.SmallestSafe {
			steadyFor = afterOutage
		}
		for _, component := range slices.Sorted(maps.Keys(pods)) {
			if pods[component][node.Name] != nil && !slices.Contains(own, component) {
				own = append(own, component)
			}
		}
		for _, component := range own {
			if !pods.Ready(component, node.Name) {
				since = time.Now()
				return component + " to be Ready"
			}
		}
		if len(own) > 0 && time.Since(since) < steadyFor {
			return "its control plane to stay Ready for " + steadyFor.String()
		}
		return ""
	})
}
