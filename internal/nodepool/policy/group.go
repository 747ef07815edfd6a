package policy

import (
	"errors"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
)

// Group is a set of nodes that something else will roll, such as a managed node group.
type Group struct {
	NodeSelector   map[string]string `json:"node_selector"`
	Selector       string            `json:"selector"`
	Exclude        map[string]string `json:"exclude"`
	MaxSurge       string            `json:"max_surge"`
	MaxUnavailable string            `json:"max_unavailable"`
	Eviction       Eviction          `json:"eviction"`
}

func (g Group) policy() Policy {
	return Policy{
		Name: "nodes", NodeSelector: g.NodeSelector, Selector: g.Selector, Exclude: g.Exclude,
		MaxSurge: g.MaxSurge, MaxUnavailable: g.MaxUnavailable, Eviction: g.Eviction,
	}.normalised()
}

// Validate reports every problem.
func (g Group) Validate() error {
	p := g.policy()
	return errors.Join(p.Selection().validate(), p.validateExclude(), p.validateLimits(), p.Eviction.Validate())
}

// Target gives a valid Group as a pool whose every node lacks a change that takes a reboot.
func (g Group) Target() *Target {
	p := g.policy()
	replacement := nodeconfig.Change{Name: "its replacement", Script: nodeconfig.Script{Reboot: true}}
	return &Target{Policy: p, Config: nodeconfig.Config{Changes: []nodeconfig.Change{replacement}}, PoolID: p.ID()}
}
