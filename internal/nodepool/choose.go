package nodepool

import (
	"cmp"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
)

// lookahead is how many nodes are compared for the next place in the batch.
const lookahead = 16

// choose is the pool's rollout.Choice. A node goes ahead of its turn if its
// pods can leave now, and those of the nodes before it would queue for a budget.
func choose(drainer *evict.Drainer, now *roster.Roster, admitted, inFlight []string) (node, waitingFor string) {
	nodes := now.All().ByName()
	compared, fewest := 0, 0
	for _, name := range admitted {
		if obstacle := conflict(drainer, now, nodes, nodes[name], inFlight); obstacle != "" {
			waitingFor = cmp.Or(waitingFor, obstacle)
			continue
		}
		if len(inFlight) == 0 {
			return name, ""
		}
		if queued := drainer.Queued(name, inFlight); node == "" || queued < fewest {
			node, fewest = name, queued
		}
		if compared++; fewest == 0 || compared == lookahead {
			break
		}
	}
	return node, waitingFor
}

// conflict says which other nodes a node must not be out of service with.
func conflict(drainer *evict.Drainer, now *roster.Roster, nodes map[string]record.Node, node record.Node, inFlight []string) (waitingFor string) {
	if obstacle := controlPlaneConflict(drainer.View(), now, node, inFlight); obstacle != "" {
		return obstacle
	}
	if now.Record.SurgeStateOf(node.Node) == record.SurgeAdded && !node.Available() {
		// Taking it costs the pool nothing.
		return ""
	}
	key := now.Target.TopologyKey
	for _, busy := range inFlight {
		switch other, ok := nodes[busy]; {
		case !ok:
		case key != "" && other.Labels[key] != node.Labels[key]:
			return fmt.Sprintf("the nodes with %s=%s", key, other.Labels[key])
		case len(drainer.BoundClaims(other.Node)) > 0 && len(drainer.BoundClaims(node.Node)) > 0:
			// Each could keep a pod Pending that the other's budget is waiting for.
			return "node " + busy + ", which also has node-bound volumes"
		}
	}
	return ""
}
