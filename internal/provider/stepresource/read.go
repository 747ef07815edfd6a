package stepresource

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const unobserved = "unknown: the live system could not be observed"

// Read never fails for want of the live system: a failed refresh would block
// the very apply that repairs it.
func (r *stepResource[M, S]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	ctx, cancel, diagnostics := withTimeout(ctx, req.State, timeouts.Value.Read, defaultReadTimeout)
	defer cancel()
	resp.Diagnostics.Append(diagnostics...)

	pending, results, err := r.observe(ctx, req)
	if err != nil {
		resp.Diagnostics.AddWarning("Cannot observe the live system", err.Error()+"\nThe step counts as pending.")
		pending = []string{unobserved}
	}
	resp.Diagnostics.Append(setValues(ctx, &resp.State, results)...)
	resp.Diagnostics.Append(setValues(ctx, &resp.State, Values{"pending": pendingList(pending)})...)
}

func (r *stepResource[M, S]) observe(ctx context.Context, req resource.ReadRequest) (pending []string, results Values, err error) {
	built, err := r.build(ctx, req.State.Raw)
	if err != nil {
		return nil, nil, err
	}
	if _, err := locate(ctx, built, req.Private); err != nil {
		return nil, nil, err
	}
	status, err := built.Observe(ctx)
	if err == nil && r.Report != nil {
		results, err = r.Report(ctx, built)
	}
	return status.Pending, results, err
}

// pendingList sorts the entries, and caps them so that a plan stays readable.
func pendingList(pending []string) types.List {
	const shown = 20
	pending = slices.Sorted(slices.Values(pending))
	if len(pending) > shown {
		pending = append(pending[:shown], fmt.Sprintf("and %d more", len(pending)-shown))
	}
	elements := make([]attr.Value, len(pending))
	for i, entry := range pending {
		elements[i] = types.StringValue(entry)
	}
	return types.ListValueMust(types.StringType, elements)
}

type importable[M any, S step.Step] struct{ *stepResource[M, S] }

func (r importable[M, S]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	inputs, err := r.Import(req.ID)
	resp.Diagnostics.Append(attrs.Errors(err, "Cannot import "+r.typeName())...)
	resp.Diagnostics.Append(setValues(ctx, &resp.State, inputs)...)
}
