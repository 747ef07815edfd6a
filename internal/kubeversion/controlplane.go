package kubeversion

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The components of a control plane, as kubeadm names their pods, containers and manifests.
const (
	Etcd              = "etcd"
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
)

// PodSelector finds their pods in kube-system. A managed cluster shows none.
const PodSelector = "tier=control-plane"

const rolePrefix = "node-role.kubernetes.io/"

// Pods are the static pods of a control plane, by component and then by node.
type Pods map[string]map[string]*corev1.Pod

// PodsAmong picks them from any pods.
func PodsAmong(pods []*corev1.Pod) Pods {
	found := Pods{}
	for _, pod := range pods {
		if pod.Namespace != metav1.NamespaceSystem || pod.Labels["tier"] != "control-plane" || !metav1.HasAnnotation(pod.ObjectMeta, corev1.MirrorPodAnnotationKey) {
			continue
		}
		component := pod.Labels["component"]
		if found[component] == nil {
			found[component] = map[string]*corev1.Pod{}
		}
		found[component][pod.Spec.NodeName] = pod
	}
	return found
}

// PodsOf is PodsAmong for a list.
func PodsOf(list *corev1.PodList) Pods {
	pods := make([]*corev1.Pod, len(list.Items))
	for i := range list.Items {
		pods[i] = &list.Items[i]
	}
	return PodsAmong(pods)
}

// Container is the component's own, since a patch may add another before it.
func Container(pod *corev1.Pod) corev1.Container {
	own := slices.IndexFunc(pod.Spec.Containers, func(container corev1.Container) bool { return container.Name == pod.Labels["component"] })
	return pod.Spec.Containers[max(own, 0)]
}

// Tag is that of the image that a component runs on a node, or empty.
func (p Pods) Tag(component, node string) string {
	if pod := p[component][node]; pod != nil {
		return ImageTag(Container(pod).Image)
	}
	return ""
}

// Ready reports whether a component's pod on a node is there, and Ready.
func (p Pods) Ready(component, node string) bool {
	pod := p[component][node]
	return pod != nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// Servers are the releases that API servers run, by words that name each.
type Servers map[string]Release

// Servers adds those whose pods show a version to the one that answered for /version.
func (p Pods) Servers(answered Release) Servers {
	servers := Servers{}
	for node := range p[APIServer] {
		if release, err := Parse(p.Tag(APIServer, node)); err == nil {
			servers["the API server on "+node] = release
		}
	}
	if !slices.Contains(slices.Collect(maps.Values(servers)), answered) {
		servers["the API server"] = answered
	}
	return servers
}

// Oldest names the first of those with the oldest release.
func (s Servers) Oldest() (string, Release) {
	name := slices.MinFunc(slices.Sorted(maps.Keys(s)), func(a, b string) int { return Compare(s[a], s[b]) })
	return name, s[name]
}

// Newest names the first of those with the newest release.
func (s Servers) Newest() (string, Release) {
	name := slices.MaxFunc(slices.Sorted(maps.Keys(s)), func(a, b string) int { return Compare(s[a], s[b]) })
	return name, s[name]
}

// IsControlPlane goes by the labels of kubeadm, k3s and RKE2.
func IsControlPlane(node *corev1.Node) bool {
	return slices.ContainsFunc([]string{"control-plane", "controlplane", "master", Etcd}, func(role string) bool { return HasRole(node, role) })
}

// HasRole takes any value of a role's label but "false".
func HasRole(node *corev1.Node, role string) bool {
	value, ok := node.Labels[rolePrefix+role]
	return ok && !strings.EqualFold(value, "false")
}
