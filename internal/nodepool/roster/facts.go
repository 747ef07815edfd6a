package roster

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// Schedule returns a roll within the pool's limits. units says what a roster leaves to do, and current gives a newer roster.
func (r *Roster) Schedule(units func(*Roster) []rollout.Unit, current func() (*Roster, error)) rollout.Roll {
	first := r.All().ByName()
	look := func(context.Context, []string) ([]rollout.Unit, error) {
		now, err := current()
		if err != nil {
			return nil, err
		}
		// A node that has taken another's name counts towards the floor, and its own work is for the next pass.
		seen, nodes := units(now), now.All().ByName()
		for i, unit := range seen {
			if was, ok := first[unit.Name]; ok && was.UID != nodes[unit.Name].UID {
				seen[i].Progress = rollout.Done
			}
		}
		return seen, nil
	}
	return rollout.Roll{Units: units(r), Look: look, Noun: "node", Floor: r.Floor(), BatchSize: r.BatchSize(), Patience: r.Target.NodeWait()}
}

// Progress is what the drain step has left to do on a node that it must take in hand.
func (r *Roster) Progress(node record.Node) rollout.Progress {
	switch {
	case !r.InFlight(node):
		return rollout.Behind
	case r.IsOutdated(node):
		return rollout.Begun
	}
	return rollout.OnTrial
}

// Updates describes the pool to the scheduler of the drain step.
func (r *Roster) Updates(hasPods func(node string) bool) []rollout.Unit {
	return r.units(r.Work(), r.Progress, hasPods)
}

// Removals describes the pool to the scheduler of scale-in.
func (r *Roster) Removals(hasPods func(node string) bool) []rollout.Unit {
	return r.units(r.Surge, func(node record.Node) rollout.Progress {
		if r.InFlight(node) {
			return rollout.Begun
		}
		return rollout.Behind
	}, hasPods)
}

// units gives the nodes to work on, and then the others that count towards the floor.
func (r *Roster) units(work record.Nodes, progress func(record.Node) rollout.Progress, hasPods func(node string) bool) []rollout.Unit {
	var units []rollout.Unit
	for _, node := range work {
		units = append(units, rollout.Unit{
			Name: node.Name, Progress: progress(node), Available: node.Available(), CarriesLoad: !r.isIdle(node) || hasPods(node.Name),
			Extra: r.Record.SurgeStateOf(node.Node) != "",
		})
	}
	working := work.ByName()
	for _, node := range r.Counted() {
		if working[node.Name].Node == nil {
			units = append(units, rollout.Unit{Name: node.Name, Progress: rollout.Done, Available: node.Available(), CarriesLoad: true})
		}
	}
	return units
}

// isIdle reports whether only its pods could make a node carry load. A member that we
// have not changed yet always does: its DaemonSets and skipped pods are as they were.
func (r *Roster) isIdle(node record.Node) bool {
	u, _ := r.Record.UnitOf(node.Node)
	state := r.Record.SurgeStateOf(node.Node)
	return !node.Available() && (u.Touched || state != "" && state != record.SurgeServing)
}

// BootFileWrites describes the pool to the scheduler that writes the boot files of these members.
func (r *Roster) BootFileWrites(names []string, hasPods func(node string) bool) []rollout.Unit {
	return r.units(r.Unstarted().Where(func(node record.Node) bool { return slices.Contains(names, node.Name) }), r.Progress, hasPods)
}
