package release

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// patch is how a revision's stored manifest differs from what its own chart and values render.
type patch struct {
	objects []manifest.Key
	// unknown means that its chart could not be rendered again.
	unknown bool
}

func (p patch) describe(replaced bool) string {
	const differs = "The stored manifest is not what its chart renders, as after a post-renderer, in "
	switch {
	case p.unknown:
		return "Could not check the stored manifest against its chart, which is not to be had whole or no longer renders."
	case len(p.objects) == 0:
		return ""
	case replaced:
		return differs + step.Names(names(p.objects)) + ". The new revision loses those edits, unless post_renderer makes them."
	}
	return differs + step.Names(names(p.objects)) + ". The next upgrade loses those edits, unless post_renderer makes them."
}

// findPatch keeps its errors to itself, since they may quote live values.
func (s *Step) findPatch(ctx context.Context, wanted target, stored *helm.Revision) patch {
	// What the provider rendered holds no surprise, unless its post-renderer is taken away. The first release
	// marked no adoption, but adopted a chart with subcharts only if the manifest was the chart's own.
	found, _ := marksOf(stored)
	ownOutput := found.chart != "" && !found.adopted && found.renderer == "" && chart.LacksSubcharts(stored.Chart, stored.Manifest)
	if ownOutput || found.renderer != "" && wanted.marks.renderer != "" {
		return patch{}
	}
	source, err := s.chartOf(ctx, stored, wanted.chart)
	if err != nil {
		return patch{unknown: true}
	}
	// The configured post-renderer explains a difference, and is no cause of one.
	plain := *s
	plain.helm.PostRender = nil
	objects, err := plain.differing(ctx, source, stored)
	if len(objects) > 0 && s.helm.PostRender != nil {
		objects, err = s.differing(ctx, source, stored)
	}
	return patch{objects: objects, unknown: err != nil}
}

// chartOf finds the chart of a revision, which stores no subcharts.
func (s *Step) chartOf(ctx context.Context, stored *helm.Revision, wanted *chart.Chart) (*chart.Chart, error) {
	switch {
	case !chart.LacksSubcharts(stored.Chart, stored.Manifest):
		return chart.Stored(stored.Chart)
	case stored.Chart.Name() == wanted.Name && stored.Chart.Metadata.Version == wanted.Version:
		return wanted, nil
	}
	earlier := s.spec.Source
	earlier.Version = stored.Chart.Metadata.Version
	return earlier.Load(ctx)
}

// differing lists the objects and hooks of a revision that a chart renders otherwise from the revision's values.
// It passes what a revision does not record, which shows by changing in a second rendering: chance, the clock,
// the revision's number, what lookups found, and whether a number was an integer.
func (s *Step) differing(ctx context.Context, source *chart.Chart, stored *helm.Revision) ([]manifest.Key, error) {
	as, values, integers := renderingOf(stored), stored.Config, withIntegers(stored.Config)
	first, err := s.helm.Render(ctx, source, values, as)
	if err != nil {
		values = integers
		if first, err = s.helm.Render(ctx, source, values, as); err != nil {
			return nil, err
		}
	}
	live, rendered := s.withHooks(stored), s.withHooks(first)
	if len(manifest.Differing(live, rendered, rendered)) == 0 {
		return nil, nil
	}
	const aYearAndMore = (400*24+1)*time.Hour + 61*time.Second
	if as.Later = aYearAndMore; as.Follows > 0 {
		as.Follows++
	}
	blind := as
	blind.NoLookups = true
	second, err := s.helm.Render(ctx, source, integers, blind)
	if err != nil {
		if second, err = s.helm.Render(ctx, source, values, as); err != nil {
			return nil, err
		}
	}
	return manifest.Differing(live, rendered, s.withHooks(second)), nil
}

// rendersAgain reports whether the chart, the values and the post-renderer give exactly a revision's objects.
func (s *Step) rendersAgain(ctx context.Context, source *chart.Chart, stored *helm.Revision) (bool, error) {
	again, err := s.helm.Render(ctx, source, s.values.all(), renderingOf(stored))
	return err == nil && reflect.DeepEqual(s.withHooks(stored), s.withHooks(again)), err
}

func renderingOf(stored *helm.Revision) helm.Rendering {
	return helm.Rendering{Follows: cmp.Or(stored.Info.RollbackRevision, stored.Version) - 1}
}

func (s *Step) withHooks(revision *helm.Revision) manifest.Objects {
	objects := s.objectsOf(revision)
	for _, hook := range revision.Hooks {
		maps.Copy(objects, manifest.Read(hook.Manifest, s.spec.Namespace))
	}
	return objects
}
