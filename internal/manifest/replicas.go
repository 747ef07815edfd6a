package manifest

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Replicas is an object's spec.replicas, if it has any.
func Replicas(object *Object) (count int64, stated bool) {
	count, stated = Field(object, "spec", "replicas").(int64)
	return count, stated
}

// KeepReplicas edits wanted so that applying it leaves the live number of replicas, and reports whether it did.
// That is when the chart states no number, or when someone has scaled the object and the
// chart asks for no fewer than before. So only a lower number in the chart cuts replicas,
// which a plan can say however the object is scaled between plan and apply.
func KeepReplicas(before, wanted, live *Object, method Method) bool {
	running, scalable := Replicas(live)
	if !scalable {
		return false
	}
	count, stated := Replicas(wanted)
	earlier, wasStated := Replicas(before)

	var keep bool
	switch {
	case !stated:
		// To another kind, the lack of a number may mean something.
		keep = live.GroupVersionKind().Group == "apps"
	case !isScaled(live):
	case method.Action == Rollback:
		keep = true
	case count <= running:
		keep = wasStated && count >= earlier
	default:
		keep = wasStated && count == earlier && method.CanConflict()
	}
	if !keep {
		return false
	}
	DropReplicas(wanted)
	if len(replicaManagers(live)) == 0 {
		// A field whose only manager stops applying it goes back to its default, which is 1.
		return unstructured.SetNestedField(wanted.Object, running, "spec", "replicas") == nil
	}
	return true
}

// RestoreReplicas edits wanted, an object of a rollback, so that it gets the number that ran before
// the failed revision set its own, and reports whether it did.
func RestoreReplicas(failed, wanted, live *Object, ran int64) bool {
	running, _ := Replicas(live)
	set, stated := Replicas(failed)
	return stated && set == running && running != ran && !isScaled(live) &&
		unstructured.SetNestedField(wanted.Object, ran, "spec", "replicas") == nil
}

// replicaManagers are those, apart from Helm, who have set spec.replicas.
func replicaManagers(live *Object) []manager {
	return slices.DeleteFunc(managersOf(live), func(m manager) bool {
		return m.isHelm() || !m.fields.Has(fieldpath.MakePathOrDie("spec", "replicas"))
	})
}

// isScaled misses a scaling to 0, which leaves no manager.
func isScaled(live *Object) bool {
	return slices.ContainsFunc(replicaManagers(live), func(m manager) bool { return m.subresource == "scale" })
}

// DropReplicas removes an object's spec.replicas.
func DropReplicas(object *Object) { unstructured.RemoveNestedField(object.Object, "spec", "replicas") }
