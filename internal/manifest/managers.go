package manifest

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
)

// HelmManager is the helm CLI's field manager. Sharing it lets either side change what the other applied.
const HelmManager = "helm"

// Method is how a revision is applied.
type Method struct {
	Action     Action
	ServerSide bool
	// Force takes over the fields of other managers.
	Force bool
}

// Action is what makes a revision.
type Action int

// The actions of Helm that apply objects.
const (
	Install Action = iota
	Upgrade
	Rollback
)

// CanConflict reports whether a field of another manager fails the apply.
func (m Method) CanConflict() bool { return m.ServerSide && !m.Force }

// owns reports whether the fields of a manager count as the release's own.
func (m Method) owns(other manager) bool {
	if !m.ServerSide {
		// These programs embed Helm, and write under their own names.
		return other.isHelm() || other.name == "helm-controller" || strings.HasPrefix(other.name, "terraform-provider-helm")
	}
	// Helm claims what it once wrote client-side in an install and a rollback, but not in an upgrade.
	return other.isHelm() && (other.applied || m.Action != Upgrade)
}

// manager is one entry of an object's managedFields.
type manager struct {
	name, subresource string
	applied           bool
	fields            *fieldpath.Set
}

func (m manager) isHelm() bool { return m.name == HelmManager && m.subresource == "" }

func managersOf(live *Object) (managers []manager) {
	for _, entry := range live.GetManagedFields() {
		fields := fieldpath.NewSet()
		if entry.FieldsV1 != nil && entry.Subresource != "status" && fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) == nil {
			managers = append(managers, manager{entry.Manager, entry.Subresource, entry.Operation == metav1.ManagedFieldsOperationApply, fields})
		}
	}
	return managers
}

// OtherManagers names those who have set fields of a live object, apart from Helm and its status.
func OtherManagers(live *Object) (names []string) {
	for _, m := range slices.DeleteFunc(managersOf(live), manager.isHelm) {
		names = append(names, m.name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Conflict is a field that an apply would change, and that another manager has set.
type Conflict struct {
	Manager string
	Field   fieldpath.Path
}

// IsUnder reports whether the field is at a path of names, or below it.
func (c Conflict) IsUnder(path ...string) bool {
	return len(c.Field) >= len(path) && slices.EqualFunc(c.Field[:len(path)], path, func(step fieldpath.PathElement, name string) bool {
		return step.FieldName != nil && *step.FieldName == name
	})
}

// IsShared reports whether anyone but the release has set fields of a live object.
func (m Method) IsShared(live *Object) bool {
	return live != nil && len(slices.DeleteFunc(managersOf(live), m.owns)) > 0
}

// Misfits lists the fields for which a server-side apply would refuse an object: those that its
// schema lacks, and repeated items. It leaves out the faults whose messages quote values.
func Misfits(schema managedfields.TypeConverter, object *Object) (faults []string) {
	_, err := schema.ObjectToTyped(object)
	all, _ := errors.AsType[typed.ValidationErrors](err)
	for _, fault := range all {
		if fault.ErrorMessage == "field not declared in schema" || strings.HasPrefix(fault.ErrorMessage, "duplicate entries for key") {
			faults = append(faults, fault.Error())
		}
	}
	return faults
}

// Conflicts merges wanted into live as the API server would, with the schema that it serves.
func (m Method) Conflicts(schema managedfields.TypeConverter, wanted, live *Object) ([]Conflict, error) {
	current, err := schema.ObjectToTyped(live, typed.AllowDuplicates)
	if err != nil {
		return nil, err
	}
	applied, err := schema.ObjectToTyped(writable(wanted))
	if err != nil {
		return nil, err
	}
	merged, err := current.Merge(applied)
	if err != nil {
		return nil, err
	}
	comparison, err := current.Compare(merged)
	if err != nil {
		return nil, err
	}
	changed := comparison.Modified.Union(comparison.Added)
	var conflicts []Conflict
	for _, other := range slices.DeleteFunc(managersOf(live), m.owns) {
		for field := range other.fields.Intersection(changed).All() {
			conflicts = append(conflicts, Conflict{Manager: other.name, Field: field.Copy()})
		}
	}
	return conflicts, nil
}

// writable leaves out what the API server ignores in an apply.
func writable(object *Object) *Object {
	object = object.DeepCopy()
	unstructured.RemoveNestedField(object.Object, "status")
	unstructured.RemoveNestedField(object.Object, "metadata", "creationTimestamp")
	return object
}

// Yield removes from wanted the fields that would conflict, which leaves them to their managers.
func (m Method) Yield(schema managedfields.TypeConverter, wanted, live *Object) error {
	conflicts, err := m.Conflicts(schema, wanted, live)
	if len(conflicts) == 0 {
		return err
	}
	fields := fieldpath.NewSet()
	for _, conflict := range conflicts {
		fields.Insert(conflict.Field)
	}
	applied, err := schema.ObjectToTyped(wanted)
	if err != nil {
		return err
	}
	rest, err := schema.TypedToObject(applied.RemoveItems(fields))
	if rest, ok := rest.(*Object); ok {
		*wanted = *rest
	}
	return err
}
