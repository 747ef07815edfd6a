package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	apiversion "k8s.io/apimachinery/pkg/version"

	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
)

// ControlPlane is what a cluster shows of its own. A managed cluster shows nothing.
type ControlPlane struct {
	Nodes []*corev1.Node
	Pods  kubeversion.Pods
}

// ControlPlane has pods without their images.
func (v *View) ControlPlane() ControlPlane {
	nodes := slices.DeleteFunc(Listed(v.Nodes.List(labels.Everything())), func(node *corev1.Node) bool { return !kubeversion.IsControlPlane(node) })
	return ControlPlane{Nodes: nodes, Pods: kubeversion.PodsAmong(Listed(v.Pods.Pods(metav1.NamespaceSystem).List(labels.Everything())))}
}

// Quorum takes each node for a member of etcd, unless some have etcd as a role of their own.
func (c ControlPlane) Quorum() kubeversion.Quorum {
	dedicated := slices.ContainsFunc(c.Nodes, func(node *corev1.Node) bool { return kubeversion.HasRole(node, kubeversion.Etcd) })
	quorum := kubeversion.Quorum{}
	for _, node := range c.Nodes {
		if !dedicated || kubeversion.HasRole(node, kubeversion.Etcd) {
			// A pod stays Ready for a while on a node that has gone.
			quorum[node.Name] = NodeReady(node) && (len(c.Pods[kubeversion.Etcd]) == 0 || c.Pods.Ready(kubeversion.Etcd, node.Name))
		}
	}
	return quorum
}

// ServerRelease is that of whichever API server answers.
func (c *Cluster) ServerRelease(ctx context.Context) (kubeversion.Release, error) {
	var info apiversion.Info
	if err := Retry(ctx, func() error {
		body, err := c.Discovery().RESTClient().Get().AbsPath("/version").SetHeader("Accept", "application/json").DoRaw(ctx)
		if err != nil {
			return err
		}
		return json.Unmarshal(body, &info)
	}); err != nil {
		return kubeversion.Release{}, fmt.Errorf("ask the API server for its version: %w", err)
	}
	return kubeversion.Parse(info.GitVersion)
}

// ControlPlanePods reads the API server itself.
func (c *Cluster) ControlPlanePods(ctx context.Context) (kubeversion.Pods, error) {
	var list *corev1.PodList
	if err := Retry(ctx, func() (err error) {
		list, err = c.CoreV1().Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{LabelSelector: kubeversion.PodSelector})
		return err
	}); err != nil {
		return nil, fmt.Errorf("list the control plane's pods: %w", err)
	}
	return kubeversion.PodsOf(list), nil
}
