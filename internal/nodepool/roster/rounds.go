package roster

import (
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// A scaler replaces a pool in rounds: it grows the pool, and some old nodes go.

// Size is the one at which the pool is to end, excluded nodes included.
func (r Replacement) Size() int {
	if open := r.Pool.Record.Replacement; open != nil && open.Size > 0 {
		return open.Size
	}
	return len(r.Pool.Population())
}

func (r Replacement) limits() (surge, unavailable int) {
	return r.Pool.Target.Limits(r.Size() - len(r.Pool.Excluded))
}

func (r Replacement) floor() int {
	_, unavailable := r.limits()
	return r.Size() - len(r.Pool.Excluded) - unavailable
}

// RoundSize is the size that the pool must have before the next round.
func (r Replacement) RoundSize() int {
	surge, _ := r.limits()
	return r.Size() + min(surge, len(r.Old))
}

// Round returns the old nodes that can go now. Those that are out of service, or came during the replacement, go
// first and by themselves, so that a wrong template costs no node that serves.
func (r Replacement) Round() record.Nodes {
	next := r.Old.Where(func(node record.Node) bool { return !node.Available() })
	if len(next) > 0 {
		return next
	}
	if next = r.Old.Where(func(node record.Node) bool { return !r.Pool.Record.Replacement.WasOld(node.Node) }); len(next) == 0 {
		next = r.Old
	}
	room := len(r.Serving()) + len(r.Old) - r.floor()
	if new(r.Stages(policy.Keep{})).StopsAhead() {
		// A soak or a pause may last long, and must not find the pool short of its size.
		room = min(room, len(r.Serving())+len(r.Old)+len(r.Pool.Excluded)-r.Size())
	}
	return next[:min(len(next), max(room, 1))]
}

// dropSurplus takes for old the nodes that the scaler was asked for, and that a changed keep leaves nothing to replace.
func (r *Replacement) dropSurplus() {
	open := r.Pool.Record.Replacement
	if open == nil {
		return
	}
	added := r.Kept.Where(func(node record.Node) bool { return !open.WasOld(node.Node) })
	slices.SortStableFunc(added, func(a, b record.Node) int { return byAge(b, a) })
	added = slices.Concat(added.Where(r.Pool.InFlight), added.Where(func(node record.Node) bool { return !r.Pool.InFlight(node) }))
	count := min(len(r.Kept)+len(r.Pool.Excluded), open.Asked) - open.Size
	surplus := added[:min(max(count, 0), len(added))]
	r.Old = append(r.Old, surplus...)
	r.Kept = r.Kept.Where(func(node record.Node) bool { return !slices.Contains(surplus.Names(), node.Name) })
}
