package helm

import (
	"context"

	"helm.sh/helm/v4/pkg/action"
	helmkube "helm.sh/helm/v4/pkg/kube"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
)

// Upgrade follows the latest revision with a new one, and waits until it is ready.
// It keeps the release's way of applying, client-side or server-side, and none of its values.
func (c Client) Upgrade(ctx context.Context, latest *Revision, source *chart.Chart, values chart.Values, change Change) error {
	return do(ctx, c, func(ctx context.Context, s *session) error {
		copied, err := source.Copy()
		if err != nil {
			return err
		}
		method := MethodAfter(latest, change.ForceConflicts)
		s.prepare(ctx, change, method)
		upgrade := action.NewUpgrade(s.sdk)
		upgrade.Namespace = c.Namespace
		upgrade.ResetValues = true
		upgrade.MaxHistory = change.MaxHistory
		upgrade.ForceConflicts = method.Force
		upgrade.WaitStrategy, upgrade.Timeout = helmkube.StatusWatcherStrategy, change.Patience.Each
		upgrade.WaitForJobs, upgrade.PostRenderer = change.WaitForJobs, c.postRenderer(ctx)
		if _, err = upgrade.Run(c.Name, copied, values); err != nil {
			return err
		}
		return s.store.conclude(ctx, change.Trial)
	})
}

// MethodAfter is how the revision after this one is applied, or with nil an install.
// The SDK refuses to force a client-side apply, which knows no conflicts.
func MethodAfter(revision *Revision, force bool) manifest.Method {
	if revision == nil {
		return manifest.Method{Action: manifest.Install, ServerSide: true, Force: force}
	}
	serverSide := revision.ApplyMethod == string(releasev1.ApplyMethodServerSideApply)
	return manifest.Method{Action: manifest.Upgrade, ServerSide: serverSide, Force: force && serverSide}
}
