package attrs

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// shownInputs bounds the errors about inputs, since the framework compares each diagnostic with every other.
const shownInputs = 20

// Errors is the one translator from errors to diagnostics. An error that is
// not a step.Failure goes under the given summary.
func Errors(err error, summary string) diag.Diagnostics {
	var diagnostics diag.Diagnostics
	inputs, hidden := 0, 0
	for _, failure := range step.Failures(err, summary) {
		if failure.Attribute == "" {
			diagnostics.AddError(failure.Summary, failure.Detail())
			continue
		}
		if inputs++; inputs > shownInputs && len(failure.Held) == 0 {
			hidden++
			continue
		}
		// Map keys may hold dots, so only the first name is a sure path. The
		// summary has the rest.
		root, _, _ := strings.Cut(failure.Attribute, ".")
		root, _, _ = strings.Cut(root, "[")
		diagnostics.AddAttributeError(path.Root(root), failure.Summary, failure.Detail())
	}
	if hidden > 0 {
		diagnostics.AddError("And "+step.Count(hidden, "more error"), "Correct those shown to see the rest.")
	}
	return diagnostics
}

// Warnings turns a step's warnings into diagnostics.
func Warnings(warnings []step.Warning) diag.Diagnostics {
	var diagnostics diag.Diagnostics
	for _, warning := range warnings {
		diagnostics.AddWarning(warning.Summary, warning.Detail)
	}
	return diagnostics
}
