package ovn

import (
	"maps"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
)

func inventoryInputs(required bool) attrs.Attributes {
	hosts := attrs.ObjectMap
	if required {
		hosts = attrs.RequiredObjectMap
	}
	address := attrs.Text("Where to reach the host over SSH, with or without a port. Defaults to its name.")
	return attrs.Attributes{
		"central": hosts("The hosts that run the databases and ovn-northd, by name: one, or every member of a raft cluster.",
			attrs.Attributes{"address": address}),
		"chassis": hosts("Every host that runs ovn-controller, by name. A central host may be among them.", attrs.Attributes{
			"address":   address,
			"system_id": attrs.Text("The chassis's name in the southbound database, for a controller that gets it on its command line."),
		}),
		"exclude": attrs.TextMap("Hosts to leave alone, each with a reason. A key is a name from `central` or `chassis`, " +
			"or a chassis's name, host name or tunnel address in the southbound database."),
		"components": attrs.Object("Where OVN's parts are, if not where its packages put them.", attrs.Attributes{
			"northbound": attrs.Object("The northbound database.", databaseInputs("nb")),
			"southbound": attrs.Object("The southbound database.", databaseInputs("sb")),
			"northd":     attrs.Object("ovn-northd.", daemonInputs("the one that its pid file names")),
			"controller": attrs.Object("ovn-controller.", daemonInputs("the one that its pid file names")),
			"openvswitch": attrs.Object("The Open vSwitch of a chassis.", attrs.Attributes{
				"exec_prefix": daemonInputs("")["exec_prefix"],
				"remote":      attrs.Text("Its database, as `unix:PATH` or `tcp:HOST:PORT`. Defaults to that of `ovs-vsctl`."),
			}),
		}),
		"tls": attrs.Object("The files for an `ssl:` remote. They are paths on the central hosts, or in their containers.", attrs.Attributes{
			"private_key_file":    attrs.RequiredText("The client's private key."),
			"certificate_file":    attrs.RequiredText("The client's certificate."),
			"ca_certificate_file": attrs.RequiredText("The authority that signed the servers' certificates."),
		}),
	}
}

func daemonInputs(socket string) attrs.Attributes {
	return attrs.Attributes{
		"exec_prefix": attrs.TextList("The words to put before its tools, such as `[\"docker\", \"exec\", \"-i\", \"ovn_sb_db\"]`. " +
			"They must pass on standard input."),
		"control_socket": attrs.Text("The path of its control socket. Defaults to " + socket + "."),
	}
}

func databaseInputs(short string) attrs.Attributes {
	inputs := daemonInputs("`/var/run/ovn/ovn" + short + "_db.ctl`")
	inputs["remote"] = attrs.Text("How a central host reaches it: `unix:PATH`, `tcp:HOST:PORT` or `ssl:HOST:PORT`, or several with commas " +
		"between. Defaults to `unix:/var/run/ovn/ovn" + short + "_db.sock`.")
	inputs["schema_file"] = attrs.Text("The path of its schema. Defaults to `/usr/share/ovn/ovn-" + short + ".ovsschema`.")
	return inputs
}

func gateInputs() attrs.Attributes {
	central, chassis := packageCommands("ovn-northd"), packageCommands("ovn-controller")
	central["restart_databases"] = attrs.Command("Restarts both database servers at the new version, and leaves ovn-northd running. " +
		"When `UPGRADE_CLUSTERED` is `true`, they must not convert the schema. Restart any southbound relays of the host here too.")
	central["restart_northd"] = attrs.Command("Restarts ovn-northd at the new version, once the schema is converted.")
	chassis["restart"] = attrs.Command("Starts the new ovn-controller, after the provider has ended the old one with its flows kept. " +
		"It must not restart ovs-vswitchd.")

	inputs := inventoryInputs(true)
	maps.Copy(inputs, attrs.Attributes{
		"maintenance_windows": attrs.Windows("Outside them, no chassis is held and no upgrade starts. A roll that has reached central finishes."),
		"target_version":      attrs.RequiredText("The release of OVN that every host should run, such as `25.03.0`."),
		"package_version": attrs.Text("The exact package version or image to run, such as `25.03.0-1`. With it, another build of " +
			"the same release is upgraded too. Without it, the newest build of `target_version` is installed."),
		"order": attrs.Text("`central_first`, the default, gates the chassis while central is upgraded. `chassis_first` needs no gate, " +
			"and reaches no further than the next LTS release. Wire `after` in the same order."),
		"keep_gate": attrs.Flag("Leave the version gate on after an upgrade, instead of restoring what was there. " +
			"A later update of central alone then freezes the chassis. Defaults to false."),
		"wait_before_clear": attrs.Duration("How long a restarted controller keeps the old flows while it computes the new. " +
			"Defaults to 5 s plus 0.5 ms for each flow of the chassis, or to its present value if that is longer."),
		"host_timeout": attrs.Duration("How long each wait on a host may take, such as that for a restarted controller to catch up. " +
			"Defaults to `10m`."),
		"commands": attrs.Object("Replacements for the default commands, which suit hosts with systemd and apt or dnf. They get "+
			"`UPGRADE_HOST`, `UPGRADE_TARGET_VERSION`, `UPGRADE_PACKAGE_VERSION` and `UPGRADE_CLUSTERED`, and must be safe to repeat.",
			attrs.Attributes{
				"central": attrs.Object("The commands for central hosts.", central),
				"chassis": attrs.Object("The commands for chassis.", chassis),
			}),
	})
	return inputs
}

func packageCommands(daemon string) attrs.Attributes {
	return attrs.Attributes{
		"prepare": attrs.Command("Downloads the release, before any chassis is gated. When `install` is set, the default does nothing."),
		"install": attrs.Command("Installs the release, and restarts nothing."),
		"running_package": attrs.Command("Prints the package version or image from which the running " + daemon + " came. " +
			"It is used only with `package_version`, and also during plan."),
	}
}
