// Package record holds what a pool stores in its cluster: its progress in a ConfigMap, and its marks on the nodes.
package record

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

const newestFormat = 2

// Record is a pool's progress. It lives in the cluster, and is written before
// the change that it describes.
type Record struct {
	Format int `json:"format"`
	// Target is the digest of the `nodepool` string. It is empty with no record.
	Target   string            `json:"target"`
	Selector map[string]string `json:"selector"`
	// Expression is the pool's `selector`, and Selector its `node_selector`. It needs format 2.
	Expression string `json:"expression,omitempty"`
	// Deployment is the MachineDeployment that may have the pool's marks.
	Deployment *policy.MachineDeployment `json:"deployment,omitempty"`
	Roll       *Roll                     `json:"roll,omitempty"`
	// Replacement needs format 2.
	Replacement *Replacement `json:"replacement,omitempty"`
	// Waves need format 2.
	Waves map[RollKind]rollout.WaveRecord `json:"waves,omitempty"`
	// Units are the nodes in flight, by name. An excluded node's outlasts the roll.
	Units map[string]Unit `json:"units,omitempty"`
	// Unverified holds a token for each source of change, new with each change.
	Unverified map[string]string `json:"unverified,omitempty"`
}

// clone goes through JSON, so that it misses no field, but for the members, which may be thousands.
func (r *Record) clone() (copied Record) {
	small := *r
	if r.Roll != nil {
		small.Roll = new(*r.Roll)
		small.Roll.Members = nil
	}
	encoded, _ := json.Marshal(small) // The store has encoded it before.
	_ = json.Unmarshal(encoded, &copied)
	if r.Roll != nil {
		copied.Roll.Members = maps.Clone(r.Roll.Members)
	}
	return copied
}

// RollKind tells apart the rolls of a pool that each go through its waves.
type RollKind string

const (
	InPlace   RollKind = "in_place"
	Replacing RollKind = "replacing"
)

// Selection is that of the pool's last strategy.
func (r *Record) Selection() policy.Selection {
	return policy.Selection{Labels: r.Selector, Expression: r.Expression}
}

// lowestFormat has an earlier release refuse only what it would misread, such as an empty Selector for every node.
func (r *Record) lowestFormat() int {
	newerUnits := slices.ContainsFunc(slices.Collect(maps.Values(r.Units)), func(u Unit) bool { return u.Reboot != Reboot{} || u.Retiring })
	if r.Expression != "" || r.Replacement != nil || len(r.Waves) > 0 || newerUnits {
		return 2
	}
	return 1
}

// Roll lasts from the first hold on a pool until the last is released.
type Roll struct {
	// Members are the pool's nodes as the roll began, excluded ones too.
	Members map[string]types.UID `json:"members"`
	// Scaler is the kind of scaler that was asked for nodes.
	Scaler string `json:"scaler,omitempty"`
	// Awaited counts the nodes that were asked for and have not joined.
	Awaited int                  `json:"awaited,omitempty"`
	Surge   map[string]SurgeNode `json:"surge,omitempty"`
}

type SurgeNode struct {
	UID   types.UID  `json:"uid"`
	State SurgeState `json:"state"`
	// Address and ProviderID name the machine to the scaler once its Node is gone.
	Address    string `json:"address,omitempty"`
	ProviderID string `json:"provider_id,omitempty"`
}

// AsNode returns as much of the Node as a scaler needs.
func (n SurgeNode) AsNode(name string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: n.UID},
		Spec:       corev1.NodeSpec{ProviderID: n.ProviderID},
		Status:     corev1.NodeStatus{Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: n.Address}}},
	}
}

type SurgeState string

const (
	// SurgeAdded is cordoned, and waits for the drain step to put it in service.
	SurgeAdded   SurgeState = "added"
	SurgeServing SurgeState = "serving"
	// SurgeLeaving is being drained by scale-in, and can still be called back.
	SurgeLeaving SurgeState = "leaving"
	// SurgeRemoving has been handed to the scaler.
	SurgeRemoving SurgeState = "removing"
)

// SurgeStateOf is empty for a node that is not a surge node.
func (r *Record) SurgeStateOf(node *corev1.Node) SurgeState {
	if r.Roll == nil || r.Roll.Surge[node.Name].UID != node.UID {
		return ""
	}
	return r.Roll.Surge[node.Name].State
}

func (r *Record) SetSurgeState(node *corev1.Node, state SurgeState) {
	if r.Roll.Surge == nil {
		r.Roll.Surge = map[string]SurgeNode{}
	}
	r.Roll.Surge[node.Name] = surgeNode(node, state)
}

func surgeNode(node *corev1.Node, state SurgeState) SurgeNode {
	return SurgeNode{UID: node.UID, State: state, Address: kube.NodeAddress(node, corev1.NodeInternalIP), ProviderID: node.Spec.ProviderID}
}

// HoldsSurge reports whether scale-in has anything to do.
func (r *Record) HoldsSurge() bool { return r.Roll != nil && r.Roll.Scaler != "" }

func (r *Record) MarkUnverified(source string) {
	if r.Unverified == nil {
		r.Unverified = map[string]string{}
	}
	r.Unverified[source] = Token()
}

// NodeChanges is the source of the unverified mark that surge and drain set.
const NodeChanges = "the nodes"
