package kube_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

func TestNoBudgetThatSelectsAPodIsLeftOut(t *testing.T) {
	t.Parallel()
	cluster := lab.Shared(t)
	namespace := cluster.NewNamespace(t)
	for name, selector := range map[string]*metav1.LabelSelector{
		"all":        {},
		"both":       {MatchLabels: map[string]string{"app": "web", "tier": ""}},
		"expression": {MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "role", Operator: metav1.LabelSelectorOpDoesNotExist}}},
		"one":        {MatchLabels: map[string]string{"app": "web"}},
		"other":      {MatchLabels: map[string]string{"app": "db"}},
	} {
		budget := &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: policyv1.PodDisruptionBudgetSpec{Selector: selector}}
		_, err := cluster.Client.PolicyV1().PodDisruptionBudgets(namespace).Create(t.Context(), budget, metav1.CreateOptions{})
		require.NoError(t, err)
	}
	view, pod := watch(t), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: map[string]string{"app": "web", "tier": ""}}}
	require.NoError(t, view.Until(t.Context(), patience, func(context.Context) (string, error) {
		if all, err := view.Budgets.PodDisruptionBudgets(namespace).List(labels.Everything()); len(all) < 5 {
			return "the budgets", err
		}
		return "", nil
	}))

	var names []string
	for _, budget := range view.BudgetsThatMayMatch(pod) {
		names = append(names, budget.Name)
	}
	assert.Equal(t, []string{"all", "both", "expression", "one"}, names)
}
