package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Change runs a change to something on the pool, such as a Helm release, once
// the pool is up to date. The pool is unverified from then on.
//
// It takes no lease, so that releases can change side by side. The second mark
// voids a verification that passed meanwhile.
func (p *Pool) Change(ctx context.Context, what string, change func(context.Context) error) error {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return err
	}
	if err := p.checkUpToDate(now, what+" can change"); err != nil {
		return err
	}
	if err := p.checkWindow(ctx); err != nil {
		return p.withHeld(ctx, err, "Cannot change "+what)
	}
	mark := func(r *record.Record) { r.MarkUnverified(what) }
	if _, err := p.store.Edit(ctx, mark); err != nil {
		return err
	}
	err = change(ctx)
	if ctx.Err() == nil {
		_, markErr := p.store.Edit(ctx, mark)
		err = errors.Join(err, markErr)
	}
	return p.withHeld(ctx, err, "Cannot change "+what)
}

// UnfitNodes warns of excluded nodes on which the workloads of a release would lack what the pool requires.
func (p *Pool) UnfitNodes(ctx context.Context, release string, workloads map[string]corev1.PodSpec) []step.Warning {
	return p.preflight.UnfitNodes(ctx, release, workloads)
}

// Unverified implements health.Subject.
func (p *Pool) Unverified(ctx context.Context) ([]string, error) {
	current, err := p.store.Load(ctx)
	var pending []string
	for source := range current.Unverified {
		pending = append(pending, fmt.Sprintf("pool %s: not verified since the change to %s", p.target.Name, source))
	}
	return pending, err
}

// Verify implements health.Subject. It vouches only for the changes that had
// been made when the check began.
func (p *Pool) Verify(ctx context.Context, check func(context.Context) error) error {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return err
	}
	if err := p.checkUpToDate(now, "it can be verified"); err != nil {
		return err
	}
	if err = check(ctx); err == nil {
		err = p.checkStillRetired(ctx, now.Outgoing)
	}
	if err == nil {
		_, err = p.store.Edit(ctx, func(r *record.Record) {
			maps.DeleteFunc(r.Unverified, func(source, token string) bool { return now.Record.Unverified[source] == token })
		})
	}
	return p.withHeld(ctx, err, "Pool "+p.target.Name+" cannot be verified")
}

// checkStillRetired ends a verification, after which Terraform may destroy these nodes.
func (p *Pool) checkStillRetired(ctx context.Context, retired record.Nodes) error {
	if len(retired) == 0 {
		return nil
	}
	now, err := p.liveRoster(ctx)
	if err != nil {
		return err
	}
	before := retired.ByName()
	if back := now.Members.Where(func(node record.Node) bool { return before[node.Name].Node != nil }); len(back) > 0 {
		return p.target.CannotReplace(fmt.Errorf("someone uncordoned the retired %s", step.Names(back.Names())), "Apply again to empty it.")
	}
	return nil
}

// checkUpToDate is the precondition of whatever follows the drain. The purpose
// completes "before …".
func (p *Pool) checkUpToDate(now *roster.Roster, purpose string) error {
	if err := errors.Join(p.store.CheckTarget(now.Record), preflight.CheckNotEmpty(now)); err != nil {
		return err
	}
	if now.Record.Replacement != nil {
		return &step.Failure{
			Summary: "Pool " + p.target.Name + " is being replaced",
			Cause:   errors.New("its old nodes are not all empty, or their pods not all Ready again"),
			Remedy:  "The replacement must finish before " + purpose + ". Check that `after` leads back to the upgrade_nodepool_replace, and apply again.",
		}
	}
	undone := now.Undone()
	if len(undone) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: "Pool " + p.target.Name + " is not up to date",
		Cause:   errors.New(step.Lines(undone)),
		Remedy:  "The drain must finish before " + purpose + ". Check that `after` leads back to an upgrade_nodepool_drain, and apply again.",
	}
}
