package policy

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Eviction says which pods may be evicted, and how.
type Eviction struct {
	DeleteEmptyDirData    bool           `json:"delete_emptydir_data,omitempty"`
	DeleteBarePods        bool           `json:"delete_bare_pods,omitempty"`
	AllowPendingPods      bool           `json:"allow_pending_pods,omitempty"`
	RestartSingleReplicas bool           `json:"restart_single_replicas,omitempty"`
	GracePeriod           step.Duration  `json:"grace_period,omitzero"`
	Timeout               step.Duration  `json:"timeout,omitzero"`
	SkipPods              []PodSelection `json:"skip_pods,omitempty"`
	WaitForPods           []PodWait      `json:"wait_for_pods,omitempty"`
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
func (e Eviction) Validate() error {
	_, _, err := e.Matchers()
	return err
}

// Matchers parses skip_pods and wait_for_pods, and keeps their order.
func (e Eviction) Matchers() (skipped, awaited []PodMatcher, _ error) {
	var problems []error
	for i, selection := range e.SkipPods {
		matcher, err := selection.compile(fmt.Sprintf("eviction.skip_pods[%d]", i))
		skipped, problems = append(skipped, matcher), append(problems, err)
	}
	for i, wait := range e.WaitForPods {
		matcher, err := wait.compile(fmt.Sprintf("eviction.wait_for_pods[%d]", i))
		awaited, problems = append(awaited, matcher), append(problems, err)
	}
	return skipped, awaited, errors.Join(problems...)
}

// PodMatcher is a parsed PodSelection.
type PodMatcher struct {
	namespace string
	selector  labels.Selector
}

func (m PodMatcher) Matches(pod *corev1.Pod) bool {
	return (m.namespace == "" || m.namespace == pod.Namespace) && m.selector.Matches(labels.Set(pod.Labels))
}

func (s PodSelection) compile(attribute string) (PodMatcher, error) {
	namespace := strings.ToLower(strings.TrimSpace(s.Namespace))
	selector, err := labels.Parse(s.Selector)
	switch {
	case err != nil:
		return PodMatcher{}, step.Invalid(attribute+".selector", err)
	case namespace == "" && selector.Empty():
		return PodMatcher{}, step.Invalid(attribute, errors.New("it would match every pod: set namespace, selector or both"))
	case namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0:
		return PodMatcher{}, step.Invalid(attribute+".namespace", fmt.Errorf("%q cannot be the name of a namespace", s.Namespace))
	}
	return PodMatcher{namespace: namespace, selector: selector}, nil
}
