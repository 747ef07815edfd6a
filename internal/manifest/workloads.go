package manifest

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// IsWorkload reports whether an object keeps pods of a template running, which a Job does not.
func IsWorkload(object *Object) bool {
	return Field(object, "spec", "template", "spec", "containers") != nil && object.GetKind() != "Job"
}

// RollsOut reports whether a workload replaces its pods when its template changes.
func RollsOut(object *Object) bool {
	return IsWorkload(object) && Field(object, "spec", "updateStrategy", "type") != "OnDelete" && Field(object, "spec", "paused") != true
}

// IsIdle reports whether a workload is meant to have no pod.
func IsIdle(object *Object) bool {
	return Field(object, "spec", "replicas") == int64(0) || Field(object, "status", "desiredNumberScheduled") == int64(0)
}

// Behind returns the workloads that a Service selects. An object of another kind selects none.
func (o Objects) Behind(service Key) Objects {
	behind := Objects{}
	selector, _, _ := unstructured.NestedStringMap(o[service].Object, "spec", "selector")
	if service.GroupKind != (schema.GroupKind{Kind: "Service"}) || len(selector) == 0 || Field(o[service], "spec", "type") == "ExternalName" {
		return behind
	}
	for key, object := range o {
		podLabels, _, _ := unstructured.NestedNullCoercingStringMap(object.Object, "spec", "template", "metadata", "labels")
		if key.Namespace == service.Namespace && IsWorkload(object) && labels.SelectorFromSet(selector).Matches(labels.Set(podLabels)) {
			behind[key] = object
		}
	}
	return behind
}

// Images finds the images in an object's spec, those of custom kinds too, by where each stands.
func Images(object *Object) map[string]string {
	images := map[string]string{}
	var walk func(place string, node any)
	walk = func(place string, node any) {
		switch node := node.(type) {
		case map[string]any:
			for name, child := range node {
				if image, ok := child.(string); ok && slices.Contains([]string{"image", "imageName"}, name) {
					images[place] = image
				}
				walk(place+"."+name, child)
			}
		case []any:
			for i, child := range node {
				if item, ok := child.(map[string]any); ok && item["name"] != nil {
					walk(fmt.Sprint(place, ".", item["name"]), child)
				} else {
					walk(fmt.Sprint(place, ".", i), child)
				}
			}
		}
	}
	if object != nil && object.GetKind() != "CustomResourceDefinition" {
		walk("", Field(object, "spec"))
	}
	return images
}
