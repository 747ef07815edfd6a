package evict

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// workload is the controller that keeps a set of pods running.
type workload struct {
	uid       types.UID
	kind      string
	namespace string
	name      string
	// replicas and selector are known for Deployments, ReplicaSets and StatefulSets.
	replicas int
	selector *metav1.LabelSelector
	owners   []metav1.OwnerReference
}

func (w workload) String() string { return w.kind + " " + w.namespace + "/" + w.name }

func (w workload) sizeKnown() bool { return w.selector != nil }

func sized(kind string, object metav1.Object, replicas *int32, selector *metav1.LabelSelector) workload {
	return workload{object.GetUID(), kind, object.GetNamespace(), object.GetName(), int(ptr.Deref(replicas, 1)), selector, object.GetOwnerReferences()}
}

// workloadOf finds a pod's topmost known controller. A bare pod stands for itself.
func workloadOf(view *kube.View, pod *corev1.Pod) workload {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return workload{uid: pod.UID, kind: "Pod", namespace: pod.Namespace, name: pod.Name}
	}
	if set, err := view.StatefulSets.StatefulSets(pod.Namespace).Get(owner.Name); err == nil && set.UID == owner.UID {
		return sized("StatefulSet", set, set.Spec.Replicas, set.Spec.Selector)
	}
	set, err := view.ReplicaSets.ReplicaSets(pod.Namespace).Get(owner.Name)
	if err != nil || set.UID != owner.UID {
		return workload{uid: owner.UID, kind: owner.Kind, namespace: pod.Namespace, name: owner.Name}
	}
	if parent := metav1.GetControllerOfNoCopy(set); parent != nil {
		if deployment, err := view.Deployments.Deployments(pod.Namespace).Get(parent.Name); err == nil && deployment.UID == parent.UID {
			return sized("Deployment", deployment, deployment.Spec.Replicas, deployment.Spec.Selector)
		}
	}
	return sized("ReplicaSet", set, set.Spec.Replicas, set.Spec.Selector)
}

// templateOf is that of the pod's ReplicaSet or StatefulSet, or nil.
func templateOf(view *kube.View, pod *corev1.Pod) *corev1.PodTemplateSpec {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return nil
	}
	if set, err := view.ReplicaSets.ReplicaSets(pod.Namespace).Get(owner.Name); err == nil && set.UID == owner.UID {
		return &set.Spec.Template
	}
	if set, err := view.StatefulSets.StatefulSets(pod.Namespace).Get(owner.Name); err == nil && set.UID == owner.UID {
		return &set.Spec.Template
	}
	return nil
}

// livePods returns the workload's pods that are neither finished nor terminating.
func (w workload) livePods(view *kube.View) []*corev1.Pod {
	selector := labels.Everything()
	if w.sizeKnown() {
		selector = kube.Selector(w.selector)
	}
	return slices.DeleteFunc(view.PodsUnder(w.uid), func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || finished(pod) || !selector.Matches(labels.Set(pod.Labels)) || workloadOf(view, pod).uid != w.uid
	})
}
