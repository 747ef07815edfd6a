package nodepool

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
)

func strategyInputs() attrs.Attributes {
	return attrs.Attributes{
		"name": attrs.RequiredText("The pool's name, unique in `record_namespace`: letters, digits and hyphens. It cannot be changed."),
		"record_namespace": attrs.Text("The namespace of the ConfigMap and the Lease that hold the pool's progress. " +
			"Defaults to `kube-system`. It cannot be changed."),
		"node_selector": attrs.TextMap("The labels that every node of the pool has. Set it, `selector` or both."),
		"selector":      selector(),
		"exclude": attrs.TextMap("Nodes to leave alone, each with the reason. They are not changed, and every plan warns of them. " +
			"Unlike an excluded host, such a node never counts as available."),

		"max_surge": attrs.Text("How many nodes to add for a roll: a count, or a percentage of the pool rounded up. " +
			"It needs a `scaler`. Defaults to 0."),
		"max_unavailable": attrs.Text("How far the available nodes may fall below the pool's size: a count, or a percentage " +
			"rounded down. Unlike that of hosts and chassis, a percentage can round to 0, and the pool then needs a surge. " +
			"Defaults to 1 without a surge, and 0 with one."),
		"topology_key": attrs.Text("A node label, such as `topology.kubernetes.io/zone`. Nodes that differ in it are never drained together."),
		"node_timeout": attrs.Duration("How long a node may take to join, to come back from a reboot, to offer its " +
			"resources, or to leave. Defaults to `20m`."),
		"eviction": eviction(),
		"health":   attrs.Health(false),

		"maintenance_windows": attrs.Windows("Outside them, the pool does not surge, no node starts, and no release on it changes."),

		"scaler":             scaler(),
		"node_access":        nodeAccess(),
		"commands":           commands(),
		"infra_requirements": requirements(),
	}
}

func selector() schema.Attribute {
	return attrs.Text("A label selector as kubectl takes it, such as `!node-role.kubernetes.io/control-plane`. " +
		"A node must match it, and `node_selector` too if that is set.")
}

func eviction() schema.Attribute {
	selection := func() attrs.Attributes {
		return attrs.Attributes{
			"namespace": attrs.Text("The pods' namespace. Defaults to all."),
			"selector":  attrs.Text("A label selector as kubectl takes it, such as `app=upf,tier!=edge`. Defaults to all pods."),
		}
	}
	wait := selection()
	timeout := attrs.Duration("How long to wait for them. They are evicted after that.")
	timeout.Optional, timeout.Required = false, true
	wait["timeout"] = timeout

	return attrs.Object("Which pods may be evicted, and how. DaemonSet, static and finished pods stay.", attrs.Attributes{
		"delete_emptydir_data": attrs.Flag("Evict pods that have an emptyDir volume, and lose its data. Defaults to false."),
		"delete_bare_pods":     attrs.Flag("Evict pods that no controller will replace. Defaults to false."),
		"allow_pending_pods":   attrs.Flag("Evict pods that no other node can take, and let them wait for their own. Defaults to false."),
		"restart_single_replicas": attrs.Flag("Move a Deployment of one replica by a rolling restart, so that the new pod is Ready before " +
			"the old one goes. Two copies run for a moment. See [which are restarted](../guides/workloads.md#single-replicas). Defaults to false."),
		"grace_period": attrs.Duration("How long a pod gets to stop. Defaults to its own `terminationGracePeriodSeconds`."),
		"timeout":      attrs.Duration("How long one node's drain may take, after `wait_for_pods`. Defaults to `30m`."),
		"skip_pods":    attrs.ObjectList("Pods that stay on the node through its reboot.", selection()),
		"wait_for_pods": attrs.ObjectList("Pods, such as those of Jobs, that get time to finish by themselves. Here a selector also matches "+
			"the annotations `karpenter.sh/do-not-disrupt` and `cluster-autoscaler.kubernetes.io/safe-to-evict`.", wait),
	})
}

func scaler() schema.Attribute {
	return attrs.Object("Where surge nodes come from. Set exactly one.", attrs.Attributes{
		"standby": attrs.Object("Borrow cordoned spare nodes of the pool, and cordon them again afterwards.", attrs.Attributes{
			"node_selector": attrs.RequiredTextMap("The labels that tell a spare from the pool's other nodes."),
		}),
		"command": attrs.Object("Scale with your own commands, which run beside Terraform and must be safe to repeat.", attrs.Attributes{
			"set_size": attrs.RequiredCommand("Grows the pool to `$UPGRADE_SIZE` nodes."),
			"remove_node": attrs.RequiredCommand("Removes the drained node `$UPGRADE_NODE`, its Node object included, " +
				"which leaves `$UPGRADE_SIZE` nodes."),
		}),
		"cluster_api": attrs.Object("Scale a MachineDeployment in the provider's `management_cluster`, and hold off its "+
			"MachineHealthChecks while a node is changed. See the [guide to Cluster API](../guides/cluster-api.md).", attrs.Attributes{
			"namespace":          attrs.RequiredText("The MachineDeployment's namespace."),
			"machine_deployment": attrs.RequiredText("The MachineDeployment's name. One that a ClusterClass topology owns is scaled through its Cluster."),
			"write_strategy": attrs.Flag("Also write `max_surge` and `max_unavailable` to its rolling update strategy, " +
				"until this is turned off or the strategy is destroyed. Defaults to false."),
		}),
	})
}

