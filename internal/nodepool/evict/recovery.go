package evict

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// TenantsOf counts the Deployments, ReplicaSets and StatefulSets with a pod on the node.
func (d *Drainer) TenantsOf(node string) record.Tenants {
	tenants := record.Tenants{}
	for _, pod := range d.leaving(d.view.PodsOn(node)) {
		if w := workloadOf(d.view, pod); w.sizeKnown() {
			tenants[w.uid] = d.readyPods(w)
		}
	}
	return tenants
}

// AwaitRecovery waits until each tenant has as many Ready pods as before, or
// all that it now wants. That shows that the other nodes have room for them.
func (d *Drainer) AwaitRecovery(ctx context.Context, tenants record.Tenants) error {
	return d.view.Until(ctx, d.rules.Timeout.Or(defaultTimeout), func(context.Context) (string, error) {
		var short []string
		for _, w := range d.sizedWorkloads() {
			wanted := min(tenants[w.uid], w.replicas)
			if wanted == 0 {
				continue
			}
			if found := d.readyPods(w); found < wanted {
				short = append(short, fmt.Sprintf("%s (%d of %d Ready)", w, found, wanted))
			}
		}
		if len(short) == 0 {
			return "", nil
		}
		return step.Names(short) + " to recover on other nodes", nil
	})
}

func (d *Drainer) readyPods(w workload) int {
	count := 0
	for _, pod := range w.livePods(d.view) {
		if ready(pod) && !d.wasEvicted(pod) {
			count++
		}
	}
	return count
}

func (d *Drainer) sizedWorkloads() []workload {
	var all []workload
	for _, o := range kube.Listed(d.view.Deployments.List(labels.Everything())) {
		all = append(all, sized("Deployment", o, o.Spec.Replicas, o.Spec.Selector))
	}
	for _, o := range kube.Listed(d.view.StatefulSets.List(labels.Everything())) {
		all = append(all, sized("StatefulSet", o, o.Spec.Replicas, o.Spec.Selector))
	}
	for _, o := range kube.Listed(d.view.ReplicaSets.List(labels.Everything())) {
		all = append(all, sized("ReplicaSet", o, o.Spec.Replicas, o.Spec.Selector))
	}
	return all
}
