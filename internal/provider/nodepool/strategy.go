package nodepool

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
)

// NewStrategy returns upgrade_nodepool_strategy.
func NewStrategy() resource.Resource {
	return stepresource.New(stepresource.Definition[policy.Policy, nodepool.Strategy]{
		Name: "nodepool_strategy",
		Description: "Says which nodes form a pool, what each network function needs of them, and how they may be disrupted. " +
			"It labels them `telco.vmware.com/dip-update-strategy=pre-scale-rolling`, and disrupts none. Its plan fails on what " +
			"would block the roll. With `after`, it waits for the pool's first node. Destroy removes the provider's labels and annotations, so a later apply repeats each script that has no `check`. " +
			"It warns of any node that it must leave cordoned. See the [guide to node pools](../guides/node-pools.md).",
		Timeout: 30 * time.Minute,
		Inputs:  attrs.WithWaves("nodes, surge nodes aside,", strategyInputs()),
		Subject: policy.Policy.Subject,
		Validate: func(declared policy.Policy) error {
			_, err := declared.Encode()
			return err
		},
		Identity: func(declared policy.Policy) (map[string]string, error) {
			namespace, name, _ := strings.Cut(declared.ID(), "/")
			return map[string]string{"record_namespace": namespace, "name": name}, nil
		},
		Undoes:             func(declared policy.Policy) string { return "pool " + declared.ID() },
		Build:              buildStrategy,
		PreflightEveryPlan: true,
		Situate: func(strategy nodepool.Strategy, at stepresource.Situation[policy.Policy]) nodepool.Strategy {
			strategy.Previous, strategy.Follows = at.Previous.Selection(), at.Follows
			return strategy
		},
		Derived: map[string]schema.Attribute{"nodepool": schema.StringAttribute{
			Computed:            true,
			MarkdownDescription: "The whole policy as one opaque string, for the `nodepool` of the pool's other steps.",
		}},
		Derive: func(declared policy.Policy) (stepresource.Values, error) {
			encoded, err := declared.Encode()
			return stepresource.Values{"nodepool": types.StringValue(encoded)}, err
		},
		Results: map[string]schema.Attribute{"batch_size": schema.Int64Attribute{
			Computed:            true,
			MarkdownDescription: "The most nodes that are changed at once: `max_surge` plus `max_unavailable`, as counts for the pool's size.",
		}},
		Report: func(ctx context.Context, strategy nodepool.Strategy) (stepresource.Values, error) {
			size, err := strategy.BatchSize(ctx)
			return stepresource.Values{"batch_size": types.Int64Value(int64(size))}, err
		},
	})
}

func buildStrategy(_ context.Context, set *clients.Set, declared policy.Policy) (nodepool.Strategy, error) {
	encoded, err := declared.Encode()
	if err != nil {
		return nodepool.Strategy{}, err
	}
	pool, err := set.Pool(encoded)
	return nodepool.Strategy{Pool: pool}, err
}
