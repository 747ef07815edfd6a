package networkfunction

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/release"
)

func inputs() attrs.Attributes {
	all := attrs.Attributes{
		"nodepool": attrs.Nodepool(false,
			"The release then changes only while the pool is up to date, and leaves the pool to be verified."),
		"name":      attrs.RequiredText("The release's name. It cannot be changed."),
		"namespace": attrs.RequiredText("The release's namespace. It cannot be changed."),
	}
	maps.Copy(all, sourceInputs())
	maps.Copy(all, valueInputs())
	maps.Copy(all, policyInputs())
	return all
}

func sourceInputs() attrs.Attributes {
	return attrs.Attributes{
		"chart": schema.StringAttribute{
			Required: true,
			MarkdownDescription: "The chart's name in `repository`. Without one, the path of a directory or a `.tgz`, " +
				"or a whole `oci://` reference.",
		},
		"repository": attrs.Text("The URL of a chart repository: `oci://`, `https://` or `http://`."),
		"version": attrs.Text("The chart's exact version, with or without `v`. A range is refused. " +
			"A remote chart needs it, and a local chart must match it."),
		"repository_username": attrs.Text("The user for `repository`. Logins stored by Helm and Docker are not read."),
		"repository_password_wo": schema.StringAttribute{
			Optional: true, Sensitive: true, WriteOnly: true,
			MarkdownDescription: "The user's password or token, which is kept out of plan and state.",
		},
		"repository_password_env": attrs.Text("The name of an environment variable that holds the password, " +
			"in place of `repository_password_wo`."),
		"repository_ca_certificate": attrs.Text("The authorities to trust for `repository`, in PEM. They add to the system's, where a health check's `ca_certificate` replaces them."),
		"repository_plain_http":     attrs.Flag("Reach an `oci://` repository without TLS. Defaults to `false`."),
	}
}

func valueInputs() attrs.Attributes {
	return attrs.Attributes{
		"values": schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "YAML documents, merged in order as `helm --values` merges files. Up to 4 MiB in all.",
		},
		"set": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Values by path, such as `image.tag` or `ports[0].name`, which override `values`. " +
				"As with `helm --set`, `true`, `false`, `null` and whole numbers get their type. " +
				"Anything else stays text as typed, commas and braces included.",
		},
		"values_wo": schema.ListAttribute{
			Optional: true, Sensitive: true, WriteOnly: true, ElementType: types.StringType,
			MarkdownDescription: "YAML documents with secret values, which override `values` and `set`. They are kept out of " +
				"plan, state and messages. Helm stores them in the release's Secret, as it does all values.",
		},
		"values_wo_version": attrs.Text("Any text, required with `values_wo`. Change it when they change, so that the step runs."),
		"post_renderer": attrs.Command("Edits the rendered manifest and its hooks, from standard input to standard output. " +
			"It runs beside Terraform, in a plan too. A failure, or empty or invalid output, is an error before anything changes."),
	}
}

func policyInputs() attrs.Attributes {
	health := attrs.Health(false)
	health.MarkdownDescription = "Checks that each new revision must pass once it is ready and its hooks have run, or it is rolled back. " +
		"Without a `deadline`, they have `ready_timeout` to come online. See the [guide to health checks](../guides/health-checks.md)."
	return attrs.Attributes{
		"health": health,
		"stable_for": attrs.DurationOrZero("How long all of `health` must then stay online. " +
			"A check that goes offline meanwhile fails the revision at once, where a verification would start the time again. Defaults to `0s`."),
		"wait_for_jobs": attrs.Flag("Count a revision as ready only once its Jobs are complete. Hooks are always waited for. Defaults to `false`."),
		"crds": attrs.Text(fmt.Sprintf("What to do with the `crds/` of the chart and its enabled subcharts, before the release changes: "+
			"`%s`, `%s` (the default) or `%s`. No definition is ever deleted.",
			release.SkipCRDs, release.CreateCRDs, release.CreateAndUpgradeCRDs)),
		"create_namespace": attrs.Flag("Create the namespace if it is missing. Destroy keeps it. Defaults to `false`."),
		"force_conflicts": attrs.Flag("Take back fields that someone else has changed, as with `kubectl edit`, " +
			"instead of failing the plan. It never cuts the replicas of a workload that was scaled up, unless the chart lowers its own number. Defaults to `false`."),
		"max_history": schema.Int32Attribute{
			Optional:            true,
			MarkdownDescription: fmt.Sprintf("How many revisions to keep, or 0 for all. Defaults to `%d`.", release.DefaultMaxHistory),
		},
		"ready_timeout": attrs.Duration(fmt.Sprintf("How long to wait for each hook, and for the release's objects to be ready. "+
			"Waiting also ends in time for a rollback within `timeouts`. Defaults to `%s`.", release.DefaultReadyTimeout)),
		"recover_pending_after": attrs.Duration(fmt.Sprintf("The age at which a pending revision that someone else started "+
			"counts as abandoned. Keep it above the longest Helm operation that anyone runs. Defaults to `%s`.",
			release.DefaultRecoverPendingAfter)),
		"rollback_on_failure": attrs.Flag("Roll back a failed upgrade, and uninstall a failed first install " +
			"if it took over nothing. Defaults to `true`."),
		"uninstall_on_destroy": attrs.Flag("Uninstall the release on destroy. It takes effect once applied. " +
			"Defaults to `false`, which leaves the release running."),
	}
}

func derived() attrs.Attributes {
	return attrs.Attributes{
		chartDigest: attrs.TextOutput("A digest of a local chart's files, so that an edit under the same version shows in the plan. " +
			"Null for a remote chart."),
	}
}

func results() attrs.Attributes {
	return attrs.Attributes{
		"revision":      schema.Int64Attribute{Computed: true, MarkdownDescription: "The number of the latest revision."},
		"status":        attrs.TextOutput("Helm's status of the latest revision, such as `deployed`, or `" + notInstalled + "`."),
		"chart_version": attrs.TextOutput("The chart's version in the latest revision."),
		"app_version":   attrs.TextOutput("The chart's `appVersion` in the latest revision."),
		"services": schema.ListAttribute{
			Computed: true, ElementType: types.StringType,
			MarkdownDescription: "The Services in `namespace` by which to check the release: the one that has its name or, " +
				"where there is none, its own that select a workload which is meant to have pods.",
		},
	}
}
