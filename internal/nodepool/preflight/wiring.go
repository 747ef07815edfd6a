package preflight

import (
	"reflect"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// SafeWiring is what a provider cannot see of a configuration.
const SafeWiring = "The group needs create_before_destroy, and this step's `after` needs an attribute of the group, such as its id. " +
	"With a variable in its place, or with -target, Terraform destroys the old nodes before they are empty."

// groupWarnings are no errors, since the same apply may make the new nodes, or more of them.
func groupWarnings(now roster.Replacement, drainer *evict.Drainer) []step.Warning {
	switch name := now.Pool.Target.Name; {
	case now.Pool.Target.ReplacesByScaler() || now.Spec.Keep.IsEmpty():
	case len(now.Kept) == 0:
		return []step.Warning{{
			Summary: "No node of pool " + name + " matches keep yet",
			Detail:  "Its nodes have " + OldTraits(now) + ". The apply waits for new ones until node_timeout.\n" + SafeWiring,
		}}
	case len(now.Serving()) >= now.MinNodes():
		var warnings []step.Warning
		for _, failure := range step.Failures(CheckFit(now.Old, drainer), "") {
			warnings = append(warnings, step.Warning{Summary: failure.Summary + " yet", Detail: failure.Detail()})
		}
		return warnings
	}
	return nil
}

// OldTraits says what the nodes that do not match keep have in its place.
func OldTraits(now roster.Replacement) string {
	var traits []string
	for _, node := range slices.Concat(now.Old, now.Retired) {
		traits = append(traits, now.Spec.Keep.Describe(node.Node))
	}
	return step.Names(slices.Compact(slices.Sorted(slices.Values(traits))))
}

// unseenWarnings tell of nodes that the step would not empty, though Terraform may be about to destroy them.
func unseenWarnings(now roster.Replacement, previous policy.Keep) (warnings []step.Warning) {
	target := now.Pool.Target
	if target.ReplacesByScaler() {
		return nil
	}
	if strays := now.Pool.Strays; len(strays) > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + target.Name + " will not empty " + step.Count(len(strays), "node") + " that it no longer selects",
			Detail:  "If this plan destroys " + step.Names(strays.Names()) + ", their pods go with them. The strategy must select the old nodes and the new.",
		})
	}
	if len(now.Kept) > 0 && len(now.Old)+len(now.Retired) == 0 && reflect.DeepEqual(previous, now.Spec.Keep) {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + target.Name + " will empty no node",
			Detail:  "Keep is unchanged, and matches them all. If this plan replaces their group, their pods go with it: give keep a label that only the new group has.",
		})
	}
	return warnings
}
