package clusterapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// deleteAnnotation puts a machine first in line when its MachineSet shrinks, whatever the value.
	deleteAnnotation  = group + "/delete-machine"
	deleteValuePrefix = "upgrade.terraform.local/v1 "
)

// Grow asks for size machines, and never lowers the replicas.
func (d *Deployment) Grow(ctx context.Context, size int) error {
	s, err := d.snapshot(ctx)
	if err != nil || s.replicas() >= size {
		return err
	}
	if err := errors.Join(d.checkNoRollout(s), d.checkScalable(s)); err != nil {
		return err
	}
	return d.setReplicas(ctx, s, size)
}

// Remove takes away the machine of a drained node, and leaves size machines.
// Any further excess must be machines that never had a node.
func (d *Deployment) Remove(ctx context.Context, node *corev1.Node, size int) error {
	return d.shrink(ctx, size, func(m machine) bool { return m.runs(node) })
}

// Withdraw takes back a request for machines that never had a node, and leaves size machines.
func (d *Deployment) Withdraw(ctx context.Context, size int) error {
	return d.shrink(ctx, size, func(machine) bool { return false })
}

// shrink lowers the replicas only once every machine that will go is marked, so
// that Cluster API never chooses one. It deletes no Machine itself: the
// MachineSet would replace it.
func (d *Deployment) shrink(ctx context.Context, size int, chosen func(machine) bool) error {
	s, err := d.snapshot(ctx)
	if err != nil {
		return err
	}
	victims := s.where(func(m machine) bool { return !m.deleting() && chosen(m) })
	staying := s.where(func(m machine) bool { return !m.deleting() && !chosen(m) })
	if len(victims) == 0 && s.replicas() <= size {
		return nil
	}
	if len(victims) > 0 && len(staying) < size {
		return &step.Failure{
			Summary: d.String() + " does not match the pool",
			Cause:   fmt.Errorf("the pool would keep %s, and only %s would stay", step.Count(size, "node"), step.Count(len(staying), "machine")),
			Remedy:  "Let Cluster API finish replacing or deleting machines, then apply again.",
		}
	}
	excess := max(len(staying)-size, 0)
	nodeless := slices.DeleteFunc(staying, machine.joined)
	if len(nodeless) < excess {
		return &step.Failure{
			Summary: d.String() + " does not match the pool",
			Cause:   fmt.Errorf("at %s, Cluster API would delete a machine whose node was not drained", step.Count(size, "replica")),
			Remedy:  "Make node_selector select all its nodes, or delete a Machine that has lost its node. Then apply again.",
		}
	}
	victims = append(victims, nodeless[:excess]...)
	rivals := d.wrongMachine(d.rivals(s, func(m machine) bool { return len(victims) == 0 || slices.Contains(namesOf(victims), m.Name) }))
	if err := errors.Join(d.checkNoRollout(s), d.checkScalable(s), d.checkNoOtherVictim(s, victims), rivals); err != nil {
		return err
	}
	if err := d.markVictims(ctx, s, victims); err != nil {
		return err
	}
	return d.setReplicas(ctx, s, size)
}

// markVictims also takes our mark from a machine that an interrupted run chose, and this one does not.
func (d *Deployment) markVictims(ctx context.Context, s snapshot, victims []machine) error {
	for _, m := range s.where(func(m machine) bool { return !m.deleting() }) {
		var mark *string
		switch chosen := slices.Contains(namesOf(victims), m.Name); {
		case chosen && !metav1.HasAnnotation(m.ObjectMeta, deleteAnnotation):
			mark = new(d.deleteMark())
		case chosen || !d.marked(m):
			continue
		}
		if err := d.edit(ctx, machines, m.Name, func(live *unstructured.Unstructured) error {
			annotate(live, deleteAnnotation, mark)
			return nil
		}); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

func (d *Deployment) deleteMark() string { return deleteValuePrefix + d.pool }

func (d *Deployment) marked(m machine) bool { return m.Annotations[deleteAnnotation] == d.deleteMark() }

func (d *Deployment) checkNoOtherVictim(s snapshot, victims []machine) error {
	others := s.where(func(m machine) bool {
		return metav1.HasAnnotation(m.ObjectMeta, deleteAnnotation) && !m.deleting() && !d.marked(m) && !slices.Contains(namesOf(victims), m.Name)
	})
	if len(others) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: d.String() + " could lose the wrong machine",
		Cause:   fmt.Errorf("someone else put %s on %s, which could go in place of a surge machine", deleteAnnotation, step.Names(namesOf(others))),
		Remedy:  "Remove the annotation, or delete the Machine, then apply again.",
	}
}

// setReplicas refuses if they are no longer those of the snapshot.
func (d *Deployment) setReplicas(ctx context.Context, s snapshot, size int) error {
	return d.editSettings(ctx, s, func(settings *unstructured.Unstructured) error {
		live, _, err := unstructured.NestedInt64(settings.Object, "replicas")
		if err != nil {
			return err
		}
		if live != int64(s.replicas()) && live != int64(size) {
			return &step.Failure{
				Summary: d.String() + " is scaled by another controller",
				Cause:   fmt.Errorf("its replicas have just gone from %d to %d", s.replicas(), live),
				Remedy:  "Stop whatever sets them until the roll is over, then apply again.",
			}
		}
		return unstructured.SetNestedField(settings.Object, int64(size), "replicas")
	})
}

// AwaitRemovals returns once the machines that we marked are gone, and their infrastructure with them.
func (d *Deployment) AwaitRemovals(ctx context.Context, limit time.Duration) error {
	return poll.Await(ctx, limit, "Cluster API to delete the surge machines", func(ctx context.Context) error {
		s, err := d.snapshot(ctx)
		if err != nil {
			return err
		}
		// A mark has no effect until the replicas are lowered.
		shrinking := len(s.machines) > s.replicas()
		if left := s.where(d.marked); len(left) > 0 && shrinking {
			return fmt.Errorf("%s still has %s", d, step.Names(namesOf(left)))
		}
		return nil
	})
}
