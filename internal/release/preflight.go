package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Preflight implements step.Preflighter.
func (s *Step) Preflight(ctx context.Context) ([]step.Warning, error) {
	wanted, err := s.target(ctx)
	if err != nil {
		return s.withoutRepository(ctx, err)
	}
	current, err := s.confirm(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if current.status == statusFlux {
		return nil, s.refusal(current)
	}
	s = s.alsoHiding(current.history...)

	var warnings []step.Warning
	for _, failure := range step.Failures(s.refusal(current), "") {
		warnings = append(warnings, step.Warning{Summary: failure.Summary + " yet", Detail: failure.Detail()})
	}
	if current.makesRevision() {
		warnings = append(warnings, s.trialWarnings(ctx)...)
		if s.Caution != nil {
			warnings = append(warnings, s.Caution(ctx)...)
		}
	}
	p := &preview{Step: s, wanted: wanted, current: current}
	rendered, err := s.render(ctx, wanted, current.history)
	if err != nil && !current.makesRevision() {
		rendered, err = current.history.Latest(), nil
	}
	if err != nil {
		more, err := s.unrendered(wanted.chart, err)
		return slices.Concat(p.summary(), warnings, more), err
	}
	objects := s.replicatedByKind(rendered.Manifest)
	warnings = append(warnings, s.budgetWarnings(objects)...)
	if s.Placement != nil {
		warnings = append(warnings, s.Placement(ctx, s.spec.ID(), podSpecs(objects))...)
	}
	if err := p.look(ctx, rendered); err != nil {
		return warnings, fmt.Errorf("looking at the objects of %s: %w", s.unit(), s.secrets.error(err))
	}
	return append(p.summary(), warnings...), p.obstacles()
}

// render gives the revision that would follow a history.
func (s *Step) render(ctx context.Context, wanted target, history helm.History) (*helm.Revision, error) {
	as := helm.Rendering{Kinds: wanted.definitions.Kinds()}
	if history.EverServed() {
		as.Follows = history.Latest().Version
	}
	return s.helm.Render(ctx, wanted.chart, s.values.all(), as)
}

// unrendered fails the plan if the cause cannot lie in the cluster, which the steps before this one may yet change.
func (s *Step) unrendered(source *chart.Chart, err error) ([]step.Warning, error) {
	if failure, ok := errors.AsType[*step.Failure](err); ok {
		return nil, failure
	}
	summary := fmt.Sprintf("Chart %s does not render for %s", source.Name, s.unit())
	_, ofTemplate := errors.AsType[helm.TemplateError](err)
	switch {
	case !ofTemplate:
		return nil, s.secrets.error(err)
	case source.LooksAtCluster(s.values.all()):
		return []step.Warning{{
			Summary: summary,
			Detail:  s.secrets.text(err.Error()) + "\nThe apply will fail here, unless the cause is in the cluster and goes away first.",
		}}, nil
	}
	return nil, &step.Failure{Summary: summary, Cause: s.secrets.error(err), Remedy: "Correct the chart or its values.", Mendable: source.NamesKubernetesVersion()}
}
