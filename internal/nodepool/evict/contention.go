package evict

import "k8s.io/apimachinery/pkg/types"

// Queued counts the budgets for which a node's pods would wait behind others: pods
// that are not Ready yet, or that have still to leave the nodes in flight.
func (d *Drainer) Queued(node string, inFlight []string) (queued int) {
	ahead := map[types.UID]int{}
	for _, other := range inFlight {
		for key, b := range d.unevictedBatches(other) {
			ahead[key] += len(b.pods)
		}
	}
	for key, b := range d.unevictedBatches(node) {
		var allowed, recovering int
		if b.budget != nil {
			allowed, recovering = int(b.budget.Status.DisruptionsAllowed), int(b.budget.Status.ExpectedPods-b.budget.Status.CurrentHealthy)
		} else if b.workload.sizeKnown() {
			recovering = b.workload.replicas - d.readyPods(b.workload)
		}
		if ahead[key]+max(recovering, 0) > 0 && ahead[key]+len(b.pods) > allowed {
			queued++
		}
	}
	return queued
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
