package helm

import (
	"context"

	"helm.sh/helm/v4/pkg/action"
	helmkube "helm.sh/helm/v4/pkg/kube"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// Rollback makes a new revision with the content of an earlier one, and waits until it is ready.
// Where the failed revision has set a number of replicas, it brings back the one that ran. Unless it is forced,
// it leaves the fields that would conflict as they are. It has no trial, and waits for no Job.
func (c Client) Rollback(ctx context.Context, to *Revision, ran Replicas, change Change) error {
	return do(ctx, c, func(ctx context.Context, s *session) error {
		method := MethodAfter(to, change.ForceConflicts)
		method.Action, s.objects.ran = manifest.Rollback, ran
		s.prepare(ctx, change, method)
		rollback := action.NewRollback(s.sdk)
		rollback.Version = to.Version
		rollback.MaxHistory = change.MaxHistory
		rollback.ForceConflicts = method.Force
		rollback.WaitStrategy, rollback.Timeout = helmkube.StatusWatcherStrategy, change.Patience.Each
		return rollback.Run(c.Name)
	})
}
