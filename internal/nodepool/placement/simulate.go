package placement

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// candidates is how many fitting nodes are compared for a pod. The scheduler, too, stops early in a large cluster.
	candidates = 4

	// A roll is simulated again with other choices up to mostReruns times, as long as that takes at most rerunPods in all.
	mostReruns = 32
	rerunPods  = 20_000
)

// Roll is what will be done to a cluster.
type Roll struct {
	// Order names the nodes to drain. Each comes back empty before the next goes.
	Order []string
	// ForGood means that they all take no pod from the start, and none comes back.
	ForGood bool
	// Returning names the nodes that are out of service now, and will take pods.
	Returning []string
	// Surge names those that leave at the end, and NewNodes counts those that do not exist yet.
	Surge    []string
	NewNodes int
	// Gains are the least that a node offers once it is upgraded.
	Gains corev1.ResourceList
}

// Stranding is a pod that would find no node while one is drained.
type Stranding struct {
	Pod  *corev1.Pod
	Node string
	// Certain is set if no choices of the scheduler would make room.
	Certain bool
	// Hopeless is set if there would be none even with no other pod to move.
	Hopeless bool
	// Why completes "has nowhere to go: ".
	Why string
}

// Outcome is what came of playing a roll through.
type Outcome struct {
	// Evictions counts a pod each time that it moves.
	Evictions int
	Stranded  []Stranding
}

type simulation struct {
	Outcome
	// nodes are in the order of their turns, after those that have none.
	nodes []*node
	pods  []*pod
	// effort is what is left for proofs.
	effort int
	// dice, if set, makes the scheduler's choices.
	dice *rand.Rand
}

// Simulate changes none of its arguments, and gives the same outcome each time.
func Simulate(nodes []*corev1.Node, pods []Pod, roll Roll) Outcome {
	present := sets.New[string]()
	for _, n := range nodes {
		present.Insert(n.Name)
	}
	if roll.Order = slices.DeleteFunc(slices.Clone(roll.Order), func(name string) bool { return !present.Has(name) }); len(roll.Order) == 0 {
		return Outcome{}
	}
	outcome := (&simulation{effort: proofEffort}).run(nodes, pods, roll)
	reported := sets.New[*corev1.Pod]()
	for _, s := range outcome.Stranded {
		reported.Insert(s.Pod)
	}
	dice := rand.New(rand.NewPCG(0, 0)) //nolint:gosec // It must repeat.
	for range min(mostReruns, rerunPods/(len(pods)+len(nodes)+1)) {
		for _, s := range (&simulation{dice: dice}).run(nodes, pods, roll).Stranded {
			if !reported.Has(s.Pod) {
				reported.Insert(s.Pod)
				outcome.Stranded = append(outcome.Stranded, s)
			}
		}
	}
	return outcome
}

func (g *simulation) run(nodes []*corev1.Node, pods []Pod, roll Roll) Outcome {
	named := g.addNodes(nodes, roll)
	g.addPods(pods, named, named[roll.Order[0]])
	for _, name := range roll.Order {
		g.drain(named[name], roll.Gains)
	}
	for _, n := range g.nodes {
		if n.imagined || slices.Contains(roll.Surge, n.Name) {
			g.Evictions += len(leaving(n))
		}
	}
	return g.Outcome
}

func (g *simulation) addNodes(nodes []*corev1.Node, roll Roll) map[string]*node {
	named := make(map[string]*node, len(nodes))
	for _, given := range nodes {
		n := &node{Node: given, free: amountsOf(given.Status.Allocatable), closed: given.Spec.Unschedulable || !kube.NodeReady(given), fresh: true}
		named[n.Name], g.nodes = n, append(g.nodes, n)
	}
	slices.SortFunc(g.nodes, func(a, b *node) int { return strings.Compare(a.Name, b.Name) })
	for _, name := range roll.Order {
		named[name].fresh, named[name].closed = false, named[name].closed || roll.ForGood
	}
	for _, name := range slices.Concat(roll.Returning, roll.Surge) {
		if n := named[name]; n != nil {
			n.settling, n.closed = n.settling || n.closed, false
			n.gain(roll.Gains)
		}
	}
	for number := range roll.NewNodes {
		n := &node{Node: &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("surge node ", number+1)}}, free: amounts{}, imagined: true, fresh: true}
		n.resemble(named[roll.Order[0]].Node)
		n.gain(roll.Gains)
		g.nodes = append(g.nodes, n)
	}
	return named
}

// resemble gives an imagined node the labels, taints and size of another. No pod may be on it meanwhile.
func (n *node) resemble(model *corev1.Node) {
	own := labels.Merge(model.Labels, labels.Set{corev1.LabelHostname: n.Name})
	for key, value := range own {
		// Drivers of local volumes name the node in labels of their own.
		if value == model.Name {
			own[key] = n.Name
		}
	}
	n.Node = &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.Name, Labels: own},
		Spec:       corev1.NodeSpec{Taints: model.Spec.Taints},
		Status:     corev1.NodeStatus{Allocatable: model.Status.Allocatable},
	}
	n.free = amountsOf(model.Status.Allocatable)
}

