package evict

import (
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// An operator often keeps a budget shut, and makes way once it sees a cordon, a pod that is down, or an attempt to evict.

// operatorOf names what may yet free a pod from its budgets, or is empty if nothing is in sight.
func (d *Drainer) operatorOf(pod *corev1.Pod) string {
	if operator := d.ownOperatorOf(pod); operator != "" {
		return operator
	}
	return d.webhooks.seeing(pod.Namespace)
}

// ownOperatorOf goes by the pod and its budgets alone, since a webhook may serve the whole cluster.
func (d *Drainer) ownOperatorOf(pod *corev1.Pod) string {
	budgets := d.budgetsOf(pod)
	var owners []metav1.OwnerReference
	for _, budget := range budgets {
		owners = append(owners, budget.OwnerReferences...)
	}
	owners = slices.Concat(owners, pod.OwnerReferences, workloadOf(d.view, pod).owners)
	if i := slices.IndexFunc(owners, isCustom); i >= 0 {
		return "the operator of " + owners[i].Kind + " " + owners[i].Name
	}
	if template := templateOf(d.view, pod); template != nil {
		given := labels.Merge(template.Labels, nil)
		for _, key := range builtInLabels {
			if value, ok := pod.Labels[key]; ok {
				given[key] = value
			}
		}
		if slices.ContainsFunc(budgets, func(budget *policyv1.PodDisruptionBudget) bool { return !d.selectorOf(budget).Matches(given) }) {
			return "the operator that labels the pods"
		}
	}
	return ""
}

// builtInLabels are put on pods by Kubernetes itself.
var builtInLabels = []string{
	appsv1.ControllerRevisionHashLabelKey, appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel, corev1.LabelTopologyZone, corev1.LabelTopologyRegion,
}

func isCustom(owner metav1.OwnerReference) bool {
	return !scheme.Scheme.IsGroupRegistered(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group)
}

// isDenial reports whether an admission webhook or policy refused a request. Each chooses its own status code.
func isDenial(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && (strings.Contains(status.Error(), "denied the request") || strings.Contains(status.Error(), "denied request"))
}
