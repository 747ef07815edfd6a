package update

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

const (
	// settleTime is how long a node gets to start its services, sshd among them.
	settleTime = 2 * time.Minute
	// longestPause spaces out questions to a node.
	longestPause = 2 * time.Second
)

// machine is where the commands of one node run.
type machine struct {
	host.Host
	env map[string]string
	// remote is false when they run beside Terraform.
	remote     bool
	settleTime time.Duration
}

// machineOf connects to nothing yet. A policy with no commands gets no Host.
func (p Pool) machineOf(node *corev1.Node) (machine, error) {
	access := p.Target.NodeAccess
	if access == nil {
		return machine{}, nil
	}
	m := machine{Host: host.Local{}, env: kube.NodeEnv(node, access.AddressType()), remote: access.Local == nil}
	m.env["UPGRADE_POOL"], m.settleTime = p.Target.Name, min(settleTime, p.Target.NodeWait())
	switch {
	case access.Pod != nil:
		m.Host = kube.NodePod{
			Cluster: p.Cluster, Node: node, Namespace: access.PodNamespace(), Image: strings.TrimSpace(access.Pod.Image),
		}
	case access.SSH != nil:
		dialer, err := p.SSH()
		if err != nil {
			return machine{}, err
		}
		m.Host = dialer.Host(node.Name, kube.NodeAddress(node, access.AddressType()))
	}
	return m, nil
}

// sweep removes what interrupted commands left, once they have ended.
func (m machine) sweep(ctx context.Context) error {
	if pod, ok := m.Host.(kube.NodePod); ok {
		return pod.Cluster.SweepNodePods(ctx, pod.Namespace, []*corev1.Node{pod.Node})
	}
	return nil
}

// check asks again while the machine gives no answer that it might give later.
func (m machine) check(ctx context.Context, change nodeconfig.Change) (absent, err error) {
	if change.Kind != "" && !m.remote {
		return nil, policy.NeedsTheNode(change)
	}
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	deadline := time.Now().Add(m.settleTime)
	stopped := poll.Until(ctx, longestPause, func() (bool, error) {
		absent, err = change.Inspect(ctx, m, m.env)
		if err == nil || host.IsPermanent(err) || errors.Is(err, host.ErrTimedOut) || time.Now().After(deadline) {
			return true, nil
		}
		progress.Waiting(ctx, "the node to answer"+poll.Seen(err))
		return false, nil
	})
	return absent, cmp.Or(err, stopped)
}
