package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// Revision is one entry in a release's history.
type Revision = releasev1.Release

// History is the stored revisions of a release, newest first.
type History []*Revision

// Latest is the newest revision, or nil.
func (h History) Latest() *Revision {
	if len(h) == 0 {
		return nil
	}
	return h[0]
}

// Deployed is the revision that last succeeded, or nil.
func (h History) Deployed() *Revision {
	for _, revision := range h.sinceUninstall() {
		if revision.Info.Status == common.StatusDeployed {
			return revision
		}
	}
	return nil
}

// Base is the revision with which Helm compares an upgrade.
func (h History) Base() *Revision { return cmp.Or(h.Deployed(), h.Latest()) }

// EverServed reports whether an install has succeeded, and has not been uninstalled since.
func (h History) EverServed() bool { return len(h.Unfinished()) < len(h.sinceUninstall()) }

// Unfinished is the revisions that were tried after the last one that succeeded.
func (h History) Unfinished() History {
	return h.sinceUninstall().after(func(revision *Revision) bool {
		return revision.Info.Status == common.StatusDeployed || revision.Info.Status == common.StatusSuperseded
	})
}

// sinceUninstall goes by the time of deletion, since a later install relabels an uninstalled revision as superseded.
func (h History) sinceUninstall() History {
	return h.after(func(revision *Revision) bool { return !revision.Info.Deleted.IsZero() })
}

func (h History) after(match func(*Revision) bool) History {
	if i := slices.IndexFunc(h, match); i >= 0 {
		return h[:i]
	}
	return h
}

// History reads the release. It is empty when there is none.
func (c Client) History(ctx context.Context) (History, error) {
	return run(ctx, c, func(_ context.Context, s *session) (History, error) {
		stored, err := s.sdk.Releases.History(c.Name)
		if err != nil && !errors.Is(err, driver.ErrReleaseNotFound) {
			return nil, err
		}
		var history History
		for _, entry := range stored {
			revision, ok := entry.(*Revision)
			if !ok || revision.Info == nil || revision.Chart == nil || revision.Chart.Metadata == nil {
				return nil, errors.New("a stored revision lacks its status or its chart")
			}
			history = append(history, revision)
		}
		slices.SortFunc(history, func(a, b *Revision) int { return b.Version - a.Version })
		return history, nil
	})
}

// Age is the time since a revision was created, by the API server's clock at both ends.
func (c Client) Age(ctx context.Context, revision *Revision) (time.Duration, error) {
	return run(ctx, c, func(ctx context.Context, s *session) (time.Duration, error) {
		secret, err := s.clientset.CoreV1().Secrets(c.Namespace).Get(ctx, secretName(revision), metav1.GetOptions{})
		if err != nil {
			return 0, err
		}
		now, err := kube.ServerTime(ctx, s.connection.config)
		return now.Sub(secret.CreationTimestamp.Time), err
	})
}

// Relabel edits the labels of a revision, and nothing else.
func (c Client) Relabel(ctx context.Context, revision *Revision, label Labeller) error {
	return do(ctx, c, func(ctx context.Context, s *session) error {
		secrets := s.clientset.CoreV1().Secrets(c.Namespace)
		secret, err := secrets.Get(ctx, secretName(revision), metav1.GetOptions{})
		if err != nil {
			return err
		}
		label(revision.Version, secret.Labels)
		_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
		return err
	})
}

// MarkFailed ends the latest revision, which is pending and would block every later action.
func (c Client) MarkFailed(ctx context.Context, history History) error {
	return do(ctx, c, func(_ context.Context, s *session) error {
		if good := history.displaced(); good != nil {
			good.Info.Status = common.StatusDeployed
			if err := s.sdk.Releases.Update(good); err != nil {
				return err
			}
		}
		latest := history.Latest()
		latest.SetStatus(common.StatusFailed, "Interrupted while "+latest.Info.Status.String())
		return s.sdk.Releases.Update(latest)
	})
}

// displaced is the last good revision, if an action was killed between superseding it and deploying its own.
// With none deployed, nothing could be rolled back to, and Helm would in time prune it.
func (h History) displaced() *Revision {
	target := h.Latest().Info.RollbackRevision
	i := slices.IndexFunc(h.sinceUninstall(), func(revision *Revision) bool {
		return revision.Info.Status == common.StatusSuperseded && (target == 0 || revision.Version == target)
	})
	if i < 0 || h.Deployed() != nil {
		return nil
	}
	return h[i]
}

func secretName(revision *Revision) string {
	return fmt.Sprintf("%s.%s.v%d", storage.HelmStorageType, revision.Name, revision.Version)
}
