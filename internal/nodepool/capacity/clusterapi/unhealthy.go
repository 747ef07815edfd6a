package clusterapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// AwaitNoRival waits until no machine could be deleted in place of those of the surge nodes.
// A machine's conditions lag behind a node that has just rebooted.
func (d *Deployment) AwaitNoRival(ctx context.Context, surge []*corev1.Node, limit time.Duration) error {
	err := poll.Await(ctx, limit, "the machines to be healthy", func(ctx context.Context) error {
		s, err := d.snapshot(ctx)
		if err != nil {
			return err
		}
		// shrink marks the machines that never had a node, or refuses.
		return d.rivals(s, func(m machine) bool { return !m.joined() || slices.ContainsFunc(surge, m.runs) })
	})
	if errors.Is(err, context.Canceled) {
		return err
	}
	return d.wrongMachine(err)
}

// rivals names the unhealthy machines that are meant to stay. Before 1.9, Cluster API
// may rank them with those that have the delete annotation, and take the first by name.
func (d *Deployment) rivals(s snapshot, leaves func(machine) bool) error {
	if d.version != v1beta1 || slices.ContainsFunc(s.machines, func(m machine) bool { return m.Status.V1Beta2 != nil }) {
		return nil
	}
	rivals := s.where(func(m machine) bool { return !m.deleting() && !leaves(m) && m.unhealthy() })
	if len(rivals) == 0 {
		return nil
	}
	return fmt.Errorf("before 1.9, Cluster API may delete an unhealthy machine in place of a surge machine: %s", step.Names(namesOf(rivals)))
}

func (d *Deployment) wrongMachine(err error) error {
	return step.Conclude(err, d.String()+" could lose the wrong machine", "Mend or delete the unhealthy Machine, then apply again.")
}

// unhealthy is as a MachineSet judges it in v1beta1.
func (m machine) unhealthy() bool {
	return !m.joined() || m.Status.FailureReason != "" || m.Status.FailureMessage != "" ||
		meta.IsStatusConditionFalse(m.Status.Conditions, "NodeHealthy") || meta.IsStatusConditionFalse(m.Status.Conditions, "HealthCheckSucceeded")
}
