package release

import (
	"context"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// withoutRepository turns the error of a repository that gives no answer into a
// warning, if the release is deployed as its Spec says. Other errors stay.
func (s *Step) withoutRepository(ctx context.Context, cause error) ([]step.Warning, error) {
	if step.IsFailure(cause) || s.spec.Local() {
		return nil, cause
	}
	current, err := s.classify(ctx, "")
	if err != nil || current.status != statusCurrent && current.status != statusUnconfirmed {
		return nil, cause
	}
	latest := current.history.Latest()
	found, _ := marksOf(latest)
	same, err := sameValues(s.values.all(), latest.Config)
	if err != nil || !same || latest.Chart.Name() != s.spec.ChartName() || found.renderer != s.rendererMark() {
		return nil, cause
	}
	return []step.Warning{{
		Summary: "Release " + s.spec.ID() + " is left as it is",
		Detail: fmt.Sprintf("Its repository does not answer: %s\nRevision %d has this chart's version and these values. "+
			"The chart's files and CRDs were not compared.", cause, latest.Version),
	}}, nil
}

// Warnings implements step.Warner.
func (s *Step) Warnings() []step.Warning { return s.warnings }
