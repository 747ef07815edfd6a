package nodepool_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity/clusterapi"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

const (
	// v1beta1Kind defines a kind of Cluster API with no schema and no controller.
	v1beta1Kind = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "%[1]s.cluster.x-k8s.io"},
		"spec": {"group": "cluster.x-k8s.io", "scope": "Namespaced", "names": {"plural": %[1]q, "kind": %[2]q}, "versions": [{"name": "v1beta1",
		"served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`
	v1beta1Object = `{"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": %q, "metadata": {"name": %q, "labels": {"pool": "workers"}}, %s}`
)

func TestOldClusterAPIIsNotShrunkWhileAnUnhealthyMachineCouldGoInstead(t *testing.T) {
	b := newBed(t, lab.PoolSpec{})
	client, err := dynamic.NewForConfig(b.lab.Config)
	require.NoError(t, err)
	objects := func(object *unstructured.Unstructured) dynamic.ResourceInterface {
		resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		if resource.Group != "cluster.x-k8s.io" {
			return client.Resource(resource)
		}
		return client.Resource(resource).Namespace(b.namespace)
	}
	// A kind is served a little after its definition.
	apply := func(format string, values ...any) *unstructured.Unstructured {
		object := &unstructured.Unstructured{}
		require.NoError(t, object.UnmarshalJSON(fmt.Appendf(nil, format, values...)))
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			_, err := objects(object).Apply(t.Context(), object.GetName(), object, metav1.ApplyOptions{FieldManager: "test", Force: true})
			assert.NoError(c, err)
		}, time.Minute, 100*time.Millisecond)
		return object
	}
	for plural, kind := range map[string]string{"clusters": "Cluster", "machinedeployments": "MachineDeployment", "machines": "Machine"} {
		apply(v1beta1Kind, plural, kind)
	}
	apply(v1beta1Object, "Cluster", "edge", `"spec": {}`)
	apply(v1beta1Object, "Machine", "surge", `"status": {"nodeRef": {"name": "w9"}, "conditions": [{"type": "NodeHealthy", "status": "False"}]}`)
	surge := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "w9"}}
	deployment, err := clusterapi.Open(t.Context(), b.cluster, policy.MachineDeployment{Namespace: b.namespace, Name: "workers"}, "workers")
	require.NoError(t, err)

	for status, shrinks := range map[string]bool{
		`"conditions": [{"type": "NodeHealthy", "status": "False"}]`:                                false,
		`"conditions": [{"type": "HealthCheckSucceeded", "status": "False"}]`:                       false,
		`"failureReason": "UpdateError"`:                                                            false,
		`"conditions": [{"type": "NodeHealthy", "status": "True"}]`:                                 true,
		`"conditions": [{"type": "NodeHealthy", "status": "False"}], "v1beta2": {"conditions": []}`: true,
	} {
		object := apply(v1beta1Object, "MachineDeployment", "workers", `"spec": {"clusterName": "edge", "replicas": 2, "selector": {"matchLabels": {"pool": "workers"}}}`)
		apply(v1beta1Object, "Machine", "first", `"status": {"nodeRef": {"name": "w1"}, `+status+`}`)
		replicas := 1
		if shrinks {
			require.NoError(t, deployment.AwaitNoRival(t.Context(), []*corev1.Node{surge}, time.Minute), status)
			require.NoError(t, deployment.Remove(t.Context(), surge, 1), status)
		} else {
			replicas = 2
			b.says(deployment.AwaitNoRival(t.Context(), []*corev1.Node{surge}, time.Second), "could lose the wrong machine")
			b.says(deployment.Remove(t.Context(), surge, 1), "could lose the wrong machine", "in place of a surge machine: first")
		}
		object, err := objects(object).Get(t.Context(), "workers", metav1.GetOptions{})
		require.NoError(t, err)
		found, _, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
		assert.EqualValues(t, replicas, found, status)
	}
}
