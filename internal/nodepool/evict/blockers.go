package evict

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// The warnings' summaries, by kind.
var cautions = map[string]string{
	"single_replica":    "A single replica means downtime",
	"no_budget":         "Some workloads have no PodDisruptionBudget",
	"unhealthy":         "Pods that are not Ready may hold up the roll",
	"node_bound_volume": "Some pods have node-bound volumes",
	"pending":           "Some pods will wait for their node",
	"undecided":         "The plan cannot tell whether some pods can move",
}

// assessment collects findings by cause.
type assessment struct {
	*Drainer
	blockedPods, blockedNodes, warned causes
	allowances                        map[types.UID]allowance
	judged                            map[types.UID]bool
}

func (d *Drainer) newAssessment() *assessment {
	return &assessment{d, causes{}, causes{}, causes{}, map[types.UID]allowance{}, map[types.UID]bool{}}
}

// Assess looks at the pods of the given nodes, and changes nothing. Its error
// holds one failure for each cause that no amount of waiting would remove.
func (d *Drainer) Assess(nodes []string) ([]step.Warning, error) {
	a := d.newAssessment()
	a.judgeNodes(nodes)
	return a.findings()
}

func (a *assessment) judgeNodes(nodes []string) {
	bare := map[types.UID][]*corev1.Pod{}
	for _, node := range nodes {
		for _, pod := range a.leaving(a.view.PodsOn(node)) {
			if pod.DeletionTimestamp != nil {
				continue
			}
			if b, ok := a.judgePod(pod); ok && b.budget != nil && b.workload.kind == "Pod" && ready(pod) {
				bare[b.key()] = append(bare[b.key()], pod)
				if allowed := a.allowanceOf(b.budget).pods; len(bare[b.key()]) > allowed {
					a.block(pod, node, cause{
						kind: "budget",
						format: fmt.Sprintf("PodDisruptionBudget %s allows %s (%s), and nothing replaces a bare pod, which blocks %%s",
							nameOf(b.budget), step.Count(allowed, "disruption"), kube.BudgetTerms(b.budget.Spec)),
						remedy: "Loosen the budget or give the pods a controller, then apply again.",
					})
				}
			}
		}
	}
}

// judgePod reports whether the pod can be evicted, and under which budget.
func (a *assessment) judgePod(pod *corev1.Pod) (batch, bool) {
	b := a.batchOf(pod)
	why, blocked := a.refusal(pod)
	if !blocked && a.namesItsNode(pod) {
		why, blocked = cause{
			kind:   "nowhere_to_go",
			format: "The template of %s sets nodeName, so each replacement would land on the cordoned node",
			remedy: "Use a node selector instead, or list the pods in eviction.skip_pods, then apply again.",
		}, true
	}
	if !blocked && b.budget != nil && (ready(pod) || !alwaysAllowsUnhealthy(b.budget)) {
		why, blocked = a.allowanceOf(b.budget).never(b.budget, pod)
		if opening := a.operatorMayOpen(b.budget, pod); blocked && opening != "" {
			a.warned.add(cause{
				kind:   "undecided",
				format: fmt.Sprintf("PodDisruptionBudget %s (%s) blocks %%s unless %s", nameOf(b.budget), kube.BudgetTerms(b.budget.Spec), opening),
				remedy: "The drain waits for that until eviction.timeout.",
			}, nameOf(pod))
			return b, false
		}
	}
	if blocked {
		a.block(pod, pod.Spec.NodeName, why)
		return b, false
	}
	if !a.judged[b.workload.uid] {
		a.judged[b.workload.uid] = true
		a.judgeWorkload(b)
	}
	return b, true
}

// operatorMayOpen says what might free a pod from a budget that allows nothing. Operators
// hold a primary or a storage node that way, and let go when its node is cordoned.
func (d *Drainer) operatorMayOpen(budget *policyv1.PodDisruptionBudget, pod *corev1.Pod) string {
	if owner := metav1.GetControllerOfNoCopy(budget); owner != nil {
		return "the operator of " + owner.Kind + " " + owner.Name + " makes way"
	}
	if d.mayFinish(pod) {
		return "the work finishes first"
	}
	return ""
}

