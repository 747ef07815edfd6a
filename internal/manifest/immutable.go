package manifest

import (
	"fmt"
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// fixedFields are those that the API server lets nobody change, by kind.
var fixedFields = map[string][][]string{
	"Deployment.apps":  {{"spec", "selector", "matchLabels"}},
	"DaemonSet.apps":   {{"spec", "selector", "matchLabels"}},
	"StatefulSet.apps": {{"spec", "selector", "matchLabels"}, {"spec", "serviceName"}, {"spec", "podManagementPolicy"}},

	"PersistentVolumeClaim":                        {{"spec", "accessModes"}},
	"Secret":                                       {{"type"}},
	"RoleBinding.rbac.authorization.k8s.io":        {{"roleRef", "kind"}, {"roleRef", "name"}},
	"ClusterRoleBinding.rbac.authorization.k8s.io": {{"roleRef", "name"}},
}

// ImmutableChange names a field that wanted changes and that cannot be changed, or is empty.
// It knows the commonest ones.
func ImmutableChange(key Key, wanted, live *Object) string {
	kind := key.GroupKind.String()
	for _, path := range fixedFields[kind] {
		value, current := Field(wanted, path...), Field(live, path...)
		if value != nil && value != "" && current != nil && !reflect.DeepEqual(value, current) {
			return strings.Join(path, ".")
		}
	}
	switch {
	case live == nil:
	case kind == "StatefulSet.apps" && len(claimSizes(wanted)) > 0 && !maps.EqualFunc(claimSizes(wanted), claimSizes(live), resource.Quantity.Equal):
		return "spec.volumeClaimTemplates"
	case kind == "Job.batch" && Field(live, "spec", "ttlSecondsAfterFinished") == nil:
		running := Images(live)
		for place, image := range Images(wanted) {
			if running[place] != image {
				return "spec.template"
			}
		}
	}
	return ""
}

func claimSizes(statefulSet *Object) map[string]resource.Quantity {
	sizes := map[string]resource.Quantity{}
	claims, _ := Field(statefulSet, "spec", "volumeClaimTemplates").([]any)
	for _, item := range claims {
		fields, _ := item.(map[string]any)
		claim := &Object{Object: fields}
		sizes[claim.GetName()], _ = resource.ParseQuantity(fmt.Sprint(Field(claim, "spec", "resources", "requests", "storage")))
	}
	return sizes
}
