package controlplane

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// proxyStall is how long kube-proxy's rollout may stand still, as it does for good on a dead node.
const proxyStall = 3 * time.Minute

// awaitProxy waits for as long as kube-proxy is being replaced. kubeadm does not, and a node whose
// kube-proxy is restarting keeps sending requests to the pods that a drain has just ended.
func (c *ControlPlane) awaitProxy(ctx context.Context) error {
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	var last string
	moved := time.Now()
	return poll.Until(ctx, 2*time.Second, func() (bool, error) {
		lacking := proxyLacks(ctx, c.members[0])
		if lacking != last {
			last, moved = lacking, time.Now()
		}
		if lacking == "" {
			return true, nil
		}
		if time.Since(moved) > min(proxyStall, c.spec.hostTimeout()) {
			c.warnings = append(c.warnings, step.Warning{
				Summary: "kube-proxy has not finished its rollout",
				Detail:  "It stands still: " + lacking + ". A node whose kube-proxy is down does not learn that pods have moved.",
			})
			return true, nil
		}
		progress.Waiting(ctx, "kube-proxy to roll out ("+lacking+")")
		return false, nil
	})
}

func proxyLacks(ctx context.Context, h host.Host) string {
	output, err := host.Output(ctx, h, script("proxy", nil, questionTimeout))
	if err == nil && output == "" {
		return ""
	}
	var proxy appsv1.DaemonSet
	if err != nil || json.Unmarshal([]byte(output), &proxy) != nil {
		return "its DaemonSet cannot be read"
	}
	status := proxy.Status
	wanted := status.DesiredNumberScheduled
	if proxy.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType ||
		status.ObservedGeneration == proxy.Generation && status.UpdatedNumberScheduled >= wanted && status.NumberAvailable >= wanted {
		return ""
	}
	return fmt.Sprintf("of %d pods, %d are new and %d available", wanted, status.UpdatedNumberScheduled, status.NumberAvailable)
}
