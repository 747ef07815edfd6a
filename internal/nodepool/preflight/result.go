package preflight

import (
	"context"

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
	step.Findings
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
	preview.Nodes = append([]string{}, preview.Nodes...)
	findings, err := step.NewFindings(warnings, err, "pool")
	return Result{Preview: preview, Findings: findings}, err
}
