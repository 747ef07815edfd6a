package evict

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	"restart":           "Some Deployments will be restarted",
	"do_not_disrupt":    "Some pods ask not to be disturbed",
	"dropped_requests":  "Some workloads may drop requests when their pods move",
	"undecided":         "The plan cannot tell whether some pods can move",
}

func (a *assessment) judgeWorkload(pod *corev1.Pod, b batch) {
	w := b.workload
	switch {
	case w.replicas == 1:
		a.warned.add(cause{
			kind: "single_replica", format: "Nothing serves for %s from its pod's eviction until the replacement is Ready", remedy: strings.TrimSpace(a.restartAdvice(pod, w)),
		}, w.String())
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

// restartAdvice offers eviction.restart_single_replicas where it would help, or says why it does not. It starts with a space.
func (a *assessment) restartAdvice(pod *corev1.Pod, w workload) string {
	deployment := a.singleDeployment(w)
	if deployment == nil {
		return ""
	}
	obstacle := a.restartObstacle(deployment, pod)
	if obstacle == "" && a.isHomeless(pod) {
		obstacle = "fits no other node"
	}
	switch asked := a.rules.RestartSingleReplicas; {
	case asked && obstacle != "":
		return " A Deployment that " + obstacle + " is not restarted."
	case !asked && obstacle == "":
		return " eviction.restart_single_replicas would start the new pod first."
	}
	return ""
}

// judgeWish names a pod that asks not to be disturbed. Kubernetes itself pays that no heed.
func (a *assessment) judgeWish(pod *corev1.Pod) {
	var wish string
	if metav1.HasAnnotation(pod.ObjectMeta, kube.DoNotDisruptAnnotation) {
		wish = kube.DoNotDisruptAnnotation
	} else if value := pod.Annotations[kube.SafeToEvictAnnotation]; strings.EqualFold(value, "false") {
		wish = kube.SafeToEvictAnnotation + "=" + value
	} else {
		return
	}
	why := cause{
		kind: "do_not_disrupt", format: "The drain takes %s, despite " + wish,
		remedy: fmt.Sprintf("To give such pods time, add { selector = %q, timeout = \"1h\" } to eviction.wait_for_pods.", wish),
	}
	if patience := a.rules.patience(pod); patience > 0 {
		why = cause{kind: why.kind, format: fmt.Sprintf("The drain waits up to %s for %%s", patience)}
	}
	a.warned.add(why, nameOf(pod))
}

// warnings gives one for each kind.
func (c causes) warnings() []step.Warning {
	var warnings []step.Warning
	for kind, group := range c.byKind() {
		sentences := strings.Join(append(group.firstFew(), group.remedies()), ".\n")
		warnings = append(warnings, step.Warning{Kind: kind, Objects: group.names(), Summary: cautions[kind], Detail: strings.TrimSpace(sentences)})
	}
	return warnings
}
