package nodepool

import (
	"context"
	"errors"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/lookup"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

type preflightModel struct {
	Nodepool string `json:"nodepool"`
	policy.Group
}

// NewPreflight returns data.upgrade_nodepool_preflight.
func NewPreflight() datasource.DataSource {
	return lookup.New(lookup.Definition[preflightModel, preflight.Result]{
		Name: "nodepool_preflight",
		Description: "Whether a roll of some nodes can finish, as data. A blocker fails no plan by itself: put `can_finish` in a " +
			"`precondition`. It changes nothing. See the [guide to preflight](../guides/preflight.md).",
		Inputs: attrs.Attributes{
			"nodepool":        attrs.Nodepool(false, "Set either this, or `node_selector` or `selector` with the other inputs."),
			"node_selector":   attrs.TextMap("The labels of the nodes. All of them count as outdated."),
			"selector":        selector(),
			"exclude":         attrs.TextMap("Nodes to leave out, each with the reason."),
			"max_surge":       attrs.Text("How many nodes the roll adds: a count, or a percentage rounded up. Defaults to 0."),
			"max_unavailable": attrs.Text("How many nodes may be missing: a count, or a percentage rounded down, even to 0. Defaults to 1 without a surge, and 0 with one."),
			"eviction":        eviction(),
		},
		Outputs: attrs.Attributes{
			"can_finish": attrs.FlagOutput("Whether there is no blocker."),
			"blockers":   attrs.Findings("What would fail the plan of a strategy."),
			"warnings":   attrs.Findings("What it would warn of."),
			"nodes":      attrs.TextListOutput("The outdated nodes, in order."),
			"batch_size": attrs.CountOutput("The most nodes that are changed at once."),
			"surge":      attrs.CountOutput("How many nodes are added for the roll."),
			"reboots":    attrs.CountOutput("The most reboots that it takes, those of surge nodes included."),
			"evictions":  attrs.CountOutput("About how many evictions it takes."),
		},
		Validate: preflightModel.validate,
		Read: func(ctx context.Context, set *clients.Set, m preflightModel) (preflight.Result, []step.Warning, error) {
			result, err := m.read(ctx, set)
			return result, nil, err
		},
	})
}

func (m preflightModel) validate() error {
	switch {
	case (m.Nodepool == "") == reflect.ValueOf(m.Group).IsZero():
		return step.Invalid("nodepool", errors.New("set either it, or node_selector and the other inputs"))
	case m.Nodepool == "":
		return m.Validate()
	}
	_, err := policy.Decode(m.Nodepool)
	return err
}

func (m preflightModel) read(ctx context.Context, set *clients.Set) (preflight.Result, error) {
	if m.Nodepool == "" {
		cluster, err := set.Cluster()
		if err != nil {
			return preflight.Result{}, err
		}
		return preflight.OfGroup(ctx, cluster, m.Group)
	}
	pool, err := set.Pool(m.Nodepool)
	if err != nil {
		return preflight.Result{}, err
	}
	return pool.Preflight(ctx)
}
