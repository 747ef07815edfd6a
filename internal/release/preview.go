package release

import (
	"context"
	"maps"
	"reflect"
	"slices"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
)

// preview is what a plan knows of the next run. Until look has succeeded, it knows of no object.
type preview struct {
	*Step
	wanted  target
	current state

	rendered *helm.Revision
	// next holds the objects of the new revision as they would be applied, and is empty if there will be none.
	next manifest.Objects
	// base is the stored manifest with which Helm compares the new one.
	base manifest.Objects
	// tried holds the objects of the failed revisions since then, which may be in place.
	tried manifest.Objects
	live  map[manifest.Key]helm.Live
	// baseLive is live for the API versions that base names.
	baseLive map[manifest.Key]helm.Live
	// around is live for the hooks that would run, and for the other namespaces that next names.
	around map[manifest.Key]helm.Live

	method manifest.Method
	// kept holds the workloads that keep their live replicas in place of the chart's.
	kept     map[manifest.Key]int64
	verdicts map[manifest.Key]helm.Verdict
	// patch says how the stored manifest differs from its chart's output.
	patch patch
}

// look only reads.
func (p *preview) look(ctx context.Context, rendered *helm.Revision) (err error) {
	p.rendered, p.tried = rendered, manifest.Objects{}
	history := p.current.history
	p.method = helm.MethodAfter(nil, p.spec.ForceConflicts)
	if history.EverServed() && p.current.status != statusCurrent {
		p.base = p.objectsOf(history.Base())
		p.method = helm.MethodAfter(history.Latest(), p.spec.ForceConflicts)
		p.patch = p.findPatch(ctx, p.wanted, history.Base())
	}
	if p.current.makesRevision() {
		p.next = p.objectsOf(rendered)
		for _, revision := range slices.Backward(history.Unfinished()) {
			maps.Copy(p.tried, p.objectsOf(revision))
		}
	}
	if err := p.read(ctx); err != nil {
		return err
	}

	p.kept = map[manifest.Key]int64{}
	compared := manifest.Objects{}
	for key, object := range p.next {
		live := p.live[key].Object
		stated, isStated := manifest.Replicas(object)
		running, _ := manifest.Replicas(live)
		before := p.base[key]
		if before == nil {
			before = object.DeepCopy()
		}
		compared[key] = object.DeepCopy()
		if manifest.KeepReplicas(before, compared[key], live, p.method) {
			p.kept[key] = running
		}
		if _, wasStated := manifest.Replicas(before); isStated && stated == running || !isStated && !wasStated {
			delete(p.kept, key)
		}
		// A client-side patch of a custom kind holds only what differs between the two manifests.
		if !p.method.ServerSide && !scheme.Scheme.IsGroupRegistered(key.Group) {
			delete(compared, key)
		}
	}
	p.verdicts, err = p.helm.Judge(ctx, compared, p.live, p.method)
	return err
}

func (p *preview) read(ctx context.Context) (err error) {
	all, older := manifest.Objects{}, manifest.Objects{}
	for _, objects := range []manifest.Objects{p.wanted.definitions, p.tried, p.base, p.next} {
		maps.Copy(all, objects)
	}
	for key, object := range p.base {
		if object.GetAPIVersion() != all[key].GetAPIVersion() {
			older[key] = object
		}
	}
	if p.live, err = p.helm.Read(ctx, all); err != nil {
		return err
	}
	p.baseLive = maps.Clone(p.live)
	olderLive, err := p.helm.Read(ctx, older)
	if maps.Copy(p.baseLive, olderLive); err != nil {
		return err
	}
	around := p.hookObjects(p.hookEvents()...)
	maps.Copy(around, p.next.OtherNamespaces())
	p.around, err = p.helm.Read(ctx, around)
	return err
}

// hookEvents are those that the run would raise.
func (p *preview) hookEvents() []releasev1.HookEvent {
	switch {
	case !p.current.makesRevision():
		return nil
	case p.current.history.EverServed():
		return []releasev1.HookEvent{releasev1.HookPreUpgrade, releasev1.HookPostUpgrade}
	}
	return []releasev1.HookEvent{releasev1.HookPreInstall, releasev1.HookPostInstall}
}

// hookObjects are those that the run would make at any of the events.
func (p *preview) hookObjects(events ...releasev1.HookEvent) manifest.Objects {
	objects := manifest.Objects{}
	for _, hook := range p.rendered.Hooks {
		for _, event := range events {
			if slices.Contains(hook.Events, event) && slices.Contains(p.hookEvents(), event) {
				maps.Copy(objects, manifest.Read(hook.Manifest, p.spec.Namespace))
			}
		}
	}
	return objects
}

func (s *Step) objectsOf(revision *helm.Revision) manifest.Objects {
	return manifest.Read(revision.Manifest, s.spec.Namespace)
}

// stored is the latest that a manifest has said of an object, or nil.
func (p *preview) stored(key manifest.Key) *manifest.Object {
	if object := p.tried[key]; object != nil {
		return object
	}
	return p.base[key]
}

func (p *preview) isAdded(key manifest.Key) bool {
	return p.live[key].IsAbsent() || p.live[key].Object == nil && p.stored(key) == nil
}

// changesAt reports whether the new revision would change a field of an object that exists, or with no path the object.
func (p *preview) changesAt(key manifest.Key, path ...string) bool {
	wanted := manifest.Field(p.next[key], path...)
	differs := func(before *manifest.Object) bool {
		return before != nil && !reflect.DeepEqual(manifest.Field(before, path...), wanted)
	}
	return p.stored(key) == nil || differs(p.base[key]) || differs(p.tried[key]) ||
		slices.ContainsFunc(p.verdicts[key].Conflicts, func(c manifest.Conflict) bool { return c.IsUnder(path...) })
}

// onlyRelabels is true of most objects in an upgrade, since charts put their version in a label.
func (p *preview) onlyRelabels(key manifest.Key) bool {
	if p.isAdded(key) || p.base[key] == nil || p.tried[key] != nil || len(p.verdicts[key].Conflicts) > 0 {
		return false
	}
	return manifest.OnlyLabelsDiffer(p.base[key], p.next[key])
}

// dropped are the objects of earlier revisions that the new one lacks, and that may exist.
func (p *preview) dropped() []manifest.Key {
	all := manifest.Objects{}
	maps.Copy(all, p.base)
	maps.Copy(all, p.tried)
	// An object with no namespace has another key in a manifest that gives it one.
	staying := map[types.UID]bool{}
	for key := range p.next {
		if live := p.live[key].Object; live != nil {
			staying[live.GetUID()] = true
		}
	}
	return slices.DeleteFunc(all.Keys(), func(key manifest.Key) bool {
		live := p.live[key]
		return !p.current.makesRevision() || p.next[key] != nil || live.IsAbsent() || live.Object != nil && staying[live.Object.GetUID()]
	})
}
