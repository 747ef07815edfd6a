package clusterapi

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// snapshot is a MachineDeployment with its Cluster and its Machines, as the API server had them.
type snapshot struct {
	deployment machineDeployment
	cluster    cluster
	machines   []machine

	rawDeployment *unstructured.Unstructured
	rawCluster    *unstructured.Unstructured
}

func (d *Deployment) snapshot(ctx context.Context) (s snapshot, err error) {
	if s.rawDeployment, err = d.get(ctx, deployments, d.Name); err != nil {
		return s, err
	}
	if s.deployment, err = decode[machineDeployment](s.rawDeployment); err != nil {
		return s, err
	}
	if s.rawCluster, err = d.get(ctx, clusters, s.deployment.Spec.ClusterName); err != nil {
		return s, err
	}
	if s.cluster, err = decode[cluster](s.rawCluster); err != nil {
		return s, err
	}
	s.machines, err = d.listMachines(ctx, &s.deployment.Spec.Selector)
	return s, err
}

func (d *Deployment) listMachines(ctx context.Context, labels *metav1.LabelSelector) ([]machine, error) {
	selector, err := metav1.LabelSelectorAsSelector(labels)
	if err != nil {
		return nil, err
	}
	var list *unstructured.UnstructuredList
	if err := kube.Retry(ctx, func() (err error) {
		list, err = d.objects(machines).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
		return err
	}); err != nil {
		return nil, fmt.Errorf("list the machines of %s: %w", d, err)
	}
	var found []machine
	for i := range list.Items {
		m, err := decode[machine](&list.Items[i])
		if err != nil {
			return nil, err
		}
		// Two MachineDeployments may have selectors that overlap.
		if owner, ok := m.Labels[deploymentLabel]; !ok || owner == d.Name {
			found = append(found, m)
		}
	}
	return found, nil
}

const deploymentLabel = group + "/deployment-name"

func (s snapshot) machineOf(node *corev1.Node) (machine, bool) {
	i := slices.IndexFunc(s.machines, func(m machine) bool { return m.runs(node) })
	if i < 0 {
		return machine{}, false
	}
	return s.machines[i], true
}

func (s snapshot) where(keep func(machine) bool) []machine {
	return slices.DeleteFunc(slices.Clone(s.machines), func(m machine) bool { return !keep(m) })
}

func namesOf(list []machine) []string {
	names := make([]string, len(list))
	for i, m := range list {
		names[i] = m.Name
	}
	return names
}
