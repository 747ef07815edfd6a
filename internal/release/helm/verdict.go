package helm

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/openapi3"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// schemas holds the cluster's OpenAPI schemas, which every user may read, each fetched on first use.
type schemas struct {
	discovery discovery.DiscoveryInterface
	fetched   map[schema.GroupVersion]managedfields.TypeConverter
}

func (s *schemas) of(object *manifest.Object) (managedfields.TypeConverter, error) {
	version := object.GroupVersionKind().GroupVersion()
	if converter, ok := s.fetched[version]; ok {
		return converter, nil
	}
	document, err := openapi3.NewRoot(s.discovery.OpenAPIV3()).GVSpec(version)
	if err != nil {
		return nil, err
	}
	if document.Components == nil {
		return nil, fmt.Errorf("the cluster has no schema of %s", version)
	}
	converter, err := managedfields.NewTypeConverter(document.Components.Schemas, false)
	if err == nil {
		s.fetched[version] = converter
	}
	return converter, err
}

// Verdict is what the API server would say to one object.
type Verdict struct {
	Conflicts []manifest.Conflict
	// Misfits are the fields that it would refuse.
	Misfits []string
	// Unknown means that the object may have conflicts, but does not fit its schema, or has none.
	Unknown bool
}

// Judge foresees an apply of each object with no dry run, which is a write.
func (c Client) Judge(ctx context.Context, wanted manifest.Objects, live map[manifest.Key]Live, method manifest.Method) (map[manifest.Key]Verdict, error) {
	return run(ctx, c, func(_ context.Context, s *session) (map[manifest.Key]Verdict, error) {
		verdicts := map[manifest.Key]Verdict{}
		for key, object := range wanted {
			// The schema of a custom kind may change with the release.
			strict := method.ServerSide && key.IsBuiltIn()
			shared := method.IsShared(live[key].Object)
			if !strict && !shared {
				continue
			}
			var verdict Verdict
			converter, err := s.objects.schemas.of(object)
			if err == nil && strict {
				verdict.Misfits = manifest.Misfits(converter, object)
			}
			if err == nil && shared {
				verdict.Conflicts, err = method.Conflicts(converter, c.owned(object), live[key].Object)
			}
			verdict.Unknown = shared && err != nil
			verdicts[key] = verdict
		}
		return verdicts, nil
	})
}
