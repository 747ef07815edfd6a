package placement

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

const (
	// proofEffort bounds all of a simulation's proofs, in tests of a pod against a node: about a second.
	proofEffort = 5_000_000
	// searchEffort bounds one search among them.
	searchEffort = 300_000
)

// prove reports whether some pod must stay without a node, whatever the scheduler has chosen
// or chooses. Every assumption favours the pod: those that have moved are free to
// move again, it preempts all of a lower priority, passing pods are gone, and nodes
// that are new or out of service resemble its own.
func (g *simulation) prove(p *pod, stranded []*pod, gains corev1.ResourceList) (certain, hopeless bool) {
	if !p.Passing && g.barredEverywhere(p) {
		return true, true
	}
	if g.effort -= len(g.pods) + len(g.nodes); g.effort < 0 || p.Passing {
		return false, false
	}
	preempts := p.Spec.PreemptionPolicy == nil || *p.Spec.PreemptionPolicy != corev1.PreemptNever
	lifted, free, absent := map[*pod]*node{}, slices.Clone(stranded), map[*term]bool{}
	for _, other := range g.pods {
		if other.on == nil || !other.moved && !other.Passing && !other.on.imagined && (!preempts || other.priority() >= p.priority()) {
			continue
		}
		if other.moved {
			free = append(free, other)
		}
		lifted[other] = other.on
		other.lift()
	}
	for _, other := range slices.AppendSeq(slices.Clone(stranded), maps.Keys(lifted)) {
		for _, t := range other.matchedBy {
			absent[t] = true
		}
	}
	restore := g.reimagine(p.home.Node, gains)
	defer func() {
		restore()
		for other, n := range lifted {
			other.placeOn(n)
		}
	}()
	q := g.problem(p, free, absent)
	return q.impossible(), len(q.homes[p.breed()]) == 0
}

// barredEverywhere settles the common case of a pinned pod at little cost.
func (g *simulation) barredEverywhere(p *pod) bool {
	return !slices.ContainsFunc(g.nodes, func(n *node) bool {
		best := node{Node: n.Node, closed: n.closed}
		if n.imagined {
			best.resemble(p.home.Node)
		} else if n.settling {
			best.Node = &corev1.Node{ObjectMeta: n.ObjectMeta}
		}
		return p.barrier(&best) == ""
	})
}

func (g *simulation) reimagine(model *corev1.Node, gains corev1.ResourceList) (restore func()) {
	before := map[*node]node{}
	for _, n := range g.nodes {
		if n.imagined {
			before[n] = *n
			n.resemble(model)
			n.gain(gains)
		} else if n.settling {
			before[n] = *n
			n.settle(model)
		}
	}
	return func() {
		for n, was := range before {
			*n = was
		}
	}
}

// settle gives a node the resources of another that it lacks altogether, since device
// plugins report none until they run. One that is down also loses the taints that the other lacks.
func (n *node) settle(model *corev1.Node) {
	lacking := maps.Clone(model.Status.Allocatable)
	maps.DeleteFunc(lacking, func(name corev1.ResourceName, _ resource.Quantity) bool {
		offered := n.Status.Allocatable[name]
		return !offered.IsZero()
	})
	n.free = maps.Clone(n.free)
	n.gain(lacking)
	if !kube.NodeReady(n.Node) {
		up := *n.Node
		up.Spec.Taints = slices.DeleteFunc(slices.Clone(up.Spec.Taints), func(taint corev1.Taint) bool {
			return !slices.ContainsFunc(model.Spec.Taints, func(kept corev1.Taint) bool { return kept.MatchTaint(&taint) })
		})
		n.Node = &up
	}
}

// problem is a pod, and the free pods that compete with it because they can go nowhere that it cannot.
type problem struct {
	*simulation
	subject *pod
	rivals  []*pod
	// homes are the nodes to which each breed could go, if there were room.
	homes map[string][]*node
}

func (g *simulation) problem(p *pod, free []*pod, absent map[*term]bool) *problem {
	q := &problem{simulation: g, subject: p, homes: map[string][]*node{}}
	homesOf := func(p *pod) []*node {
		if _, known := q.homes[p.breed()]; !known {
			q.homes[p.breed()] = g.homes(p, absent)
		}
		return q.homes[p.breed()]
	}
	own := map[*node]bool{}
	for _, n := range homesOf(p) {
		own[n] = true
	}
	for _, other := range free {
		if other == p || g.effort > 0 && !other.Passing && other.priority() == p.priority() && other.opaque() == "" && len(homesOf(other)) > 0 &&
			!slices.ContainsFunc(homesOf(other), func(n *node) bool { return !own[n] }) {
			q.rivals = append(q.rivals, other)
		}
	}
	return q
}

// homes takes any affinity as met whose term selects a pod that is off its node for the proof.
func (g *simulation) homes(p *pod, absent map[*term]bool) []*node {
	attracts := slices.DeleteFunc(slices.Clone(p.attracts), func(t *term) bool { return absent[t] })
	g.effort -= len(g.nodes)
	return slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool {
		// An imagined node would get DaemonSet pods, which are lifted.
		return p.barrier(n) != "" || p.crowding(n) != "" || !n.imagined && p.isolation(n, attracts) != ""
	})
}

func (q *problem) impossible() bool {
	if q.breedOverflows() || q.resourceRunsOut() {
		return true
	}
	size := func(p *pod) float64 { return p.share(q.homes[q.subject.breed()][0]) }
	slices.SortFunc(q.rivals, func(a, b *pod) int {
		return cmp.Or(len(q.homes[a.breed()])-len(q.homes[b.breed()]), cmp.Compare(size(b), size(a)), cmp.Compare(a.breed(), b.breed()))
	})
	floor := max(q.effort-searchEffort, 0)
	return !q.search(0, 0, floor)
}

// breedOverflows packs the pod and its twins alone. They are alike, so the first fit is as good as any.
func (q *problem) breedOverflows() bool {
	homes := q.homes[q.subject.breed()]
	for _, p := range q.rivals {
		if !twins(p, q.subject) {
			continue
		}
		i := slices.IndexFunc(homes, func(n *node) bool { return p.crowding(n) == "" })
		if i < 0 {
			return true
		}
		homes = homes[i:]
		p.placeOn(homes[0])
		defer p.lift()
	}
	return false
}

func twins(a, b *pod) bool { return a.breed() == b.breed() && maps.Equal(a.requests, b.requests) }

func (q *problem) resourceRunsOut() bool {
	for name := range q.subject.requests {
		var left int64
		for _, n := range q.homes[q.subject.breed()] {
			left += n.free[name]
		}
		for _, p := range q.rivals {
			left -= p.requests[name]
		}
		if left < 0 {
			return true
		}
	}
	return false
}

// search reports whether the rivals from an index on might all fit. Running out of effort is no proof that they do not.
func (q *problem) search(index, from, floor int) bool {
	if index == len(q.rivals) {
		return true
	}
	p := q.rivals[index]
	if index == 0 || !twins(p, q.rivals[index-1]) {
		from = 0
	}
	homes := q.homes[p.breed()]
	for i := from; i < len(homes); i++ {
		if q.effort--; q.effort < floor {
			return true
		}
		if p.crowding(homes[i]) != "" {
			continue
		}
		p.placeOn(homes[i])
		fits := q.search(index+1, i, floor)
		p.lift()
		if fits {
			return true
		}
	}
	return false
}
