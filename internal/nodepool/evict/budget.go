package evict

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// budgetsOf returns the budgets that the API server consults to evict a pod.
func (d *Drainer) budgetsOf(pod *corev1.Pod) []*policyv1.PodDisruptionBudget {
	if pod.Status.Phase == corev1.PodPending {
		return nil
	}
	return slices.DeleteFunc(d.view.BudgetsThatMayMatch(pod), func(budget *policyv1.PodDisruptionBudget) bool {
		return !d.selectorOf(budget).Matches(labels.Set(pod.Labels))
	})
}

// selectorOf parses each once, since a drain matches its pods again after every change.
func (d *Drainer) selectorOf(budget *policyv1.PodDisruptionBudget) labels.Selector {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	key := generation{budget.UID, budget.Generation}
	if d.selectors[key] == nil {
		d.selectors[key] = kube.Selector(budget.Spec.Selector)
	}
	return d.selectors[key]
}

type generation struct {
	uid    types.UID
	number int64
}

// batchOf is the batch to which a pod belongs, with no pod in it.
func (d *Drainer) batchOf(pod *corev1.Pod) batch {
	b := batch{workload: workloadOf(d.view, pod)}
	if budgets := d.budgetsOf(pod); len(budgets) > 0 {
		b.budget = budgets[0]
	}
	return b
}

func overlap(budgets []*policyv1.PodDisruptionBudget) cause {
	names := make([]string, len(budgets))
	for i, budget := range budgets {
		names[i] = nameOf(budget)
	}
	return cause{
		kind:   "overlapping_budgets",
		format: "More than one PodDisruptionBudget (" + step.Names(names) + ") matches %s, and Kubernetes evicts no such pod",
		remedy: "Narrow the selectors so that each pod has one budget, then apply again.",
	}
}

// allowance is what a budget would allow with every replica that it covers healthy.
type allowance struct {
	pods, covered int
	// unscalable is a controller whose replicas the budget needs, and Kubernetes cannot read.
	unscalable string
}

func allowanceOf(view *kube.View, budget *policyv1.PodDisruptionBudget) (a allowance) {
	condition := meta.FindStatusCondition(budget.Status.Conditions, policyv1.DisruptionAllowedCondition)
	syncFails := condition != nil && condition.Reason == policyv1.SyncFailedReason
	owners, matched := map[types.UID]workload{}, map[types.UID]int{}
	for _, pod := range kube.Listed(view.Pods.Pods(budget.Namespace).List(kube.Selector(budget.Spec.Selector))) {
		owner := workloadOf(view, pod)
		if kube.NeedsScale(budget.Spec) && (owner.kind == "Job" || owner.kind == "DaemonSet" || syncFails && !owner.sizeKnown() && owner.kind != "Pod") {
			a.unscalable = max(a.unscalable, owner.String())
		}
		// Where the size is unknown, a terminating pod stands for its replacement.
		if !finished(pod) && (pod.DeletionTimestamp == nil || !owner.sizeKnown()) {
			owners[owner.uid] = owner
			matched[owner.uid]++
		}
	}
	// A budget may cover part of a workload, such as a database's primary, and
	// Kubernetes still measures it against the whole.
	expected := 0
	for uid, owner := range owners {
		switch {
		case owner.kind == "Pod":
			a.covered++
		case !owner.sizeKnown():
			expected, a.covered = expected+matched[uid], a.covered+matched[uid]
		case matched[uid] < owner.replicas && matched[uid] < len(owner.livePods(view)):
			expected, a.covered = expected+owner.replicas, a.covered+matched[uid]
		default:
			expected, a.covered = expected+owner.replicas, a.covered+owner.replicas
		}
	}
	a.pods = kube.Allowance(budget.Spec, a.covered, expected)
	return a
}

// never says why no amount of waiting would let a pod go, if none would.
func (a allowance) never(budget *policyv1.PodDisruptionBudget, pod *corev1.Pod) (cause, bool) {
	const format = "PodDisruptionBudget %s can never allow a disruption (%s, %s), which blocks %%s"
	name, terms := nameOf(budget), kube.BudgetTerms(budget.Spec)
	// Kubernetes lets an unready pod go while the others meet the budget.
	if status := budget.Status; !ready(pod) && status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy {
		return cause{}, false
	}
	if a.unscalable != "" {
		return cause{
			kind:   "budget",
			format: fmt.Sprintf(format, name, terms, "and "+a.unscalable+" has no replicas to measure it against"),
			remedy: "Narrow its selector, or give it a whole number for minAvailable, then apply again.",
		}, true
	}
	return cause{
		kind:   "budget",
		format: fmt.Sprintf(format, name, terms, step.Count(a.covered, "replica")),
		remedy: "Loosen the budget or add a replica, then apply again.",
	}, a.pods <= 0
}

func alwaysAllowsUnhealthy(budget *policyv1.PodDisruptionBudget) bool {
	return ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow
}

func exhausted(budget *policyv1.PodDisruptionBudget, pod *corev1.Pod) cause {
	numbers := fmt.Sprintf("PodDisruptionBudget %s, which allows 0 disruptions (%s, %d of %d healthy)",
		nameOf(budget), kube.BudgetTerms(budget.Spec), budget.Status.CurrentHealthy, budget.Status.ExpectedPods)
	if !ready(pod) && !alwaysAllowsUnhealthy(budget) {
		return cause{
			format: numbers + " and blocks the unready %s",
			remedy: "Mend the unready pods, or set the budget's unhealthyPodEvictionPolicy to AlwaysAllow.",
		}
	}
	remedy := "Loosen the budget or add a replica."
	if budget.Status.CurrentHealthy < budget.Status.ExpectedPods {
		remedy = "Find why the budget's other pods are not Ready, or loosen the budget."
	}
	return cause{format: numbers + " and blocks %s", remedy: remedy}
}
