package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// NodeReady reports whether the node's kubelet says that it is Ready.
func NodeReady(node *corev1.Node) bool {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

// WhyNotReady quotes the node's Ready condition.
func WhyNotReady(node *corev1.Node) string {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return fmt.Sprintf("%.160s", cmp.Or(condition.Message, condition.Reason, "its Ready condition is "+string(condition.Status)))
		}
	}
	return "it has reported nothing"
}

// NodeAddress returns the node's first address of a type, or nothing.
func NodeAddress(node *corev1.Node, kind corev1.NodeAddressType) string {
	for _, address := range node.Status.Addresses {
		if address.Type == kind {
			return address.Address
		}
	}
	return ""
}

// LiveNode reads a node from the API server. It refuses another node that has
// taken the same name.
func (c *Cluster) LiveNode(ctx context.Context, known *corev1.Node) (node *corev1.Node, err error) {
	err = Retry(ctx, func() error {
		node, err = c.CoreV1().Nodes().Get(ctx, known.Name, metav1.GetOptions{})
		return err
	})
	if err == nil && node.UID != known.UID {
		return nil, fmt.Errorf("node %s was replaced by another of the same name", known.Name)
	}
	return node, err
}

// EditNode applies edit to the live node as one patch, which fails and is made
// again if the node changed meanwhile. It writes nothing when edit changes nothing.
func (c *Cluster) EditNode(ctx context.Context, known *corev1.Node, edit func(*corev1.Node) error) (node *corev1.Node, err error) {
	err = Retry(ctx, func() error {
		before, err := c.LiveNode(ctx, known)
		if err != nil {
			return err
		}
		node = before.DeepCopy()
		if err := edit(node); err != nil || equality.Semantic.DeepEqual(before, node) {
			return err
		}
		patch, err := lockedPatch(before, node)
		if err != nil {
			return err
		}
		node, err = c.CoreV1().Nodes().Patch(ctx, known.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("update node %s: %w", known.Name, err)
	}
	return node, nil
}

// lockedPatch names the resource version, which makes the patch conditional.
func lockedPatch(before, after *corev1.Node) ([]byte, error) {
	unversioned := *before
	unversioned.ResourceVersion = ""
	from, err := json.Marshal(&unversioned)
	if err != nil {
		return nil, err
	}
	to, err := json.Marshal(after)
	if err != nil {
		return nil, err
	}
	return strategicpatch.CreateTwoWayMergePatch(from, to, corev1.Node{})
}

// ListNodes reads the API server itself.
func (c *Cluster) ListNodes(ctx context.Context) ([]*corev1.Node, error) {
	var list *corev1.NodeList
	if err := Retry(ctx, func() (err error) {
		list, err = c.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		return err
	}); err != nil {
		return nil, fmt.Errorf("list the nodes: %w", err)
	}
	nodes := make([]*corev1.Node, len(list.Items))
	for i := range list.Items {
		nodes[i] = &list.Items[i]
	}
	return nodes, nil
}
