package roster

import (
	"cmp"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// Replacement divides a pool's members and outgoing nodes by keep.
type Replacement struct {
	Pool *Roster
	Spec policy.Replacement

	Kept record.Nodes
	// Old are still to be emptied, or to be removed by a scaler, in order.
	Old record.Nodes
	// Retired are empty and cordoned, and wait for their owner to destroy them.
	Retired record.Nodes
	// Joining have no status yet by which to tell.
	Joining record.Nodes
}

// Replacing takes every node for old if keep is empty.
func (r *Roster) Replacing(spec policy.Replacement) Replacement {
	now := Replacement{Pool: r, Spec: spec}
	for _, node := range slices.Concat(r.Outgoing, r.Members) {
		switch {
		case r.Record.Replacement.IsRemoving(node.Node):
			now.Old = append(now.Old, node)
		case spec.Keep.Matches(node.Node):
			now.Kept = append(now.Kept, node)
		case len(node.Status.Conditions) == 0:
			now.Joining = append(now.Joining, node)
		case node.IsRetired() && !r.InFlight(node) && !r.Target.ReplacesByScaler():
			now.Retired = append(now.Retired, node)
		default:
			now.Old = append(now.Old, node)
		}
	}
	now.dropSurplus()
	key := r.Target.TopologyKey
	slices.SortStableFunc(now.Old, func(a, b record.Node) int { return cmp.Compare(a.Labels[key], b.Labels[key]) })
	return now
}

// Returning are the kept nodes that an earlier keep has taken out of service, or was about to.
func (r Replacement) Returning() record.Nodes {
	return r.Kept.Where(func(node record.Node) bool {
		return r.Pool.isOutgoing(node) || node.Hold.Retired || r.wasOld(node) && node.Tainted()
	})
}

func (r Replacement) wasOld(node record.Node) bool {
	return r.Pool.isOutgoing(node) || r.Pool.Record.Replacement.WasOld(node.Node)
}

// MinNodes is min_nodes, or its default.
func (r Replacement) MinNodes() int { return max(r.Spec.MinNodes, 1) }

// Serving are the kept nodes that are available.
func (r Replacement) Serving() record.Nodes { return r.Kept.Where(available) }

func available(node record.Node) bool { return node.Available() }

// BatchSize is the most old nodes that are emptied at once.
func (r Replacement) BatchSize() int {
	if r.Pool.Target.ReplacesByScaler() {
		surge, unavailable := r.limits()
		return surge + unavailable
	}
	_, unavailable := r.Pool.Target.Limits(len(r.Old) + len(r.Retired))
	return max(unavailable, 1)
}

// Limit gives a roll of Retirements its floor and its batch.
func (r Replacement) Limit(roll *rollout.Roll) {
	roll.BatchSize = r.BatchSize()
	if r.Pool.Target.ReplacesByScaler() {
		roll.Floor = r.floor()
	} else {
		roll.Floor, roll.Retires = r.MinNodes(), true
	}
}

// Retirements describes the pool to the scheduler that empties those of the chosen nodes that are old.
func (r Replacement) Retirements(chosen map[string]record.Node, hasPods func(node string) bool) (units []rollout.Unit) {
	byScaler := r.Pool.Target.ReplacesByScaler()
	for _, node := range r.Old {
		unit := rollout.Unit{Name: node.Name, Progress: rollout.Behind, CarriesLoad: !node.Spec.Unschedulable || hasPods(node.Name)}
		// With no scaler, whatever carries load waits for the floor, even on a node that is cordoned.
		unit.Available = node.Available() || !byScaler && unit.CarriesLoad
		switch {
		case chosen[node.Name].Node == nil:
			unit.Progress, unit.Available = rollout.Done, byScaler && node.Available()
		case r.Pool.InFlight(node):
			unit.Progress = rollout.Begun
		}
		unit.Extra = r.cameWithScaler(node)
		units = append(units, unit)
	}
	for _, node := range r.Kept {
		units = append(units, rollout.Unit{Name: node.Name, Progress: rollout.Done, Available: node.Available(), CarriesLoad: true})
	}
	return units
}

// Undone describes what is left to do.
func (r Replacement) Undone() (lines []string) {
	for _, node := range r.Old {
		lines = append(lines, "node "+node.Name+": is to be replaced, with "+r.Spec.Keep.Describe(node.Node))
	}
	for _, node := range r.Returning() {
		lines = append(lines, "node "+node.Name+": matches keep again, and is not back in service")
	}
	for _, node := range r.Unprotected() {
		lines = append(lines, "node "+node.Name+": does not match keep, and is excluded")
	}
	if len(lines) == 0 && r.Pool.Record.Replacement != nil {
		lines = append(lines, "pool "+r.Pool.Target.Name+": its replacement is not finished")
	}
	return lines
}
