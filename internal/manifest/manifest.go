// Package manifest reads and compares the objects of a release. It reaches no cluster.
package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
)

// Object is of any kind, so its fields have no Go types.
type Object = unstructured.Unstructured

// Key names an object in every version of its API.
type Key struct {
	schema.GroupKind
	// Namespace is empty for the release's own, and for an object that has none.
	Namespace string
	Name      string
}

func (k Key) String() string {
	return k.Kind + " " + strings.TrimPrefix(k.Namespace+"/"+k.Name, "/")
}

// IsCRD reports whether the object is a CustomResourceDefinition.
func (k Key) IsCRD() bool {
	return k.GroupKind == schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
}

// IsBuiltIn reports whether the kind comes with Kubernetes.
func (k Key) IsBuiltIn() bool {
	return scheme.Scheme.IsGroupRegistered(k.Group) || k.IsCRD() || k.Group == "apiregistration.k8s.io"
}

func (k Key) isSecret() bool { return k.GroupKind == schema.GroupKind{Kind: "Secret"} }

// Objects is the content of a manifest.
type Objects map[Key]*Object

// Keys are in the order of their names.
func (o Objects) Keys() []Key {
	return slices.SortedFunc(maps.Keys(o), func(a, b Key) int { return cmp.Compare(a.String(), b.String()) })
}

// OtherNamespaces are those, beside the release's own, that the objects name and do not include.
func (o Objects) OtherNamespaces() Objects {
	namespaces := Objects{}
	for key := range o {
		if namespace := (Key{GroupKind: schema.GroupKind{Kind: "Namespace"}, Name: key.Namespace}); key.Namespace != "" && o[namespace] == nil {
			namespaces[namespace] = &Object{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace"}}
		}
	}
	return namespaces
}

// Parse reads the manifest of a release in a namespace. With an error, which quotes
// none of the text, it still returns the objects that it could read.
func Parse(text, namespace string) (Objects, error) {
	objects, faults := Objects{}, 0
	documents := releaseutil.SplitManifests(text)
	for _, document := range documents {
		var object Object
		if yaml.Unmarshal([]byte(document), &object.Object) != nil || object.Object != nil && !objects.add(&object, namespace) {
			faults++
		}
	}
	if faults > 0 {
		return objects, fmt.Errorf("%d of its %d documents cannot be read as YAML with an apiVersion, a kind and a name", faults, len(documents))
	}
	return objects, nil
}

// Read is Parse for a manifest whose faults are Helm's to report.
func Read(text, namespace string) Objects {
	objects, _ := Parse(text, namespace)
	return objects
}

func (o Objects) add(object *Object, namespace string) (valid bool) {
	if items, isList := object.Object["items"]; isList && strings.HasSuffix(object.GetKind(), "List") && object.GetName() == "" {
		list, _ := items.([]any)
		return !slices.ContainsFunc(list, func(item any) bool {
			fields, _ := item.(map[string]any)
			return !o.add(&Object{Object: fields}, namespace)
		})
	}
	key := Key{GroupKind: object.GroupVersionKind().GroupKind(), Name: cmp.Or(object.GetName(), object.GetGenerateName())}
	if object.GetNamespace() != namespace {
		key.Namespace = object.GetNamespace()
	}
	if key.Kind == "" || key.Name == "" || object.GetAPIVersion() == "" {
		return false
	}
	if annotations, _ := Field(object, "metadata", "annotations").(map[string]any); len(annotations) == 0 {
		// Helm drops these on the way through a post-renderer.
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations")
	}
	o[key] = object
	return true
}

// Field is nil where there is no object, or no such field.
func Field(object *Object, path ...string) any {
	if object == nil {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, path...)
	return value
}

// IsKept reports whether Helm leaves the object in place when its chart drops it.
func IsKept(object *Object) bool {
	return Field(object, "metadata", "annotations", "helm.sh/resource-policy") == "keep"
}

// Kinds are those that the CustomResourceDefinitions among the objects serve.
func (o Objects) Kinds() (kinds []schema.GroupVersionKind) {
	for key, definition := range o {
		group, _ := Field(definition, "spec", "group").(string)
		kind, _ := Field(definition, "spec", "names", "kind").(string)
		versions, _ := Field(definition, "spec", "versions").([]any)
		for _, entry := range versions {
			version, _ := entry.(map[string]any)
			if name, ok := version["name"].(string); ok && key.IsCRD() && version["served"] == true {
				kinds = append(kinds, schema.GroupVersionKind{Group: group, Version: name, Kind: kind})
			}
		}
	}
	return kinds
}
