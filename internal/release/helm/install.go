package helm

import (
	"context"

	"helm.sh/helm/v4/pkg/action"
	helmkube "helm.sh/helm/v4/pkg/kube"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
)

// Change holds what installing, upgrading and rolling back have in common.
type Change struct {
	Patience   Patience
	MaxHistory int
	// ForceConflicts takes over fields that another manager has changed.
	ForceConflicts bool
	// WaitForJobs counts the release's Jobs as ready only once they are complete.
	WaitForJobs bool
	Label       Labeller
	// Trial (optional) must pass, after the hooks, before a new revision counts as deployed.
	Trial func(context.Context) error
}

func (s *session) prepare(ctx context.Context, change Change, method manifest.Method) {
	s.objects.method = method
	s.store.holding = change.Trial != nil
	s.limit(ctx, change.Patience)
	s.store.label = change.Label
	s.sdk.Releases.MaxHistory = change.MaxHistory
}

// Install installs a chart and waits until it is ready. Earlier revisions must be failed or
// uninstalled. It leaves the chart's crds/ to ApplyCRDs.
func (c Client) Install(ctx context.Context, source *chart.Chart, values chart.Values, change Change) error {
	return do(ctx, c, func(ctx context.Context, s *session) error {
		copied, err := source.Copy()
		if err != nil {
			return err
		}
		s.prepare(ctx, change, MethodAfter(nil, change.ForceConflicts))
		install := action.NewInstall(s.sdk)
		install.ReleaseName, install.Namespace = c.Name, c.Namespace
		install.Replace = true
		install.SkipCRDs = true
		install.ForceConflicts = change.ForceConflicts
		install.WaitStrategy, install.Timeout = helmkube.StatusWatcherStrategy, change.Patience.Each
		install.WaitForJobs, install.PostRenderer = change.WaitForJobs, c.postRenderer(ctx)
		if _, err = install.Run(copied, values); err != nil {
			return err
		}
		return s.store.conclude(ctx, change.Trial)
	})
}
