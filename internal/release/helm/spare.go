package helm

import (
	"context"
	"fmt"
	"maps"

	helmkube "helm.sh/helm/v4/pkg/kube"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/resource"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// Replicas holds the number of replicas of each object that has one.
type Replicas map[types.UID]int64

// Replicas reads those of a revision's objects. One that cannot be read is left out.
func (c Client) Replicas(ctx context.Context, revision *Revision) (Replicas, error) {
	objects := manifest.Read(revision.Manifest, c.Namespace)
	maps.DeleteFunc(objects, func(_ manifest.Key, object *manifest.Object) bool { return !mayScale(object) })
	live, err := c.Read(ctx, objects)
	replicas := Replicas{}
	for _, found := range live {
		if count, ok := manifest.Replicas(found.Object); ok {
			replicas[found.Object.GetUID()] = count
		}
	}
	return replicas, err
}

func mayScale(object *manifest.Object) bool {
	_, stated := manifest.Replicas(object)
	return stated || manifest.IsWorkload(object)
}

// spare edits the objects of an update so that it leaves to others what is theirs. The stored manifest stays the chart's.
func (o *objects) spare(original, target *resource.Info) error {
	wanted, ok := target.Object.(*manifest.Object)
	if !ok {
		return nil
	}
	rollback := o.method.Action == manifest.Rollback
	if !mayScale(wanted) && !rollback {
		return nil
	}
	found, err := resource.NewHelper(target.Client, target.Mapping).Get(target.Namespace, target.Name)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("reading %s: %w", describe(target), err)
	}
	live, ok := found.(*manifest.Object)
	if err != nil || !ok {
		return nil //nolint:nilerr // It is created.
	}

	var before *manifest.Object
	if original != nil {
		before, _ = original.Object.(*manifest.Object)
	}
	ran, known := o.ran[live.GetUID()]
	restored := known && manifest.RestoreReplicas(before, wanted, live, ran)
	if !restored && manifest.KeepReplicas(before, wanted, live, o.method) && before != nil && before != wanted {
		// A client-side patch would remove what the original has and the target lacks.
		manifest.DropReplicas(before)
	}
	if rollback && o.method.CanConflict() && o.method.IsShared(live) {
		// With no schema, the rollback is still worth a try.
		if converter, err := o.schemas.of(wanted); err == nil {
			_ = o.method.Yield(converter, wanted, live)
		}
	}
	return nil
}

func (o *objects) spareAll(originals, targets helmkube.ResourceList) error {
	for _, target := range targets {
		if err := o.spare(originals.Get(target), target); err != nil {
			return err
		}
	}
	return nil
}
