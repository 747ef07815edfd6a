package clusterapi

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

const (
	ownedLabel = "topology." + group + "/owned"
	entryLabel = "topology." + group + "/deployment-name"
)

// managed reports whether a ClusterClass topology owns the MachineDeployment,
// and so would undo a change to its spec.
func (s snapshot) managed() bool {
	_, owned := s.deployment.Labels[ownedLabel]
	return owned
}

// entry is empty unless the Cluster's topology lists the MachineDeployment.
func (s snapshot) entry() topologyEntry {
	entries := s.cluster.Spec.Topology.Workers.MachineDeployments
	if i := slices.IndexFunc(entries, func(e topologyEntry) bool { return e.Name == s.deployment.Labels[entryLabel] }); i >= 0 {
		return entries[i]
	}
	return topologyEntry{}
}

// replicas is the size that was last asked for, which a managed MachineDeployment shows only later.
func (s snapshot) replicas() int {
	if asked := s.entry().Replicas; s.managed() && asked != nil {
		return *asked
	}
	return s.deployment.Spec.Replicas
}

// settingsIn finds where the replicas and the strategy are decided: in the
// MachineDeployment's spec, or in its entry in the Cluster's topology. The
// result shares its fields with owner.
func (s snapshot) settingsIn(owner *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	// The API machinery holds an object without a Go type in maps of any.
	if spec, ok := owner.Object["spec"].(map[string]any); ok && !s.managed() {
		return &unstructured.Unstructured{Object: spec}, nil
	}
	field, _, err := unstructured.NestedFieldNoCopy(owner.Object, "spec", "topology", "workers", "machineDeployments")
	if err != nil {
		return nil, err
	}
	entries, _ := field.([]any)
	for _, item := range entries {
		if entry, ok := item.(map[string]any); ok && entry["name"] == s.deployment.Labels[entryLabel] {
			return &unstructured.Unstructured{Object: entry}, nil
		}
	}
	return nil, fmt.Errorf("the topology of Cluster %s no longer lists %s", s.cluster.Name, s.deployment.Labels[entryLabel])
}

func (s snapshot) settings() (*unstructured.Unstructured, error) {
	if s.managed() {
		return s.settingsIn(s.rawCluster)
	}
	return s.settingsIn(s.rawDeployment)
}

func (d *Deployment) editSettings(ctx context.Context, s snapshot, change func(settings *unstructured.Unstructured) error) error {
	resource, name := deployments, d.Name
	if s.managed() {
		resource, name = clusters, s.cluster.Name
	}
	return d.edit(ctx, resource, name, func(owner *unstructured.Unstructured) error {
		settings, err := s.settingsIn(owner)
		if err != nil {
			return err
		}
		return change(settings)
	})
}

// Permissions are the writes of a roll.
func (d *Deployment) Permissions(ctx context.Context) ([]kube.Permission, error) {
	s, err := d.snapshot(ctx)
	wanted := slices.Concat(
		kube.Permissions(d.Namespace, deployments+"."+group, d.Name, "update"),
		kube.Permissions(d.Namespace, machines+"."+group, "", "get", "update"))
	if s.managed() {
		wanted = append(wanted, kube.Permissions(d.Namespace, clusters+"."+group, s.cluster.Name, "update")...)
	}
	return wanted, err
}