func nodeAccess() schema.Attribute {
	return attrs.Object("Where `scripts` and `commands` run. Set exactly one.", attrs.Attributes{
		"pod": attrs.Object("On the node as root, through a privileged pod.", attrs.Attributes{
			"namespace": attrs.RequiredText("A namespace that allows privileged pods."),
			"image":     attrs.RequiredText("An image with `sh`, `tail` and `nsenter`, such as `busybox:1.37`."),
		}),
		"ssh": attrs.Object("On the node, with the provider's `ssh` settings.", attrs.Attributes{
			"address_type": attrs.Text("Which of the Node's addresses to use: `InternalIP` (the default), `ExternalIP`, " +
				"`Hostname`, `InternalDNS` or `ExternalDNS`."),
		}),
		"local": attrs.Object("Beside Terraform, for a BMC or a cloud's API. Write `local = {}`.", attrs.Attributes{}),
	})
}

func commands() schema.Attribute {
	return attrs.Object("Commands around a node's disruption. Each must be safe to repeat.", attrs.Attributes{
		"leave": attrs.Command("Runs after the cordon and before the first eviction, for example to leave a load balancer."),
		"reboot": attrs.Command("Reboots the node. Defaults to `systemctl reboot || reboot`, " +
			"except with `local` access, which has no default."),
		"rejoin": attrs.Command("Runs once the node has passed its checks, before the uncordon."),
	})
}

func requirements() schema.Attribute {
	return attrs.ObjectMap("What each network function needs of every node, by any name. The entries merge into one reboot.", attrs.Attributes{
		"kernel": attrs.Object("The kernel that the node must boot, even if a higher one is installed.", attrs.Attributes{
			"version":  attrs.RequiredText("Its release, as `uname -r` prints it."),
			"packages": attrs.TextList("The packages that hold it, unless it is installed."),
		}),
		"kubelet": attrs.Object("The kubelet that the node must run, installed with apt or dnf. It needs `ssh` access, and reboots nothing. "+
			"See the [guide to upgrading Kubernetes](../guides/kubernetes.md).", attrs.Attributes{
			"version": attrs.RequiredText("Its release, such as `1.34.3`. Its minor may not be newer than any API server's."),
			"patches": attrs.Text("The directory of kubeadm's patches on each worker. Without it, kubeadm drops what earlier patches changed in the kubelet's configuration."),
		}),
		"kernel_args": attrs.TextList("Arguments for the kernel's command line, in order."),
		"kernel_modules": attrs.ObjectMap("Modules to load at each boot, by name.", attrs.Attributes{
			"parameters": attrs.TextMap("The module's parameters."),
		}),
		"sysctls":  attrs.TextMap("Kernel settings, such as `{ \"net.core.rmem_max\" = \"16777216\" }`."),
		"packages": attrs.TextList("Packages to install, as apt or dnf names them. Taking one out of the list does not uninstall it."),
		"system_updates": attrs.Object("Install the system's pending updates, and reboot if it asks for that. "+
			"Held packages, the kubelet, kubeadm, and the versions that `kernel` and `packages` pin stay as they are.", attrs.Attributes{
			"revision": attrs.RequiredText("Any short name, such as `2026-12`. A node looks for updates once for each revision."),
		}),
		"sriov": attrs.ObjectMap("Virtual functions, by the name of their network interface.", attrs.Attributes{
			"vfs":    schema.Int64Attribute{Required: true, MarkdownDescription: "How many."},
			"driver": attrs.Text("The driver to bind them to, such as `vfio-pci`. Defaults to the kernel's choice."),
		}),
		"scripts": attrs.ObjectMap("Changes for `sh` to make, in order of name and after all else. They are kept in the state, so they should hold no secret.", attrs.Attributes{
			"run": attrs.RequiredText("Makes the change on a drained node. It must be safe to repeat."),
			"check": attrs.Text("Exits 0 if the node has the change, and changes nothing. A node that passes is not disrupted, " +
				"and a changed node must pass before its uncordon. Without it, `run` runs once on every node."),
			"reboot":  attrs.Flag("The change takes effect at the next boot. Defaults to false."),
			"timeout": attrs.Duration("How long `run`, or `check`, may take. Defaults to `10m`."),
		}),
		"allocatable": attrs.TextMap("The least that a node must offer of each resource before its uncordon, " +
			"such as `{ \"example.com/sriov\" = \"8\" }`."),
	})
}
