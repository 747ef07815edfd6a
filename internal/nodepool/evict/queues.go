package evict

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// Queues orders the evictions of every Drainer that shares it, since a workload
// may span pools. The zero value is ready to use.
type Queues struct {
	// evicted holds the UIDs of pods that a view may still show as running.
	evicted sync.Map

	mutex    sync.Mutex
	drainers int
	byBudget map[types.UID]*queue
	// line has the nodes being drained, earliest first. The earliest gets each
	// budget's room, so that one node is done soon rather than all of them late.
	line []*drainingNode
}

// share keeps what the queues have learnt until the last Drainer's ctx ends. It would be stale for a later roll.
func (all *Queues) share(ctx context.Context) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.drainers++; all.drainers == 1 {
		all.byBudget = map[types.UID]*queue{}
		all.evicted.Clear()
	}
	context.AfterFunc(ctx, func() {
		all.mutex.Lock()
		defer all.mutex.Unlock()
		all.drainers--
	})
}

// join puts a node at the end of the line.
func (all *Queues) join(node *drainingNode) (leave func()) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	all.line = append(all.line, node)
	return func() {
		all.mutex.Lock()
		defer all.mutex.Unlock()
		all.line = slices.DeleteFunc(all.line, func(other *drainingNode) bool { return other == node })
	}
}

// claim says what a node in the line has still to evict.
func (all *Queues) claim(node *drainingNode, left batches) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	node.batches = left
}

// of returns a budget's queue, and any earlier node that waits in it.
func (all *Queues) of(key types.UID, node *drainingNode) (q *queue, ahead string) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.byBudget[key] == nil {
		all.byBudget[key] = &queue{refused: map[types.UID]refusal{}}
	}
	for _, earlier := range all.line[:slices.Index(all.line, node)] {
		if earlier.batches[key] != nil {
			return all.byBudget[key], earlier.name
		}
	}
	return all.byBudget[key], ""
}