// mayFinish reports whether a pod can end by itself, and the drain gives it time to.
func (d *Drainer) mayFinish(pod *corev1.Pod) bool {
	return pod.Spec.RestartPolicy != corev1.RestartPolicyAlways && d.rules.patience(pod) > 0
}

// namesItsNode reports whether a pod's replacement would bypass the scheduler, and with it the cordon.
func (d *Drainer) namesItsNode(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return false
	}
	if set, err := d.view.ReplicaSets.ReplicaSets(pod.Namespace).Get(owner.Name); err == nil && set.UID == owner.UID {
		return set.Spec.Template.Spec.NodeName == pod.Spec.NodeName
	}
	set, err := d.view.StatefulSets.StatefulSets(pod.Namespace).Get(owner.Name)
	return err == nil && set.UID == owner.UID && set.Spec.Template.Spec.NodeName == pod.Spec.NodeName
}

func (a *assessment) judgeWorkload(b batch) {
	w := b.workload
	switch {
	case w.replicas == 1:
		a.warned.add(cause{kind: "single_replica", format: "Nothing serves for %s from its pod's eviction until the replacement is Ready"}, w.String())
	case b.budget == nil && w.kind != "Job" && w.kind != "Pod":
		a.warned.add(cause{kind: "no_budget", format: "Only one pod at a time is taken from %s"}, w.String())
	}
	const remedy = "The drain waits for them until eviction.timeout."
	switch {
	case b.budget != nil && b.budget.Status.DisruptionsAllowed == 0 && b.budget.Status.CurrentHealthy < b.budget.Status.ExpectedPods:
		a.warned.add(cause{kind: "unhealthy", format: "PodDisruptionBudget %s allows no disruption now", remedy: remedy}, nameOf(b.budget))
	case b.budget == nil && w.replicas > 1 && a.readyPods(w) < w.replicas:
		a.warned.add(cause{kind: "unhealthy", format: "%s has no budget, and is short of Ready pods", remedy: remedy}, w.String())
	}
}

func (a *assessment) allowanceOf(budget *policyv1.PodDisruptionBudget) allowance {
	if _, known := a.allowances[budget.UID]; !known {
		a.allowances[budget.UID] = allowanceOf(a.view, budget)
	}
	return a.allowances[budget.UID]
}

func (a *assessment) block(pod *corev1.Pod, node string, why cause) {
	a.blockedPods.add(why, nameOf(pod))
	a.blockedNodes.add(why, node)
}

// findings gives a warning for each kind, and a failure for each cause.
func (a *assessment) findings() ([]step.Warning, error) {
	var warnings []step.Warning
	for kind, group := range a.warned.byKind() {
		warnings = append(warnings, step.Warning{
			Kind: kind, Objects: group.names(), Summary: cautions[kind], Detail: strings.TrimSpace(group.summary() + ".\n" + group.remedies()),
		})
	}
	var failures []error
	for _, why := range a.blockedPods.sorted() {
		failures = append(failures, &step.Failure{
			Kind:    why.kind,
			Objects: causes{why: a.blockedPods[why]}.names(),
			Summary: cannotDrain(a.blockedNodes[why]...),
			Cause:   errors.New(why.about(a.blockedPods[why])),
			Remedy:  why.remedy,
		})
	}
	return warnings, errors.Join(failures...)
}

// refusal says why a pod cannot be evicted at all, if it cannot.
func (d *Drainer) refusal(pod *corev1.Pod) (cause, bool) {
	if budgets := d.budgetsOf(pod); len(budgets) > 1 {
		return overlap(budgets), true
	}
	return d.rules.lacksConsent(pod)
}

func cannotDrain(nodes ...string) string {
	noun := "Node"
	if len(nodes) > 1 {
		noun = "Nodes"
	}
	return strings.Join([]string{noun, step.Names(nodes), "cannot be drained"}, " ")
}
