package evict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestAssessNamesABudgetThatCanNeverAllowADisruption(t *testing.T) {
	t.Parallel()
	for terms, spec := range map[string]policyv1.PodDisruptionBudgetSpec{
		"maxUnavailable 0":  maxUnavailable("db", "0"),
		"minAvailable 100%": minAvailable("db", "100%"),
		"minAvailable 2":    minAvailable("db", "2"),
		"minAvailable 51%":  minAvailable("db", "51%"),
	} {
		t.Run(terms, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, 1)
			b.statefulSet("db", 2, nil)
			b.budget("strict", spec, 2)

			_, err := b.drainer(policy.Eviction{}).Assess(b.nodes)

			b.assertCannotDrain(err,
				"PodDisruptionBudget NS/strict can never allow a disruption ("+terms+", 2 replicas), which blocks NS/db-0, NS/db-1.\n"+
					"Loosen the budget or add a replica, then apply again.")
			assert.Empty(t, b.writes())
		})
	}
}

func TestAssessNamesABudgetThatPinsOnePodOfAWorkload(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 3, nil)
	spec := minAvailable("db", "1")
	spec.Selector.MatchLabels["statefulset.kubernetes.io/pod-name"] = "db-1"
	b.budget("primary", spec, 1)

	_, err := b.drainer(policy.Eviction{}).Assess(b.nodes)

	b.assertCannotDrain(err,
		"PodDisruptionBudget NS/primary can never allow a disruption (minAvailable 1, 1 replica), which blocks NS/db-1.\n"+
			"Loosen the budget or add a replica, then apply again.")
}

func TestAssessPassesBudgetsThatAllowADisruptionOnceHealthy(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.deployment("rounded", 2)
	b.budget("rounded", maxUnavailable("rounded", "1%"), 2)
	b.crash(b.deployment("ailing", 2)[0])
	b.budget("ailing", minAvailable("ailing", "1"), 1)

	warnings, err := b.drainer(policy.Eviction{}).Assess(b.nodes)

	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Equal(t, "unhealthy", warnings[0].Kind)
	assert.Equal(t, []string{b.expand("NS/ailing")}, warnings[0].Objects)
}

func TestAssessSaysEachCauseOnceWithAllItsNodes(t *testing.T) {
	t.Parallel()
	b := newBed(t, 2)
	b.statefulSet("db", 4, nil, spreadEvenly, mounting(corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}))
	b.barePod("debug")

	_, err := b.drainer(policy.Eviction{}).Assess(b.nodes)

	failures := step.Failures(err, "")
	require.Len(t, failures, 2)
	assert.Equal(t, "Nodes "+b.nodes[0]+", "+b.nodes[1]+" cannot be drained", failures[0].Summary)
	require.EqualError(t, failures[0].Cause, b.expand("Eviction would lose the emptyDir data of NS/db-0, NS/db-1, NS/db-2 and 1 more"))
	assert.Equal(t, b.expand("Node NODE cannot be drained"), failures[1].Summary)
	require.EqualError(t, failures[1].Cause, b.expand("No controller would replace NS/debug"))
}

func TestAPodUnderTwoBudgetsIsRefusedAndBothAreNamed(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 1, nil)
	b.budget("first", maxUnavailable("db", "1"), 1)
	b.budget("second", maxUnavailable("db", "1"), 1)

	b.assertRefused(policy.Eviction{},
		"More than one PodDisruptionBudget (NS/first, NS/second) matches NS/db-0, and Kubernetes evicts no such pod.\n"+
			"Narrow the selectors so that each pod has one budget, then apply again.")
}

func TestEmptyDirDataNeedsConsent(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.deployment("harmless", 1)
	b.statefulSet("scratch", 1, nil, mounting(corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}))

	b.assertRefused(policy.Eviction{DeleteBarePods: true},
		"Eviction would lose the emptyDir data of NS/scratch-0.\n"+
			"Set eviction.delete_emptydir_data, or list the pods in eviction.skip_pods, then apply again.")

	require.NoError(t, b.drain(policy.Eviction{DeleteEmptyDirData: true}))
	assert.Empty(t, b.podsOn(b.node))
}

func TestABarePodNeedsConsent(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.barePod("debug")

	b.assertRefused(policy.Eviction{DeleteEmptyDirData: true},
		"No controller would replace NS/debug.\n"+
			"Set eviction.delete_bare_pods, or list the pods in eviction.skip_pods, then apply again.")

	require.NoError(t, b.drain(policy.Eviction{DeleteBarePods: true}))
	assert.Empty(t, b.podsOn(b.node))
}

// assertRefused expects the same words from Assess and Drain, and no eviction.
func (b *bed) assertRefused(eviction policy.Eviction, detail string) {
	b.t.Helper()
	drainer := b.drainer(eviction)
	_, err := drainer.Assess(b.nodes)
	b.assertCannotDrain(err, detail)
	b.assertCannotDrain(b.startDrain(drainer, b.node).result(), detail)
	assert.Empty(b.t, b.writes())
}
