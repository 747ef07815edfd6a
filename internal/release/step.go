// Package release installs, adopts and upgrades a Helm release, as one step of an upgrade.
package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Guard runs change if the release may be changed now, and refuses otherwise.
// What is "release NAMESPACE/NAME".
type Guard func(ctx context.Context, what string, change func(context.Context) error) error

// Step brings one release to its Spec.
type Step struct {
	// Caution (optional) gives the warnings of the guard, for a plan that would change the release.
	Caution func(context.Context) []step.Warning
	// Placement (optional) warns of the nodes on which the release's workloads, by name, could run.
	Placement func(ctx context.Context, release string, workloads map[string]corev1.PodSpec) []step.Warning
	// Defined are the kinds whose CRDs the plan's earlier releases bring, and Defines (optional) is told of this one's.
	Defined []schema.GroupVersionKind
	Defines func([]schema.GroupVersionKind)
	// Health serves the Spec's checks.
	Health health.Dependencies

	warnings []step.Warning
	spec     Spec
	values   values
	secrets  scrubber
	cluster  *kube.Cluster
	helm     helm.Client
	guard    Guard
}

var (
	_ step.Step        = (*Step)(nil)
	_ step.Preflighter = (*Step)(nil)
	_ step.Destroyer   = (*Step)(nil)
	_ step.Warner      = (*Step)(nil)
	_ step.Locator     = (*Step)(nil)
)

// New makes the step for a Spec that is valid, or that came from ParseID and is only read. Guard may be nil.
func New(cluster *kube.Cluster, spec Spec, guard Guard) (*Step, error) {
	parsed, err := spec.values()
	if err != nil {
		return nil, err
	}
	if guard == nil {
		guard = func(ctx context.Context, _ string, change func(context.Context) error) error { return change(ctx) }
	}
	s := &Step{
		spec:    spec,
		values:  parsed,
		cluster: cluster,
		helm:    helm.Client{Config: cluster.Config, Namespace: spec.Namespace, Name: spec.Name},
		guard:   guard,
	}
	return s.alsoHiding(), nil
}

// alsoHiding returns a copy that scrubs its own secrets, and those that revisions store.
func (s *Step) alsoHiding(revisions ...*helm.Revision) *Step {
	hiding := *s
	hiding.secrets = newScrubber(slices.Concat(leaves(s.values.secret), storedSecrets(s.values.public, revisions...)))
	hiding.helm.Scrub = hiding.secrets.text
	if s.spec.PostRenderer != nil {
		hiding.helm.PostRender = s.postRender
	}
	return &hiding
}

// Locate implements step.Locator.
func (s *Step) Locate(ctx context.Context) (string, error) { return s.cluster.Locate(ctx) }

// Observe implements step.Step. It needs neither the chart nor the write-only values.
func (s *Step) Observe(ctx context.Context) (step.Status, error) {
	current, err := s.classify(ctx, s.spec.ChartDigest)
	if err != nil || current.status == statusCurrent {
		return step.Status{}, err
	}
	return step.Status{Pending: []string{s.unit() + ": " + current.reason}}, nil
}

// Info describes the latest revision of a release.
type Info struct {
	Revision     int
	Status       string
	ChartVersion string
	AppVersion   string
	// Services are those by which to check the release.
	Services []string
}

// ErrNotFound means that a release has no revision.
var ErrNotFound = errors.New("no such release")

// Info reads the latest revision.
func (s *Step) Info(ctx context.Context) (Info, error) {
	history, err := s.helm.History(ctx)
	if err != nil {
		return Info{}, fmt.Errorf("reading release %s: %w", s.spec.ID(), err)
	}
	latest := history.Latest()
	if latest == nil {
		return Info{}, fmt.Errorf("%s: %w", s.spec.ID(), ErrNotFound)
	}
	services, err := s.services(ctx, latest)
	return Info{
		Services:     services,
		Revision:     latest.Version,
		Status:       latest.Info.Status.String(),
		ChartVersion: latest.Chart.Metadata.Version,
		AppVersion:   latest.Chart.AppVersion(),
	}, err
}

func (s *Step) unit() string { return "release " + s.spec.ID() }

// loadChart gets the chart, and checks that it is the planned one and that the values suit it.
func (s *Step) loadChart(ctx context.Context) (*chart.Chart, error) {
	source, err := s.spec.Load(ctx)
	if err != nil {
		return nil, err
	}
	if s.spec.ChartDigest != "" && s.spec.ChartDigest != source.Digest {
		return nil, &step.Failure{
			Summary:   "Chart " + source.Name + " has changed since the plan",
			Cause:     fmt.Errorf("its digest is %s, and the plan has %s", source.Digest, s.spec.ChartDigest),
			Remedy:    "Plan again.",
			Attribute: "chart",
		}
	}
	if err := source.Check(s.values.all()); err != nil {
		return nil, step.Invalid("values", s.secrets.error(err))
	}
	return source, nil
}
