package roster

import (
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// SurgeLacking counts the nodes to add before the outdated members are rolled.
func (r *Roster) SurgeLacking() int {
	if len(r.Outdated()) == 0 {
		return 0
	}
	wanted, _ := r.Limits()
	return max(wanted-len(r.Surge)+len(r.SurgeIn(record.SurgeRemoving)), 0)
}

func (r *Roster) SurgeIn(states ...record.SurgeState) record.Nodes {
	return r.Surge.Where(func(node record.Node) bool { return slices.Contains(states, r.Record.SurgeStateOf(node.Node)) })
}

func (r *Roster) ReadySpares() record.Nodes {
	return r.Spares.Where(func(node record.Node) bool { return kube.NodeReady(node.Node) })
}

// RequestedSize never falls during a roll, since a scaler that is asked for fewer nodes picks one that is in use.
func (r *Roster) RequestedSize() int {
	roll := r.Record.Roll
	return max(len(r.Population()), len(roll.Members)+len(roll.Surge)) + roll.Awaited
}

// Population returns the nodes that a scaler counts.
func (r *Roster) Population() record.Nodes {
	return slices.Concat(r.Members, r.Surge, r.Excluded, r.Outgoing)
}
