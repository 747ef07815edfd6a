package placement

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// census counts pods by the value of a topology label. It has no entry of zero.
type census map[string]int

func (c census) add(nodeLabels map[string]string, key string, change int) {
	if domain, ok := nodeLabels[key]; ok {
		if c[domain] += change; c[domain] == 0 {
			delete(c, domain)
		}
	}
}

// term is a selection of pods over a topology, shared by all the rules that make it.
type term struct {
	key      string
	selector labels.Selector
	// matching counts the selected pods, and repelling the pods that refuse to be near one.
	matching, repelling census
}

type spread struct {
	*term
	corev1.TopologySpreadConstraint
}

// rules are how a pod stands to other pods.
type rules struct {
	attracts, repels, matchedBy []*term
	spreads                     []spread
	selectsNamespaces           bool
}

// terms holds each term once, and lists them by the namespace of their pods. The empty one stands for all.
type terms struct {
	known       map[string]*term
	byNamespace map[string][]*term
}

func (ts terms) get(namespaces []string, given *metav1.LabelSelector, key string) *term {
	selector := kube.Selector(given)
	id := fmt.Sprint(namespaces, given == nil, selector, " ", key)
	if ts.known[id] == nil {
		ts.known[id] = &term{key: key, selector: selector, matching: census{}, repelling: census{}}
		for _, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
			ts.byNamespace[namespace] = append(ts.byNamespace[namespace], ts.known[id])
		}
	}
	return ts.known[id]
}

// read takes a pod's own rules. All pods must be read before any is matched.
func (ts terms) read(p *pod) {
	if affinity := p.Spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		p.attracts = ts.readAffinity(p, affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if affinity := p.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		p.repels = ts.readAffinity(p, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, constraint := range p.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			p.spreads = append(p.spreads, spread{ts.get([]string{p.Namespace}, narrowed(constraint, p.Labels), constraint.TopologyKey), constraint})
		}
	}
}

// narrowed adds matchLabelKeys to a constraint's selector. For affinities, the API server has done so.
func narrowed(constraint corev1.TopologySpreadConstraint, own map[string]string) *metav1.LabelSelector {
	selector := constraint.LabelSelector.DeepCopy()
	for _, key := range constraint.MatchLabelKeys {
		if value, ok := own[key]; ok && selector != nil {
			selector.MatchExpressions = append(selector.MatchExpressions,
				metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{value}})
		}
	}
	return selector
}

func (ts terms) readAffinity(p *pod, required []corev1.PodAffinityTerm) (found []*term) {
	for _, given := range required {
		namespaces := given.Namespaces
		switch chosen := given.NamespaceSelector; {
		case chosen != nil && len(chosen.MatchLabels)+len(chosen.MatchExpressions) > 0:
			p.selectsNamespaces = true
			continue
		case chosen != nil:
			namespaces = []string{metav1.NamespaceAll}
		case len(namespaces) == 0:
			namespaces = []string{p.Namespace}
		}
		found = append(found, ts.get(namespaces, given.LabelSelector, given.TopologyKey))
	}
	return found
}

func (ts terms) match(p *pod) {
	for _, namespace := range []string{p.Namespace, metav1.NamespaceAll} {
		for _, t := range ts.byNamespace[namespace] {
			if t.selector.Matches(labels.Set(p.Labels)) {
				p.matchedBy = append(p.matchedBy, t)
			}
		}
	}
}
