package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Selection is the node_selector and the selector of a pool. A node must match both.
type Selection struct {
	Labels     map[string]string
	Expression string
}

// Selection says which nodes form the pool.
func (p Policy) Selection() Selection { return Selection{p.NodeSelector, p.Selector} }

// Selector matches no node if the selection is empty or bad.
func (s Selection) Selector() labels.Selector {
	parsed, err := labels.Parse(canonicalSelector(s.Expression))
	if err != nil || parsed.Empty() && len(s.Labels) == 0 {
		return labels.Nothing()
	}
	required, _ := labels.SelectorFromSet(s.Labels).Requirements()
	return parsed.Add(required...)
}

// Equal ignores order, spacing, and which of the two attributes holds a term.
func (s Selection) Equal(other Selection) bool { return s.String() == other.String() }

func (s Selection) String() string { return canonicalSelector(s.Selector().String()) }

// requires reports whether every node that is selected has these labels.
func (s Selection) requires(wanted map[string]string) bool {
	selector := s.Selector()
	for key, value := range wanted {
		if required, found := selector.RequiresExactMatch(key); !found || required != value {
			return false
		}
	}
	return true
}

// Attribute is the one to name in an error.
func (s Selection) Attribute() string {
	if s.Expression != "" {
		return "selector"
	}
	return "node_selector"
}

func (s Selection) validate() error {
	if s.Expression == "" && s.Labels == nil {
		return step.Invalid("node_selector", errors.New("set it, selector or both, to say which nodes form the pool"))
	}
	if _, err := labels.Parse(s.Expression); err != nil {
		return step.Invalid("selector", fmt.Errorf(`it is not a label selector such as "!spot,zone in (a, b)": %w`, err))
	}
	if s.Expression != "" && len(s.Labels) == 0 {
		return nil
	}
	return kube.ValidateSelector("node_selector", s.Labels)
}

// canonicalSelector sorts the terms, and leaves a bad selector for validate to report.
func canonicalSelector(text string) string {
	requirements, err := labels.ParseToRequirements(strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return text
	}
	terms := make([]string, len(requirements))
	for i, requirement := range requirements {
		terms[i] = strings.Replace(requirement.String(), "==", "=", 1)
	}
	slices.Sort(terms)
	return strings.Join(slices.Compact(terms), ",")
}
