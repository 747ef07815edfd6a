// Package hostrollout is the upgrade_host_rollout resource.
package hostrollout

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform.local/terraform-provider-upgrade/internal/hostrollout"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
)

// New returns the resource.
func New() resource.Resource {
	return stepresource.New(stepresource.Definition[hostrollout.Spec, *hostrollout.Rollout]{
		Name: "host_rollout",
		Description: "Upgrades a service with your commands: one host first, then `max_unavailable` at a time. A host that runs the " +
			"target is never touched, and one that an earlier apply left out of service goes first. Destroy does nothing. " +
			"See the [guide to host rollouts](../guides/host-rollouts.md).",
		Timeout:   12 * time.Hour,
		Inputs:    attrs.WithWaves("hosts", inputs()),
		Subject:   hostrollout.Spec.ID,
		StableFor: hostrollout.Spec.LongestSoak,
		Validate:  hostrollout.Spec.Validate,
		Identity: func(spec hostrollout.Spec) (map[string]string, error) {
			return map[string]string{"name": spec.ID()}, nil
		},
		Build: func(_ context.Context, set *clients.Set, spec hostrollout.Spec) (*hostrollout.Rollout, error) {
			return hostrollout.New(spec, hostrollout.Clients{Connect: set.Host, Leases: set.Leases(), Health: set.Health()})
		},
		PreflightEveryPlan: true,
	})
}

func inputs() attrs.Attributes {
	unitHealth := attrs.Health(false)
	unitHealth.MarkdownDescription = "The checks that a host must pass before it rejoins. A `command` runs on the host. " +
		"In an http `url`, a tcp `address` or a Prometheus `query`, `{host}` stands for its address."
	return attrs.Attributes{
		"name":            attrs.RequiredText("Names the service in the records on its hosts. It cannot be changed."),
		"hosts":           attrs.Hosts("The hosts that run the service, by name."),
		"exclude":         attrs.Exclude("They stay at their version. Unlike an excluded node, one that answers counts towards `min_available`."),
		"target_version":  attrs.RequiredText("The version that every host should run."),
		"allow_downgrade": attrs.Flag("Allow a target that is older than what a host runs. Defaults to false."),
		"max_unavailable": attrs.Text("How many hosts are upgraded at once: a count, or a percentage that is rounded down to at least 1, " +
			"where a node pool's can round to 0. Defaults to 1."),
		"min_available": schema.Int64Attribute{Optional: true, MarkdownDescription: "The fewest hosts that may be serving, such as a quorum. " +
			"An excluded host counts only while `commands.version` answers on it. Defaults to 0."},
		"host_timeout": attrs.Duration("How long a started service may take to report the target, and how long each wait for " +
			"health may take if it has no `deadline`. Defaults to `10m`."),
		"health":      attrs.Health(false),
		"unit_health": unitHealth,

		"maintenance_windows": attrs.Windows("Outside them, no host is stopped. One that an earlier apply left stopped is finished."),
		"commands": attrs.RequiredObject("They run on each host, with `UPGRADE_HOST` and `UPGRADE_TARGET_VERSION`, and must be safe to repeat.",
			attrs.Attributes{
				"version": attrs.RequiredCommand("Prints the version that is running and nothing else, and fails when the service is down. " +
					"It also runs during plan."),
				"is_leader": attrs.Command("Exits 0 on the leader, which goes last. It is asked before each choice of a host, and during plan."),
				"diagnose":  attrs.Command("Runs on a host that has failed. The error quotes the end of its output."),
				"prepare":   attrs.Command("Downloads or checks, on every host that is behind, before any leaves."),
				"leave":     attrs.Command("Takes the host out of service, as at a load balancer."),
				"stop":      attrs.Command("Stops the service."),
				"install":   attrs.RequiredCommand("Installs the target."),
				"start":     attrs.Command("Starts the service."),
				"rejoin":    attrs.Command("Puts the host back into service, once it runs the target and has passed `unit_health`."),
			}),
	}
}
