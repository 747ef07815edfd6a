package controlplane

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform.local/terraform-provider-upgrade/internal/controlplane/preflight"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/lookup"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

type preflightModel struct {
	TargetVersion string `json:"target_version"`
}

// NewPreflight returns data.upgrade_kubernetes_preflight.
func NewPreflight() datasource.DataSource {
	return lookup.New(lookup.Definition[preflightModel, preflight.Result]{
		Name: "kubernetes_preflight",
		Description: "What stands between a cluster and a version of Kubernetes, as data. It serves managed clusters too, and changes nothing. " +
			"A blocker fails no plan by itself: put `can_finish` in a `precondition`. " + seeGuide,
		Inputs: attrs.Attributes{"target_version": attrs.RequiredText("A minor or a release, such as `1.34`, `1.34.3` or `v1.34.1-eks-a1b2c3`.")},
		Outputs: attrs.Attributes{
			"can_finish": attrs.FlagOutput("Whether there is no blocker. What could not be checked is among the warnings."),
			"path":       attrs.TextListOutput("Each minor after the cluster's own, up to the target's."),
			"blockers":   attrs.Findings("What is certain to break."),
			"warnings":   attrs.Findings("What may break, and what could not be checked."),
		},
		Validate: func(m preflightModel) error {
			if _, err := kubeversion.Parse(m.TargetVersion); err != nil {
				return step.Invalid("target_version", err)
			}
			return nil
		},
		Read: func(ctx context.Context, set *clients.Set, m preflightModel) (preflight.Result, []step.Warning, error) {
			cluster, err := set.Cluster()
			if err != nil {
				return preflight.Result{}, nil, err
			}
			result, err := preflight.Run(ctx, cluster, m.TargetVersion)
			return result, nil, err
		},
	})
}
