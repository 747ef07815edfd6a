package stepresource

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// ValidateConfig is called again in plan and apply, as more values become known.
func (r *stepResource[M, S]) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	model, err := r.model(req.Config.Raw)
	if err != nil {
		// An attribute's own validator gives a better message. If none does,
		// ModifyPlan reports this error.
		return
	}
	if r.Validate != nil {
		resp.Diagnostics.Append(attrs.Errors(r.Validate(model), "Invalid "+r.typeName())...)
	}
}

// ModifyPlan runs again during apply, so it plans no value from the live system.
func (r *stepResource[M, S]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if resp.Diagnostics.Append(attrs.Errors(r.checkRename(req), "")...); req.Plan.Raw.IsNull() || resp.Diagnostics.HasError() {
		return
	}
	model, err := r.model(req.Config.Raw)
	if errors.Is(err, attrs.ErrUnknown) && r.Late != "" {
		model, err = attrs.Decode[M](req.Config.Raw, func(name string) bool { return r.Inputs[name] != nil && name != r.Late })
	}
	if errors.Is(err, attrs.ErrUnknown) {
		return
	}
	if err == nil {
		err = r.checkIdentity(req.State, model)
	}
	if err == nil && r.Derive != nil {
		var derived Values
		derived, err = r.Derive(model)
		resp.Diagnostics.Append(setValues(ctx, &resp.Plan, derived)...)
	}
	if resp.Diagnostics.Append(attrs.Errors(err, "Cannot plan "+r.typeName())...); resp.Diagnostics.HasError() {
		return
	}

	willRun := !resp.Plan.Raw.Equal(req.State.Raw) || neverRan(ctx, req.State)
	hasWork := willRun && !isOnlyUnobserved(ctx, req.State, resp.Plan)
	if willRun {
		resp.Diagnostics.Append(r.markResultsUnknown(&resp.Plan)...)
	}
	if willRun && r.StableFor != nil {
		resp.Diagnostics.Append(r.checkStableFor(ctx, req, r.StableFor(model))...)
	}
	if willRun || r.PreflightEveryPlan {
		resp.Diagnostics.Append(r.preflight(ctx, req, model, hasWork)...)
	}
}

func (r *stepResource[M, S]) checkIdentity(state tfsdk.State, planned M) error {
	if r.Identity == nil || state.Raw.IsNull() {
		return nil
	}
	stored, err := r.model(state.Raw)
	if err != nil {
		return err
	}
	before, err := r.Identity(stored)
	if err != nil {
		return err
	}
	after, err := r.Identity(planned)
	if err != nil {
		return err
	}
	var changes []error
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if before[name] != after[name] {
			changes = append(changes, &step.Failure{
				Summary:   "Cannot change " + name,
				Attribute: name,
				Cause:     fmt.Errorf("it identifies a live object, and would go from %q to %q", before[name], after[name]),
				Remedy:    "Put it back. For another object, add a resource with another name, and remove this one.",
			})
		}
	}
	return errors.Join(changes...)
}

func (r *stepResource[M, S]) checkStableFor(ctx context.Context, req resource.ModifyPlanRequest, stableFor time.Duration) diag.Diagnostics {
	name, pick := "update", timeouts.Value.Update
	if req.State.Raw.IsNull() {
		name, pick = "create", timeouts.Value.Create
	}
	var configured timeouts.Value
	diagnostics := req.Config.GetAttribute(ctx, path.Root("timeouts"), &configured)
	limit, _ := pick(configured, ctx, r.Timeout) // Its validator reports a bad one.
	if known, _ := configured.ToTerraformValue(ctx); stableFor < limit || !known.IsFullyKnown() {
		return diagnostics
	}
	return attrs.Errors(step.Invalid("stable_for", fmt.Errorf("%s cannot fit in the %s allowed: shorten it, or raise timeouts.%s", stableFor, limit, name)), "")
}

