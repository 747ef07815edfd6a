package nodepool_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	apply := func(format string, values ...any) {
		file := filepath.Join(t.TempDir(), "object.json")
		require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, format, values...), 0o600))
		b.lab.Kubectl(t, "apply", "--validate=false", "--namespace", b.namespace, "--filename", file)
	}
	for plural, kind := range map[string]string{"clusters": "Cluster", "machinedeployments": "MachineDeployment", "machines": "Machine"} {
		apply(v1beta1Kind, plural, kind)
		b.lab.Kubectl(t, "wait", "--for=condition=Established", "crd/"+plural+".cluster.x-k8s.io")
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
		apply(v1beta1Object, "MachineDeployment", "workers", `"spec": {"clusterName": "edge", "replicas": 2, "selector": {"matchLabels": {"pool": "workers"}}}`)
		apply(v1beta1Object, "Machine", "first", `"status": {"nodeRef": {"name": "w1"}, `+status+`}`)
		replicas := "1"
		if shrinks {
			require.NoError(t, deployment.AwaitNoRival(t.Context(), []*corev1.Node{surge}, time.Minute), status)
			require.NoError(t, deployment.Remove(t.Context(), surge, 1), status)
		} else {
			replicas = "2"
			b.says(deployment.AwaitNoRival(t.Context(), []*corev1.Node{surge}, time.Second), "could lose the wrong machine")
			b.says(deployment.Remove(t.Context(), surge, 1), "could lose the wrong machine", "in place of a surge machine: first")
		}
		assert.Equal(t, replicas, b.lab.Kubectl(t, "get", "machinedeployment/workers", "--namespace", b.namespace, "--output=jsonpath={.spec.replicas}"), status)
	}
}
