package manifest

import (
	"maps"
	"reflect"
	"slices"
)

// Differing lists the objects in which a stored manifest is not the one that was rendered.
// What differs between that and again, a second rendering, is random and does not count.
func Differing(stored, rendered, again Objects) (keys []Key) {
	randomNames := map[string]bool{}
	for key := range rendered {
		randomNames[key.Kind] = randomNames[key.Kind] || again[key] == nil
	}
	all := Objects{}
	maps.Copy(all, rendered)
	maps.Copy(all, stored)
	return slices.DeleteFunc(all.Keys(), func(key Key) bool {
		if rendered[key] == nil {
			return randomNames[key.Kind]
		}
		return again[key] == nil || stored[key] != nil && agrees(stored[key].Object, rendered[key].Object, again[key].Object)
	})
}

func agrees(stored, rendered, again any) bool {
	if reflect.DeepEqual(rendered, again) {
		return reflect.DeepEqual(stored, rendered)
	}
	switch rendered := rendered.(type) {
	case map[string]any:
		stored, _ := stored.(map[string]any)
		again, _ := again.(map[string]any)
		names := slices.AppendSeq(slices.Collect(maps.Keys(stored)), maps.Keys(rendered))
		return !slices.ContainsFunc(names, func(name string) bool { return !agrees(stored[name], rendered[name], again[name]) })
	case []any:
		stored, _ := stored.([]any)
		again, _ := again.([]any)
		if len(again) != len(rendered) {
			return true
		}
		same := len(stored) == len(rendered)
		for i := 0; same && i < len(rendered); i++ {
			same = agrees(stored[i], rendered[i], again[i])
		}
		return same
	}
	return true
}

// OnlyLabelsDiffer is false for objects that are the same.
func OnlyLabelsDiffer(a, b *Object) bool {
	unlabelled := func(object *Object) *Object {
		object = object.DeepCopy()
		object.SetLabels(nil)
		return object
	}
	return !reflect.DeepEqual(a, b) && reflect.DeepEqual(unlabelled(a), unlabelled(b))
}
