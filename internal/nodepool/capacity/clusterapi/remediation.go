package clusterapi

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	skipAnnotation = group + "/skip-remediation"
	// holdAnnotation is written in one update with skipAnnotation, and says that it is ours.
	holdAnnotation = kube.Prefix + "hold"
)

type hold struct {
	Format int    `json:"format"`
	Pool   string `json:"pool"`
}

// Hold keeps every MachineHealthCheck from replacing the node's machine. It
// waits, for at most limit, until Cluster API has tied a new node to its machine.
func (d *Deployment) Hold(ctx context.Context, node *corev1.Node, limit time.Duration) error {
	var m machine
	if err := poll.Await(ctx, limit, "Cluster API to find the node's machine", func(ctx context.Context) error {
		s, err := d.snapshot(ctx)
		if m, _ = s.machineOf(node); err == nil && !m.joined() {
			return fmt.Errorf("no machine of %s refers to the node", d)
		}
		return err
	}); err != nil {
		return err
	}
	if m.deleting() {
		return &step.Failure{
			Summary: "Node " + node.Name + " is being replaced",
			Cause:   fmt.Errorf("its Machine, %s/%s, is being deleted", m.Namespace, m.Name),
			Remedy:  "Let Cluster API finish, then apply again.",
		}
	}
	note, err := json.Marshal(hold{Format: marksFormat, Pool: d.pool})
	if err != nil {
		return err
	}
	return d.edit(ctx, machines, m.Name, func(live *unstructured.Unstructured) error {
		if _, held := live.GetAnnotations()[skipAnnotation]; !held {
			annotate(live, skipAnnotation, new(""))
			annotate(live, holdAnnotation, new(string(note)))
		}
		return nil
	})
}

// Lift undoes Hold. Someone else's hold stays.
func (d *Deployment) Lift(ctx context.Context, node *corev1.Node) error {
	s, err := d.snapshot(ctx)
	if err != nil {
		return err
	}
	return d.lift(ctx, s.where(func(m machine) bool { return m.runs(node) }))
}

// Sweep lifts every hold of the pool's, and calls off a removal that has not begun.
func (d *Deployment) Sweep(ctx context.Context) error {
	s, err := d.snapshot(ctx)
	if err != nil {
		return err
	}
	if err := d.lift(ctx, s.machines); err != nil {
		return err
	}
	if len(s.machines) > s.replicas() {
		// Without the marks, Cluster API would choose which machines go.
		return nil
	}
	return d.markVictims(ctx, s, nil)
}

func (d *Deployment) lift(ctx context.Context, held []machine) error {
	for _, m := range held {
		text, ok := m.Annotations[holdAnnotation]
		if !ok {
			continue
		}
		note, err := step.DecodeStored[hold](holdAnnotation+" on Machine "+m.Name, []byte(text), marksFormat)
		if err == nil && note.Pool == d.pool {
			err = d.edit(ctx, machines, m.Name, func(live *unstructured.Unstructured) error {
				if live.GetAnnotations()[holdAnnotation] == text {
					annotate(live, skipAnnotation, nil)
					annotate(live, holdAnnotation, nil)
				}
				return nil
			})
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}
