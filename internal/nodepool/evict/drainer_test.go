package evict_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestTheEvictionAPIIsTheOnlyWrite(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 1, nil)
	b.barePod("debug")

	require.NoError(t, b.drain(policy.Eviction{DeleteBarePods: true}))

	assert.ElementsMatch(t, []request{
		{http.MethodPost, b.expand("/api/v1/namespaces/NS/pods/db-0/eviction"), http.StatusCreated},
		{http.MethodPost, b.expand("/api/v1/namespaces/NS/pods/debug/eviction"), http.StatusCreated},
	}, b.writes())
	assert.Empty(t, b.podsOn(b.node))
}

func TestAStatefulSetsReplacementOfTheSameNameDoesNotHoldTheDrain(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 2, nil)
	fewestReady := b.observe()

	require.NoError(t, b.drain(policy.Eviction{}))

	assert.Equal(t, []string{"db-0", "db-1"}, b.evicted())
	b.awaitReady("db", 2)
	assert.Equal(t, []string{"db-0", "db-1"}, b.podsOn(b.spare))
	assert.Equal(t, 1, fewestReady())
}

func TestAStatefulSetsReplacementOfTheSameNameIsNotEvictedInstead(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 1, nil)
	sending, replaced := make(chan struct{}, 1), make(chan struct{})
	b.beforeEviction = func() {
		sending <- struct{}{}
		<-replaced
	}
	draining := b.startDrain(b.drainer(policy.Eviction{}), b.node)

	<-sending
	require.NoError(t, b.lab.Client.CoreV1().Pods(b.namespace).Delete(t.Context(), "db-0", metav1.DeleteOptions{}))
	b.awaitReady("db", 1)
	replacement := b.pod("db-0")
	close(replaced)

	require.NoError(t, draining.result())
	assert.Equal(t, []request{{http.MethodPost, b.expand("/api/v1/namespaces/NS/pods/db-0/eviction"), http.StatusConflict}}, b.writes())
	assert.Equal(t, replacement.UID, b.pod("db-0").UID)
	assert.True(t, lab.PodReady(b.pod("db-0")))
}

func TestATerminatingPodHoldsTheDrain(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.statefulSet("db", 1, nil, annotated(lab.TerminateAfter, "1h"))

	b.assertCannotDrain(b.drain(policy.Eviction{Timeout: soon}),
		"gave up after 3s waiting for NS/db-0 to terminate.\n"+
			"Look at the pods' finalizers, and at the node's kubelet. Then apply again.")

	resumed := b.startDrain(b.drainer(policy.Eviction{}), b.node)
	resumed.waitsFor("NS/db-0 to terminate")
	b.annotate("db-0", lab.TerminateAfter, "0s")
	require.NoError(t, resumed.result())
	assert.Empty(t, b.podsOn(b.node))
	assert.Len(t, b.writes(), 1, "a pod is evicted once")
}

func TestAFinishedJobPodNeverBlocks(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	pod := b.job("backup", mounting(corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}))
	b.annotate(pod, lab.SucceedAfter, "0s")
	b.eventually("the Job to finish", func() bool { return b.pod(pod).Status.Phase == corev1.PodSucceeded })
	b.budget("backup", minAvailable("backup", "1"), 0)

	b.assertNothingToDo(policy.Eviction{}, pod)
}

func TestAChosenPodIsGivenTimeToFinish(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	chosen, other := b.job("backup"), b.job("report")
	draining := b.startDrain(b.drainer(policy.Eviction{WaitForPods: []policy.PodWait{
		{PodSelection: policy.PodSelection{Selector: "app=backup"}, Timeout: step.Duration(time.Hour)},
	}}), b.node)
	draining.waitsFor("NS/" + chosen + " to finish")

	b.annotate(chosen, lab.SucceedAfter, "0s")

	require.NoError(t, draining.result())
	assert.Equal(t, []string{other}, b.evicted())
	assert.Equal(t, corev1.PodSucceeded, b.pod(chosen).Status.Phase)
}

