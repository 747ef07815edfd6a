package helm

import (
	"bytes"
	"context"
	"fmt"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	helmkube "helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/resource"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// CRDs is the content of a chart's crds/ directories, and what may be done with it.
// When two files define the same object, the first counts.
type CRDs struct {
	Files []chartv2.CRD
	// Upgrade also replaces definitions that exist, whoever made them.
	Upgrade bool
}

// CRDsBehind reports whether ApplyCRDs would change anything.
func (c Client) CRDsBehind(ctx context.Context, crds CRDs) (bool, error) {
	return run(ctx, c, func(_ context.Context, s *session) (bool, error) {
		_, behind, err := s.compareCRDs(crds)
		return len(behind) > 0, err
	})
}

// ApplyCRDs applies the definitions that are behind, and waits until all are established.
func (c Client) ApplyCRDs(ctx context.Context, crds CRDs, patience Patience) error {
	return do(ctx, c, func(ctx context.Context, s *session) error {
		all, behind, err := s.compareCRDs(crds)
		if err != nil {
			return err
		}
		for _, definition := range behind {
			if _, err := apply(definition, false); err != nil {
				return err
			}
		}
		s.limit(ctx, patience)
		return waiter{s.objects}.Wait(all, patience.Each)
	})
}

func (s *session) compareCRDs(crds CRDs) (all, behind helmkube.ResourceList, err error) {
	for _, file := range crds.Files {
		list, err := s.objects.Build(bytes.NewReader(file.File.Data), false)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Filename, err)
		}
		all = append(all, list.Difference(all)...)
	}
	for _, definition := range all {
		differs, err := isBehind(definition, crds.Upgrade)
		if err != nil {
			return nil, nil, err
		}
		if differs {
			behind.Append(definition)
		}
	}
	return all, behind, nil
}

func isBehind(definition *resource.Info, upgrade bool) (bool, error) {
	live, err := resource.NewHelper(definition.Client, definition.Mapping).Get(definition.Namespace, definition.Name)
	switch {
	case apierrors.IsNotFound(err):
		return true, nil
	case err != nil:
		return false, fmt.Errorf("reading %s: %w", describe(definition), err)
	case !upgrade:
		return false, nil
	}
	// Only the server knows its defaults, so it says what the result would be.
	applied, err := apply(definition, true)
	if err != nil {
		return false, err
	}
	for _, object := range []runtime.Object{live, applied} {
		if object, ok := object.(*unstructured.Unstructured); ok {
			object.SetManagedFields(nil)
		}
	}
	return !equality.Semantic.DeepEqual(live, applied), nil
}

func apply(definition *resource.Info, dryRun bool) (runtime.Object, error) {
	data, err := runtime.Encode(unstructured.UnstructuredJSONScheme, definition.Object)
	if err != nil {
		return nil, err
	}
	applied, err := resource.NewHelper(definition.Client, definition.Mapping).WithFieldManager(manifest.HelmManager).DryRun(dryRun).
		Patch(definition.Namespace, definition.Name, types.ApplyPatchType, data, &metav1.PatchOptions{Force: new(true)})
	if err != nil {
		return nil, fmt.Errorf("applying %s: %w", describe(definition), err)
	}
	return applied, nil
}
