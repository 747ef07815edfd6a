// Package roster says, from a policy, a record and the nodes, what part each node has in a pool and what is
// left to do on it. It is pure: it sends no request.
package roster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// Roster sorts a cluster's nodes by their part in a pool, at one moment. Each
// list is in order of name, and no node is in two.
type Roster struct {
	Target *policy.Target
	Record record.Record
	// MayLag means that a node can be missing because it is new.
	MayLag bool

	Members  record.Nodes
	Surge    record.Nodes
	Spares   record.Nodes
	Excluded record.Nodes
	// Outgoing are those that a replacement has begun to empty, or has retired. They count for nothing.
	Outgoing record.Nodes
	// Strays have our marks, and have since left the pool.
	Strays record.Nodes
}

// New sorts nodes in place. isSpare tells those that are meant to stay cordoned until a surge borrows them.
func New(target *policy.Target, rec record.Record, nodes []*corev1.Node, isSpare func(*corev1.Node) bool) (*Roster, error) {
	slices.SortFunc(nodes, func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	selector := target.Selection().Selector()
	r, marks := &Roster{Target: target, Record: rec}, record.Reader{}
	for _, node := range nodes {
		_, inFlight := rec.UnitOf(node)
		isSurge := rec.SurgeStateOf(node) != ""
		belongs := inFlight || isSurge || selector.Matches(labels.Set(node.Labels))
		m, err := marks.Read(node)
		switch {
		case !belongs:
			if err == nil && m.Member.Pool == target.PoolID {
				r.Strays = append(r.Strays, m)
			}
		case err != nil:
			return nil, err
		case target.Excludes(node.Name):
			r.Excluded = append(r.Excluded, m)
		case r.isOutgoing(m):
			r.Outgoing = append(r.Outgoing, m)
		case isSurge:
			r.Surge = append(r.Surge, m)
		case isSpare(node) && node.Spec.Unschedulable && !m.Hold.Cordon:
			r.Spares = append(r.Spares, m)
		default:
			r.Members = append(r.Members, m)
		}
	}
	return r, nil
}

func (r *Roster) isOutgoing(node record.Node) bool {
	u, _ := r.Record.UnitOf(node.Node)
	return u.Retiring || node.IsRetired()
}

// All returns every node that has, or could have, a mark of this pool's.
func (r *Roster) All() record.Nodes {
	return slices.Concat(r.Members, r.Surge, r.Spares, r.Excluded, r.Outgoing, r.Strays)
}

// Size is the number of nodes to which the limits apply. A roll keeps the size
// that it began with, so that losing a node does not lower the floor.
func (r *Roster) Size() int {
	if r.Record.Roll == nil {
		return len(r.Members)
	}
	size := 0
	for name := range r.Record.Roll.Members {
		if !r.Target.Excludes(name) {
			size++
		}
	}
	return size
}

func (r *Roster) Limits() (surge, unavailable int) { return r.Target.Limits(r.Size()) }

// Floor is the fewest nodes that may be available.
func (r *Roster) Floor() int {
	_, unavailable := r.Limits()
	return r.Size() - unavailable
}

func (r *Roster) Unenrolled() record.Nodes {
	return r.Members.Where(func(node record.Node) bool { return !node.EnrolledIn(r.Target.PoolID) })
}

// Counted returns the nodes that count towards the floor while they are available.
func (r *Roster) Counted() record.Nodes { return slices.Concat(r.Members, r.Surge) }

// BatchSize is the most nodes that are changed at once.
func (r *Roster) BatchSize() int {
	surge, unavailable := r.Limits()
	return surge + unavailable
}
