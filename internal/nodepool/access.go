package nodepool

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// machine is where the commands of one node run.
type machine struct {
	host.Host
	env map[string]string
	// remote is false when they run beside Terraform.
	remote bool
}

// machineOf connects to nothing yet. A policy with no commands gets no Host.
func (p *Pool) machineOf(node *corev1.Node) (machine, error) {
	access := p.target.NodeAccess
	if access == nil {
		return machine{}, nil
	}
	m := machine{Host: host.Local{}, env: kube.NodeEnv(node, access.AddressType()), remote: access.Local == nil}
	m.env["UPGRADE_POOL"] = p.target.Name
	switch {
	case access.Pod != nil:
		m.Host = kube.NodePod{
			Cluster: p.cluster, Node: node, Namespace: access.PodNamespace(), Image: strings.TrimSpace(access.Pod.Image),
		}
	case access.SSH != nil:
		dialer, err := p.clients.SSH()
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
