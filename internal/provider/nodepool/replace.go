package nodepool

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
)

// maxMinNodes is above the 5,000 nodes that Kubernetes supports, and the largest clusters that clouds offer.
const maxMinNodes = 200_000

type replaceModel struct {
	followerModel
	policy.Replacement
}

// NewReplace returns upgrade_nodepool_replace.
func NewReplace() resource.Resource {
	return stepresource.New(stepresource.Definition[replaceModel, *nodepool.Replace]{
		Name: "nodepool_replace",
		Description: "Empties every node of the pool that `keep` does not match, so that Terraform can destroy its group. With a `command` " +
			"scaler, it also adds the new nodes and removes the old. Destroy does nothing. Read the " +
			"[guide to replacing nodes](../guides/replacing-nodes.md) first: some ways to wire it are not safe.",
		Timeout: 12 * time.Hour,
		Inputs: map[string]schema.Attribute{
			"nodepool": ownNodepool(),
			"keep": attrs.RequiredObject("Which nodes are current. All that are given must hold.", attrs.Attributes{
				"node_selector":   attrs.TextMap("Labels that only the current nodes have, such as the name of their group."),
				"kubelet_version": attrs.Text("The kubelet's version, or its start: `1.34` also matches `v1.34.3-eks-1`."),
				"os_image":        attrs.Text("The whole OS image that `kubectl get nodes -o wide` shows, in any letter case."),
			}),
			"min_nodes": schema.Int64Attribute{
				Optional:   true,
				Validators: []validator.Int64{int64validator.Between(1, maxMinNodes)},
				MarkdownDescription: "How many nodes must match `keep` and be available before an old one is emptied. Set it to the size of " +
					"the new group. It is not for a pool with a `command` scaler. Defaults to 1.",
			},
		},
		Late: "keep",
		Validate: func(m replaceModel) error {
			declared, err := policy.Decode(m.Nodepool)
			if err != nil {
				return err
			}
			return m.Validate(declared)
		},
		Identity:  replaceModel.identity,
		Subject:   replaceModel.subject,
		StableFor: replaceModel.longestSoak,
		Build: func(_ context.Context, set *clients.Set, m replaceModel) (*nodepool.Replace, error) {
			pool, err := set.Pool(m.Nodepool)
			return &nodepool.Replace{Pool: pool, Spec: m.Replacement}, err
		},
		Situate: func(replace *nodepool.Replace, at stepresource.Situation[replaceModel]) *nodepool.Replace {
			replace.Previous = at.Previous.Keep
			return replace
		},
	})
}
