package release

import (
	"context"
	"errors"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
)

// confirm classifies the release, and settles with the chart and the secrets what its marks
// leave open. It never returns statusUnconfirmed.
func (s *Step) confirm(ctx context.Context, wanted target) (state, error) {
	current, err := s.classify(ctx, wanted.chart.Digest)
	if err != nil || (current.status != statusCurrent && current.status != statusUnconfirmed) {
		return current, err
	}
	same, err := s.hasTarget(ctx, wanted, current.history.Latest())
	switch {
	case err != nil:
		return state{}, s.secrets.error(err)
	case !same:
		current.status = statusOutdated
	case current.status == statusUnconfirmed:
		current.status = statusAdoptable
	}
	return current, nil
}

// hasTarget tells whether a revision was made from the chart and the values. Its manifest counts only where
// the configuration may have changed it: otherwise a difference is someone's edit, which adoption keeps.
func (s *Step) hasTarget(ctx context.Context, wanted target, revision *helm.Revision) (bool, error) {
	if same, err := sameValues(s.values.all(), revision.Config); !same || err != nil {
		return false, err
	}
	found, _ := marksOf(revision)
	var same bool
	var err error
	switch {
	case found.chart == "":
		same, err = s.hasChart(ctx, wanted, revision)
	case found.renderer != wanted.marks.renderer:
		same, err = s.rendersAgain(ctx, wanted.chart, revision)
	default:
		return true, nil
	}
	// A chart that does not render is not the revision's, and the upgrade will say why.
	if _, ofTemplate := errors.AsType[helm.TemplateError](err); ofTemplate {
		return false, nil
	}
	return same, err
}

// hasChart is for a revision that the provider has neither made nor adopted.
func (s *Step) hasChart(ctx context.Context, wanted target, revision *helm.Revision) (bool, error) {
	stored := revision.Chart
	if stored.Name() != wanted.chart.Name || stored.Metadata.Version != wanted.chart.Version {
		return false, nil
	}
	same, err := wanted.chart.HasOwnFilesOf(stored, s.values.all())
	partial := wanted.chart.HasSubcharts() || chart.LacksSubcharts(stored, revision.Manifest)
	if err != nil || !same && !partial {
		return false, err
	}
	// Helm copies labels, so this tells of the last chart that the provider applied.
	last := revision.Labels[labelChart]
	if doubtful := partial && (!same || last != "" && last != wanted.marks.chart); !doubtful && s.spec.PostRenderer == nil {
		return true, nil
	}
	differing, err := s.differing(ctx, wanted.chart, revision)
	return len(differing) == 0, err
}
