// Package verification is the upgrade_verification resource.
package verification

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

type model struct {
	Nodepool   string        `json:"nodepool"`
	Deployment string        `json:"deployment"`
	StableFor  step.Duration `json:"stable_for"`
	Health     health.Spec   `json:"health"`
}

// New returns the resource.
func New() resource.Resource {
	return stepresource.New(stepresource.Definition[model, *health.Verification]{
		Name: "verification",
		Description: "Waits until every health check is online and stays so. It fails closed: a check that is not yet " +
			"probed, unreachable or stale is offline. A plan or a refresh probes nothing, and destroy does nothing.",
		Timeout: 30 * time.Minute,
		Inputs: map[string]schema.Attribute{
			"nodepool": attrs.Nodepool(false, "This step then runs after every change to the pool, "+
				"and the pool cannot be scaled in until it has passed."),
			"deployment": attrs.Deployment(false, "This step then runs after every change to OVN, and can use "+
				"`ovn_load_balancer` checks. It cannot be set together with `nodepool`."),
			"stable_for": attrs.DurationOrZero("How long all checks must stay online together. " +
				"The time starts again when one goes offline, where that would fail a wave or a release. Defaults to `0s`."),
			"health": attrs.Health(true),
		},
		Validate: model.validate,
		Build:    build,
		Subject:  model.subject,
	})
}

func (m model) validate() error {
	switch {
	case m.Deployment == "":
		return errors.Join(m.verification().Validate(), m.Health.RefuseOVN("it needs `deployment`"))
	case m.Nodepool != "":
		return step.Invalid("deployment", errors.New("`nodepool` is set too: give each an upgrade_verification of its own"))
	default:
		return m.verification().Validate()
	}
}

// subject is the pool, or else the checks.
func (m model) subject() string {
	if declared, err := policy.Decode(m.Nodepool); err == nil {
		return declared.Subject()
	}
	return step.Names(slices.Collect(maps.Keys(m.Health.Checks)))
}

func (m model) verification() *health.Verification {
	return &health.Verification{Spec: m.Health, StableFor: time.Duration(m.StableFor)}
}

func build(_ context.Context, set *clients.Set, m model) (*health.Verification, error) {
	verification := m.verification()
	verification.Dependencies = set.Health()
	if m.Deployment != "" {
		deployment, err := set.Deployment(m.Deployment)
		if err != nil {
			return nil, err
		}
		verification.Subject, verification.Dependencies = deployment, deployment.Health()
	}
	if m.Nodepool == "" {
		return verification, nil
	}
	pool, err := set.Pool(m.Nodepool)
	if err != nil {
		return nil, err
	}
	verification.Subject = pool
	return verification, nil
}
