package nodepool

import (
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// progress is what the drain step has left to do on a node that it must take in hand.
func (s *survey) progress(node record.Node) rollout.Progress {
	switch {
	case !s.inFlight(node):
		return rollout.Behind
	case s.unproven(node):
		return rollout.Begun
	}
	return rollout.OnTrial
}

// updates describes the pool to the scheduler of the drain step.
func (s *survey) updates(hasPods func(node string) bool) []rollout.Unit {
	return s.units(s.work(), s.progress, hasPods)
}

// removals describes the pool to the scheduler of scale-in.
func (s *survey) removals(hasPods func(node string) bool) []rollout.Unit {
	return s.units(s.surge, func(node record.Node) rollout.Progress {
		if s.inFlight(node) {
			return rollout.Begun
		}
		return rollout.Behind
	}, hasPods)
}

// units gives the nodes to work on, and then the others that count towards the floor.
func (s *survey) units(work record.Nodes, progress func(record.Node) rollout.Progress, hasPods func(node string) bool) []rollout.Unit {
	var units []rollout.Unit
	for _, node := range work {
		units = append(units, rollout.Unit{
			Name: node.Name, Progress: progress(node), Available: node.Available(), CarriesLoad: !s.isIdle(node) || hasPods(node.Name),
		})
	}
	working := work.ByName()
	for _, node := range slices.Concat(s.members, s.surge) {
		if working[node.Name].Node == nil {
			units = append(units, rollout.Unit{Name: node.Name, Progress: rollout.Done, Available: node.Available(), CarriesLoad: true})
		}
	}
	return units
}

// isIdle reports whether only its pods could make a node carry load. A member that we
// have not changed yet always does: its DaemonSets and skipped pods are as they were.
func (s *survey) isIdle(node record.Node) bool {
	u, _ := s.record.UnitOf(node.Node)
	state := s.record.SurgeStateOf(node.Node)
	return !node.Available() && (u.Touched || state != "" && state != record.SurgeServing)
}