func (r *stepResource[M, S]) markResultsUnknown(plan *tfsdk.Plan) diag.Diagnostics {
	var attributes map[string]tftypes.Value
	if err := plan.Raw.As(&attributes); err != nil {
		return attrs.Errors(err, "Cannot plan "+r.typeName())
	}
	// As shares the map with the value, which the request holds too.
	attributes = maps.Clone(attributes)
	for _, name := range append(slices.Collect(maps.Keys(r.Results)), "receipt") {
		attributes[name] = tftypes.NewValue(attributes[name].Type(), tftypes.UnknownValue)
	}
	plan.Raw = tftypes.NewValue(plan.Raw.Type(), attributes)
	return nil
}

func (r *stepResource[M, S]) preflight(ctx context.Context, req resource.ModifyPlanRequest, model M, hasWork bool) diag.Diagnostics {
	ctx, cancel, diagnostics := withTimeout(ctx, req.Config, timeouts.Value.Read, defaultReadTimeout)
	defer cancel()

	built, err := r.Build(ctx, r.clients, model)
	if err == nil {
		built, err = r.situate(ctx, built, req.Config, req.State)
	}
	var where location
	if err == nil {
		where, err = locate(ctx, built, req.Private)
	}
	if preflighter, ok := step.Step(built).(step.Preflighter); ok && err == nil {
		var warnings, excused []step.Warning
		warnings, err = preflighter.Preflight(ctx)
		if step.Denials(err) != nil && (!hasWork || r.clients.PlanOnlyReads()) {
			excused, err = excuse(err, func(failure *step.Failure) bool { return failure.Kind == step.KindDenied }, "it has more access")
			warnings, excused = append(warnings, excused...), nil
		}
		if step.IsFailure(err) && awaitsEarlierStep(ctx, req.Config) {
			excused, err = excuse(err, func(failure *step.Failure) bool { return failure.Mendable }, "an earlier step mends that")
		}
		if warnings = append(warnings, excused...); !step.IsFailure(err) {
			warnings = r.clients.Unshown(r.identify(where, model), warnings)
		}
		diagnostics.Append(attrs.Warnings(warnings)...)
	}
	switch {
	case err == nil:
	case step.IsFailure(err) && !errors.Is(err, clients.ErrUnknown):
		diagnostics.Append(attrs.Errors(err, "Cannot plan "+r.typeName())...)
	default:
		diagnostics.AddWarning("Cannot check the live system yet", err.Error()+"\nThe step checks again before it acts.")
	}
	return diagnostics
}

// identify tells a resource from the others of its configuration, as far as a provider can.
func (r *stepResource[M, S]) identify(where location, model M) string {
	var identity map[string]string
	if r.Identity != nil {
		identity, _ = r.Identity(model) // checkIdentity has reported a fault.
	}
	return fmt.Sprint(r.Name, where.Name, identity)
}

// neverRan is true of an imported resource.
func neverRan(ctx context.Context, state tfsdk.State) bool {
	var receipt *string
	state.GetAttribute(ctx, path.Root("receipt"), &receipt)
	return receipt == nil
}

// isOnlyUnobserved is true of a step that had finished, has the same inputs, and is planned only since the refresh could not see it.
func isOnlyUnobserved(ctx context.Context, state tfsdk.State, plan tfsdk.Plan) bool {
	var pending []string
	if neverRan(ctx, state) || state.GetAttribute(ctx, path.Root("pending"), &pending).HasError() || !slices.Equal(pending, []string{unobserved}) {
		return false
	}
	differences, err := state.Raw.Diff(plan.Raw)
	return err == nil && !slices.ContainsFunc(differences, func(difference tftypes.ValueDiff) bool {
		steps := difference.Path.Steps()
		isComputed := difference.Value2 != nil && !difference.Value2.IsKnown()
		return len(steps) > 0 && steps[0] != tftypes.AttributeName("pending") && !isComputed
	})
}
