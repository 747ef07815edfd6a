// Package evict empties nodes through the Eviction API, within every
// workload's disruption budget.
package evict

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

const defaultTimeout = 30 * time.Minute

// rules is a policy.Eviction with its selectors parsed.
type rules struct {
	policy.Eviction
	skipped []policy.PodMatcher
	awaited []policy.PodMatcher
}

// mustLeave reports whether a node is undrained for as long as the pod is on it.
func (r rules) mustLeave(pod *corev1.Pod) bool {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "DaemonSet" {
		return false
	}
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return !mirror && !finished(pod) && !kube.IsNodePod(pod) &&
		!slices.ContainsFunc(r.skipped, func(m policy.PodMatcher) bool { return m.Matches(pod) })
}

// patience is how long a pod may go on running before it is evicted.
func (r rules) patience(pod *corev1.Pod) time.Duration {
	if len(r.awaited) > 0 && len(pod.Annotations) > 0 {
		// A view keeps only the annotations that bear on eviction, and a selector may ask for those.
		pod = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Labels: labels.Merge(pod.Annotations, pod.Labels)}}
	}
	var longest time.Duration
	for i, matcher := range r.awaited {
		if matcher.Matches(pod) {
			longest = max(longest, time.Duration(r.WaitForPods[i].Timeout))
		}
	}
	return longest
}

// timeout bounds one node's drain. It starts to count after the longest wait.
func (r rules) timeout() time.Duration {
	var longest time.Duration
	for _, wait := range r.WaitForPods {
		longest = max(longest, time.Duration(wait.Timeout))
	}
	return longest + r.Timeout.Or(defaultTimeout)
}

// lacksConsent says what evicting the pod would destroy against the policy.
func (r rules) lacksConsent(pod *corev1.Pod) (cause, bool) {
	usesEmptyDir := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.EmptyDir != nil })
	switch {
	case metav1.GetControllerOfNoCopy(pod) == nil && !r.DeleteBarePods:
		return cause{
			kind:   "bare_pod",
			format: "No controller would replace %s",
			remedy: "Set eviction.delete_bare_pods, or list the pods in eviction.skip_pods, then apply again.",
		}, true
	case usesEmptyDir && !r.DeleteEmptyDirData:
		return cause{
			kind:   "empty_dir",
			format: "Eviction would lose the emptyDir data of %s",
			remedy: "Set eviction.delete_emptydir_data, or list the pods in eviction.skip_pods, then apply again.",
		}, true
	}
	return cause{}, false
}

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func ready(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func nameOf(object metav1.Object) string { return object.GetNamespace() + "/" + object.GetName() }
