package evict_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestABudgetThatBlocksForEverMeetsTheDeadline(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 2, nil)
	b.budget("db", minAvailable("db", "100%"), 2)

	err := b.drain(policy.Eviction{Timeout: soon})

	b.assertCannotDrain(err,
		"gave up after 3s waiting for PodDisruptionBudget NS/db, which allows 0 disruptions (minAvailable 100%, 2 of 2 healthy) and blocks NS/db-0, NS/db-1.\n"+
			"Loosen the budget or add a replica. Then apply again.")
	assert.Empty(t, b.writes(), "the budget's status already gives the answer")
}

func TestADrainCarriesOnWhenItsBudgetIsLoosened(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 2, nil, lingering)
	b.budget("db", minAvailable("db", "2"), 2)
	fewestReady := b.observe()
	draining := b.startDrain(b.drainer(policy.Eviction{}), b.node)
	draining.waitsFor("PodDisruptionBudget NS/db, which allows 0 disruptions (minAvailable 2, 2 of 2 healthy) and blocks NS/db-0, NS/db-1")

	_, err := b.lab.Client.PolicyV1().PodDisruptionBudgets(b.namespace).
		Patch(t.Context(), "db", types.MergePatchType, []byte(`{"spec":{"minAvailable":1}}`), metav1.PatchOptions{})
	require.NoError(t, err)

	require.NoError(t, draining.result())
	assert.Empty(t, b.podsOn(b.node))
	assert.Equal(t, 1, fewestReady())
}

func TestACrashLoopingPodFollowsTheBudgetsPolicy(t *testing.T) {
	t.Parallel()
	crashing := func(t *testing.T, policy policyv1.UnhealthyPodEvictionPolicyType, crashed ...string) *bed {
		t.Helper()
		b := newBed(t, 1)
		b.statefulSet("db", 2, nil)
		healthy := int32(2)
		for _, pod := range crashed {
			b.crash(pod)
			healthy--
		}
		spec := minAvailable("db", "1")
		spec.UnhealthyPodEvictionPolicy = &policy
		b.budget("db", spec, healthy)
		return b
	}

	t.Run("IfHealthyBudget holds it while the budget is short", func(t *testing.T) {
		t.Parallel()
		b := crashing(t, policyv1.IfHealthyBudget, "db-0", "db-1")

		err := b.drain(policy.Eviction{Timeout: soon})

		b.assertCannotDrain(err,
			"gave up after 3s waiting for PodDisruptionBudget NS/db, which allows 0 disruptions (minAvailable 1, 0 of 2 healthy) and blocks the unready NS/db-0, NS/db-1.\n"+
				"Mend the unready pods, or set the budget's unhealthyPodEvictionPolicy to AlwaysAllow. Then apply again.")
		assert.Equal(t, []string{"db-0", "db-1"}, b.podsOn(b.node))
		require.NotEmpty(t, b.writes())
		for _, write := range b.writes() {
			assert.Equal(t, http.StatusTooManyRequests, write.status, "%+v", write)
		}
	})

	t.Run("IfHealthyBudget lets it go first while the budget is met", func(t *testing.T) {
		t.Parallel()
		b := crashing(t, policyv1.IfHealthyBudget, "db-1")
		fewestReady := b.observe()

		require.NoError(t, b.drain(policy.Eviction{}))

		assert.Equal(t, []string{"db-1", "db-0"}, b.evicted())
		assert.Equal(t, 1, fewestReady())
	})

	t.Run("AlwaysAllow lets it go while the budget is short", func(t *testing.T) {
		t.Parallel()
		b := crashing(t, policyv1.AlwaysAllow, "db-0", "db-1")

		require.NoError(t, b.drain(policy.Eviction{}))

		assert.Equal(t, []string{"db-0", "db-1"}, b.evicted())
		assert.Empty(t, b.podsOn(b.node))
	})
}

