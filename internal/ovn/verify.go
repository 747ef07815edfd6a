package ovn

import (
	"context"
	"errors"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Health returns what health checks of this deployment may need.
func (d *Deployment) Health() health.Dependencies {
	dependencies := d.clients.Health
	dependencies.OVNLoadBalancer = func(spec health.OVNLoadBalancer) health.Check {
		return &loadBalancerCheck{deployment: d, spec: spec}
	}
	return dependencies
}

// Unverified implements health.Subject.
func (d *Deployment) Unverified(ctx context.Context) ([]string, error) {
	current, err := d.record.Load(ctx)
	if current.Unverified == "" {
		return nil, err
	}
	return []string{"OVN: not verified since its last change"}, err
}

// Verify implements health.Subject. It vouches only for the changes that had
// been made when the check began.
func (d *Deployment) Verify(ctx context.Context, check func(context.Context) error) error {
	s := d.observeAll(ctx)
	if err := s.unreadable(); err != nil {
		return err
	}
	if err := s.record.checkGoal(d.policy); err != nil {
		return err
	}
	if undone := slices.Concat(s.centralUndone(), s.chassisUndone(), s.unreleased()); len(undone) > 0 {
		return &step.Failure{
			Summary: "OVN is not up to date",
			Cause:   errors.New(step.Lines(undone)),
			Remedy:  "Check that `after` leads back to the upgrade_ovn_central and the upgrade_ovn_chassis, and apply again.",
			Held:    s.held(),
		}
	}
	if err := check(ctx); err != nil || s.record.Unverified == "" {
		return err
	}
	return d.record.Edit(ctx, func(r *record) {
		if r.Unverified == s.record.Unverified {
			r.Unverified = ""
		}
	})
}
