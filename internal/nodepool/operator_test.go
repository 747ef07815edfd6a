package nodepool_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// operator is what a model of one has to work with. Its writes may fail, as a controller's do, and are then tried in the next pass.
type operator struct {
	*bed
	ctx context.Context
}

func newOperator(t *testing.T, nodes int) operator {
	t.Helper()
	b := newBed(t, lab.PoolSpec{Size: nodes})
	b.policy.Eviction.Timeout = step.Duration(2 * time.Minute)
	return operator{b, t.Context()}
}

// reconcile runs a pass again and again, until the test ends.
func (o operator) reconcile(pass func()) {
	var running sync.WaitGroup
	o.t.Cleanup(running.Wait)
	running.Go(func() {
		for ticks := time.Tick(200 * time.Millisecond); o.ctx.Err() == nil; <-ticks {
			pass()
		}
	})
}

// ownedBy names an object of a kind that the cluster does not serve, which the garbage collector leaves alone.
func (o operator) ownedBy(kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: kind, Name: name, UID: types.UID(o.namespace + name), Controller: new(true)}}
}

func (o operator) cordoned(name string) bool {
	node, err := o.lab.Client.CoreV1().Nodes().Get(o.ctx, name, metav1.GetOptions{})
	return err == nil && node.Spec.Unschedulable
}

func (o operator) pods(selector labels.Set) []corev1.Pod {
	list, err := o.lab.Client.CoreV1().Pods(o.namespace).List(o.ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil
	}
	return list.Items
}

func (o operator) readyPods(selector labels.Set) []corev1.Pod {
	return slices.DeleteFunc(o.pods(selector), func(pod corev1.Pod) bool { return !lab.PodReady(&pod) || pod.DeletionTimestamp != nil })
}

func (o operator) putPod(meta metav1.ObjectMeta, spec corev1.PodSpec) {
	spec.NodeSelector, spec.Containers = o.nodes.Selector, []corev1.Container{{Name: "main", Image: "lab.invalid/app:1"}}
	_, _ = o.lab.Client.CoreV1().Pods(o.namespace).Create(o.ctx, &corev1.Pod{ObjectMeta: meta, Spec: spec}, metav1.CreateOptions{})
}

func (o operator) patchPod(name, patch string) {
	_, _ = o.lab.Client.CoreV1().Pods(o.namespace).Patch(o.ctx, name, types.MergePatchType, []byte(patch), metav1.PatchOptions{})
}

func atLeast(count int, selector labels.Set) policyv1.PodDisruptionBudgetSpec {
	return policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromInt(count)), Selector: &metav1.LabelSelector{MatchLabels: selector}}
}

func losingAtMost(count int, selector labels.Set) policyv1.PodDisruptionBudgetSpec {
	return policyv1.PodDisruptionBudgetSpec{MaxUnavailable: new(intstr.FromInt(count)), Selector: &metav1.LabelSelector{MatchLabels: selector}}
}

func (o operator) putBudget(name string, owners []metav1.OwnerReference, spec policyv1.PodDisruptionBudgetSpec) {
	budgets := o.lab.Client.PolicyV1().PodDisruptionBudgets(o.namespace)
	budget, err := budgets.Get(o.ctx, name, metav1.GetOptions{})
	if err != nil {
		_, _ = budgets.Create(o.ctx, &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: name, OwnerReferences: owners}, Spec: spec}, metav1.CreateOptions{})
	} else if budget.Spec.String() != spec.String() {
		budget.Spec = spec
		_, _ = budgets.Update(o.ctx, budget, metav1.UpdateOptions{})
	}
}

func (o operator) dropBudget(name string) {
	_ = o.lab.Client.PolicyV1().PodDisruptionBudgets(o.namespace).Delete(o.ctx, name, metav1.DeleteOptions{})
}

// settle waits for this many Ready pods, and this many budgets that have counted theirs.
func (o operator) settle(pods, budgets int) {
	o.t.Helper()
	require.Eventually(o.t, func() bool {
		list, err := o.lab.Client.PolicyV1().PodDisruptionBudgets(o.namespace).List(o.ctx, metav1.ListOptions{})
		return err == nil && len(o.readyPods(nil)) == pods &&
			len(slices.DeleteFunc(list.Items, func(budget policyv1.PodDisruptionBudget) bool { return budget.Status.CurrentHealthy == 0 })) == budgets
	}, 2*time.Minute, 50*time.Millisecond)
}

// intercept has the API server ask about each eviction in the namespace. An answer of 0 allows it, and any other is the status of a denial.
func (o operator) intercept(resources []string, answer func(pod string) int32) {
	o.t.Helper()
	var registered sync.Once
	ready := make(chan struct{})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		assert.NoError(o.t, json.NewDecoder(r.Body).Decode(&review))
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		if review.Request.Name == "probe" {
			registered.Do(func() { close(ready) })
		} else if review.Request.SubResource == "eviction" {
			if code := answer(review.Request.Name); code != 0 {
				review.Response.Allowed, review.Response.Result = false, &metav1.Status{Code: code, Message: "it is being moved"}
			}
		}
		assert.NoError(o.t, json.NewEncoder(w).Encode(review))
	}))
	o.t.Cleanup(server.Close)
	configurations := o.lab.Client.AdmissionregistrationV1().ValidatingWebhookConfigurations()
	_, err := configurations.Create(o.ctx, &registrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: o.namespace},
		Webhooks: []registrationv1.ValidatingWebhook{{
			Name: o.namespace + ".example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(registrationv1.SideEffectClassNoneOnDryRun),
			ClientConfig:      registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: o.namespace}},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create},
				Rule:       registrationv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: resources},
			}},
		}},
	}, metav1.CreateOptions{})
	require.NoError(o.t, err)
	o.t.Cleanup(func() {
		assert.NoError(o.t, configurations.Delete(context.WithoutCancel(o.ctx), o.namespace, metav1.DeleteOptions{}))
	})
	require.Eventually(o.t, func() bool {
		// There is no such pod, and the webhook is asked first.
		_ = o.lab.Client.CoreV1().Pods(o.namespace).EvictV1(o.ctx, &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: "probe"}})
		select {
		case <-ready:
			return true
		default:
			return false
		}
	}, time.Minute, 50*time.Millisecond)
}

// warns checks that the plan passes with these phrases, where "NS/" stands for the namespace. It returns all its warnings.
func (b *bed) warns(phrases ...string) string {
	b.t.Helper()
	warnings, err := b.preflight()
	require.NoError(b.t, err)
	var text strings.Builder
	for _, warning := range warnings {
		text.WriteString(warning.Summary + ": " + warning.Detail + "\n")
	}
	for _, phrase := range phrases {
		assert.Contains(b.t, text.String(), strings.ReplaceAll(phrase, "NS/", b.namespace+"/"))
	}
	return text.String()
}

// rollsAll checks that every node reboots once, and none with a pod on it.
func (b *bed) rollsAll() lab.Observation {
	b.t.Helper()
	report := b.observe()
	b.converge()
	seen := report()
	assert.Equal(b.t, slices.Repeat([]int{1}, len(b.nodes.Nodes())), b.reboots())
	assert.Empty(b.t, seen.UndrainedReboots)
	return seen
}
