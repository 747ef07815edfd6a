// Package nodepool is the upgrade_nodepool_* resources.
package nodepool

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// NewSurge returns upgrade_nodepool_surge.
func NewSurge() resource.Resource {
	return stepresource.New(follower("nodepool_surge", time.Hour,
		"If any node of the pool needs disruption, records the pool's size and adds `max_surge` nodes. They stay cordoned "+
			"until the drain has brought them up to date. Destroy scales in where `upgrade_nodepool_scale_in` could, and otherwise warns.",
		func(pool *nodepool.Pool) nodepool.Surge { return nodepool.Surge{Pool: pool} }))
}

// NewDrain returns upgrade_nodepool_drain.
func NewDrain() resource.Resource {
	drain := follower("nodepool_drain", 12*time.Hour,
		"Cordons, drains, customises, reboots, checks and uncordons each outdated node, surge nodes first. The available nodes "+
			"never fall below the pool's size minus `max_unavailable`. A node that complies is never disrupted. Destroy does nothing.",
		func(pool *nodepool.Pool) nodepool.Drain { return nodepool.Drain{Pool: pool} })
	drain.StableFor = followerModel.longestSoak
	return stepresource.New(drain)
}

// NewScaleIn returns upgrade_nodepool_scale_in.
func NewScaleIn() resource.Resource {
	return stepresource.New(follower("nodepool_scale_in", 2*time.Hour,
		"Drains and removes the surge nodes, under the pool's eviction policy, floor and health checks. It refuses until an "+
			"`upgrade_verification` of the pool has passed. Destroy does nothing.",
		func(pool *nodepool.Pool) *nodepool.ScaleIn { return &nodepool.ScaleIn{Pool: pool} }))
}

type followerModel struct {
	Nodepool string `json:"nodepool"`
}

func (m followerModel) identity() (map[string]string, error) {
	declared, err := policy.Decode(m.Nodepool)
	return map[string]string{"nodepool": declared.ID()}, err
}

// policy is empty for a string that cannot be read, which building the step reports.
func (m followerModel) policy() policy.Policy {
	declared, _ := policy.Decode(m.Nodepool)
	return declared
}

func (m followerModel) subject() string { return m.policy().Subject() }

func (m followerModel) longestSoak() time.Duration { return m.policy().LongestSoak() }

func ownNodepool() schema.Attribute {
	return attrs.Nodepool(true, "It cannot be changed to that of another pool.")
}

// follower is a step whose only input is the strategy's policy.
func follower[S step.Step](name string, timeout time.Duration, description string, wrap func(*nodepool.Pool) S) stepresource.Definition[followerModel, S] {
	return stepresource.Definition[followerModel, S]{
		Name:        name,
		Description: description,
		Timeout:     timeout,
		Inputs:      map[string]schema.Attribute{"nodepool": ownNodepool()},
		Identity:    followerModel.identity,
		Subject:     followerModel.subject,
		Undoes: func(m followerModel) string {
			var none S
			if declared, err := policy.Decode(m.Nodepool); err == nil && step.CanDestroy(none) {
				return "pool " + declared.ID()
			}
			return ""
		},
		Build: func(_ context.Context, set *clients.Set, m followerModel) (S, error) {
			pool, err := set.Pool(m.Nodepool)
			return wrap(pool), err
		},
	}
}
