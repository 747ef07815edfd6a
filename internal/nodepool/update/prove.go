package update

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// prove demands every check and every resource, since Ready says nothing of devices.
func (n *NodeUpdate) prove(ctx context.Context) error {
	progress.Phase(ctx, "checking")
	if err := n.awaitNode(ctx, waitingForReady); err != nil {
		return err
	}
	deadline := time.Now().Add(n.machine.settleTime)
	for _, change := range n.config.Changes {
		if change.Checkable() {
			if err := n.proveChange(ctx, change, deadline); err != nil {
				return err
			}
		}
	}
	if err := n.AwaitResources(ctx); err != nil {
		return err
	}
	return n.awaitControlPlane(ctx)
}

func (n *NodeUpdate) proveChange(ctx context.Context, change nodeconfig.Change, deadline time.Time) error {
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	return poll.Until(ctx, longestPause, func() (bool, error) {
		absent, err := n.machine.check(ctx, change)
		if absent == nil {
			return true, err
		}
		if time.Now().After(deadline) {
			return true, errors.Join(fmt.Errorf("the check of %s fails: %w", change.Name, absent), n.note(ctx, (*record.Unit).StartOver))
		}
		progress.Waiting(ctx, "the check of "+change.Name+" to pass"+poll.Seen(absent))
		return false, nil
	})
}

// AwaitResources waits until the Node offers all that the pool requires.
func (n *NodeUpdate) AwaitResources(ctx context.Context) error {
	return n.awaitNode(ctx, func(live *corev1.Node) string {
		if shortfalls := n.pool.Target.Config.Shortfalls(live); len(shortfalls) > 0 {
			return "resources (" + strings.Join(shortfalls, "; ") + ")"
		}
		return ""
	})
}
