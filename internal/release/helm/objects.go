package helm

import (
	"fmt"
	"strings"

	helmkube "helm.sh/helm/v4/pkg/kube"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/cli-runtime/pkg/resource"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// objects is the SDK's Kubernetes client, except that it reports what it waits for, spares what others
// have set, and never deletes a CustomResourceDefinition. Helm would delete one that a template made, and
// every object of that kind in the cluster would go with it.
type objects struct {
	*helmkube.Client
	mapper  meta.RESTMapper
	scrub   func(string) string
	waits   waits
	method  manifest.Method
	schemas schemas
	// ran is nil except in a rollback.
	ran Replicas
}

func isCRD(object *resource.Info) bool {
	return manifest.Key{GroupKind: object.Mapping.GroupVersionKind.GroupKind()}.IsCRD()
}

func withoutCRDs(list helmkube.ResourceList) helmkube.ResourceList {
	return list.Difference(list.Filter(isCRD))
}

func (o *objects) Update(originals, targets helmkube.ResourceList, options ...helmkube.ClientUpdateOption) (*helmkube.Result, error) {
	if err := o.spareAll(originals, targets); err != nil {
		return &helmkube.Result{}, err
	}
	dropped := originals.Difference(targets).Filter(isCRD)
	return o.Client.Update(originals.Difference(dropped), targets, options...)
}

func (o *objects) Delete(list helmkube.ResourceList, policy metav1.DeletionPropagation) (*helmkube.Result, []error) {
	if list = withoutCRDs(list); len(list) == 0 {
		return &helmkube.Result{}, nil
	}
	return o.Client.Delete(list, policy)
}

// existing leaves out CustomResourceDefinitions, which nothing here deletes.
func (o *objects) existing(text string) (helmkube.ResourceList, error) {
	list, err := o.Build(strings.NewReader(text), false)
	// A kind that the cluster does not serve has no objects.
	if err = utilerrors.FilterOut(err, meta.IsNoMatchError); err != nil {
		return nil, err
	}
	var live helmkube.ResourceList
	for _, object := range withoutCRDs(list) {
		switch err := object.Get(); {
		case err == nil:
			live.Append(object)
		case !apierrors.IsNotFound(err):
			return nil, fmt.Errorf("reading %s: %w", describe(object), err)
		}
	}
	return live, nil
}

func describe(object *resource.Info) string {
	return object.Mapping.GroupVersionKind.Kind + " " + object.Name
}
