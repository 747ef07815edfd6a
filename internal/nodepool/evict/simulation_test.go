package evict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

// assertUndecided expects no blocker, and doubt about exactly this pod.
func (b *bed) assertUndecided(eviction policy.Eviction, pod string) {
	b.t.Helper()
	simulation, err := b.drainer(eviction).Simulate(placement.Roll{Order: b.nodes})
	require.NoError(b.t, err)
	var doubted []string
	for _, warning := range simulation.Warnings {
		if warning.Kind == "undecided" {
			doubted = warning.Objects
		}
	}
	assert.Equal(b.t, []string{b.namespace + "/" + pod}, doubted)
}

func TestSimulationDoubtsABudgetThatAnOperatorKeeps(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 1, nil)
	b.budget("primary", minAvailable("db", "1"), 1)
	_, err := b.lab.Client.PolicyV1().PodDisruptionBudgets(b.namespace).Patch(t.Context(), "primary", types.MergePatchType,
		[]byte(`{"metadata":{"ownerReferences":[{"apiVersion":"example.com/v1","kind":"Database","name":"db","uid":"1","controller":true}]}}`),
		metav1.PatchOptions{})
	require.NoError(t, err)

	b.assertUndecided(policy.Eviction{}, "db-0")
}

func TestSimulationDoubtsABudgetOverAJobThatIsAwaited(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	pod := b.job("backup")
	b.budget("backup", minAvailable("backup", "1"), 1)

	b.assertUndecided(policy.Eviction{WaitForPods: []policy.PodWait{{PodSelection: policy.PodSelection{Selector: "app=backup"}, Timeout: soon}}}, pod)
}

func TestSimulationDoubtsADeploymentInMidRollout(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	pod := b.deployment("web", 1, func(pod *corev1.PodTemplateSpec) {
		pod.Spec.NodeSelector = map[string]string{corev1.LabelHostname: b.node}
	})[0]
	deployments := b.lab.Client.AppsV1().Deployments(b.namespace)
	_, err := deployments.Patch(t.Context(), "web", types.MergePatchType,
		[]byte(`{"spec":{"template":{"spec":{"schedulingGates":[{"name":"example.com/held"}]}}}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	b.eventually("the rollout to surge", func() bool {
		deployment, err := deployments.Get(t.Context(), "web", metav1.GetOptions{})
		require.NoError(t, err)
		return deployment.Status.Replicas == 2
	})

	b.assertUndecided(policy.Eviction{}, pod)
}

func TestSimulationNamesATemplateThatSetsNodeName(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 1, nil, func(pod *corev1.PodTemplateSpec) { pod.Spec.NodeName = b.node })

	_, err := b.drainer(policy.Eviction{}).Simulate(placement.Roll{Order: b.nodes})

	b.assertCannotDrain(err,
		"The template of NS/db-0 sets nodeName, so each replacement would land on the cordoned node.\n"+
			"Use a node selector instead, or list the pods in eviction.skip_pods, then apply again.")
}
