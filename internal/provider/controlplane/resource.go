// Package controlplane is the upgrade_kubernetes_control_plane resource, and the preflight of a Kubernetes upgrade.
package controlplane

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/terraform-provider-upgrade/internal/controlplane"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
)

const seeGuide = "See the [guide to upgrading Kubernetes](../guides/kubernetes.md)."

// New returns the resource.
func New() resource.Resource {
	return stepresource.New(stepresource.Definition[controlplane.Spec, *controlplane.ControlPlane]{
		Name: "kubernetes_control_plane",
		Description: "Upgrades a kubeadm control plane: one minor at a time, with a snapshot of etcd before each, and one host at a time. " +
			"It leaves the kubelets to a node pool. Destroy does nothing, and keeps the snapshots. " + seeGuide,
		Timeout:  12 * time.Hour,
		Inputs:   inputs(),
		Validate: controlplane.Spec.Validate,
		Build: func(_ context.Context, set *clients.Set, spec controlplane.Spec) (*controlplane.ControlPlane, error) {
			return controlplane.New(spec, controlplane.Clients{
				Connect: set.Host, Cluster: set.Cluster, Leases: set.Leases(), Health: set.Health(), Planned: set.Planned.UpgradeServers,
			})
		},
		PreflightEveryPlan: true,
	})
}

func inputs() attrs.Attributes {
	return attrs.Attributes{
		"target_version": attrs.RequiredText("The release that the control plane should run, such as `1.34.3`."),
		"via":            attrs.TextList("The release to use for each minor on the way, such as `[\"1.33.4\"]`. One that is not on the way is ignored."),
		"hosts":          attrs.Hosts("Every host of the control plane, by name. They go in order of name."),
		"exclude":        attrs.Exclude("Use the name of its node. It stays at its version, and counts against etcd's quorum while it is down."),
		"backup_dir":     attrs.Text("Where the hosts keep snapshots of etcd, and their manifests. Defaults to `/var/backups/etcd`."),
		"kubeadm": attrs.Object("Options for `kubeadm upgrade`.", attrs.Attributes{
			"patches":                 attrs.Text("The directory of patches on each host. Without it, kubeadm drops what earlier patches changed."),
			"ignore_preflight_errors": attrs.TextList("The names of kubeadm's own checks that may fail."),
		}),
		"host_timeout": attrs.Duration("How long to wait for etcd to be able to spare a host, for a host's components after kubeadm, " +
			"and for `health` if it has no `deadline`. Defaults to `10m`."),
		"health":              attrs.Health(false),
		"maintenance_windows": attrs.Windows("Outside them, no host is begun. One that an earlier apply left down is finished."),
		"commands": attrs.Object("They run on each host, with `UPGRADE_HOST`, and the hop's release in `UPGRADE_TARGET_VERSION`. Each must be safe to repeat.",
			attrs.Attributes{
				"install": attrs.Command("Installs kubeadm, in place of apt or dnf. It runs on every host before the first leaves."),
				"leave":   attrs.Command("Takes the host's API server out of its load balancer."),
				"upgrade": attrs.Command("Runs in place of `kubeadm upgrade apply`, when `UPGRADE_FIRST_HOST` is `true`, and of `kubeadm upgrade node`."),
				"rejoin":  attrs.Command("Puts the host back, once each of its components serves the release."),
			}),
	}
}
