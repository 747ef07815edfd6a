package drain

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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

var (
	terminating = cause{format: "%s to terminate", remedy: "Look at the pods' finalizers, and at the node's kubelet."}
	running     = cause{format: "%s to finish"}
	attached    = cause{format: "volume %s to detach", remedy: "Look at the storage driver."}
)

// Drainer drains any number of nodes at once, with one queue for each budget.
type Drainer struct {
	cluster *kube.Cluster
	view    *kube.View
	rules   rules
	// evicted holds the UIDs of pods that the view may still show as running.
	evicted sync.Map

	mutex     sync.Mutex
	queues    map[types.UID]*queue
	selectors map[generation]labels.Selector
	// line has the nodes being drained, earliest first. The earliest gets each
	// budget's room, so that one node is done soon rather than all of them late.
	line []*drainingNode
}

type drainingNode struct {
	name    string
	started time.Time
	// batches are what it still has to evict, as of its last pass.
	batches batches
}

// New returns a Drainer that works from the given view.
func New(cluster *kube.Cluster, view *kube.View, policy Policy) (*Drainer, error) {
	compiled, err := policy.compile()
	if err != nil {
		return nil, err
	}
	return &Drainer{cluster: cluster, view: view, rules: compiled, queues: map[types.UID]*queue{}, selectors: map[generation]labels.Selector{}}, nil
}

// Drain returns once the pods of a cordoned node are gone and their volumes
// are detached. It never deletes a pod.
func (d *Drainer) Drain(ctx context.Context, name string) error {
	node := &drainingNode{name: name, started: time.Now()}
	// It joins the line with all its claims. Otherwise two nodes could each take
	// one budget's room with a node-bound pod, and wait for the other's for ever.
	var err error
	if node.batches, _, err = d.classify(node); err != nil {
		return err
	}
	d.mutex.Lock()
	d.line = append(d.line, node)
	d.mutex.Unlock()
	defer func() {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.line = slices.DeleteFunc(d.line, func(other *drainingNode) bool { return other == node })
	}()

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
	left, waits, err := d.classify(node)
	if err != nil {
		return nil, err
	}
	if err := d.serveAll(ctx, node, left, waits); err != nil || len(waits) > 0 {
		return waits, err
	}
	// The view answers for as long as it can: a list on every pass would burden
	// the API server throughout a slow detachment.
	if waits := d.remains(node.name, d.view.PodsOn(node.name)); len(waits) > 0 {
		return waits, nil
	}
	return d.leftovers(ctx, node.name)
}

// classify divides a node's pods into those to evict and those to wait for.
func (d *Drainer) classify(node *drainingNode) (batches, causes, error) {
	waits := causes{}
	found := batches{}
	for _, pod := range d.leaving(d.view.PodsOn(node.name)) {
		if pod.DeletionTimestamp != nil || d.wasEvicted(pod) {
			waits.add(terminating, nameOf(pod))
			continue
		}
		if time.Since(node.started) < d.rules.patience(pod) {
			waits.add(running, nameOf(pod))
			continue
		}
		if why, refused := d.refusal(pod); refused {
			return nil, nil, &step.Failure{Summary: cannotDrain(node.name), Cause: errors.New(why.about([]string{nameOf(pod)})), Remedy: why.remedy}
		}
		found.add(d.batchOf(pod), pod)
	}
	return found, waits, nil
}

// serveAll works on the budgets side by side, and adds to waits.
func (d *Drainer) serveAll(ctx context.Context, node *drainingNode, left batches, waits causes) error {
	d.mutex.Lock()
	node.batches = left
	d.mutex.Unlock()

	var waitsMutex sync.Mutex
	return parallel.Each(slices.Collect(maps.Values(left)), func(b *batch) error {
		q, ahead := d.queueFor(b.key(), node)
		more, err := d.serve(ctx, q, *b, ahead)
		waitsMutex.Lock()
		defer waitsMutex.Unlock()
		for why, names := range more {
			waits[why] = append(waits[why], names...)
		}
		return err
	})
}

// queueFor returns a budget's queue, and any earlier node that waits in it.
func (d *Drainer) queueFor(key types.UID, node *drainingNode) (q *queue, ahead string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.queues[key] == nil {
		d.queues[key] = &queue{refused: map[types.UID]refusal{}}
	}
	for _, earlier := range d.line[:slices.Index(d.line, node)] {
		if earlier.batches[key] != nil {
			return d.queues[key], earlier.name
		}
	}
	return d.queues[key], ""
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
	_, evicted := d.evicted.Load(pod.UID)
	return evicted
}
