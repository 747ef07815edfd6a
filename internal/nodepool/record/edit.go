package record

import (
	"context"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

// EditNode applies edit to the live node in one patch.
func (s *Store) EditNode(ctx context.Context, node *corev1.Node, edit func(*Node)) (m Node, err error) {
	_, err = s.cluster.EditNode(ctx, node, func(live *corev1.Node) (err error) {
		m, err = EditMarks(live, edit)
		return err
	})
	return m, err
}

// EditMarks applies edit to a node in memory.
func EditMarks(node *corev1.Node, edit func(*Node)) (Node, error) {
	m, err := ReadMarks(node)
	if err != nil {
		return m, err
	}
	edit(&m)
	m.Member.Format, m.Hold.Format = marksFormat, marksFormat
	if m.Hold.Retired {
		m.Hold.Format = retiredFormat
	}
	return m, errors.Join(
		annotate(node, memberAnnotation, m.Member, m.Member.Pool != ""),
		annotate(node, holdAnnotation, m.Hold, m.Hold.Cordon || m.Hold.Pinned || m.Hold.Retired),
	)
}

// EditNodes edits the marks of nodes. One that has left the cluster has none.
func (s *Store) EditNodes(ctx context.Context, nodes Nodes, edit func(*Node)) error {
	return parallel.Each(nodes, func(node Node) error {
		_, err := s.EditNode(ctx, node.Node, edit)
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
}

func annotate[T Membership | Hold](node *corev1.Node, key string, value T, present bool) error {
	if !present {
		delete(node.Annotations, key)
		return nil
	}
	encoded, err := json.Marshal(value)
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, string(encoded))
	return err
}
