package nodepool_test

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// split gives each of the first nodes a label of its own, and returns the selectors.
func (b *bed) split(count int) (selectors []map[string]string) {
	for i := 1; i <= count; i++ {
		b.editNode(strconv.Itoa(i), func(node *corev1.Node) { node.Labels[b.namespace] = strconv.Itoa(i) })
		selectors = append(selectors, map[string]string{b.namespace: strconv.Itoa(i)})
	}
	return selectors
}

func TestTwoPoolsOfOneApplyTakeOneReplicaAtATime(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.deploy("web", 2, func(pod *corev1.PodSpec) {
		pod.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
				TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}},
			}},
		}}
	})
	b.policy.Eviction.AllowPendingPods = true
	var drains []nodepool.Drain
	for i, selector := range b.split(2) {
		b.policy.Name, b.policy.NodeSelector = "pool"+strconv.Itoa(i), selector
		require.NoError(t, nodepool.Strategy{Pool: b.pool()}.Run(t.Context()))
		drains = append(drains, nodepool.Drain{Pool: b.pool()})
	}

	// Both drains begin at the same instant.
	var ready, running sync.WaitGroup
	ready.Add(len(drains))
	seen, errs := b.observe(), make([]error, len(drains))
	for i, drain := range drains {
		arrive := sync.OnceFunc(ready.Done)
		ctx := progress.WithHandlers(t.Context(), progress.Handler(func(_ context.Context, event progress.Event) {
			if event.Phase == "draining" {
				arrive()
				ready.Wait()
			}
		}))
		running.Go(func() { errs[i] = drain.Run(ctx); arrive() })
	}
	running.Wait()
	require.NoError(t, errors.Join(errs...))
	assert.Equal(t, 1, seen().FewestReadyPods)
	assert.Equal(t, []int{1, 1}, b.reboots())
}

func TestAPoolsNameCannotBeUsedForOtherNodes(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	selectors := b.split(2)
	b.policy.NodeSelector = selectors[0]
	b.converge()
	proven := b.node("1").Annotations[kube.Prefix+"member"]

	b.policy.NodeSelector = b.nodes.Selector
	b.fails("Pool workers already exists, with other nodes", "@2")
	b.policy.NodeSelector = selectors[1]
	_, err := b.preflight()
	b.says(err, "Pool workers already exists, with other nodes", "@1")
	b.fails("Pool workers already exists, with other nodes")
	warnings, err := nodepool.Strategy{Pool: b.pool()}.Destroy(t.Context())
	require.NoError(t, err)
	assert.Len(t, warnings, 1)
	assert.Equal(t, proven, b.node("1").Annotations[kube.Prefix+"member"])
}

func TestAFailedChangeKeepsWhatItHoldsBesideThePools(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("1")
	require.NoError(t, b.roll(b.context()))
	b.says(b.pool().Change(t.Context(), "release core/upf", func(context.Context) error {
		return &step.Failure{Summary: "Release core/upf failed", Held: []string{"revision 2 is failed"}}
	}), "Still held: revision 2 is failed; 1 surge node (@2).")
}

func TestASelectorTakesNodesByWhatTheyLack(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	const controlPlane = "node-role.kubernetes.io/control-plane"
	b.editNode("1", func(node *corev1.Node) { node.Labels[controlPlane] = "" })
	inPool := labels.Set(b.nodes.Selector).String()
	b.policy.NodeSelector, b.policy.Selector = nil, "!"+controlPlane+", "+inPool
	b.converge()
	assert.Equal(t, []int{0, 1, 1}, b.reboots())
	record := b.lab.Kubectl(t, "get", "configmap", "upgrade-nodepool-workers", "--namespace", b.namespace, "--output", `jsonpath={.data.record\.json}`)
	assert.Contains(t, record, `"format":2`)

	// The same nodes, in other words.
	b.policy.NodeSelector, b.policy.Selector = b.nodes.Selector, "!"+controlPlane
	b.converge()
	assert.Equal(t, []int{0, 1, 1}, b.reboots())

	b.policy.Name, b.policy.Selector = "all", ""
	b.fails("Pool all overlaps pool workers", "@2")

	// A node that the selector has let go is free, though the record names no label that it must have.
	b.editNode("2", func(node *corev1.Node) { node.Labels[controlPlane] = "" })
	b.policy.Selector = controlPlane
	b.converge()
	assert.Equal(t, []int{1, 1, 1}, b.reboots())
}

func TestAReleaseIsWarnedOfAnExcludedNodeThatCanTakeItsPods(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.converge()
	b.policy.Exclude = map[string]string{b.name("2"): "its disk is failing"}
	workloads := map[string]corev1.PodSpec{
		"Deployment upf": {NodeSelector: b.nodes.Selector}, "Deployment ui": {NodeSelector: labels.Set{corev1.LabelHostname: b.name("1")}},
	}
	assert.Empty(t, b.pool().UnfitNodes(t.Context(), "core/upf", workloads), "it has the kernel")

	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"kernel": b.kernel("next")}})
	warnings := b.pool().UnfitNodes(t.Context(), "core/upf", workloads)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Detail, b.name("2")+" can take pods of Deployment upf, and is not known to have: script upf.kernel")

	b.editNode("2", func(node *corev1.Node) { node.Spec.Unschedulable = true })
	assert.Empty(t, b.pool().UnfitNodes(t.Context(), "core/upf", workloads))
}
