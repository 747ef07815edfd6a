package helm

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/resource"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// Helm marks each object that it applies with these, and takes over only an object that has them.
const (
	ManagedByLabel      = "app.kubernetes.io/managed-by"
	NameAnnotation      = "meta.helm.sh/release-name"
	NamespaceAnnotation = "meta.helm.sh/release-namespace"
)

// MayTakeOver reports whether Helm would make a live object part of the release.
func (c Client) MayTakeOver(live *manifest.Object) bool {
	return c.isNamedIn(live) && live.GetLabels()[ManagedByLabel] == "Helm"
}

func (c Client) isNamedIn(live *manifest.Object) bool {
	annotations := live.GetAnnotations()
	return annotations[NameAnnotation] == c.Name && annotations[NamespaceAnnotation] == c.Namespace
}

func (c Client) owns(object *resource.Info) bool {
	live, ok := object.Object.(*manifest.Object)
	return ok && c.isNamedIn(live)
}

// owned is the object as Helm applies it, as far as that replaces what a chart says.
func (c Client) owned(object *manifest.Object) *manifest.Object {
	object = object.DeepCopy()
	_ = unstructured.SetNestedField(object.Object, "Helm", "metadata", "labels", ManagedByLabel) // It fails on null labels, which replace nothing.
	return object
}
