package helm

import (
	"cmp"
	"context"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

// Live is what the cluster has of one object of a manifest.
type Live struct {
	// Object is nil if it does not exist, or could not be read.
	Object *manifest.Object
	// Unserved means that the cluster lacks the object's kind in that version.
	Unserved bool
	// Err is why it could not be read.
	Err error
}

// IsAbsent reports whether the object is known not to exist.
func (l Live) IsAbsent() bool { return l.Object == nil && l.Err == nil }

// servedKinds is the answer about one version of an API group.
type servedKinds struct {
	resources []metav1.APIResource
	err       error
}

// Read gets each of the objects. It needs no permission but get.
func (c Client) Read(ctx context.Context, objects manifest.Objects) (map[manifest.Key]Live, error) {
	return run(ctx, c, func(ctx context.Context, s *session) (map[manifest.Key]Live, error) {
		client, err := dynamic.NewForConfig(s.connection.config)
		if err != nil {
			return nil, err
		}
		served := s.served(objects)
		keys := objects.Keys()
		found := parallel.Map(keys, func(key manifest.Key) Live {
			version := objects[key].GroupVersionKind().GroupVersion()
			kinds := served[version]
			// A kind's own resource comes before its subresources.
			i := slices.IndexFunc(kinds.resources, func(r metav1.APIResource) bool { return r.Kind == key.Kind })
			if i < 0 {
				return Live{Unserved: kinds.err == nil, Err: kinds.err}
			}
			namespace := ""
			if kinds.resources[i].Namespaced {
				namespace = cmp.Or(key.Namespace, c.Namespace)
			}
			object, err := client.Resource(version.WithResource(kinds.resources[i].Name)).Namespace(namespace).Get(ctx, key.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				return Live{}
			}
			return Live{Object: object, Err: err}
		})
		live := map[manifest.Key]Live{}
		for i, key := range keys {
			live[key] = found[i]
		}
		return live, nil
	})
}

// served asks about each version by itself, since a list of all cannot tell one that is absent from one whose server is down.
func (s *session) served(objects manifest.Objects) map[schema.GroupVersion]servedKinds {
	served := map[schema.GroupVersion]servedKinds{}
	for _, object := range objects {
		served[object.GroupVersionKind().GroupVersion()] = servedKinds{}
	}
	versions := slices.Collect(maps.Keys(served))
	for i, kinds := range parallel.Map(versions, func(version schema.GroupVersion) servedKinds {
		list, err := s.clientset.Discovery().ServerResourcesForGroupVersion(version.String())
		switch {
		case apierrors.IsNotFound(err):
			return servedKinds{}
		case err != nil:
			return servedKinds{err: err}
		}
		return servedKinds{resources: list.APIResources}
	}) {
		served[versions[i]] = kinds
	}
	return served
}
