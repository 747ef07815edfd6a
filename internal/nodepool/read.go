package nodepool

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
)

// liveRoster reads the API server itself, so it shows every earlier write.
func (p *Pool) liveRoster(ctx context.Context) (*roster.Roster, error) {
	var current record.Record
	if !p.foreign {
		var err error
		if current, err = p.store.Load(ctx); err != nil {
			return nil, err
		}
	}
	var list *corev1.NodeList
	if err := kube.Retry(ctx, func() (err error) {
		list, err = p.cluster.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		return err
	}); err != nil {
		return nil, fmt.Errorf("list the nodes: %w", err)
	}
	nodes := make([]*corev1.Node, len(list.Items))
	for i := range list.Items {
		nodes[i] = &list.Items[i]
	}
	return roster.New(p.target, current, nodes, p.capacity.IsSpare)
}

// cachedRoster is a roster from memory, which may lag.
func (p *Pool) cachedRoster(view *kube.View) (*roster.Roster, error) {
	now, err := roster.New(p.target, p.store.Latest(), kube.Listed(view.Nodes.List(labels.Everything())), p.capacity.IsSpare)
	if err == nil {
		now.MayLag = true
	}
	return now, err
}
