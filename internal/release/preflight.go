package release

import (
	"context"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// Preflight implements step.Preflighter.
func (s *Step) Preflight(ctx context.Context) ([]step.Warning, error) {
	source, err := s.loadChart(ctx)
	if err != nil {
		return nil, err
	}
	current, err := s.classify(ctx, source.Digest)
	if err != nil {
		return nil, err
	}
	if current.status == statusFlux {
		return nil, s.refusal(current)
	}

	warnings := s.surprises(current, source)
	if s.Caution != nil && current.status != statusCurrent && current.status != statusAdoptable {
		warnings = append(warnings, s.Caution(ctx)...)
	}
	rendered, err := s.helm.Render(ctx, source, s.values.all(), current.history.EverServed())
	if err != nil {
		// Templates can look at the cluster, which the steps before this one may yet change.
		return append(warnings, step.Warning{
			Summary: fmt.Sprintf("Chart %s does not render for %s", source.Name, s.unit()),
			Detail:  s.secrets.text(err.Error()) + "\nThe apply will fail here, unless the cause is in the cluster and goes away first.",
		}), nil
	}
	objects := s.replicatedByKind(rendered.Manifest)
	warnings = append(warnings, s.budgetWarnings(objects)...)
	if s.Placement != nil {
		warnings = append(warnings, s.Placement(ctx, s.spec.ID(), podSpecs(objects))...)
	}
	if current.status == statusAbsent {
		_, err = s.findExisting(ctx, rendered)
	}
	return warnings, err
}

func (s *Step) surprises(current state, source *chart.Chart) []step.Warning {
	var warnings []step.Warning
	for _, failure := range step.Failures(s.refusal(current), "") {
		warnings = append(warnings, step.Warning{Summary: failure.Summary + " yet", Detail: failure.Detail()})
	}
	deployed := current.history.Deployed()
	switch {
	case deployed == nil:
	case deployed.Chart.Name() != source.Name:
		warnings = append(warnings, step.Warning{
			Summary: "Release " + s.spec.ID() + " will get another chart",
			Detail:  fmt.Sprintf("Chart %s replaces chart %s, whose objects will be deleted.", source.Name, deployed.Chart.Name()),
		})
	case isDowngrade(deployed.Chart.Metadata.Version, source.Version):
		warnings = append(warnings, step.Warning{
			Summary: "Release " + s.spec.ID() + " will be downgraded",
			Detail:  fmt.Sprintf("Chart %s goes from %s back to %s.", source.Name, deployed.Chart.Metadata.Version, source.Version),
		})
	}
	return warnings
}

func isDowngrade(from, to string) bool {
	old, oldErr := version.Parse(from)
	wanted, wantedErr := version.Parse(to)
	return oldErr == nil && wantedErr == nil && wanted.Before(old)
}

// findExisting tells whether an install would take over objects that exist, and refuses those of
// Flux. Flux can store a release outside its namespace, where it looks as if it were not installed.
func (s *Step) findExisting(ctx context.Context, rendered *helm.Revision) (bool, error) {
	live, err := s.helm.Existing(ctx, rendered.Manifest)
	if err != nil {
		return false, fmt.Errorf("looking for the objects of %s: %w", s.unit(), s.secrets.error(err))
	}
	if owner := fluxOwner(live); owner != "" {
		return true, s.refusal(state{status: statusFlux, reason: "its objects are managed by Flux's HelmRelease " + owner})
	}
	return len(live) > 0, nil
}
