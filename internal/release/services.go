package release

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
)

// services names, in the release's namespace, the Service of the release's name. Where there is
// none, it names the revision's own Services that select a workload which is meant to have pods.
func (s *Step) services(ctx context.Context, revision *helm.Revision) ([]string, error) {
	objects := s.objectsOf(revision)
	namesake := manifest.Key{GroupKind: schema.GroupKind{Kind: "Service"}, Name: s.spec.Name}
	if objects[namesake] != nil {
		return []string{s.spec.Name}, nil
	}
	asked := manifest.Objects{namesake: {}}
	asked[namesake].SetGroupVersionKind(namesake.WithVersion("v1"))
	behind := map[string]manifest.Objects{}
	for key := range objects {
		if workloads := objects.Behind(key); key.Namespace == "" && len(workloads) > 0 {
			behind[key.Name] = workloads
			maps.Copy(asked, workloads)
		}
	}
	live, err := s.helm.Read(ctx, asked)
	if err != nil || live[namesake].Object != nil {
		return []string{s.spec.Name}, err
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(behind)), func(name string) bool {
		return !slices.ContainsFunc(behind[name].Keys(), func(key manifest.Key) bool { return !manifest.IsIdle(cmp.Or(live[key].Object, objects[key])) })
	}), nil
}
