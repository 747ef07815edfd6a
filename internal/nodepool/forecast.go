package nodepool

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// OpenGroup serves only for a Forecast.
func OpenGroup(g policy.Group, cluster *kube.Cluster) *Pool {
	return &Pool{target: g.Target(), foreign: true, capacity: capacity.Open(g.Target(), nil, nil), cluster: cluster, clients: Clients{Queues: &evict.Queues{}}}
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
		current, _ := p.store.Load(ctx) // The preflight reads it again, and reports the error.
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
