package nodepool

import (
	"context"
	"errors"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Group is a set of nodes that something else will roll, such as a managed node group.
type Group struct {
	NodeSelector   map[string]string `json:"node_selector"`
	Exclude        map[string]string `json:"exclude"`
	MaxSurge       string            `json:"max_surge"`
	MaxUnavailable string            `json:"max_unavailable"`
	Eviction       evict.Policy      `json:"eviction"`
}

func (g Group) policy() Policy {
	return Policy{
		Name: "nodes", NodeSelector: g.NodeSelector, Exclude: g.Exclude, MaxSurge: g.MaxSurge, MaxUnavailable: g.MaxUnavailable, Eviction: g.Eviction,
	}.normalised()
}

// Validate reports every problem.
func (g Group) Validate() error {
	p := g.policy()
	return errors.Join(kube.ValidateSelector("node_selector", p.NodeSelector), p.validateExclude(), p.validateLimits(), p.Eviction.Validate())
}

// Open gives a valid Group as a pool whose every node is outdated. It serves only for a Forecast.
func (g Group) Open(cluster *kube.Cluster) *Pool {
	return &Pool{policy: g.policy(), foreign: true, cluster: cluster, clients: Clients{Queues: &evict.Queues{}}}
}

// Forecast is a preflight as data.
type Forecast struct {
	Preview
	CanFinish bool      `json:"can_finish"`
	Blockers  []Finding `json:"blockers"`
	Warnings  []Finding `json:"warnings"`
}

// Finding is a blocker or a warning.
type Finding struct {
	Kind    string   `json:"kind"`
	Summary string   `json:"summary"`
	Detail  string   `json:"detail"`
	Objects []string `json:"objects"`
}

func finding(kind, summary, detail string, objects []string) Finding {
	if kind == "" {
		kind = "pool"
	}
	return Finding{Kind: kind, Summary: summary, Detail: detail, Objects: append([]string{}, objects...)}
}

// Forecast fails only if it cannot tell. No list in it is nil.
func (p *Pool) Forecast(ctx context.Context) (Forecast, error) {
	// A data source has no state to say whose the pool is, so it leaves that to the strategy.
	var recorded map[string]string
	if !p.foreign {
		current, _ := p.store.load(ctx) // The preflight reads it again, and reports the error.
		recorded = current.Selector
	}
	preview, warnings, err := p.preflight(ctx, recorded)
	f := Forecast{Preview: preview, CanFinish: err == nil, Blockers: []Finding{}, Warnings: []Finding{}}
	f.Nodes = append([]string{}, f.Nodes...)
	failures := step.Failures(err, "")
	if slices.ContainsFunc(failures, func(failure *step.Failure) bool { return failure.Summary == "" }) {
		return f, err
	}
	for _, failure := range failures {
		f.Blockers = append(f.Blockers, finding(failure.Kind, failure.Summary, failure.Detail(), failure.Objects))
	}
	for _, warning := range warnings {
		f.Warnings = append(f.Warnings, finding(warning.Kind, warning.Summary, warning.Detail, warning.Objects))
	}
	return f, nil
}
