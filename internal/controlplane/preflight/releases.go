package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// checkReleases reads one release at a time, since each holds its whole chart.
func (s *survey) checkReleases(ctx context.Context) error {
	var names []string
	newest := map[string]metav1.PartialObjectMetadata{}
	if err := s.eachObject(ctx, corev1.SchemeGroupVersion.WithResource("secrets"), "owner=helm,status=deployed", func(secret metav1.PartialObjectMetadata) {
		name := secret.Namespace + "/" + secret.Labels["name"]
		earlier, seen := newest[name]
		if !seen {
			names = append(names, name)
		}
		if !seen || revisionOf(secret) > revisionOf(earlier) {
			newest[name] = secret
		}
	}); err != nil {
		return s.excuse(err, "Helm's releases", "list secrets in all namespaces")
	}
	var unread []string
	for _, name := range names {
		stored, err := driver.NewSecrets(boundSecrets{s.cluster.CoreV1().Secrets(newest[name].Namespace), ctx}).Get(newest[name].Name)
		release, ok := stored.(*releasev1.Release)
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("stopped while reading Helm's releases: %w", context.Cause(ctx))
		case errors.Is(err, driver.ErrReleaseNotFound):
		case err != nil || !ok || !s.checkRelease(name, release):
			unread = append(unread, name)
		}
	}
	if len(unread) > 0 {
		s.warn(kindUnchecked, "Cannot check "+step.Count(len(unread), "Helm release"),
			"The Secret of each is damaged, or the provider's identity may not get it: "+step.Names(unread)+".", unread)
	}
	return nil
}

func revisionOf(secret metav1.PartialObjectMetadata) int {
	revision, _ := strconv.Atoi(secret.Labels["version"]) // One with none is the oldest.
	return revision
}

// checkRelease reports whether it could read the whole manifest.
func (s *survey) checkRelease(name string, release *releasev1.Release) (whole bool) {
	objects, err := manifest.Parse(release.Manifest, release.Namespace)
	var lost []string
	for key, object := range objects {
		if minor := removals()[object.GroupVersionKind()]; s.crosses(minor) {
			lost = append(lost, fmt.Sprintf("%s as %s, which %s removes", key, object.GetAPIVersion(), kubeversion.Series(minor)))
		}
	}
	if len(lost) > 0 {
		slices.Sort(lost)
		s.blockers = append(s.blockers, &step.Failure{
			Kind: "helm_manifest", Objects: []string{name}, Mendable: true,
			Summary: "Helm could no longer upgrade release " + name,
			Cause:   errors.New("its stored manifest has:\n" + step.Lines(lost)),
			Remedy:  "Upgrade the release first, to a chart that uses the newer API.",
		})
	}
	if chart := release.Chart; chart != nil && chart.Metadata != nil && chart.Metadata.KubeVersion != "" &&
		!chartutil.IsCompatibleRange(chart.Metadata.KubeVersion, s.to.String()) {
		s.warn("helm_kube_version", "The chart of release "+name+" does not support Kubernetes "+s.to.String(), fmt.Sprintf(
			"%s %s has kubeVersion %q. The release keeps running, and Helm will refuse to upgrade it with that chart.",
			chart.Metadata.Name, chart.Metadata.Version, chart.Metadata.KubeVersion), []string{name})
	}
	return err == nil
}

// boundSecrets gives Helm's storage, which has no context of its own, one that ends.
type boundSecrets struct {
	corev1client.SecretInterface
	ctx context.Context //nolint:containedctx // That is its job.
}

func (b boundSecrets) Get(_ context.Context, name string, options metav1.GetOptions) (secret *corev1.Secret, err error) {
	err = kube.Retry(b.ctx, func() error { //nolint:contextcheck // See the type.
		secret, err = b.SecretInterface.Get(b.ctx, name, options)
		return err
	})
	return secret, err
}
