package record

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Replacement lasts from when old nodes are found until the last is retired or removed.
type Replacement struct {
	// Old are the nodes that were to go.
	Old map[string]types.UID `json:"old"`
	// Tenants must recover before the replacement is over.
	Tenants Tenants `json:"tenants,omitempty"`

	// Size is the one that a scaler's pool began with, and Asked the last that the scaler was told.
	Size  int `json:"size,omitempty"`
	Asked int `json:"asked,omitempty"`
	// Removing are the nodes that have been handed to the scaler.
	Removing map[string]SurgeNode `json:"removing,omitempty"`
}

// WasOld reports whether the replacement has had a node down to go. There may be no replacement.
func (r *Replacement) WasOld(node *corev1.Node) bool { return r != nil && r.Old[node.Name] == node.UID }

// IsRemoving reports whether a node has been handed to the scaler. There may be no replacement.
func (r *Replacement) IsRemoving(node *corev1.Node) bool {
	return r != nil && r.Removing[node.Name].UID == node.UID
}

// SetRemoving comes before the scaler is told.
func (r *Replacement) SetRemoving(node *corev1.Node) {
	if r.Removing == nil {
		r.Removing = map[string]SurgeNode{}
	}
	r.Removing[node.Name] = surgeNode(node, SurgeRemoving)
}

// NoteOld opens the replacement unless it is open, and adds to its old nodes.
func (r *Record) NoteOld(nodes Nodes) {
	if r.Replacement == nil {
		r.Replacement = &Replacement{Old: map[string]types.UID{}}
	}
	for _, node := range nodes {
		r.Replacement.Old[node.Name] = node.UID
	}
}
