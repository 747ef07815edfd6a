package preflight

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// ownManagers start the names of the control plane's own writers, which are upgraded with it.
var ownManagers = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "api-priority-and-fairness-"}

// checkRequests only warns, since one request stays in the metric until its API server restarts.
func (s *survey) checkRequests(ctx context.Context) error {
	var samples model.Vector
	if err := kube.Retry(ctx, func() (err error) {
		samples, err = readMetric(ctx, s.cluster.Discovery().RESTClient().Get().AbsPath("/metrics"), "apiserver_requested_deprecated_apis")
		return err
	}); err != nil {
		s.warn(kindUnchecked, "Cannot check which removed APIs are requested", "The API server's /metrics cannot be read: "+err.Error()+".", []string{"get /metrics"})
		return context.Cause(ctx)
	}
	removedIn := map[string]int{}
	for _, sample := range samples {
		labels := sample.Metric
		if release, err := kubeversion.Parse(string(labels["removed_release"])); err == nil && s.crosses(release.Minor) {
			removedIn[fmt.Sprintf("%s %s", schema.GroupVersion{Group: string(labels["group"]), Version: string(labels["version"])}, labels["resource"])] = release.Minor
		}
	}
	for _, api := range slices.Sorted(maps.Keys(removedIn)) {
		s.warn(kindRemovedAPI, fmt.Sprintf("%s is in use, and %s removes it", api, kubeversion.Series(removedIn[api])),
			"An API server has had a request for it since it started. The audit log names the caller, in entries with the annotation k8s.io/removed-release.", []string{api})
	}
	return nil
}

// checkWriters finds who wrote objects through an API that goes. It only warns, since managedFields keeps writers that have stopped.
func (s *survey) checkWriters(ctx context.Context) error {
	var groups *metav1.APIGroupList
	if err := kube.Retry(ctx, func() (err error) {
		groups = &metav1.APIGroupList{}
		return s.cluster.Discovery().RESTClient().Get().AbsPath("/apis").Do(ctx).Into(groups)
	}); err != nil {
		return s.excuse(err, "who uses removed APIs", "get /apis")
	}
	kinds := slices.SortedFunc(maps.Keys(removals()), func(a, b schema.GroupVersionKind) int { return cmp.Compare(a.String(), b.String()) })
	for _, kind := range kinds {
		if !s.crosses(removals()[kind]) {
			continue
		}
		served, err := s.resourcesOf(ctx, groups, kind.GroupKind())
		if err == nil && slices.ContainsFunc(served, func(resource schema.GroupVersionResource) bool { return resource.Version == kind.Version }) {
			err = s.checkWritersOf(ctx, kind, served)
		}
		if err := s.excuse(err, "who uses "+apiName(kind), "list the kind "+kind.GroupKind().String()); err != nil {
			return err
		}
	}
	return nil
}

func apiName(kind schema.GroupVersionKind) string {
	return kind.GroupVersion().String() + " " + kind.Kind
}

// resourcesOf gives the versions in which a kind can be listed, the preferred one first.
func (s *survey) resourcesOf(ctx context.Context, groups *metav1.APIGroupList, kind schema.GroupKind) (served []schema.GroupVersionResource, _ error) {
	i := slices.IndexFunc(groups.Groups, func(group metav1.APIGroup) bool { return group.Name == kind.Group })
	if i < 0 {
		return nil, nil
	}
	for _, version := range groups.Groups[i].Versions {
		var list metav1.APIResourceList
		if err := kube.Retry(ctx, func() error {
			return s.cluster.Discovery().RESTClient().Get().AbsPath("/apis", version.GroupVersion).Do(ctx).Into(&list)
		}); err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			if resource.Kind == kind.Kind && slices.Contains(resource.Verbs, "list") {
				served = append(served, schema.GroupVersionResource{Group: kind.Group, Version: version.Version, Resource: resource.Name})
			}
		}
	}
	return served, nil
}

func (s *survey) checkWritersOf(ctx context.Context, kind schema.GroupVersionKind, served []schema.GroupVersionResource) error {
	series := kubeversion.Series(removals()[kind])
	// A request for a version that goes would itself show in the metric.
	lasting := slices.IndexFunc(served, func(resource schema.GroupVersionResource) bool {
		return !s.crosses(removals()[resource.GroupVersion().WithKind(kind.Kind)])
	})
	if lasting < 0 {
		s.warn(kindUnchecked, "Cannot check who uses "+apiName(kind), series+" removes it, and the cluster serves the kind in no version that stays.", []string{apiName(kind)})
		return nil
	}
	byManager := map[string][]string{}
	if err := s.eachObject(ctx, served[lasting], "", func(object metav1.PartialObjectMetadata) {
		for _, entry := range object.ManagedFields {
			own := slices.ContainsFunc(ownManagers, func(prefix string) bool { return strings.HasPrefix(entry.Manager, prefix) })
			if name := strings.TrimPrefix(object.Namespace+"/"+object.Name, "/"); entry.APIVersion == kind.GroupVersion().String() && !own {
				byManager[entry.Manager] = slices.Compact(append(byManager[entry.Manager], name))
			}
		}
	}); err != nil {
		return err
	}
	for _, manager := range slices.Sorted(maps.Keys(byManager)) {
		s.warn(kindRemovedAPI, fmt.Sprintf("%s has written %s, and %s removes it", manager, apiName(kind), series), fmt.Sprintf(
			"It is a manager of %s. The objects stay, but a writer that still uses that version will fail: move it to %s.",
			step.Names(byManager[manager]), served[lasting].GroupVersion()), byManager[manager])
	}
	return nil
}

// eachObject reads only metadata, in pages.
func (s *survey) eachObject(ctx context.Context, resource schema.GroupVersionResource, selector string, visit func(metav1.PartialObjectMetadata)) error {
	client, err := metadata.NewForConfig(s.cluster.Config)
	for options := (metav1.ListOptions{LabelSelector: selector, Limit: 500}); err == nil; {
		var page *metav1.PartialObjectMetadataList
		if err = kube.Retry(ctx, func() (err error) {
			page, err = client.Resource(resource).List(ctx, options)
			return err
		}); err != nil {
			break
		}
		for _, object := range page.Items {
			visit(object)
		}
		if options.Continue = page.Continue; page.Continue == "" {
			break
		}
	}
	return err
}
