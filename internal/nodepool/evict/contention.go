package evict

import "k8s.io/apimachinery/pkg/types"

// Queued says how much longer a node's drain would take for waiting behind other pods: those that are not Ready yet, and
// those that have still to leave the nodes in flight. The unit is the time in which a new pod becomes Ready.
func (d *Drainer) Queued(node string, inFlight []string) int {
	ahead := map[types.UID]int{}
	for _, other := range inFlight {
		for key, b := range d.unevictedBatches(other) {
			ahead[key] += len(b.pods)
		}
	}
	// Budgets are served side by side, so the slowest decides.
	alone, behind := 0, 0
	for key, b := range d.unevictedBatches(node) {
		room, recovering := 1, 0
		if b.budget != nil {
			status := b.budget.Status
			room, recovering = max(int(status.ExpectedPods-status.DesiredHealthy), 1), int(status.ExpectedPods-status.CurrentHealthy)
		} else if b.workload.sizeKnown() {
			recovering = b.workload.replicas - d.readyPods(b.workload)
		}
		alone = max(alone, (len(b.pods)-1)/room)
		behind = max(behind, (max(recovering, 0)+ahead[key]+len(b.pods)-1)/room)
	}
	return behind - alone
}

func (d *Drainer) unevictedBatches(node string) batches {
	found := batches{}
	for _, pod := range d.leaving(d.view.PodsOn(node)) {
		if pod.DeletionTimestamp == nil && !d.wasEvicted(pod) {
			found.add(d.batchOf(pod), pod)
		}
	}
	return found
}
