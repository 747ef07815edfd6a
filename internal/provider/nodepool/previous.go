package nodepool

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

// adapted is all that a step resource implements.
type adapted interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
}

// remembering tells the strategy the selectors in its state. Only that sets
// a change of one's own selector apart from the use of another pool's name.
type remembering struct{ adapted }

func rememberSelector(r resource.Resource) resource.Resource {
	return remembering{r.(adapted)} //nolint:forcetypeassert // Every step resource is one.
}

type selectorKey struct{}

func previousSelector(ctx context.Context) policy.Selection {
	selection, _ := ctx.Value(selectorKey{}).(policy.Selection)
	return selection
}

func withSelector(ctx context.Context, state tfsdk.State, diagnostics *diag.Diagnostics) context.Context {
	var labels map[string]string
	var expression types.String
	diagnostics.Append(state.GetAttribute(ctx, path.Root("node_selector"), &labels)...)
	diagnostics.Append(state.GetAttribute(ctx, path.Root("selector"), &expression)...)
	return context.WithValue(ctx, selectorKey{}, policy.Selection{Labels: labels, Expression: expression.ValueString()})
}

func (r remembering) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.adapted.ModifyPlan(withSelector(ctx, req.State, &resp.Diagnostics), req, resp)
}

func (r remembering) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.adapted.Update(withSelector(ctx, req.State, &resp.Diagnostics), req, resp)
}
