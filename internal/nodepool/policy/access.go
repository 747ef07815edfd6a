package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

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
	case a.AddressType() == "":
		return step.Invalid("node_access.ssh.address_type", fmt.Errorf("%q is none of %v", a.SSH.AddressType, addressTypes))
	case a.Pod != nil && len(strings.Fields(a.Pod.Image)) != 1:
		return step.Invalid("node_access.pod.image", fmt.Errorf(`%q is not an image, such as "busybox:1.37"`, a.Pod.Image))
	case a.Pod != nil:
		return validateDNSLabel("node_access.pod.namespace", objectName(a.Pod.Namespace))
	}
	return nil
}

// AddressType is empty for an unknown one.
func (a Access) AddressType() corev1.NodeAddressType {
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

// PodNamespace is empty unless nodes are reached from pods.
func (a *Access) PodNamespace() string {
	if a == nil || a.Pod == nil {
		return ""
	}
	return objectName(a.Pod.Namespace)
}
