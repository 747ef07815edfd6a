package record

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	marksFormat = 1
	// retiredFormat keeps a release that knows no replacement from lifting the cordon.
	retiredFormat = 2

	StrategyLabel = "telco.vmware.com/dip-update-strategy"
	StrategyValue = "pre-scale-rolling"
	// memberAnnotation stays until the strategy is destroyed, and holdAnnotation until the roll ends.
	memberAnnotation = kube.Prefix + "member"
	holdAnnotation   = kube.Prefix + "hold"
	outdatedTaint    = kube.Prefix + "outdated"

	scaleDownAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
)

// Membership ties a node to a pool.
type Membership struct {
	Format int    `json:"format"`
	Pool   string `json:"pool"`
	// LabelBefore is the strategy label that the node came with.
	LabelBefore *string `json:"label_before,omitempty"`
	// Proven holds the digests of the changes that the node is known to have.
	Proven []string `json:"proven,omitempty"`
	// Written names the built-in changes that may have files of ours on the node.
	Written []nodeconfig.Kind `json:"written,omitempty"`
}

// Hold says which of a node's settings are ours to undo.
type Hold struct {
	Format int  `json:"format"`
	Cordon bool `json:"cordon,omitempty"`
	// Retired means that a replacement has emptied the node, which stays cordoned until keep matches it.
	Retired bool `json:"retired,omitempty"`
	// Pinned means that we disabled the autoscaler's scale-down.
	Pinned          bool    `json:"pinned,omitempty"`
	ScaleDownBefore *string `json:"scale_down_before,omitempty"`
}

// Node is a node with our annotations decoded. Its methods change a setting
// together with the note of who owns it, so that both go in one patch.
type Node struct {
	*corev1.Node
	Member Membership
	Hold   Hold
}

func ReadMarks(node *corev1.Node) (m Node, err error) {
	m.Node = node
	if text, ok := node.Annotations[memberAnnotation]; ok {
		if m.Member, err = step.DecodeStored[Membership](memberAnnotation+" on node "+node.Name, []byte(text), marksFormat); err != nil {
			return m, err
		}
	}
	if text, ok := node.Annotations[holdAnnotation]; ok {
		m.Hold, err = step.DecodeStored[Hold](holdAnnotation+" on node "+node.Name, []byte(text), retiredFormat)
	}
	return m, err
}

// Reader is ReadMarks for many nodes, most of which have the same annotations. What it returns must not be changed.
type Reader map[[2]string]Node

func (known Reader) Read(node *corev1.Node) (Node, error) {
	texts := [2]string{node.Annotations[memberAnnotation], node.Annotations[holdAnnotation]}
	m, ok := known[texts]
	// The key cannot tell an absent annotation from an empty one, which is an error.
	if m.Node = node; ok && texts[0] != "" && texts[1] != "" {
		return m, nil
	}
	m, err := ReadMarks(node)
	if err == nil {
		known[texts] = m
	}
	return m, err
}

func (m *Node) Enrol(pool string) {
	if m.Member.Pool == "" {
		m.Member.LabelBefore = lookup(m.Labels, StrategyLabel)
	}
	m.Member.Pool = pool
	metav1.SetMetaDataLabel(&m.ObjectMeta, StrategyLabel, StrategyValue)
}

func (m *Node) EnrolledIn(pool string) bool {
	return m.Member.Pool == pool && m.Labels[StrategyLabel] == StrategyValue
}

// Discharge undoes every mark but a cordon.
func (m *Node) Discharge() {
	m.Release()
	if m.Member.Pool != "" && m.Labels[StrategyLabel] == StrategyValue {
		restore(m.Labels, StrategyLabel, m.Member.LabelBefore)
	}
	m.Member = Membership{}
}

// Cordon leaves someone else's cordon theirs.
func (m *Node) Cordon() {
	if !m.Spec.Unschedulable {
		m.Spec.Unschedulable, m.Hold.Cordon, m.Hold.Retired = true, true, false
	}
}

func (m *Node) Uncordon() {
	if m.Hold.Cordon {
		m.Spec.Unschedulable, m.Hold.Cordon, m.Hold.Retired = false, false, false
	}
}

// Retire leaves the node with no hold but its cordon.
func (m *Node) Retire() {
	m.Cordon()
	m.Release()
	m.Hold.Retired = true
}

// IsRetired is false once someone has uncordoned the node.
func (m *Node) IsRetired() bool { return m.Hold.Retired && m.Spec.Unschedulable }

// Pin keeps the cluster autoscaler from removing the node.
func (m *Node) Pin() {
	if !m.Hold.Pinned {
		m.Hold.Pinned, m.Hold.ScaleDownBefore = true, lookup(m.Annotations, scaleDownAnnotation)
	}
	metav1.SetMetaDataAnnotation(&m.ObjectMeta, scaleDownAnnotation, "true")
}

// Release undoes pin and setOutdated.
func (m *Node) Release() {
	m.SetOutdated(false)
	if m.Hold.Pinned {
		restore(m.Annotations, scaleDownAnnotation, m.Hold.ScaleDownBefore)
		m.Hold.Pinned, m.Hold.ScaleDownBefore = false, nil
	}
}

// SetOutdated steers evicted pods to nodes from which they need not move again.
func (m *Node) SetOutdated(outdated bool) {
	switch {
	case !outdated:
		m.Spec.Taints = slices.DeleteFunc(m.Spec.Taints, isOutdatedTaint)
	case !m.Tainted():
		m.Spec.Taints = append(m.Spec.Taints, corev1.Taint{Key: outdatedTaint, Effect: corev1.TaintEffectPreferNoSchedule})
	}
}

// Repel is SetOutdated with a choice of how firmly.
func (m *Node) Repel(effect corev1.TaintEffect) {
	m.SetOutdated(true)
	m.Spec.Taints[slices.IndexFunc(m.Spec.Taints, isOutdatedTaint)].Effect = effect
}

func (m *Node) Tainted() bool { return slices.ContainsFunc(m.Spec.Taints, isOutdatedTaint) }

func isOutdatedTaint(taint corev1.Taint) bool { return taint.Key == outdatedTaint }

func lookup(values map[string]string, key string) *string {
	if value, ok := values[key]; ok {
		return &value
	}
	return nil
}

func restore(values map[string]string, key string, before *string) {
	if before == nil {
		delete(values, key)
	} else {
		values[key] = *before
	}
}

// MarkProven notes that the node has all that the target requires.
func (m *Node) MarkProven(target *policy.Target) {
	m.Enrol(target.PoolID)
	m.Member.Proven, m.Member.Written = target.Config.Digests(), target.Config.Kinds()
	m.SetOutdated(false)
}

// Unproven returns the changes that the node is not known to have, withdrawals of earlier ones included.
func (m *Node) Unproven(config nodeconfig.Config) []nodeconfig.Change {
	return config.After(m.Member.Written).Unproven(m.Node, m.Member.Proven)
}
