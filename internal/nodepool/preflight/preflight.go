// Package preflight finds what a roll of a pool would do, and what would block it. It only reads.
package preflight

import (
	"context"
	"errors"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Pool is what a plan may read of a pool.
type Pool struct {
	Target   *policy.Target
	Cluster  *kube.Cluster
	Store    *record.Store
	Capacity capacity.Source
	Queues   *evict.Queues
	SSH      func() (*host.Dialer, error)
	// Roster reads the API server itself.
	Roster func(context.Context) (*roster.Roster, error)
	// PlannedServers is the release to which this plan takes the control plane, if it does.
	PlannedServers *kubeversion.Release
	// PlanOnlyReads means that a plan's identity says nothing of what apply may do.
	PlanOnlyReads bool
}

// Plan is the preflight of a whole chain. It reaches no node, so one that is not proven counts as
// outdated. Previous is the selection with which the strategy was last applied, if its state has one.
func (p Pool) Plan(ctx context.Context, previous policy.Selection) ([]step.Warning, error) {
	var now *roster.Roster
	preview, warnings, err := p.run(ctx, func(seen *roster.Roster) error {
		now = seen
		return p.CheckClaim(ctx, now, previous)
	})
	switch warnings = append(emptyEntryWarnings(p.Target), warnings...); {
	case err != nil:
		return warnings, err
	case len(preview.Nodes) > 0:
		return append(warnings, preview.warning(now)), nil
	}
	return append(warnings, new(now.Stages()).Warnings("pool "+p.Target.Name)...), nil
}

// run reads the pods only if a node is outdated.
func (p Pool) run(ctx context.Context, checkClaim func(*roster.Roster) error) (Preview, []step.Warning, error) {
	now, err := p.Roster(ctx)
	if err != nil {
		return Preview{}, nil, p.unreadable(err)
	}
	warnings := exclusionWarnings(now)
	if empty := step.Failures(CheckNotEmpty(now), ""); empty != nil {
		// The same apply may be about to make the nodes.
		warnings = append(warnings, step.Warning{Summary: empty[0].Summary, Detail: empty[0].Detail()})
	}
	if len(now.Outdated())+len(now.Surge) > 0 {
		warnings = append(warnings, p.Target.Windows.Warnings(ctx, p.Cluster.Now)...)
		warnings = append(warnings, p.Target.Config.Warnings()...)
	}
	if err = p.Capacity.CheckEnrol(ctx, now); err == nil {
		err = p.Capacity.CheckRoll(ctx, now)
	}
	if err = errors.Join(checkClaim(now), err); err != nil || len(now.Outdated()) == 0 {
		return Preview{}, warnings, p.unreadable(err)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	drainer, err := evict.Watch(ctx, p.Cluster, p.Target.Eviction, p.Queues)
	if err != nil {
		return Preview{}, warnings, p.unreadable(err)
	}
	preview, simulation, err := p.simulate(now, drainer)
	err = errors.Join(err, p.checkSkew(ctx, p.PlannedServers))
	if !p.PlanOnlyReads {
		err = errors.Join(err, p.checkPermissions(ctx, simulation), p.checkLogins(ctx, now))
	}
	return preview, slices.Concat(warnings, simulation.Warnings, controlPlaneWarnings(drainer.View(), now), drainer.RequestWarnings(ctx, preview.Nodes)), err
}

// CheckCanFinish is the precondition of every hold: nothing would stop the roll halfway.
func (p Pool) CheckCanFinish(ctx context.Context, now *roster.Roster, drainer *evict.Drainer) error {
	_, simulation, err := p.simulate(now, drainer)
	if err != nil {
		return err
	}
	return errors.Join(p.checkSkew(ctx, nil), p.checkPermissions(ctx, simulation), p.Capacity.CheckRoll(ctx, now))
}
