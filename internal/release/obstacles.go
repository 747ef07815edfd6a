package release

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// obstacles joins what is certain to fail the new revision.
func (p *preview) obstacles() error {
	if p.Defines != nil {
		p.Defines(slices.Concat(p.wanted.definitions.Kinds(), p.next.Kinds()))
	}
	if !p.current.makesRevision() {
		return nil
	}
	if p.current.status == statusAbsent {
		if err := p.refuseFluxObjects(p.next, p.live); err != nil {
			return err
		}
	}
	return errors.Join(p.goneKinds(), p.missingKinds(), p.foreignObjects(), p.conflicting(), p.misfits(), p.immutableFields())
}

func (p *preview) obstacle(causes []string, remedy string, mendable bool) error {
	if len(causes) == 0 {
		return nil
	}
	verb := "installed"
	if p.current.history.EverServed() {
		verb = "upgraded"
	}
	return &step.Failure{
		Summary:  "Release " + p.spec.ID() + " cannot be " + verb,
		Cause:    errors.New(p.hidden().text(step.Lines(causes))),
		Remedy:   remedy,
		Mendable: mendable,
	}
}

// unserved names the objects whose kinds neither the cluster nor a CRD that comes before them serves.
func (p *preview) unserved(objects manifest.Objects, live map[manifest.Key]helm.Live) (names []string) {
	var coming []schema.GroupVersionKind
	for key, definition := range p.wanted.definitions {
		if p.wanted.crds.Upgrade || p.live[key].Object == nil {
			coming = append(coming, manifest.Objects{key: definition}.Kinds()...)
		}
	}
	for _, key := range objects.Keys() {
		if kind := objects[key].GroupVersionKind(); live[key].Unserved && !slices.Contains(coming, kind) && !slices.Contains(p.Defined, kind) {
			names = append(names, fmt.Sprintf("%s (%s)", key, kind.GroupVersion()))
		}
	}
	return names
}

// goneKinds refuses a stored manifest that Helm cannot read back. Renaming its
// versions here would leave a rollback to a revision whose fields fit no schema.
func (p *preview) goneKinds() error {
	gone := p.unserved(p.base, p.baseLive)
	if len(gone) == 0 {
		return nil
	}
	cause := fmt.Sprintf("The stored manifest of revision %d has %s, which the cluster no longer serves, and Helm must read it to upgrade",
		p.current.history.Base().Version, step.Names(gone))
	if slices.ContainsFunc(p.base.Keys(), func(key manifest.Key) bool { return p.baseLive[key].Unserved && key.IsBuiltIn() }) {
		return p.obstacle([]string{cause}, fmt.Sprintf("Mend it with Helm's plugin mapkubeapis, which changes no object: `helm mapkubeapis -n %s %s`.",
			p.spec.Namespace, p.spec.Name), false)
	}
	return p.obstacle([]string{cause}, "Put that version of its CRD back, or mend the manifest with Helm's plugin mapkubeapis and a map file of your own.", true)
}

func (p *preview) missingKinds() error {
	// Helm resolves a hook's kind only as it runs it, so an earlier hook may bring a custom one.
	hooks := p.hookObjects(p.hookEvents()...)
	maps.DeleteFunc(hooks, func(key manifest.Key, _ *manifest.Object) bool { return !key.IsBuiltIn() })
	missing := append(p.unserved(p.next, p.live), p.unserved(hooks, p.around)...)
	if len(missing) == 0 {
		return nil
	}
	return p.obstacle([]string{"The cluster does not serve the kind of " + step.Names(missing)},
		"Install its CRD first, or leave the object out by the chart's values. If this apply installs it, put a new value of that resource in `after`.", true)
}

func (p *preview) foreignObjects() error {
	var foreign []string
	for key := range p.next {
		if p.isForeign(key) {
			foreign = append(foreign, fmt.Sprintf("%s exists, and belongs to %s", key, ownerOf(p.live[key].Object)))
		}
	}
	return p.obstacle(foreign, fmt.Sprintf("Helm takes over no object but its own. Once nothing else manages it, give it the label %s=Helm and the annotations %s=%s and %s=%s.",
		helm.ManagedByLabel, helm.NameAnnotation, p.spec.Name, helm.NamespaceAnnotation, p.spec.Namespace), true)
}

func (p *preview) isForeign(key manifest.Key) bool {
	live := p.live[key].Object
	return live != nil && p.base[key] == nil && !p.helm.MayTakeOver(live)
}

func ownerOf(live *manifest.Object) string {
	annotations, managers := live.GetAnnotations(), manifest.OtherManagers(live)
	switch {
	case annotations["argocd.argoproj.io/tracking-id"] != "" || slices.Contains(managers, "argocd-controller"):
		return "Argo CD"
	case annotations[helm.NameAnnotation] != "":
		return "release " + annotations[helm.NamespaceAnnotation] + "/" + annotations[helm.NameAnnotation]
	case len(managers) > 0:
		return step.Names(managers)
	}
	return "no release"
}

func (p *preview) conflicting() error {
	var causes []string
	replaced := p.hookObjects(releasev1.HookPreUpgrade)
	for key, verdict := range p.verdicts {
		conflicts := verdict.Conflicts
		if len(conflicts) == 0 || !p.method.CanConflict() || p.isForeign(key) || replaced[key] != nil {
			continue
		}
		cause := fmt.Sprintf("%s has fields that the chart would change and that others manage: %s.", key, describeConflicts(conflicts))
		if from, to, cuts := p.scaleDown(key); cuts {
			cause += fmt.Sprintf(" Forcing would scale it down from %d to %s.", from, step.Count(int(to), "replica"))
		}
		causes = append(causes, cause)
	}
	return p.obstacle(causes, "Give the chart the live values, or set force_conflicts, which overwrites those fields with the chart's.", false)
}

func describeConflicts(conflicts []manifest.Conflict) string {
	fields := map[string][]string{}
	for _, conflict := range conflicts {
		fields[conflict.Manager] = append(fields[conflict.Manager], conflict.Field.String())
	}
	var parts []string
	for _, manager := range slices.Sorted(maps.Keys(fields)) {
		parts = append(parts, step.Names(fields[manager])+" by "+manager)
	}
	return strings.Join(parts, "; ")
}

func (p *preview) misfits() error {
	var causes []string
	for key, verdict := range p.verdicts {
		if len(verdict.Misfits) > 0 {
			causes = append(causes, fmt.Sprintf("The API server would refuse %s: %s", key, step.Names(verdict.Misfits)))
		}
	}
	return p.obstacle(causes, "Correct the chart or its values.", true)
}

func (p *preview) immutableFields() error {
	if p.hookMayDelete() {
		return nil
	}
	return p.obstacle(p.immutableChanges(), "Keep that field as it is, or delete the object first, as the chart's upgrade notes may say.", true)
}

// hookMayDelete is true of a chart with a hook that runs first, since some delete an object that cannot be changed.
func (p *preview) hookMayDelete() bool { return len(p.hookObjects(releasev1.HookPreUpgrade)) > 0 }

func (p *preview) immutableChanges() (changes []string) {
	for _, key := range p.next.Keys() {
		if field := manifest.ImmutableChange(key, p.next[key], p.live[key].Object); field != "" && !p.isForeign(key) {
			changes = append(changes, fmt.Sprintf("%s would get another %s, which Kubernetes does not allow", key, field))
		}
	}
	return changes
}
