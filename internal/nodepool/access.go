package nodepool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

var addressTypes = []corev1.NodeAddressType{
	corev1.NodeInternalIP, corev1.NodeExternalIP, corev1.NodeHostName, corev1.NodeInternalDNS, corev1.NodeExternalDNS,
}

// Access says where a node's scripts and commands run. Exactly one field is set.
type Access struct {
	Pod   *PodAccess `json:"pod,omitempty"`
	SSH   *SSHAccess `json:"ssh,omitempty"`
	Local *struct{}  `json:"local,omitempty"`
}

// PodAccess reaches a node from a privileged pod.
type PodAccess struct {
	Namespace string `json:"namespace"`
	Image     string `json:"image"`
}

// SSHAccess reaches a node with the provider's ssh settings.
type SSHAccess struct {
	AddressType string `json:"address_type,omitempty"`
}

func (a Access) validate() error {
	switch kinds := slices.DeleteFunc([]bool{a.Pod != nil, a.SSH != nil, a.Local != nil}, func(set bool) bool { return !set }); {
	case len(kinds) != 1:
		return step.Invalid("node_access", errors.New("set exactly one of pod, ssh and local"))
	case a.addressType() == "":
		return step.Invalid("node_access.ssh.address_type", fmt.Errorf("%q is none of %v", a.SSH.AddressType, addressTypes))
	case a.Pod != nil && len(strings.Fields(a.Pod.Image)) != 1:
		return step.Invalid("node_access.pod.image", fmt.Errorf(`%q is not an image, such as "busybox:1.37"`, a.Pod.Image))
	case a.Pod != nil:
		return validateDNSLabel("node_access.pod.namespace", objectName(a.Pod.Namespace))
	}
	return nil
}

// addressType is empty for an unknown one.
func (a Access) addressType() corev1.NodeAddressType {
	if a.SSH == nil || a.SSH.AddressType == "" {
		return corev1.NodeInternalIP
	}
	for _, known := range addressTypes {
		if strings.EqualFold(string(known), strings.TrimSpace(a.SSH.AddressType)) {
			return known
		}
	}
	return ""
}

// machine is where the commands of one node run.
type machine struct {
	host.Host
	env map[string]string
	// remote is false when they run beside Terraform.
	remote bool
}

// machineOf connects to nothing yet. A policy with no commands gets no Host.
func (p *Pool) machineOf(node *corev1.Node) (machine, error) {
	access := p.policy.NodeAccess
	if access == nil {
		return machine{}, nil
	}
	m := machine{Host: host.Local{}, env: kube.NodeEnv(node, access.addressType()), remote: access.Local == nil}
	m.env["UPGRADE_POOL"] = p.policy.Name
	switch {
	case access.Pod != nil:
		m.Host = kube.NodePod{
			Cluster: p.cluster, Node: node, Namespace: objectName(access.Pod.Namespace), Image: strings.TrimSpace(access.Pod.Image),
		}
	case access.SSH != nil:
		dialer, err := p.clients.SSH()
		if err != nil {
			return machine{}, err
		}
		m.Host = dialer.Host(node.Name, kube.NodeAddress(node, access.addressType()))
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
