// Package cadence is the schema of data.upgrade_cadence.
package cadence

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform.local/terraform-provider-upgrade/internal/cadence"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/lookup"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// New returns data.upgrade_cadence.
func New() datasource.DataSource {
	return lookup.New(lookup.Definition[cadence.Spec, cadence.Report]{
		Name: "cadence",
		Description: "Whether an upgrade is due, to which release and by which hops. It needs no provider settings and calls no service. " +
			"See the [guide to cadence](../guides/cadence.md).",
		Inputs:   inputs(),
		Outputs:  outputs(),
		Validate: cadence.Spec.Validate,
		Read: func(_ context.Context, _ *clients.Set, spec cadence.Spec) (cadence.Report, []step.Warning, error) {
			return cadence.Assess(spec, time.Now())
		},
	})
}

func inputs() attrs.Attributes {
	return attrs.Attributes{
		"product": attrs.RequiredText("`openstack`, `kubernetes` or `ovn`, whose calendars are built in, " +
			"or any other name with `releases` or `endoflife_json`."),
		"current_version": attrs.RequiredText("What runs now: a series, its name or a full version, " +
			"such as `2024.1`, `Caracal` or `v1.31.4-eks-1`."),
		"as_of": attrs.Text("The day to answer for, as `2025-05-15` or an RFC 3339 timestamp. Defaults to today in UTC."),
		"policy": attrs.Object("When a release should be taken.", attrs.Attributes{
			"min_age_months":  count("A release's window opens this many months after its date. From 0 to 120. Defaults to 1."),
			"max_age_months":  count("The window's last day is this many months after the date. From 0 to 120. Defaults to 3."),
			"lts_only":        attrs.Flag("Only LTS (SLURP) releases have windows, and `releases_behind` counts only them. Defaults to false."),
			"releases_behind": count("With N, a release's window runs from the date of the Nth release after it. From 0 to 100. Defaults to 0."),
		}),
		"hop_rule": attrs.Text("What one upgrade may skip: `sequential`, `through_lts`, `lts_to_lts` or `direct`. " +
			"Defaults to a built-in product's own rule, and otherwise to `sequential`."),
		"releases": attrs.ObjectList("At most 2,000 releases, in any order. Each adds to the calendar, or changes the fields that it sets.", attrs.Attributes{
			"version":      attrs.RequiredText("The series: its number, or its name."),
			"name":         attrs.Text("A name that also stands for a numbered series."),
			"date":         attrs.Text("The day of its release. One that is new to the calendar needs it."),
			"available_on": attrs.Text("The day from which your distribution has it. Windows run from this day instead of `date`."),
			"end_of_life":  attrs.Text("The first day on which it counts as expired."),
			"lts":          attrs.Flag("It is an LTS or SLURP release. For a built-in product, the default follows from the number."),
		}),
		"endoflife_json": attrs.Text("A product's JSON from endoflife.date, in API v1 or as the older array, of at most 4 MiB and 2,000 releases. " +
			"One that names another product than a built-in one is refused. It overrides the built-in calendar, and `releases` overrides it."),
		"bundles": attrs.ObjectMap("At most 200 products that ship inside this one, by any name. "+
			"Each needs `product` and `version`, or `end_of_life`.", attrs.Attributes{
			"product":     attrs.Text("A product whose calendar is built in."),
			"version":     attrs.Text("The version that is shipped."),
			"end_of_life": attrs.Text("The first day on which it counts as expired. With it, no calendar is consulted."),
		}),
	}
}

func outputs() attrs.Attributes {
	return attrs.Attributes{
		"status":         attrs.TextOutput("`current` at or past the target, `overdue` after `due_by`, and otherwise `due`."),
		"current_series": attrs.TextOutput("The series of `current_version`: its number where it has one, or else its name in lower case."),
		"target_version": attrs.TextOutput("The newest release whose window has opened, or null if none has."),
		"target_planned": attrs.FlagOutput("The calendar has the target only as planned, so it may not be out. Null with no target."),
		"upgrade_path":   attrs.TextListOutput("The fewest supported hops, ending at the target. Empty when `current`."),
		"window_opens":   attrs.TextOutput("The first day of the target's window, or null."),
		"window_closes":  attrs.TextOutput("The last day of the target's window, or null."),
		"due_by":         attrs.TextOutput("The earliest last day of the windows after the current series, up to the target. Null when `current`."),

		"next_version": attrs.TextOutput("The release beyond the target and the current series whose window opens next, or null. " +
			"Planned releases count."),
		"next_window_opens":   attrs.TextOutput("The first day of its window, or null."),
		"next_window_closes":  attrs.TextOutput("The last day of its window, or null."),
		"next_window_planned": attrs.FlagOutput("That window runs from a planned or future date, so it may move. Null with no window."),

		"end_of_life":      attrs.TextOutput("The day on which the current series expires, or null."),
		"expired_products": attrs.TextListOutput("The names of the bundles that have expired, and `product` if the current series has. Sorted."),
		"expiring_products": attrs.TextListOutput("The names of the bundles that expire before the next window opens, " +
			"with those that already have. Sorted. Null with no next window."),
	}
}

func count(description string) schema.Int64Attribute {
	return schema.Int64Attribute{Optional: true, MarkdownDescription: description}
}
