// Package health decides whether a system is well. It fails closed: a target
// that is not yet probed, unreachable, silent or stale is offline.
package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	defaultInterval     = 2 * time.Second
	defaultTimeout      = 10 * time.Second
	defaultSuccessCount = 3
	defaultFailureCount = 2

	minInterval = 10 * time.Millisecond
	MaxChecks   = 1000
	maxCount    = 10000
)

// Check probes one target.
type Check interface {
	// Probe returns nil only on evidence that the target is well now. It may be
	// called from several goroutines at once.
	Probe(ctx context.Context) error
}

// Dependencies are what checks need from outside. Each is called only if a check needs it.
type Dependencies struct {
	Kubernetes func() (*rest.Config, error)
	// OVNLoadBalancer is nil for a step that has no OVN deployment.
	OVNLoadBalancer func(OVNLoadBalancer) Check
	// Host runs command checks, with Env. Without one they run beside Terraform.
	Host host.Host
	Env  map[string]string
}

// Spec is the health attribute. A zero field means its default.
type Spec struct {
	// Interval is the pause between two probes of a target.
	Interval step.Duration `json:"interval,omitzero"`
	// Timeout bounds one probe.
	Timeout      step.Duration `json:"timeout,omitzero"`
	SuccessCount int           `json:"success_count,omitzero"`
	FailureCount int           `json:"failure_count,omitzero"`
	// Deadline, when set, bounds each wait for health.
	Deadline step.Duration        `json:"deadline,omitzero"`
	Checks   map[string]CheckSpec `json:"checks,omitempty"`
}

// CheckSpec describes one target. Exactly one field is set.
type CheckSpec struct {
	HTTP               *HTTP               `json:"http,omitempty"`
	TCP                *TCP                `json:"tcp,omitempty"`
	KubernetesService  *KubernetesService  `json:"kubernetes_service,omitempty"`
	KubernetesResource *KubernetesResource `json:"kubernetes_resource,omitempty"`
	Prometheus         *Prometheus         `json:"prometheus,omitempty"`
	Command            *Command            `json:"command,omitempty"`
	OVNLoadBalancer    *OVNLoadBalancer    `json:"ovn_load_balancer,omitempty"`
}

// kind is the settings of one kind of check. A kind that a higher package
// implements gets its Check from a function in Dependencies.
type kind interface {
	validate(path string) error
	newCheck(Dependencies) (Check, error)
}

// kind returns the field that is set, and its attribute name.
func (c CheckSpec) kind() (string, kind, error) {
	all := map[string]struct {
		set bool
		kind
	}{
		"http":                {c.HTTP != nil, c.HTTP},
		"tcp":                 {c.TCP != nil, c.TCP},
		"kubernetes_service":  {c.KubernetesService != nil, c.KubernetesService},
		"kubernetes_resource": {c.KubernetesResource != nil, c.KubernetesResource},
		"prometheus":          {c.Prometheus != nil, c.Prometheus},
		"command":             {c.Command != nil, c.Command},
		"ovn_load_balancer":   {c.OVNLoadBalancer != nil, c.OVNLoadBalancer},
	}
	names := slices.Sorted(maps.Keys(all))
	switch set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !all[name].set }); len(set) {
	case 0:
		return "", nil, fmt.Errorf("set one of %s", strings.Join(names, ", "))
	case 1:
		return set[0], all[set[0]].kind, nil
	default:
		return "", nil, fmt.Errorf("it sets %s: give each a check of its own", strings.Join(set, " and "))
	}
}

// Validate reports every problem, at paths that start with "health.".
func (s Spec) Validate() error {
	problems := []error{
		invalid("health.success_count", validCount(s.SuccessCount)),
		invalid("health.failure_count", validCount(s.FailureCount)),
	}
	if s.interval() < minInterval {
		problems = append(problems, step.Invalid("health.interval", fmt.Errorf("it must be at least %s", minInterval)))
	}
	if deadline := time.Duration(s.Deadline); deadline > 0 && deadline <= s.timeToOnline() {
		problems = append(problems, step.Invalid("health.deadline", fmt.Errorf(
			"%s is too short, since success_count and interval keep a target offline for %s", deadline, s.timeToOnline())))
	}
	switch {
	case len(s.Checks) == 0:
		return step.Invalid("health.checks", errors.New("there are no checks, and nothing is healthy without evidence: add at least one"))
	case len(s.Checks) > MaxChecks:
		return step.Invalid("health.checks", fmt.Errorf("there are %d checks, and the limit is %d", len(s.Checks), MaxChecks))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Checks)) {
		path := "health.checks." + name
		if attribute, settings, err := s.Checks[name].kind(); err != nil {
			problems = append(problems, step.Invalid(path, err))
		} else {
			problems = append(problems, settings.validate(path+"."+attribute))
		}
	}
	return errors.Join(append(problems, s.validatePatterns())...)
}

func (s Spec) interval() time.Duration { return s.Interval.Or(defaultInterval) }

func (s Spec) successCount() int { return cmp.Or(s.SuccessCount, defaultSuccessCount) }

func (s Spec) failureCount() int { return cmp.Or(s.FailureCount, defaultFailureCount) }

// timeToOnline is the least time in which a target can come online.
func (s Spec) timeToOnline() time.Duration { return time.Duration(s.successCount()-1) * s.interval() }

func validCount(count int) error {
	if count < 0 || count > maxCount {
		return fmt.Errorf("%d is not between 1 and %d", count, maxCount)
	}
	return nil
}

// invalid is step.Invalid for a cause that may be nil.
func invalid(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return step.Invalid(path, cause)
}
