package stepresource

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

var mock = regexp.MustCompile(`(?i)^\s*mock($|[-_ ])`)

// refuseMock keeps a step from running on a receipt that stands in for one that does not exist
// yet. Terragrunt can keep its mock outputs from an apply, but not from a plan that is saved.
func refuseMock(ctx context.Context, config tfsdk.Config) error {
	var after []*string
	config.GetAttribute(ctx, path.Root("after"), &after)
	for _, receipt := range after {
		if receipt != nil && mock.MatchString(*receipt) {
			return &step.Failure{
				Summary:   "A receipt is a mock",
				Attribute: "after",
				Cause:     fmt.Errorf("%.40q stands for a step that had not run when the plan was made", *receipt),
				Remedy:    "Apply that step, then plan this one again.",
			}
		}
	}
	return nil
}

// awaitsEarlierStep reports whether a step in `after` is still to run.
func awaitsEarlierStep(ctx context.Context, config tfsdk.Config) bool {
	var after types.Set
	config.GetAttribute(ctx, path.Root("after"), &after)
	return after.IsUnknown() || slices.ContainsFunc(after.Elements(), attr.Value.IsUnknown) || refuseMock(ctx, config) != nil
}

// excuse turns some failures into warnings.
func excuse(err error, which func(*step.Failure) bool, unless string) (warnings []step.Warning, rest error) {
	for _, failure := range step.Failures(err, "") {
		if which(failure) {
			warnings = append(warnings, step.Warning{Summary: failure.Summary + " yet", Detail: failure.Detail() + "\nThe apply will fail here, unless " + unless + "."})
		} else {
			rest = errors.Join(rest, failure)
		}
	}
	return warnings, rest
}
