package evict

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

var (
	terminating = cause{format: "%s to terminate", remedy: "Look at the pods' finalizers, and at the node's kubelet."}
	running     = cause{format: "%s to finish"}
	restarting  = cause{format: "the new pod of %s to be Ready", remedy: "The old pod still serves. Find why the new one is not Ready, such as a quota or no room for both."}
	attached    = cause{format: "volume %s to detach", remedy: "Look at the storage driver."}
)

// Drainer drains any number of nodes at once, with one queue for each budget.
type Drainer struct {
	cluster  *kube.Cluster
	view     *kube.View
	rules    rules
	queues   *Queues
	webhooks webhooks
	networks networks

	// homeless holds the UIDs of the workloads for whose pod a simulation has found no other node.
	homeless sync.Map
	// restarted holds the generation that our restart gave a Deployment, by the UID of its old pod.
	restarted sync.Map

	mutex     sync.Mutex
	selectors map[generation]labels.Selector
}

type drainingNode struct {
	name    string
	started time.Time
	// batches are what it still has to evict, as of its last pass.
	batches   batches
	comebacks map[types.UID]*comebacks
	// restarts are the pods whose Deployments it has still to restart, as of its last pass.
	restarts []*corev1.Pod
}

// New returns a Drainer that works from the given view, and shares the queues until ctx ends.
func New(ctx context.Context, cluster *kube.Cluster, view *kube.View, eviction policy.Eviction, queues *Queues) (*Drainer, error) {
	skipped, awaited, err := eviction.Matchers()
	if err != nil {
		return nil, err
	}
	d := &Drainer{cluster: cluster, view: view, queues: queues, selectors: map[generation]labels.Selector{}}
	d.rules = rules{Eviction: eviction, skipped: skipped, awaited: awaited}
	if d.webhooks, err = findWebhooks(ctx, cluster); err == nil && eviction.RestartSingleReplicas {
		d.networks, err = findNetworks(ctx, cluster)
	}
	if err != nil {
		return nil, err
	}
	queues.share(ctx)
	return d, nil
}

// Drain returns once the pods of a cordoned node are gone and their volumes
// are detached. It deletes no pod itself, and fails if the node is uncordoned.
func (d *Drainer) Drain(ctx context.Context, name string) error {
	node := &drainingNode{name: name, started: time.Now(), comebacks: map[types.UID]*comebacks{}}
	// It joins the line with all its claims. Otherwise two nodes could each take
	// one budget's room with a node-bound pod, and wait for the other's for ever.
	var err error
	if node.batches, _, err = d.classify(node); err != nil {
		return err
	}
	defer d.queues.join(node)()

	var last causes
	err = d.view.Until(ctx, d.rules.timeout(), func(ctx context.Context) (string, error) {
		waits, err := d.pass(ctx, node)
		if err == nil && ctx.Err() == nil {
			last = waits
		}
		return waits.summary(), err
	})
	remedy := "Apply again to carry on."
	if ctx.Err() == nil && last.remedies() != "" {
		remedy = last.remedies() + " Then apply again."
	}
	return step.Conclude(err, cannotDrain(name), remedy)
}

// pass evicts what it can without waiting, and returns what is left.
func (d *Drainer) pass(ctx context.Context, node *drainingNode) (causes, error) {
	if seen, err := d.view.Nodes.Get(node.name); err == nil && !seen.Spec.Unschedulable {
		// The view may only have missed the cordon.
		if err := d.checkCordoned(ctx, node.name); err != nil {
			return nil, err
		}
	}
	left, waits, err := d.classify(node)
	if err != nil {
		return nil, err
	}
	for _, pod := range node.restarts {
		switch err := d.restart(ctx, pod); {
		case err == nil || apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		case kube.IsTransient(err):
			waits.add(cause{format: "the API server to accept the restart of %s: " + err.Error()}, nameOf(pod))
		default:
			return nil, fmt.Errorf("restart %s: %w", workloadOf(d.view, pod), err)
		}
	}
	if err := d.serveAll(ctx, node, left, waits); err != nil || len(waits) > 0 {
		return waits, err
	}
	// The view answers for as long as it can: a list on every pass would burden
	// the API server throughout a slow detachment.
	if waits := d.remains(node.name, d.view.PodsOn(node.name)); len(waits) > 0 {
		return waits, nil
	}
	if waits, err := d.leftovers(ctx, node.name); err != nil || len(waits) > 0 {
		return waits, err
	}
	return nil, d.checkCordoned(ctx, node.name)
}

