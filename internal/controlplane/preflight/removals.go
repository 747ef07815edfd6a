package preflight

import (
	"maps"
	"reflect"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// deleted are the removals that k8s.io/api does not tell of, since it lacks their types.
var deleted = map[schema.GroupVersionKind]int{
	{Group: "extensions", Version: "v1beta1", Kind: "PodSecurityPolicy"}:                  16,
	{Group: "apiextensions.k8s.io", Version: "v1beta1", Kind: "CustomResourceDefinition"}: 22,
	{Group: "apiregistration.k8s.io", Version: "v1beta1", Kind: "APIService"}:             22,
	{Group: "policy", Version: "v1beta1", Kind: "PodSecurityPolicy"}:                      25,
	{Group: "autoscaling", Version: "v2beta1", Kind: "HorizontalPodAutoscaler"}:           25,
	{Group: "autoscaling", Version: "v2beta2", Kind: "HorizontalPodAutoscaler"}:           26,
}

// removals gives the first minor that does not serve each kind.
var removals = sync.OnceValue(func() map[schema.GroupVersionKind]int {
	type removed interface {
		metav1.Object
		APILifecycleRemoved() (major, minor int)
	}
	all := maps.Clone(deleted)
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		if object, ok := reflect.TypeAssert[removed](reflect.New(goType)); ok {
			_, all[kind] = object.APILifecycleRemoved()
		}
	}
	return all
})
