package kube

import (
	"errors"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// A drain asks these after every change, so their cost must not grow with the cluster.
const (
	byNode       = "node"
	byController = "controller"
	byLabel      = "label"
)

func (v *View) addIndexes() error {
	return errors.Join(
		addIndex(v.pods, byNode, func(pod *corev1.Pod) string { return pod.Spec.NodeName }),
		addIndex(v.pods, byController, controllerKey[*corev1.Pod]),
		addIndex(v.replicaSets, byController, controllerKey[*appsv1.ReplicaSet]),
		addIndex(v.budgets, byLabel, requiredLabelKey),
	)
}

// PodsOn returns the pods that are bound to a node.
func (v *View) PodsOn(node string) []*corev1.Pod { return indexed[*corev1.Pod](v.pods, byNode, node) }

// PodsUnder returns the pods that an object controls, itself or through ReplicaSets. A bare pod is under itself.
func (v *View) PodsUnder(uid types.UID) []*corev1.Pod {
	pods := indexed[*corev1.Pod](v.pods, byController, string(uid))
	for _, set := range indexed[*appsv1.ReplicaSet](v.replicaSets, byController, string(uid)) {
		if set.UID != uid {
			pods = append(pods, indexed[*corev1.Pod](v.pods, byController, string(set.UID))...)
		}
	}
	return pods
}

// BudgetsThatMayMatch leaves out most of those that do not select the pod, and none that do. They are in order of name.
func (v *View) BudgetsThatMayMatch(pod *corev1.Pod) []*policyv1.PodDisruptionBudget {
	budgets := indexed[*policyv1.PodDisruptionBudget](v.budgets, byLabel, pod.Namespace)
	for name, value := range pod.Labels {
		budgets = append(budgets, indexed[*policyv1.PodDisruptionBudget](v.budgets, byLabel, labelKey(pod.Namespace, name, value))...)
	}
	// One whose selector changes meanwhile could be found twice.
	slices.SortFunc(budgets, func(a, b *policyv1.PodDisruptionBudget) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(budgets, func(a, b *policyv1.PodDisruptionBudget) bool { return a.Name == b.Name })
}

func controllerKey[T metav1.Object](object T) string {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return string(owner.UID)
	}
	return string(object.GetUID())
}

// requiredLabelKey is that of one label which the budget's pods must have, or else its namespace.
func requiredLabelKey(budget *policyv1.PodDisruptionBudget) string {
	if budget.Spec.Selector == nil || len(budget.Spec.Selector.MatchLabels) == 0 {
		return budget.Namespace
	}
	required := budget.Spec.Selector.MatchLabels
	name := slices.Max(slices.Collect(maps.Keys(required)))
	return labelKey(budget.Namespace, name, required[name])
}

func labelKey(namespace, name, value string) string { return namespace + " " + name + "=" + value }

// addIndex and indexed give types to client-go's caches, which have none.
func addIndex[T metav1.Object](indexer cache.Indexer, name string, key func(T) string) error {
	return indexer.AddIndexers(cache.Indexers{name: func(object any) ([]string, error) {
		if typed, ok := object.(T); ok {
			return []string{key(typed)}, nil
		}
		return nil, nil
	}})
}

func indexed[T metav1.Object](indexer cache.Indexer, name, key string) []T {
	objects, _ := indexer.ByIndex(name, key) // Fails only for an unknown index.
	found := make([]T, 0, len(objects))
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}
