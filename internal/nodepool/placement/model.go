// Package placement simulates a roll on a model of the scheduler, and finds
// the pods that would have nowhere to go.
//
// The real scheduler's choices cannot be foreseen. So a pod is stranded for
// certain only if no choices would make room for it, and is otherwise in doubt.
package placement

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// Pod is a pod that takes room on a node. Its replacement is taken to have its spec.
type Pod struct {
	*corev1.Pod
	// Leaves is set if a drain evicts it.
	Leaves bool
	// Passing is set if it may go by itself and need no replacement, so no proof rests on it.
	Passing bool
	// Volumes say from which nodes each of its lasting volumes can be reached.
	Volumes []*corev1.NodeSelector
}

// amounts are in thousandths of a core, and otherwise in a resource's own unit.
type amounts map[corev1.ResourceName]int64

func amountsOf(list corev1.ResourceList) amounts {
	found := make(amounts, len(list)+1)
	for name, quantity := range list {
		if found[name] = quantity.Value(); name == corev1.ResourceCPU {
			found[name] = quantity.MilliValue()
		}
	}
	return found
}

type node struct {
	*corev1.Node
	free amounts
	pods []*pod
	// closed means that it takes no pod: it is cordoned, down, or being drained.
	closed bool
	// imagined is a surge node that does not exist yet.
	imagined bool
	// settling means that it is out of service now, so it may not show what it will offer.
	settling bool
	// fresh means that it is not waiting for its turn, so the scheduler prefers it.
	fresh bool
}

type pod struct {
	Pod
	requests amounts
	ports    []corev1.ContainerPort
	affinity nodeaffinity.RequiredNodeAffinity
	volumes  []*nodeaffinity.LazyErrorNodeSelector
	rules
	home, on *node
	// moved means that the scheduler chooses its node, since its own has been drained.
	moved bool
}

func newPod(given Pod) *pod {
	p := &pod{Pod: given, affinity: nodeaffinity.GetRequiredNodeAffinity(given.Pod)}
	p.requests = amountsOf(resource.PodRequests(given.Pod, resource.PodResourcesOptions{}))
	p.requests[corev1.ResourcePods] = 1
	maps.DeleteFunc(p.requests, func(_ corev1.ResourceName, amount int64) bool { return amount == 0 })
	for _, selector := range given.Volumes {
		p.volumes = append(p.volumes, nodeaffinity.NewLazyErrorNodeSelector(selector))
	}
	sidecars := slices.DeleteFunc(slices.Clone(given.Spec.InitContainers), func(c corev1.Container) bool { return c.RestartPolicy == nil })
	for _, containers := range [][]corev1.Container{sidecars, given.Spec.Containers} {
		for i := range containers {
			for _, port := range containers[i].Ports {
				if port.HostPort > 0 {
					p.ports = append(p.ports, port)
				}
			}
		}
	}
	return p
}

func (p *pod) priority() int32 {
	if p.Spec.Priority == nil {
		return 0
	}
	return *p.Spec.Priority
}

// breed is the same for pods that the scheduler cannot tell apart.
func (p *pod) breed() string {
	owner := metav1.GetControllerOfNoCopy(p)
	if owner == nil || len(p.Volumes) > 0 || owner.Kind != "ReplicaSet" && owner.Kind != "StatefulSet" {
		return string(p.UID)
	}
	return string(owner.UID) + p.Labels["controller-revision-hash"]
}

var cordon = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// opaque says which of the pod's rules the model lacks, if any.
func (p *pod) opaque() string {
	switch {
	case p.Spec.SchedulerName != "" && p.Spec.SchedulerName != corev1.DefaultSchedulerName:
		return "a scheduler of its own"
	case helpers.TolerationsTolerateTaint(klog.Logger{}, p.Spec.Tolerations, &cordon, true):
		return "a toleration of cordons, with which it may return to a node that is being drained"
	case len(p.Spec.ResourceClaims) > 0:
		return "dynamic resource claims"
	case p.selectsNamespaces:
		return "an affinity that selects namespaces by label"
	}
	return ""
}

func (p *pod) placeOn(n *node) {
	p.on, n.pods = n, append(n.pods, p)
	p.count(n, 1)
}

func (p *pod) lift() {
	n := p.on
	p.on, n.pods = nil, slices.DeleteFunc(n.pods, func(other *pod) bool { return other == p })
	p.count(n, -1)
}

func (p *pod) count(n *node, change int) {
	for name, amount := range p.requests {
		n.free[name] -= amount * int64(change)
	}
	for _, t := range p.matchedBy {
		t.matching.add(n.Labels, t.key, change)
	}
	for _, t := range p.repels {
		t.repelling.add(n.Labels, t.key, change)
	}
}

func byName(a, b *pod) int { return strings.Compare(a.Namespace+"/"+a.Name, b.Namespace+"/"+b.Name) }
