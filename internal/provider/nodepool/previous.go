package nodepool

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// adapted is all that a step resource implements.
type adapted interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
}

// remembering tells the strategy the node_selector in its state. Only that sets
// a change of one's own selector apart from the use of another pool's name.
type remembering struct{ adapted }

func rememberSelector(r resource.Resource) resource.Resource {
	return remembering{r.(adapted)} //nolint:forcetypeassert // Every step resource is one.
}

type selectorKey struct{}

func previousSelector(ctx context.Context) map[string]string {
	selector, _ := ctx.Value(selectorKey{}).(map[string]string)
	return selector
}

func withSelector(ctx context.Context, state tfsdk.State, diagnostics *diag.Diagnostics) context.Context {
	var selector map[string]string
	diagnostics.Append(state.GetAttribute(ctx, path.Root("node_selector"), &selector)...)
	return context.WithValue(ctx, selectorKey{}, selector)
}

func (r remembering) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.adapted.ModifyPlan(withSelector(ctx, req.State, &resp.Diagnostics), req, resp)
}

func (r remembering) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.adapted.Update(withSelector(ctx, req.State, &resp.Diagnostics), req, resp)
}
