package stepresource

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func (r *stepResource[M, S]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = r.run(ctx, req.Config, req.Plan, timeouts.Value.Create, &resp.State, resp.Private)
}

func (r *stepResource[M, S]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = r.run(ctx, req.Config, req.Plan, timeouts.Value.Update, &resp.State, resp.Private)
}

// run writes state on success only: Terraform would taint a failed Create that
// stored any, and then destroy what the next apply should resume.
func (r *stepResource[M, S]) run(
	ctx context.Context, config tfsdk.Config, plan tfsdk.Plan, timeout timeoutOf, state *tfsdk.State, private privateState,
) diag.Diagnostics {
	var outputs Values
	diagnostics := r.act(ctx, config, timeout, private, func(ctx context.Context, built S) (warnings []step.Warning, err error) {
		if err := refuseMock(ctx, config); err != nil {
			return nil, err
		}
		// Until it is written, the response's state is the previous one.
		if built, err = r.situate(ctx, built, config, *state); err != nil {
			return nil, err
		}
		if err := built.Run(ctx); err != nil {
			return nil, err
		}
		if warner, ok := step.Step(built).(step.Warner); ok {
			warnings = warner.Warnings()
		}
		if r.Report != nil {
			outputs, err = r.Report(ctx, built)
		}
		return warnings, err
	})
	if diagnostics.HasError() {
		return diagnostics
	}
	state.Raw = plan.Raw
	diagnostics.Append(setValues(ctx, state, outputs)...)
	diagnostics.Append(setValues(ctx, state, Values{"receipt": types.StringValue(strings.ToLower(rand.Text()))})...)
	return diagnostics
}

func (r *stepResource[M, S]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var none S
	if !step.CanDestroy(none) {
		return
	}
	resp.Diagnostics = r.act(ctx, tfsdk.Config(req.State), timeouts.Value.Delete, req.Private,
		func(ctx context.Context, built S) ([]step.Warning, error) {
			return step.Step(built).(step.Destroyer).Destroy(ctx) //nolint:forcetypeassert // Checked above.
		})
}

// act builds the step and calls action, with a time limit and progress, once
// it is sure to be talking to the system that it is bound to.
func (r *stepResource[M, S]) act(
	ctx context.Context, inputs tfsdk.Config, timeout timeoutOf, private privateState,
	action func(context.Context, S) ([]step.Warning, error),
) diag.Diagnostics {
	r.clients.BeginApply()
	failed := r.typeName() + " failed"
	ctx, cancel, diagnostics := withTimeout(ctx, inputs, timeout, r.Timeout)
	defer cancel()

	var subject string
	if model, err := r.model(inputs.Raw); err == nil && r.Subject != nil {
		subject = r.Subject(model)
	}
	ctx, end, err := r.clients.WithProgress(ctx, r.Name, subject)
	if err != nil {
		return attrs.Errors(err, failed)
	}
	var where location
	var warnings []step.Warning
	built, err := r.build(ctx, inputs.Raw)
	if err == nil {
		where, err = locate(ctx, built, private)
	}
	if err == nil {
		warnings, err = action(ctx, built)
	}
	if err != nil {
		err = errors.Join(r.whyStopped(ctx), err)
	}
	diagnostics.Append(attrs.Warnings(append(warnings, end(err)...))...)
	if err != nil {
		return append(diagnostics, attrs.Errors(err, failed)...)
	}
	return append(diagnostics, where.store(ctx, private)...)
}

func (r *stepResource[M, S]) whyStopped(ctx context.Context) error {
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return &step.Failure{
		Summary: fmt.Sprintf("%s ran out of time", r.typeName()),
		Remedy:  "Apply again to carry on. The `timeouts` attribute gives it longer.",
	}
}
