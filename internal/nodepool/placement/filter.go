package placement

import (
	"math"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"
)

// The filters each say what keeps a pod from a node, in words that follow a count of nodes, or nothing.

// barrier is what no movement of pods would change.
func (p *pod) barrier(n *node) string {
	if matches, _ := p.affinity.Match(n.Node); !matches {
		return "outside its node selector or affinity"
	}
	if n.closed {
		return "cordoned or not Ready"
	}
	if _, barred := helpers.FindMatchingUntoleratedTaint(klog.Logger{}, n.Spec.Taints, p.Spec.Tolerations, lasting, true); barred {
		return "with a taint that it does not tolerate"
	}
	for _, volume := range p.volumes {
		if reaches, _ := volume.Match(n.Node); !reaches {
			return "out of reach of its volume"
		}
	}
	return ""
}

// lasting leaves out the taints that only mirror whether a node is closed.
func lasting(taint *corev1.Taint) bool {
	return taint.Effect != corev1.TaintEffectPreferNoSchedule &&
		taint.Key != corev1.TaintNodeUnschedulable && taint.Key != corev1.TaintNodeNotReady && taint.Key != corev1.TaintNodeUnreachable
}

// crowding is what the present pods do. More pods never remove it.
func (p *pod) crowding(n *node) string {
	var short corev1.ResourceName
	for name, amount := range p.requests {
		if amount > n.free[name] && (short == "" || name < short) {
			short = name
		}
	}
	if short != "" {
		return "short of " + string(short)
	}
	for _, port := range p.ports {
		for _, other := range n.pods {
			if slices.ContainsFunc(other.ports, func(taken corev1.ContainerPort) bool { return clash(port, taken) }) {
				return "with its host port taken"
			}
		}
	}
	if slices.ContainsFunc(p.repels, func(t *term) bool { return t.matching.at(n, t.key) > 0 }) ||
		slices.ContainsFunc(p.matchedBy, func(t *term) bool { return t.repelling.at(n, t.key) > 0 }) {
		return "ruled out by pod anti-affinity"
	}
	return ""
}

func (c census) at(n *node, key string) int {
	if domain, ok := n.Labels[key]; ok {
		return c[domain]
	}
	return 0
}

func clash(a, b corev1.ContainerPort) bool {
	everywhere := func(ip string) bool { return ip == "" || ip == netip.IPv4Unspecified().String() }
	return a.HostPort == b.HostPort && a.Protocol == b.Protocol && (a.HostIP == b.HostIP || everywhere(a.HostIP) || everywhere(b.HostIP))
}

// isolation is what the absence of pods does, among the given terms of affinity.
func (p *pod) isolation(n *node, attracts []*term) string {
	for _, t := range attracts {
		_, labelled := n.Labels[t.key]
		// The first pod of a group that keeps together may go anywhere.
		first := labelled && len(t.matching) == 0 && slices.Contains(p.matchedBy, t)
		if t.matching.at(n, t.key) == 0 && !first {
			return "without the pods of its affinity"
		}
	}
	return ""
}

// emptiest gives the fewest pods in any domain, for each of the pod's spread constraints.
// As in the scheduler, a cordoned node still counts unless the constraint honours taints.
func (p *pod) emptiest(nodes []*node) []int {
	fewest := make([]int, len(p.spreads))
	for i, s := range p.spreads {
		fewest[i] = math.MaxInt
		for _, n := range nodes {
			domain, labelled := n.Labels[s.key]
			if labelled && s.matching[domain] < fewest[i] && s.counts(p, n) {
				fewest[i] = s.matching[domain]
			}
		}
		if s.MinDomains != nil && s.domains(p, nodes) < int(*s.MinDomains) {
			fewest[i] = 0
		}
	}
	return fewest
}

func (s spread) domains(p *pod, nodes []*node) int {
	found := census{}
	for _, n := range nodes {
		if s.counts(p, n) {
			found.add(n.Labels, s.key, 1)
		}
	}
	return len(found)
}

func (s spread) counts(p *pod, n *node) bool {
	if ptr.Deref(s.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor && p.barrier(n) != "" {
		return false
	}
	matches, _ := p.affinity.Match(n.Node)
	return matches || ptr.Deref(s.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyIgnore
}

func (p *pod) skew(n *node, emptiest []int) string {
	for i, s := range p.spreads {
		domain, labelled := n.Labels[s.key]
		count := s.matching[domain]
		if slices.Contains(p.matchedBy, s.term) {
			count++
		}
		if !labelled || count-emptiest[i] > int(s.MaxSkew) {
			return "ruled out by its topology spread"
		}
	}
	return ""
}

// obstacle applies every filter.
func (p *pod) obstacle(n *node, emptiest []int) string {
	if why := p.barrier(n); why != "" {
		return why
	}
	if why := p.crowding(n); why != "" {
		return why
	}
	if why := p.isolation(n, p.attracts); why != "" {
		return why
	}
	return p.skew(n, emptiest)
}

// Suits reports whether a node's labels and taints would let a pod on it, were it Ready and not cordoned.
func Suits(given *corev1.Node, spec corev1.PodSpec) bool {
	return newPod(Pod{Pod: &corev1.Pod{Spec: spec}}).barrier(&node{Node: given}) == ""
}
