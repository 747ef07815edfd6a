package nodepool

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const recordFormat = 1

// record is a pool's progress. It lives in the cluster, and is written before
// the change that it describes.
type record struct {
	Format int `json:"format"`
	// Target is the digest of the `nodepool` string. It is empty with no record.
	Target   string            `json:"target"`
	Selector map[string]string `json:"selector"`
	// Deployment is the MachineDeployment that may have the pool's marks.
	Deployment *policy.MachineDeployment `json:"deployment,omitempty"`
	Roll       *roll                     `json:"roll,omitempty"`
	// Units are the nodes in flight, by name. An excluded node's outlasts the roll.
	Units map[string]unit `json:"units,omitempty"`
	// Unverified holds a token for each source of change, new with each change.
	Unverified map[string]string `json:"unverified,omitempty"`
}

// roll lasts from the first hold on a pool until the last is released.
type roll struct {
	// Members are the pool's nodes as the roll began, excluded ones too.
	Members map[string]types.UID `json:"members"`
	// Scaler is the kind of scaler that was asked for nodes.
	Scaler string `json:"scaler,omitempty"`
	// Awaited counts the nodes that were asked for and have not joined.
	Awaited int                  `json:"awaited,omitempty"`
	Surge   map[string]surgeNode `json:"surge,omitempty"`
}

type surgeNode struct {
	UID   types.UID  `json:"uid"`
	State surgeState `json:"state"`
	// Address and ProviderID name the machine to the scaler once its Node is gone.
	Address    string `json:"address,omitempty"`
	ProviderID string `json:"provider_id,omitempty"`
}

// asNode returns as much of the Node as a scaler needs.
func (n surgeNode) asNode(name string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: n.UID},
		Spec:       corev1.NodeSpec{ProviderID: n.ProviderID},
		Status:     corev1.NodeStatus{Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: n.Address}}},
	}
}

type surgeState string

const (
	// surgeAdded is cordoned, and waits for the drain step to put it in service.
	surgeAdded   surgeState = "added"
	surgeServing surgeState = "serving"
	// surgeLeaving is being drained by scale-in, and can still be called back.
	surgeLeaving surgeState = "leaving"
	// surgeRemoving has been handed to the scaler.
	surgeRemoving surgeState = "removing"
)

// unit is a node that is out of service on our account.
type unit struct {
	UID types.UID `json:"uid"`
	// Goal holds the digests of the changes that the unit is working towards.
	Goal []string `json:"goal,omitempty"`
	// Attempt is part of each command's ID, so that a host repeats none that succeeded.
	Attempt string `json:"attempt"`
	// Left is set from before the leave command until after rejoin.
	Left bool `json:"left,omitempty"`
	// Started has the boot ID under which each change began, by digest.
	Started map[string]string `json:"started,omitempty"`
	// Touched means that some change began. Unlike Started, it outlasts a failed proof.
	Touched bool `json:"touched,omitempty"`
	// Abandoned means that a change began and was then dropped from the policy.
	// A check cannot see what that left behind, such as the next boot's kernel.
	Abandoned bool `json:"abandoned,omitempty"`
	// Customised means that every change is made, short of the reboot.
	Customised bool `json:"customised,omitempty"`
	// Tenants are the workloads that must recover before a surge node is removed.
	Tenants evict.Tenants `json:"tenants,omitempty"`
}

// halfDone reports whether an uncordon alone would not put the node back as it was.
func (u *unit) halfDone() bool { return u.Left || u.Touched }

// retarget points the unit at a set of changes.
func (u *unit) retarget(goal []string) {
	if u.Attempt != "" && slices.Equal(u.Goal, goal) {
		return
	}
	for digest := range u.Started {
		if !slices.Contains(goal, digest) {
			u.Abandoned = true
			delete(u.Started, digest)
		}
	}
	u.Goal, u.Attempt, u.Customised = goal, token(), false
}

// startOver has the next attempt make each change again, unless its check passes by then.
func (u *unit) startOver() {
	u.Attempt, u.Customised, u.Abandoned = token(), false, false
	clear(u.Started)
}

func token() string { return strings.ToLower(rand.Text()[:10]) }

func (r *record) unitOf(node *corev1.Node) (unit, bool) {
	u, ok := r.Units[node.Name]
	if !ok || u.UID != node.UID {
		return unit{}, false
	}
	return u, true
}

func (r *record) editUnit(node *corev1.Node, edit func(*unit)) {
	u, _ := r.unitOf(node)
	u.UID = node.UID
	if u.Started == nil {
		u.Started = map[string]string{}
	}
	edit(&u)
	if r.Units == nil {
		r.Units = map[string]unit{}
	}
	r.Units[node.Name] = u
}

// surgeStateOf is empty for a node that is not a surge node.
func (r *record) surgeStateOf(node *corev1.Node) surgeState {
	if r.Roll == nil || r.Roll.Surge[node.Name].UID != node.UID {
		return ""
	}
	return r.Roll.Surge[node.Name].State
}

func (r *record) setSurgeState(node *corev1.Node, state surgeState) {
	if r.Roll.Surge == nil {
		r.Roll.Surge = map[string]surgeNode{}
	}
	r.Roll.Surge[node.Name] = surgeNode{
		UID: node.UID, State: state, Address: kube.NodeAddress(node, corev1.NodeInternalIP), ProviderID: node.Spec.ProviderID,
	}
}

// holdsSurge reports whether scale-in has anything to do.
func (r *record) holdsSurge() bool { return r.Roll != nil && r.Roll.Scaler != "" }

func (r *record) markUnverified(source string) {
	if r.Unverified == nil {
		r.Unverified = map[string]string{}
	}
	r.Unverified[source] = token()
}

// held lists what is out of its normal state. A node in flight is taken for cordoned unless the survey shows otherwise.
func (s *survey) held() []string {
	r, nodes := s.record, byName(s.all())
	var held, cordoned, serving []string
	if r.Roll != nil && len(r.Roll.Surge) > 0 {
		held = append(held, step.Count(len(r.Roll.Surge), "surge node")+" ("+step.Names(slices.Collect(maps.Keys(r.Roll.Surge)))+")")
	}
	if r.Roll != nil && r.Roll.Awaited > 0 {
		held = append(held, "a request for "+step.Count(r.Roll.Awaited, "more node"))
	}
	for name := range r.Units {
		if node, ok := nodes[name]; ok && !node.Spec.Unschedulable {
			serving = append(serving, name)
		} else {
			cordoned = append(cordoned, name)
		}
	}
	return slices.Concat(held, inState(cordoned, "cordoned"), inState(serving, "in service, and not finished"))
}

func inState(nodes []string, state string) []string {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return []string{nodes[0] + " is " + state}
	}
	return []string{step.Names(nodes) + " are " + state}
}
