package helm

import (
	"context"
	"strings"
)

// Prune deletes the objects that some revisions made and that a manifest lacks. Helm
// compares a new revision with the last good one only, and would leave those of a failed one running.
func (c Client) Prune(ctx context.Context, revisions History, manifest string) error {
	if len(revisions) == 0 {
		return nil
	}
	return do(ctx, c, func(_ context.Context, s *session) error {
		wanted, err := s.objects.Build(strings.NewReader(manifest), false)
		if err != nil {
			return err
		}
		for _, revision := range revisions {
			live, err := s.objects.existing(revision.Manifest)
			if err != nil {
				return err
			}
			// Unlike Delete, Update honours helm.sh/resource-policy.
			if _, err := s.objects.Update(live.Difference(wanted).Filter(c.owns), nil); err != nil {
				return err
			}
		}
		return nil
	})
}
