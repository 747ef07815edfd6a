package evict

import (
	"context"
	"fmt"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
)

// webhooks are those that were registered for evictions as the Drainer began.
type webhooks struct {
	// forbidden means that the provider may not list them.
	forbidden bool
	// selectors pick each one's namespaces, by its name.
	selectors  map[string]labels.Selector
	namespaces map[string]labels.Set
}

func findWebhooks(ctx context.Context, cluster *kube.Cluster) (webhooks, error) {
	found := webhooks{selectors: map[string]labels.Selector{}, namespaces: map[string]labels.Set{}}
	err := kube.Retry(ctx, func() error { return found.read(ctx, cluster) })
	if found.forbidden = apierrors.IsForbidden(err); err != nil && !found.forbidden {
		return found, fmt.Errorf("list the admission webhooks: %w", err)
	}
	return found, nil
}

func (w *webhooks) read(ctx context.Context, cluster *kube.Cluster) error {
	validating, err := cluster.AdmissionregistrationV1().ValidatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, configuration := range validating.Items {
		for _, hook := range configuration.Webhooks {
			w.add(hook.Name, hook.Rules, hook.NamespaceSelector)
		}
	}
	mutating, err := cluster.AdmissionregistrationV1().MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, configuration := range mutating.Items {
		for _, hook := range configuration.Webhooks {
			w.add(hook.Name, hook.Rules, hook.NamespaceSelector)
		}
	}
	if len(w.selectors) == 0 {
		return nil
	}
	namespaces, err := cluster.CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, namespace := range namespaces.Items {
		w.namespaces[namespace.Name] = namespace.Labels
	}
	return nil
}

// add leaves out a webhook that takes every resource, as a policy engine does.
func (w *webhooks) add(name string, rules []admissionv1.RuleWithOperations, namespaces *metav1.LabelSelector) {
	if slices.ContainsFunc(rules, func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.Resources, "pods/eviction") && !slices.Contains(rule.Resources, "*")
	}) {
		w.selectors[name] = kube.Selector(namespaces)
	}
}

// seeing names a webhook that sees the evictions of a namespace, if any does.
func (w *webhooks) seeing(namespace string) string {
	for _, name := range slices.Sorted(maps.Keys(w.selectors)) {
		if w.selectors[name].Matches(labels.Merge(w.namespaces[namespace], labels.Set{corev1.LabelMetadataName: namespace})) {
			return "admission webhook " + name
		}
	}
	return ""
}

// caveat ends the remedy for a pod that no operator in sight would free.
func (w *webhooks) caveat() string {
	if !w.forbidden {
		return ""
	}
	return " The provider could not look for an operator's webhook: it may not list webhook configurations and namespaces."
}
