package evict

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// assessment collects findings by cause.
type assessment struct {
	*Drainer
	blockedPods, blockedNodes, warned causes
	allowances                        map[types.UID]allowance
	judged                            map[types.UID]bool
	// restarted holds the namespaces of the Deployments to restart.
	restarted map[string]bool
}

func (d *Drainer) newAssessment() *assessment {
	return &assessment{d, causes{}, causes{}, causes{}, map[types.UID]allowance{}, map[types.UID]bool{}, map[string]bool{}}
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
					a.blockByBudget(pod, node, cause{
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
	a.judgeWish(pod)
	if a.restarts(pod) {
		a.restarted[pod.Namespace] = true
		a.warned.add(cause{kind: "restart", format: "For a moment, two copies run of %s"}, b.workload.String())
		return b, false
	}
	why, blocked := a.refusal(pod)
	if !blocked && a.namesItsNode(pod) {
		why, blocked = cause{
			kind:   "nowhere_to_go",
			format: "The template of %s sets nodeName, so each replacement would land on the cordoned node",
			remedy: "Use a node selector instead, or list the pods in eviction.skip_pods, then apply again.",
		}, true
	}
	if blocked {
		a.block(pod, pod.Spec.NodeName, why)
		return b, false
	}
	if budgets := a.budgetsOf(pod); len(budgets) > 1 {
		a.blockByBudget(pod, pod.Spec.NodeName, overlap(budgets))
		return b, false
	}
	if b.budget != nil && (ready(pod) || !alwaysAllowsUnhealthy(b.budget)) {
		if why, shut := a.allowanceOf(b.budget).never(b.budget, pod); shut {
			a.judgeShut(pod, b, why)
			return b, false
		}
	}
	if !a.judged[b.workload.uid] {
		a.judged[b.workload.uid] = true
		a.judgeWorkload(pod, b)
	}
	return b, true
}

// restarts reports whether the drain would move the pod by a restart, which needs a place for the new one.
func (a *assessment) restarts(pod *corev1.Pod) bool {
	return a.moveOf(pod) != byEviction && !a.isHomeless(pod)
}

// judgeShut takes a pod whose budget allows nothing.
func (a *assessment) judgeShut(pod *corev1.Pod, b batch, why cause) {
	opening := "the work finishes first"
	if operator := a.operatorOf(pod); operator != "" {
		opening = operator + " makes way"
	} else if !a.mayFinish(pod) {
		why.remedy += a.restartAdvice(pod, b.workload) + a.webhooks.caveat()
		a.block(pod, pod.Spec.NodeName, why)
		return
	}
	a.warned.add(cause{
		kind:   "undecided",
		format: fmt.Sprintf("PodDisruptionBudget %s (%s) blocks %%s unless %s", nameOf(b.budget), kube.BudgetTerms(b.budget.Spec), opening),
		remedy: waitsForOpening,
	}, nameOf(pod))
}

const waitsForOpening = "The drain waits for that until eviction.timeout."

// blockByBudget only warns if an operator may yet change the pod's budgets.
func (a *assessment) blockByBudget(pod *corev1.Pod, node string, why cause) {
	if operator := a.operatorOf(pod); operator != "" {
		a.warned.add(cause{kind: "undecided", format: why.format + ", unless " + operator + " makes way", remedy: waitsForOpening}, nameOf(pod))
		return
	}
	why.remedy += a.webhooks.caveat()
	a.block(pod, node, why)
}

// mayFinish reports whether a pod can end by itself, and the drain gives it time to.
func (d *Drainer) mayFinish(pod *corev1.Pod) bool {
	return pod.Spec.RestartPolicy != corev1.RestartPolicyAlways && d.rules.patience(pod) > 0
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

// findings gives the warnings, and a failure for each cause.
func (a *assessment) findings() ([]step.Warning, error) {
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
	return a.warned.warnings(), errors.Join(failures...)
}

func cannotDrain(nodes ...string) string {
	noun := "Node"
	if len(nodes) > 1 {
		noun = "Nodes"
	}
	return strings.Join([]string{noun, step.Names(nodes), "cannot be drained"}, " ")
}

// namesItsNode reports whether a pod's replacement would bypass the scheduler, and with it the cordon.
func (d *Drainer) namesItsNode(pod *corev1.Pod) bool {
	template := templateOf(d.view, pod)
	return template != nil && template.Spec.NodeName == pod.Spec.NodeName
}

// refusal says why a pod cannot leave at all, if it cannot.
func (d *Drainer) refusal(pod *corev1.Pod) (cause, bool) {
	if budgets := d.budgetsOf(pod); len(budgets) > 1 && d.operatorOf(pod) == "" {
		why := overlap(budgets)
		why.remedy += d.webhooks.caveat()
		return why, true
	}
	return d.rules.lacksConsent(pod)
}
