package evict

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// mostComebacks allows for pods that were bound just before the cordon, and for a scheduler that next picks another node.
const mostComebacks = 5

// comebacks counts how often a new pod of one workload has followed an eviction onto the same node.
type comebacks struct {
	pods []types.UID
	// evicted is how many of the pods had been evicted when the last one came.
	evicted, count int
}

// checkStaysAway ends a drain that would evict one workload for ever.
func (d *Drainer) checkStaysAway(node *drainingNode, w workload, pod *corev1.Pod) error {
	if node.comebacks[w.uid] == nil {
		node.comebacks[w.uid] = &comebacks{}
	}
	c := node.comebacks[w.uid]
	if slices.Contains(c.pods, pod.UID) {
		return nil
	}
	evicted := 0
	for _, uid := range c.pods {
		if _, ok := d.queues.evicted.Load(uid); ok {
			evicted++
		}
	}
	if evicted > c.evicted {
		c.count++
	}
	c.pods, c.evicted = append(c.pods, pod.UID), evicted
	if c.count <= mostComebacks {
		return nil
	}
	return &step.Failure{
		Summary: cannotDrain(node.name),
		Cause:   fmt.Errorf("%s has put a pod back on the cordoned node after each of %d evictions", w, c.count),
		Remedy:  "Remove its toleration of " + corev1.TaintNodeUnschedulable + ", or list the pods in eviction.skip_pods, then apply again.",
	}
}

// checkCordoned asks the API server itself.
func (d *Drainer) checkCordoned(ctx context.Context, name string) error {
	return kube.Retry(ctx, func() error {
		node, err := d.cluster.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err != nil || node.Spec.Unschedulable {
			return err
		}
		return &step.Failure{
			Summary: cannotDrain(name),
			Cause:   errors.New("someone uncordoned it, so evicted pods could come straight back"),
			Remedy:  "Stop whatever uncordons it, such as a reboot daemon, or name the node in `exclude`. Then apply again.",
		}
	})
}
