package record

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Unit is a node that is out of service on our account.
type Unit struct {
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
	// Reboot is set from before a reboot command that runs beside Terraform.
	Reboot Reboot `json:"reboot,omitzero"`
	// Retiring means that a replacement has it in hand.
	Retiring bool `json:"retiring,omitempty"`
	// Tenants are the workloads that must recover before the node is removed.
	Tenants Tenants `json:"tenants,omitempty"`
}

// Reboot tells a run on another machine what only the machine that ran the command would know.
type Reboot struct {
	// Of stands for the command, and the boot that it is to end.
	Of string `json:"of"`
	// Runner stands for the machine that began the command.
	Runner string `json:"runner"`
	// Sent means that the command succeeded.
	Sent bool `json:"sent,omitempty"`
}

// HalfDone reports whether an uncordon alone would not put the node back as it was.
func (u *Unit) HalfDone() bool { return u.Left || u.Touched }

// Retarget points the unit at a set of changes.
func (u *Unit) Retarget(goal []string) {
	if u.Attempt != "" && slices.Equal(u.Goal, goal) {
		return
	}
	for digest := range u.Started {
		if !slices.Contains(goal, digest) {
			u.Abandoned = true
			delete(u.Started, digest)
		}
	}
	u.Goal, u.Attempt, u.Customised = goal, Token(), false
}

// StartOver has the next attempt make each change again, unless its check passes by then.
func (u *Unit) StartOver() {
	u.Attempt, u.Customised, u.Abandoned = Token(), false, false
	clear(u.Started)
}

// Token is a short random name for an attempt or a change.
func Token() string { return strings.ToLower(rand.Text()[:10]) }

func (r *Record) UnitOf(node *corev1.Node) (Unit, bool) {
	u, ok := r.Units[node.Name]
	if !ok || u.UID != node.UID {
		return Unit{}, false
	}
	return u, true
}

func (r *Record) EditUnit(node *corev1.Node, edit func(*Unit)) {
	u, _ := r.UnitOf(node)
	u.UID = node.UID
	if u.Started == nil {
		u.Started = map[string]string{}
	}
	edit(&u)
	if r.Units == nil {
		r.Units = map[string]Unit{}
	}
	r.Units[node.Name] = u
}

// Tenants holds the Ready pods, across the cluster, of the workloads that a
// drain displaces, by each workload's UID.
type Tenants map[types.UID]int

// With returns the tenants of both, each with the higher count.
func (t Tenants) With(others Tenants) Tenants {
	both := Tenants{}
	maps.Copy(both, t)
	for uid, ready := range others {
		both[uid] = max(both[uid], ready)
	}
	return both
}