// classify divides a node's pods into those to evict and those to wait for.
func (d *Drainer) classify(node *drainingNode) (batches, causes, error) {
	waits := causes{}
	found := batches{}
	node.restarts = nil
	for _, pod := range d.leaving(d.view.PodsOn(node.name)) {
		if pod.DeletionTimestamp != nil || d.wasEvicted(pod) {
			waits.add(terminating, nameOf(pod))
			continue
		}
		if time.Since(node.started) < d.rules.patience(pod) {
			waits.add(running, nameOf(pod))
			continue
		}
		if move := d.moveOf(pod); move != byEviction && !d.mustWaitForItsNode(pod) {
			waits.add(restarting, workloadOf(d.view, pod).String())
			if move == byRestart {
				node.restarts = append(node.restarts, pod)
			}
			continue
		}
		if why, refused := d.refusal(pod); refused {
			return nil, nil, &step.Failure{Summary: cannotDrain(node.name), Cause: errors.New(why.about([]string{nameOf(pod)})), Remedy: why.remedy}
		}
		own := d.batchOf(pod)
		if err := d.checkStaysAway(node, own.workload, pod); err != nil {
			return nil, nil, err
		}
		found.add(own, pod)
	}
	return found, waits, nil
}

// serveAll works on the budgets side by side, and adds to waits.
func (d *Drainer) serveAll(ctx context.Context, node *drainingNode, left batches, waits causes) error {
	d.queues.claim(node, left)
	var waitsMutex sync.Mutex
	return parallel.Each(slices.Collect(maps.Values(left)), func(b *batch) error {
		q, ahead := d.queues.of(b.key(), node)
		more, err := d.serve(ctx, q, *b, ahead)
		waitsMutex.Lock()
		defer waitsMutex.Unlock()
		for why, names := range more {
			waits[why] = append(waits[why], names...)
		}
		return err
	})
}

// leftovers asks the API server itself, since a pod that was bound just before
// the cordon may not be in the view yet.
func (d *Drainer) leftovers(ctx context.Context, node string) (causes, error) {
	var list *corev1.PodList
	err := kube.Retry(ctx, func() (err error) {
		list, err = d.cluster.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{
			FieldSelector: fields.OneTermEqualSelector("spec.nodeName", node).String(),
		})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the node's pods: %w", err)
	}
	pods := make([]*corev1.Pod, len(list.Items))
	for i := range list.Items {
		pods[i] = &list.Items[i]
	}
	return d.remains(node, pods), nil
}

// remains says what keeps a node with these pods from being drained.
func (d *Drainer) remains(node string, pods []*corev1.Pod) causes {
	waits := causes{}
	var staying []*corev1.Pod
	for _, pod := range pods {
		if d.rules.mustLeave(pod) {
			waits.add(terminating, nameOf(pod))
		} else if !finished(pod) {
			staying = append(staying, pod)
		}
	}
	for _, volume := range d.attachedVolumes(node, staying) {
		waits.add(attached, volume)
	}
	return waits
}

// leaving returns the pods that have to go, in a stable order.
func (d *Drainer) leaving(pods []*corev1.Pod) []*corev1.Pod {
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return !d.rules.mustLeave(pod) })
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return pods
}

func (d *Drainer) wasEvicted(pod *corev1.Pod) bool {
	_, evicted := d.queues.evicted.Load(pod.UID)
	return evicted
}

// HasPods reports whether a drain of the node would evict anything.
func (d *Drainer) HasPods(node string) bool { return len(d.unevictedBatches(node)) > 0 }

// IsEmpty is false also for pods that are terminating, which on a node that is down they stay.
func (d *Drainer) IsEmpty(node string) bool { return len(d.leaving(d.view.PodsOn(node))) == 0 }

// Watch returns a Drainer that follows the cluster until ctx ends.
func Watch(ctx context.Context, cluster *kube.Cluster, eviction policy.Eviction, queues *Queues) (*Drainer, error) {
	view, err := cluster.Watch(ctx)
	if err != nil {
		return nil, err
	}
	return New(ctx, cluster, view, eviction, queues)
}

// View is the cluster as the Drainer sees it.
func (d *Drainer) View() *kube.View { return d.view }
