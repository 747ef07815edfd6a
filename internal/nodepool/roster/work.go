package roster

import (
	"cmp"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

func (r *Roster) InFlight(node record.Node) bool {
	_, ok := r.Record.UnitOf(node.Node)
	return ok
}

func (r *Roster) IsOutdated(node record.Node) bool {
	return len(node.Unproven(r.Target.Config)) > 0
}

// Outdated returns the members that lack the proof of a change.
func (r *Roster) Outdated() record.Nodes { return r.Members.Where(r.IsOutdated) }

// Unstarted returns the outdated members that are not in flight yet.
func (r *Roster) Unstarted() record.Nodes {
	return r.Outdated().Where(func(node record.Node) bool { return !r.InFlight(node) })
}

// Work returns the nodes to take in hand, in order. Surge nodes go first, and
// only for as long as a member needs them.
func (r *Roster) Work() record.Nodes {
	members := r.MemberWork()
	if len(r.Outdated()) == 0 {
		return append(r.SurgeIn(record.SurgeAdded, record.SurgeServing).Where(r.InFlight), members...)
	}
	return slices.Concat(
		r.SurgeIn(record.SurgeAdded, record.SurgeLeaving),
		r.SurgeIn(record.SurgeServing).Where(func(node record.Node) bool { return r.IsOutdated(node) || r.InFlight(node) }),
		members,
	)
}

func (r *Roster) MemberWork() record.Nodes {
	members := r.Members.Where(func(node record.Node) bool { return r.IsOutdated(node) || r.InFlight(node) })
	key := r.Target.TopologyKey
	slices.SortStableFunc(members, func(a, b record.Node) int { return cmp.Compare(a.Labels[key], b.Labels[key]) })
	return members
}

// Undone describes what keeps the pool's members from being up to date.
func (r *Roster) Undone() []string {
	var lines []string
	for _, node := range r.Members {
		var faults []string
		if r.InFlight(node) {
			faults = append(faults, "its change was interrupted")
		}
		for _, change := range node.Unproven(r.Target.Config) {
			faults = append(faults, change.Name+" is not confirmed")
		}
		if faults = append(faults, r.Target.Config.Shortfalls(node.Node)...); len(faults) > 0 {
			lines = append(lines, "node "+node.Name+": "+strings.Join(faults, "; "))
		}
	}
	if len(lines) == 0 && new(r.Stages()).IsOpen() {
		lines = append(lines, "pool "+r.Target.Name+": its last wave has not ended")
	}
	return lines
}