func TestADrainUsesAllTheRoomInABudget(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 3, nil, annotated(lab.TerminateAfter, "1h"))
	b.budget("db", maxUnavailable("db", "2"), 3)

	b.startDrain(b.drainer(policy.Eviction{}), b.node).waitsFor("NS/db-0, NS/db-1 to terminate; " +
		"PodDisruptionBudget NS/db, which allows 0 disruptions (maxUnavailable 2, 1 of 3 healthy) and blocks NS/db-2")

	assert.Equal(t, []string{"db-0", "db-1"}, b.evicted())
}

func TestTwoNodesShareOneQueueAndNeverExceedTheirBudget(t *testing.T) {
	t.Parallel()
	for name, budgeted := range map[string]bool{"with a budget": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, 2)
			b.deployment("upf", 6, spreadEvenly)
			if budgeted {
				b.budget("upf", maxUnavailable("upf", "1"), 6)
			}
			onFirst, onSecond := b.podsOn(b.nodes[0]), b.podsOn(b.nodes[1])
			require.Len(t, onFirst, 3)
			drainer, fewestReady := b.drainer(policy.Eviction{}), b.observe()

			first := b.startDrain(drainer, b.nodes[0])
			b.eventually("the first eviction", func() bool { return len(b.evicted()) > 0 })
			second := b.startDrain(drainer, b.nodes[1])

			require.NoError(t, first.result())
			require.NoError(t, second.result())
			assert.Equal(t, 5, fewestReady())
			assert.Equal(t, append(onFirst, onSecond...), b.evicted(), "the earlier node is emptied first")
			assert.LessOrEqual(t, len(b.writes()), 2*6, "pods wait their turn, and do not all keep asking")
		})
	}
}

func TestAWorkloadWithNoBudgetLosesOnePodAtATime(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.deployment("upf", 4)
	fewestReady := b.observe()

	require.NoError(t, b.drain(policy.Eviction{}))

	assert.Equal(t, 3, fewestReady())
	assert.Empty(t, b.podsOn(b.node))
}

func TestAWorkloadWithNoBudgetWaitsForItsReplacement(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 2, nil)
	drainer := b.drainer(policy.Eviction{})
	b.setCordon(b.spare, true)

	b.startDrain(drainer, b.node).waitsFor("StatefulSet NS/db, which has no budget and 1 of 2 pods Ready, before NS/db-1 goes")

	assert.Equal(t, []string{"db-0"}, b.evicted())
}

func TestAnOperatorsWorkloadIsHeldToTheSizeThatItHad(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	owner, err := b.lab.Client.CoreV1().ConfigMaps(b.namespace).
		Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "db"}}, metav1.CreateOptions{})
	require.NoError(t, err)
	owned := func(pod *corev1.PodTemplateSpec) {
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	}
	b.barePod("db-a", owned)
	b.barePod("db-b", owned)
	b.crash("db-a")

	b.startDrain(b.drainer(policy.Eviction{}), b.node).waitsFor("ConfigMap NS/db, which has no budget and 1 of 2 pods Ready, before NS/db-b goes")

	assert.Equal(t, []string{"db-a"}, b.evicted())
}

func TestASingleReplicaIsWarnedAboutAndThenEvicted(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	pods := b.deployment("alone", 1)
	drainer := b.drainer(policy.Eviction{})

	warnings, err := drainer.Assess(b.nodes)

	require.NoError(t, err)
	assert.Equal(t, []step.Warning{{
		Kind:    "single_replica",
		Objects: []string{b.expand("Deployment NS/alone")},
		Summary: "A single replica means downtime",
		Detail: b.expand("Nothing serves for Deployment NS/alone from its pod's eviction until the replacement is Ready.\n" +
			"eviction.restart_single_replicas would start the new pod first."),
	}}, warnings)
	require.NoError(t, b.startDrain(drainer, b.node).result())
	assert.Equal(t, pods, b.evicted())
}
