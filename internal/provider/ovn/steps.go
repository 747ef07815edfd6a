// Package ovn is the three upgrade_ovn_* resources, and the data source.
package ovn

import (
	"cmp"
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/ovn"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// NewGate returns upgrade_ovn_version_gate.
func NewGate() resource.Resource {
	return stepresource.New(stepresource.Definition[ovn.Policy, ovn.Gate]{
		Name: "ovn_version_gate",
		Description: "Says which release an OVN deployment should run. If any host is behind, it downloads the release, then sets " +
			"`ovn-match-northd-version` and `ovn-ofctrl-wait-before-clear` on the chassis, and remembers what was there. Its plan fails on " +
			"what would block the upgrade. Destroy restores the settings, all but the gate if `keep_gate` is set, and refuses while versions differ. " +
			"See the [guide to OVN](../guides/ovn.md).",
		Timeout: time.Hour,
		Inputs:  gateInputs(),
		Validate: func(policy ovn.Policy) error {
			_, err := policy.Encode()
			return err
		},
		Undoes: func(policy ovn.Policy) string {
			var hosts []string
			for name, entry := range policy.Central {
				hosts = append(hosts, cmp.Or(entry.Address, name))
			}
			return "the OVN on " + step.Names(hosts)
		},
		Build: func(_ context.Context, set *clients.Set, policy ovn.Policy) (ovn.Gate, error) {
			encoded, err := policy.Encode()
			if err != nil {
				return ovn.Gate{}, err
			}
			deployment, err := set.Deployment(encoded)
			return ovn.Gate{Deployment: deployment}, err
		},
		PreflightEveryPlan: true,
		Derived:            attrs.Attributes{"deployment": attrs.TextOutput("The whole policy as one opaque string, for the `deployment` of the other steps.")},
		Derive: func(policy ovn.Policy) (stepresource.Values, error) {
			encoded, err := policy.Encode()
			return stepresource.Values{"deployment": types.StringValue(encoded)}, err
		},
	})
}

type centralModel struct {
	Deployment string `json:"deployment"`
	BackupDir  string `json:"backup_dir"`
}

// NewCentral returns upgrade_ovn_central.
func NewCentral() resource.Resource {
	return stepresource.New(stepresource.Definition[centralModel, ovn.Central]{
		Name: "ovn_central",
		Description: "Backs up both databases, then upgrades them and ovn-northd. Raft members go one at a time, the leader last. " +
			"It refuses unless every chassis is gated or excluded, and refuses a downgrade. Destroy does nothing, and keeps the backups.",
		Timeout: 2 * time.Hour,
		Inputs: attrs.Attributes{
			"deployment": attrs.Deployment(true, ""),
			"backup_dir": attrs.RequiredText("The directory for the backups, on each central host. It is created if need be."),
		},
		Validate: func(m centralModel) error { return ovn.ValidateBackupDir(m.BackupDir) },
		Build: func(_ context.Context, set *clients.Set, m centralModel) (ovn.Central, error) {
			deployment, err := set.Deployment(m.Deployment)
			return ovn.Central{Deployment: deployment, BackupDir: m.BackupDir}, err
		},
	})
}

type chassisModel struct {
	Deployment string `json:"deployment"`
	ovn.Pace
}

// NewChassis returns upgrade_ovn_chassis.
func NewChassis() resource.Resource {
	return stepresource.New(stepresource.Definition[chassisModel, ovn.Chassis]{
		Name: "ovn_chassis",
		Description: "Upgrades each ovn-controller with its flows kept: one first, then `max_unavailable` at a time. Gateways that back " +
			"each other up never go together. A chassis gets its settings back once it runs the target and has acknowledged a fresh " +
			"`nb_cfg`. Open vSwitch is not restarted. Destroy does nothing.",
		Timeout: 12 * time.Hour,
		Inputs: attrs.Attributes{
			"deployment": attrs.Deployment(true, ""),
			"max_unavailable": attrs.Text("How many chassis are upgraded at once: a count, or a percentage that is rounded down to at " +
				"least 1, where a node pool's can round to 0. Defaults to 1."),
			"health": attrs.Health(false),
		},
		Validate: func(m chassisModel) error {
			policy, err := ovn.Decode(m.Deployment)
			if err != nil {
				return err
			}
			return m.Validate(policy)
		},
		Build: func(_ context.Context, set *clients.Set, m chassisModel) (ovn.Chassis, error) {
			deployment, err := set.Deployment(m.Deployment)
			return ovn.Chassis{Deployment: deployment, Pace: m.Pace}, err
		},
	})
}