func TestTheWaitForAChosenPodIsBounded(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	chosen := b.job("backup")
	draining := b.startDrain(b.drainer(policy.Eviction{WaitForPods: []policy.PodWait{
		{PodSelection: policy.PodSelection{Namespace: b.namespace}, Timeout: soon},
	}}), b.node)

	draining.waitsFor("NS/" + chosen + " to finish")

	require.NoError(t, draining.result())
	assert.Equal(t, []string{chosen}, b.evicted())
}

func TestDaemonSetAndMirrorPodsStay(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	_, err := b.lab.Client.AppsV1().DaemonSets(b.namespace).Create(t.Context(), &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: "cni"},
		Spec:       appsv1.DaemonSetSpec{Selector: selecting("cni"), Template: b.template("cni", nil)},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	b.awaitReady("cni", 2)
	b.barePod("static", annotated(corev1.MirrorPodAnnotationKey, "hash"))
	staying := b.podsOn(b.node)
	require.Len(t, staying, 2)

	b.assertNothingToDo(policy.Eviction{}, staying...)
}

func TestSkippedPodsStay(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.barePod("storage")
	b.statefulSet("db", 1, nil)

	require.NoError(t, b.drain(policy.Eviction{SkipPods: []policy.PodSelection{
		{Namespace: b.namespace, Selector: "app in (storage, cache)"},
		{Namespace: "elsewhere", Selector: "app=db"},
	}}))

	assert.Equal(t, []string{"storage"}, b.podsOn(b.node))
	b.assertCannotDrain(b.drain(policy.Eviction{SkipPods: []policy.PodSelection{{Namespace: "elsewhere"}}}),
		"No controller would replace NS/storage.\nSet eviction.delete_bare_pods, or list the pods in eviction.skip_pods, then apply again.")
}

func TestGracePeriod(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		grace time.Duration
		want  int64
	}{
		"is the pod's own by default": {0, corev1.DefaultTerminationGracePeriodSeconds},
		"is rounded up to seconds":    {6100 * time.Millisecond, 7},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBed(t, 1)
			b.statefulSet("db", 1, nil, annotated(lab.TerminateAfter, "1h"))

			b.startDrain(b.drainer(policy.Eviction{GracePeriod: step.Duration(test.grace)}), b.node).waitsFor("NS/db-0 to terminate")

			assert.Equal(t, &test.want, b.pod("db-0").DeletionGracePeriodSeconds)
		})
	}
}

func TestCancellationSaysWhatWasAwaitedAndLeavesTheLine(t *testing.T) {
	t.Parallel()
	b := newBed(t, 2)
	b.deployment("upf", 2, spreadEvenly)
	b.budget("upf", maxUnavailable("upf", "0"), 2)
	blocked := func(node string) string {
		return "PodDisruptionBudget NS/upf, which allows 0 disruptions (maxUnavailable 0, 2 of 2 healthy) and blocks NS/" + b.podsOn(node)[0]
	}
	drainer := b.drainer(policy.Eviction{})
	first := b.startDrain(drainer, b.nodes[0])
	first.waitsFor(blocked(b.nodes[0]))
	second := b.startDrain(drainer, b.nodes[1])
	second.waitsFor(blocked(b.nodes[1]))

	first.cancel()

	require.ErrorIs(t, first.result(), context.Canceled)
	b.assertCannotDrain(first.result(),
		"stopped while waiting for "+blocked(b.nodes[0])+": context canceled.\nApply again to carry on.")
	require.NoError(t, b.lab.Client.PolicyV1().PodDisruptionBudgets(b.namespace).Delete(t.Context(), "upf", metav1.DeleteOptions{}))
	require.NoError(t, second.result())
	assert.Len(t, b.podsOn(b.nodes[0]), 1)
	assert.Empty(t, b.podsOn(b.nodes[1]))
}

// assertNothingToDo expects a clean assessment, and a drain that leaves these pods alone.
func (b *bed) assertNothingToDo(eviction policy.Eviction, staying ...string) {
	b.t.Helper()
	drainer := b.drainer(eviction)
	warnings, err := drainer.Assess(b.nodes)
	require.NoError(b.t, err)
	assert.Empty(b.t, warnings)
	require.NoError(b.t, b.startDrain(drainer, b.node).result())
	assert.Empty(b.t, b.writes())
	assert.Equal(b.t, staying, b.podsOn(b.node))
}
