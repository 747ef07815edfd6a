package preflight

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Result is a preflight as data. No list in it is nil.
type Result struct {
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

// Result fails only if it cannot tell.
func (p Pool) Result(ctx context.Context) (Result, error) {
	// A data source has no state to say whose the pool is, so it leaves that to the strategy.
	return newResult(p.run(ctx, func(now *roster.Roster) error { return p.CheckClaim(ctx, now, now.Record.Selection()) }))
}

// OfGroup is the Result for a valid group. The group has no record, and another identity rolls it.
func OfGroup(ctx context.Context, cluster *kube.Cluster, group policy.Group) (Result, error) {
	target := group.Target()
	p := Pool{Target: target, Cluster: cluster, Capacity: capacity.Open(target, nil, nil), Queues: &evict.Queues{}, PlanOnlyReads: true}
	p.Roster = func(ctx context.Context) (*roster.Roster, error) {
		nodes, err := cluster.ListNodes(ctx)
		if err != nil {
			return nil, err
		}
		return roster.New(target, record.Record{}, nodes, p.Capacity.IsSpare)
	}
	return newResult(p.run(ctx, func(*roster.Roster) error { return nil }))
}

func newResult(preview Preview, warnings []step.Warning, err error) (Result, error) {
	result := Result{Preview: preview, CanFinish: err == nil, Blockers: []Finding{}, Warnings: []Finding{}}
	result.Nodes = append([]string{}, result.Nodes...)
	failures := step.Failures(err, "")
	if slices.ContainsFunc(failures, func(failure *step.Failure) bool { return failure.Summary == "" }) {
		return result, err
	}
	for _, failure := range failures {
		result.Blockers = append(result.Blockers, finding(failure.Kind, failure.Summary, failure.Detail(), failure.Objects))
	}
	for _, warning := range warnings {
		result.Warnings = append(result.Warnings, finding(warning.Kind, warning.Summary, warning.Detail, warning.Objects))
	}
	return result, nil
}
