package clusterapi

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	pausedAnnotation  = group + "/paused"
	minSizeAnnotation = group + "/cluster-api-autoscaler-node-group-min-size"
	maxSizeAnnotation = group + "/cluster-api-autoscaler-node-group-max-size"
)

// Roll is what a pool is about to do.
type Roll struct {
	// Nodes must each have a machine in the MachineDeployment.
	Nodes []*corev1.Node
	// Surges means that the roll changes the replicas.
	Surges bool
	// Surged means that it has begun to, so that there are more machines than Nodes.
	Surged bool
}

// Check refuses a roll that would compete with another controller, or whose
// nodes are not the MachineDeployment's. It changes nothing.
func (d *Deployment) Check(ctx context.Context, roll Roll) error {
	s, err := d.snapshot(ctx)
	if err != nil {
		return err
	}
	if err := d.checkNoRollout(s); err != nil {
		return err
	}
	if err := d.checkOwns(s, roll.Nodes); err != nil || !roll.Surges {
		return err
	}
	if err := d.checkScalable(s); err != nil || roll.Surged {
		return err
	}
	return errors.Join(d.checkSize(s, roll.Nodes), d.checkNoOtherVictim(s, nil))
}

func (d *Deployment) checkNoRollout(s snapshot) error {
	status, sets := s.deployment.Status, map[string]bool{}
	for i := range s.machines {
		if owner := metav1.GetControllerOf(&s.machines[i]); owner != nil {
			sets[owner.Name] = true
		}
	}
	has, wants := s.deployment.Spec.Template.Spec.Version, s.cluster.Spec.Topology.Version
	var cause error
	switch {
	case len(sets) > 1:
		cause = fmt.Errorf("its machines belong to %d MachineSets", len(sets))
	case meta.IsStatusConditionTrue(slices.Concat(status.Conditions, status.V1Beta2.Conditions), "RollingOut"):
		cause = errors.New("its condition RollingOut is true")
	case status.UpdatedReplicas != nil && *status.UpdatedReplicas < status.Replicas:
		cause = fmt.Errorf("%d of its %d machines are up to date", *status.UpdatedReplicas, status.Replicas)
	case s.managed() && has != wants:
		// Until then, the topology controller passes on no change of replicas.
		cause = fmt.Errorf("it has Kubernetes %s, and Cluster %s is taking it to %s", has, s.cluster.Name, wants)
	default:
		return nil
	}
	return &step.Failure{
		Summary: d.String() + " has a rollout in progress",
		Cause:   cause,
		Remedy:  "Let Cluster API finish replacing the machines, then apply again.",
	}
}

func (d *Deployment) checkOwns(s snapshot, nodes []*corev1.Node) error {
	var foreign []string
	for _, node := range nodes {
		if _, ok := s.machineOf(node); !ok {
			foreign = append(foreign, node.Name)
		}
	}
	if len(foreign) == 0 {
		return nil
	}
	return &step.Failure{
		Summary:   d.String() + " does not match the pool",
		Attribute: nameAttribute,
		Cause:     fmt.Errorf("it has no machine for %s", step.Names(foreign)),
		Remedy:    "Make node_selector select the nodes of this MachineDeployment and no others.",
	}
}

// checkScalable refuses replicas that are not ours to set, or that nothing would act on.
func (d *Deployment) checkScalable(s snapshot) error {
	annotated := func(key string) bool { return metav1.HasAnnotation(s.deployment.ObjectMeta, key) }
	switch {
	case annotated(minSizeAnnotation) && annotated(maxSizeAnnotation):
		return &step.Failure{
			Summary: d.String() + " is scaled by an autoscaler",
			Cause:   fmt.Errorf("it has the annotations %s and %s", minSizeAnnotation, maxSizeAnnotation),
			Remedy:  "Remove them until the roll is over, or roll with max_surge = 0.",
		}
	case s.managed() && s.entry().Replicas == nil:
		return &step.Failure{
			Summary: d.String() + " is scaled by another controller",
			Cause:   fmt.Errorf("the topology of Cluster %s sets no replicas for it, which leaves them to an autoscaler", s.cluster.Name),
			Remedy:  "Set the replicas in the topology, or roll with max_surge = 0.",
		}
	case s.deployment.Spec.Paused || annotated(pausedAnnotation) ||
		s.cluster.Spec.Paused || metav1.HasAnnotation(s.cluster.ObjectMeta, pausedAnnotation):
		return &step.Failure{
			Summary: d.String() + " is paused",
			Cause:   fmt.Errorf("it or Cluster %s has spec.paused or the annotation %s", s.cluster.Name, pausedAnnotation),
			Remedy:  "Resume it, then apply again.",
		}
	}
	return nil
}

// checkSize demands one node for each replica, since the pool sets the replicas by counting its nodes.
func (d *Deployment) checkSize(s snapshot, nodes []*corev1.Node) error {
	others := s.where(func(m machine) bool { return !m.deleting() && !slices.ContainsFunc(nodes, m.runs) })
	if s.replicas() == len(nodes) && len(others) == 0 {
		return nil
	}
	cause := fmt.Errorf("it asks for %s, and the pool has %s", step.Count(s.replicas(), "replica"), step.Count(len(nodes), "node"))
	if len(others) > 0 {
		cause = fmt.Errorf("%w; the pool has no node for %s", cause, step.Names(namesOf(others)))
	}
	return &step.Failure{
		Summary: d.String() + " does not match the pool",
		Cause:   cause,
		Remedy:  "Let it finish scaling, delete a Machine that has lost its node, or make node_selector select all its nodes. Then apply again.",
	}
}
