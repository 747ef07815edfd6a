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

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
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
