// Package evict empties nodes through the Eviction API, within every
// workload's disruption budget.
package evict

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const defaultTimeout = 30 * time.Minute

// Policy says which pods may be evicted, and how.
type Policy struct {
	DeleteEmptyDirData bool           `json:"delete_emptydir_data,omitempty"`
	DeleteBarePods     bool           `json:"delete_bare_pods,omitempty"`
	AllowPendingPods   bool           `json:"allow_pending_pods,omitempty"`
	GracePeriod        step.Duration  `json:"grace_period,omitzero"`
	Timeout            step.Duration  `json:"timeout,omitzero"`
	SkipPods           []PodSelection `json:"skip_pods,omitempty"`
	WaitForPods        []PodWait      `json:"wait_for_pods,omitempty"`
}

// PodSelection picks pods by namespace, by labels, or by both.
type PodSelection struct {
	Namespace string `json:"namespace,omitempty"`
	Selector  string `json:"selector,omitempty"`
}

// PodWait gives chosen pods time to finish before they are evicted.
type PodWait struct {
	PodSelection
	Timeout step.Duration `json:"timeout"`
}

// Validate names attributes from `eviction` down.
func (p Policy) Validate() error {
	_, err := p.compile()
	return err
}

// rules is a Policy with its selectors parsed.
type rules struct {
	Policy
	skipped []podMatcher
	awaited []podMatcher
}

type podMatcher struct {
	namespace string
	selector  labels.Selector
}

func (m podMatcher) matches(pod *corev1.Pod) bool {
	return (m.namespace == "" || m.namespace == pod.Namespace) && m.selector.Matches(labels.Set(pod.Labels))
}

func (p Policy) compile() (rules, error) {
	compiled := rules{Policy: p}
	var problems []error
	for i, selection := range p.SkipPods {
		matcher, err := selection.compile(fmt.Sprintf("eviction.skip_pods[%d]", i))
		compiled.skipped, problems = append(compiled.skipped, matcher), append(problems, err)
	}
	for i, wait := range p.WaitForPods {
		matcher, err := wait.compile(fmt.Sprintf("eviction.wait_for_pods[%d]", i))
		compiled.awaited, problems = append(compiled.awaited, matcher), append(problems, err)
	}
	return compiled, errors.Join(problems...)
}

func (s PodSelection) compile(attribute string) (podMatcher, error) {
	namespace := strings.ToLower(strings.TrimSpace(s.Namespace))
	selector, err := labels.Parse(s.Selector)
	switch {
	case err != nil:
		return podMatcher{}, step.Invalid(attribute+".selector", err)
	case namespace == "" && selector.Empty():
		return podMatcher{}, step.Invalid(attribute, errors.New("it would match every pod: set namespace, selector or both"))
	case namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0:
		return podMatcher{}, step.Invalid(attribute+".namespace", fmt.Errorf("%q cannot be the name of a namespace", s.Namespace))
	}
	return podMatcher{namespace: namespace, selector: selector}, nil
}

// mustLeave reports whether a node is undrained for as long as the pod is on it.
func (r rules) mustLeave(pod *corev1.Pod) bool {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "DaemonSet" {
		return false
	}
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return !mirror && !finished(pod) && !kube.IsNodePod(pod) &&
		!slices.ContainsFunc(r.skipped, func(m podMatcher) bool { return m.matches(pod) })
}

// patience is how long a pod may go on running before it is evicted.
func (r rules) patience(pod *corev1.Pod) time.Duration {
	var longest time.Duration
	for i, matcher := range r.awaited {
		if matcher.matches(pod) {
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
