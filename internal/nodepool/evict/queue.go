package evict

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

const (
	// retryAfter spaces out attempts that no change in the budget has invited.
	retryAfter = 2 * time.Second
	// askOperatorEvery spaces out the attempts by which an operator learns of a drain, as kubectl does.
	askOperatorEvery = 5 * time.Second
)

// batch is the pods of one node that share a budget. Without a
// PodDisruptionBudget, their workload is held to one pod unavailable.
type batch struct {
	budget   *policyv1.PodDisruptionBudget
	workload workload
	pods     []*corev1.Pod
}

func (b batch) key() types.UID {
	if b.budget != nil {
		return b.budget.UID
	}
	return b.workload.uid
}

func (b batch) version() string {
	if b.budget == nil {
		return ""
	}
	return b.budget.ResourceVersion
}

// batches are by key.
type batches map[types.UID]*batch

func (all batches) add(own batch, pod *corev1.Pod) {
	if all[own.key()] == nil {
		all[own.key()] = &own
	}
	all[own.key()].pods = append(all[own.key()].pods, pod)
}

// queue is the one place from which a budget's pods are evicted, whatever
// their node. It remembers what the view may not show yet.
type queue struct {
	mutex sync.Mutex
	// spent counts the evictions since the budget had this version.
	version string
	spent   int
	// owed is how many pods a workload of an unknown kind had before its last eviction.
	owed    int
	refused map[types.UID]refusal
}

type refusal struct {
	version string
	at      time.Time
	why     cause
	// byOperator means that the pod surely stays, until an operator makes way.
	byOperator bool
}

// serve evicts as many of the batch's pods as its budget allows now, and says
// why each of the others stays. Ready pods wait while another node is ahead.
func (d *Drainer) serve(ctx context.Context, q *queue, b batch, ahead string) (causes, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.version != b.version() {
		q.version, q.spent = b.version(), 0
	}

	waits := causes{}
	for _, pod := range b.pods {
		if why, held := d.holdsBack(q, b, pod, ahead); held {
			waits.add(why, nameOf(pod))
			continue
		}
		why, err := d.attempt(ctx, q, b, pod)
		if err != nil {
			return nil, err
		}
		waits.add(why, nameOf(pod))
	}
	return waits, nil
}

// attempt asks for one eviction, and says what the pod waits for next.
func (d *Drainer) attempt(ctx context.Context, q *queue, b batch, pod *corev1.Pod) (cause, error) {
	// An operator that has held a pod back may have started another, which is no part of
	// the workload's size. And one that runs a pod to its end need not replace it.
	isTask := pod.Spec.RestartPolicy != corev1.RestartPolicyAlways && slices.ContainsFunc(pod.OwnerReferences, isCustom)
	size := 0
	if b.budget == nil && !b.workload.sizeKnown() && !q.refused[pod.UID].byOperator && !isTask {
		size = len(d.unevicted(b.workload))
	}
	err := d.evict(ctx, pod)
	if err == nil || apierrors.IsNotFound(err) && !isDenial(err) {
		d.queues.evicted.Store(pod.UID, struct{}{})
		if q.owed = max(q.owed, size); err == nil && ready(pod) {
			q.spent++
		}
		return terminating, nil
	}

	operator, budgets := d.operatorOf(pod), d.budgetsOf(pod)
	last := refusal{version: q.version, at: time.Now(), why: cause{format: "the eviction of %s, which the API server refuses: " + err.Error()}}
	switch {
	case isDenial(err) && (operator != "" || d.webhooks.forbidden || kube.IsTransient(err)):
		last.byOperator = true
	case !kube.IsTransient(err) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return cause{}, fmt.Errorf("evict %s: %w", nameOf(pod), err)
	case len(budgets) > 1:
		last.why, last.byOperator = cause{format: "only one of the PodDisruptionBudgets of %s to be left"}, true
	case b.budget != nil && apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause):
		last.why, last.byOperator = exhausted(b.budget, pod), operator != ""
	}
	if last.byOperator && operator != "" {
		last.why.remedy = "Find why " + operator + " has not made way, or raise eviction.timeout."
	}
	q.refused[pod.UID] = last
	return last.why, nil
}

// holdsBack spares the API server the attempts that it would refuse. For a
// workload with no budget, it is the only guard.
func (d *Drainer) holdsBack(q *queue, b batch, pod *corev1.Pod, ahead string) (cause, bool) {
	shut := b.budget != nil && int(b.budget.Status.DisruptionsAllowed) <= q.spent
	if last := q.refused[pod.UID]; last.byOperator && time.Since(last.at) < askOperatorEvery && (shut && ready(pod) || last.version == q.version) {
		return last.why, true
	}
	for _, other := range b.pods {
		// The outcome of a failed request is unknown, so it stops the Ready pods
		// behind it too, until the view has had time to show it.
		last := q.refused[other.UID]
		if !last.byOperator && last.version == q.version && time.Since(last.at) < retryAfter && (other == pod || ready(other) && ready(pod)) {
			return last.why, true
		}
	}
	switch {
	case !ready(pod):
		// Only the API server can tell what the budget makes of an unready pod.
		return cause{}, false
	case shut:
		return exhausted(b.budget, pod), d.operatorOf(pod) == ""
	case b.budget == nil:
		if healthy, size := d.health(q, b.workload); healthy < size {
			return cause{
				format: fmt.Sprintf("%s, which has no budget and %d of %d pods Ready, before %%s goes", b.workload, healthy, size),
				remedy: "Find why the workload's other pods are not Ready, or give it a PodDisruptionBudget that allows more.",
			}, true
		}
	}
	return cause{format: "node " + ahead + ", which shares the budget of %s"}, ahead != ""
}

// health counts a workload's Ready pods against the number that it should have.
func (d *Drainer) health(q *queue, w workload) (healthy, size int) {
	if w.kind == "Job" {
		// Its pods end by themselves, so a missing one says nothing.
		return 0, 0
	}
	pods := d.unevicted(w)
	for _, pod := range pods {
		if ready(pod) {
			healthy++
		}
	}
	if w.sizeKnown() {
		return healthy, w.replicas
	}
	if healthy >= q.owed {
		q.owed = 0
	}
	return healthy, max(q.owed, len(pods))
}

func (d *Drainer) unevicted(w workload) []*corev1.Pod {
	return slices.DeleteFunc(w.livePods(d.view), d.wasEvicted)
}

func (d *Drainer) evict(ctx context.Context, pod *corev1.Pod) error {
	// A StatefulSet's replacement has the same name, and must not go instead.
	options := metav1.NewPreconditionDeleteOptions(string(pod.UID))
	if grace := time.Duration(d.rules.GracePeriod); grace > 0 {
		// Rounded up, since zero would remove the pod before it has stopped.
		options.GracePeriodSeconds = new(int64((grace + time.Second - 1) / time.Second))
	}
	eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}, DeleteOptions: options}
	// The client would obey a Retry-After of ten seconds; the watch knows sooner.
	return d.cluster.CoreV1().RESTClient().Post().
		Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("eviction").
		MaxRetries(0).Body(eviction).Do(ctx).Error()
}