// gain raises what a node offers to at least the given amounts.
func (n *node) gain(gains corev1.ResourceList) {
	if len(gains) == 0 {
		return
	}
	offered := amountsOf(n.Status.Allocatable)
	grown := *n.Node
	grown.Status.Allocatable = maps.Clone(n.Status.Allocatable)
	for name, amount := range amountsOf(gains) {
		if amount > offered[name] && grown.Status.Allocatable != nil {
			n.free[name] += amount - offered[name]
			grown.Status.Allocatable[name] = gains[name]
		}
	}
	n.Node = &grown
}

// addPods gives each imagined node the DaemonSet pods of its model.
func (g *simulation) addPods(pods []Pod, named map[string]*node, model *node) {
	index := terms{known: map[string]*term{}, byNamespace: map[string][]*term{}}
	add := func(given Pod, home *node) {
		p := newPod(given)
		p.home, g.pods = home, append(g.pods, p)
		index.read(p)
	}
	for _, given := range pods {
		home := named[given.Spec.NodeName]
		if home == nil {
			continue
		}
		add(given, home)
		if owner := metav1.GetControllerOfNoCopy(given); home == model && owner != nil && owner.Kind == "DaemonSet" {
			for _, n := range g.nodes[len(named):] {
				add(given, n)
			}
		}
	}
	for _, p := range g.pods {
		index.match(p)
		p.placeOn(p.home)
	}
}

func leaving(n *node) []*pod {
	return slices.DeleteFunc(slices.Clone(n.pods), func(p *pod) bool { return !p.Leaves })
}

// drain moves the least demanding pods first, which is the order most likely to leave no room for the others.
func (g *simulation) drain(n *node, gains corev1.ResourceList) {
	wasClosed, evicted := n.closed, leaving(n)
	n.closed = true
	g.Evictions += len(evicted)
	for _, p := range evicted {
		p.lift()
		p.moved = true
	}
	evicted = slices.DeleteFunc(evicted, func(p *pod) bool { return metav1.GetControllerOfNoCopy(p) == nil })
	slices.SortFunc(evicted, func(a, b *pod) int {
		return cmp.Or(len(a.attracts)-len(b.attracts), cmp.Compare(a.share(n), b.share(n)), byName(a, b))
	})

	if g.dice != nil {
		g.dice.Shuffle(len(evicted), func(i, j int) { evicted[i], evicted[j] = evicted[j], evicted[i] })
		slices.SortStableFunc(evicted, func(a, b *pod) int { return len(a.attracts) - len(b.attracts) })
	}
	var stranded []*pod
	for _, p := range evicted {
		if target := g.choose(p); target != nil {
			p.placeOn(target)
		} else {
			stranded = append(stranded, p)
		}
	}
	for _, p := range evicted {
		if rule := p.opaque(); rule != "" && p.home == n {
			g.Stranded = append(g.Stranded, Stranding{Pod: p.Pod.Pod, Node: n.Name, Why: "the plan cannot judge " + rule})
		}
	}
	for _, p := range stranded {
		if p.opaque() == "" {
			s := Stranding{Pod: p.Pod.Pod, Node: n.Name, Why: g.explain(p, n)}
			s.Certain, s.Hopeless = g.prove(p, stranded, gains)
			g.Stranded = append(g.Stranded, s)
		}
	}

	n.closed, n.fresh = wasClosed, true
	n.gain(gains)
	for _, p := range stranded {
		p.placeOn(n)
	}
	i := slices.Index(g.nodes, n)
	g.nodes = append(slices.Delete(g.nodes, i, i+1), n)
}

// share is the largest part of a node's size that the pod asks for.
func (p *pod) share(n *node) (largest float64) {
	for name, amount := range p.requests {
		largest = max(largest, float64(amount)/float64(max(n.free[name]+amount, 1)))
	}
	return largest
}

// choose prefers, as the scheduler does, a node that has had its turn, and then the emptiest.
func (g *simulation) choose(p *pod) (best *node) {
	emptiest, found := p.emptiest(g.nodes), 0
	for _, fresh := range []bool{true, false} {
		for _, n := range slices.Backward(g.nodes) {
			if n.fresh != fresh || p.crowding(n) != "" || p.obstacle(n, emptiest) != "" {
				continue
			}
			if best == nil || g.dice == nil && p.share(n) < p.share(best) || g.dice != nil && g.dice.IntN(found+1) == 0 {
				best = n
			}
			if found++; found == candidates {
				break
			}
		}
		if best != nil {
			break
		}
	}
	return best
}

// explain counts the other nodes by what keeps the pod from them, as the scheduler's own message does.
func (g *simulation) explain(p *pod, drained *node) string {
	emptiest, counts := p.emptiest(g.nodes), map[string]int{}
	for _, n := range g.nodes {
		if n != drained {
			counts[cmp.Or(p.obstacle(n, emptiest), "free only once other pods have moved")]++
		}
	}
	var parts []string
	for _, why := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, step.Count(counts[why], "node")+" "+why)
	}
	return cmp.Or(strings.Join(parts, ", "), "the cluster has no other node")
}
