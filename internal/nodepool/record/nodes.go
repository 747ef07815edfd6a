package record

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// Available reports whether the scheduler can use a m.
func (m *Node) Available() bool { return kube.NodeReady(m.Node) && !m.Spec.Unschedulable }

// Nodes is a list of nodes. No method changes it.
type Nodes []Node

func (all Nodes) Where(keep func(Node) bool) Nodes {
	return slices.DeleteFunc(slices.Clone(all), func(node Node) bool { return !keep(node) })
}

func (all Nodes) Names() []string {
	names := make([]string, len(all))
	for i, node := range all {
		names[i] = node.Name
	}
	return names
}

// Objects returns the nodes without their decoded marks.
func (all Nodes) Objects() []*corev1.Node {
	objects := make([]*corev1.Node, len(all))
	for i, node := range all {
		objects[i] = node.Node
	}
	return objects
}

func (all Nodes) ByName() map[string]Node {
	index := make(map[string]Node, len(all))
	for _, node := range all {
		index[node.Name] = node
	}
	return index
}
