package nodepool_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// trackFlight returns the sets of nodes that were in flight together, in order.
func (b *bed) trackFlight() *[][]string {
	var history [][]string
	var flying []string
	b.onEvent = func(event progress.Event) {
		switch event.Phase {
		case "cordoned":
			if !slices.Contains(flying, event.Unit) {
				flying = append(flying, event.Unit)
				history = append(history, slices.Clone(flying))
			}
		case "done":
			flying = slices.DeleteFunc(flying, func(unit string) bool { return unit == event.Unit })
		}
	}
	return &history
}

func widest(history [][]string) int {
	return len(slices.MaxFunc(history, func(a, b []string) int { return len(a) - len(b) }))
}

func TestWindowIsSurgePlusUnavailableAfterACanary(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 6, Node: lab.NodeSpec{RebootTime: 2 * time.Second}})
	b.surgeByCommand("17%")
	b.policy.MaxUnavailable = "33%"
	history, seen := b.trackFlight(), b.observe()
	b.converge()

	assert.Equal(t, []string{b.name("7")}, (*history)[0], "a surge node is the canary")
	assert.Len(t, (*history)[1], 1, "the canary goes alone")
	assert.Equal(t, 3, widest(*history))
	assert.Equal(t, lab.Observation{FewestAvailableNodes: 5, MostNodes: 8}, seen())
	assert.Equal(t, []int{1, 1, 1, 1, 1, 1}, b.reboots())
}

func TestOneZoneAtATime(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 5, Node: lab.NodeSpec{RebootTime: 2 * time.Second}})
	b.policy.MaxUnavailable, b.policy.TopologyKey = "4", "zone"
	_, err := b.preflight()
	b.says(err, "the label zone is missing from @1, @2, @3 and 2 more")

	zones := map[string]string{}
	for i, zone := range []string{"a", "b", "a", "b", "a"} {
		zones[b.name(strconv.Itoa(i+1))] = zone
		b.editNode(strconv.Itoa(i+1), func(node *corev1.Node) { node.Labels["zone"] = zone })
	}
	history := b.trackFlight()
	b.converge()
	assert.Equal(t, 2, widest(*history))
	for _, together := range *history {
		assert.Equal(t, zones[together[0]], zones[together[len(together)-1]], together)
	}
}

func TestOutdatedNodesAreTaintedSoThatPodsMoveOnce(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 4, Spares: 1})
	b.surgeOntoSpares("1")
	const replicas = 4
	b.deploy("web", replicas, nil)
	checked := false
	b.onEvent = func(event progress.Event) {
		if event.Unit == b.name("2") && event.Phase == "cordoned" {
			checked = true
			taint := corev1.Taint{Key: kube.Prefix + "outdated", Effect: corev1.TaintEffectPreferNoSchedule}
			assert.NotContains(t, b.node("1").Spec.Taints, taint)
			assert.Contains(t, b.node("3").Spec.Taints, taint)
		}
	}
	require.NoError(t, b.roll(b.context()))
	assert.True(t, checked)

	created, err := b.lab.Client.CoreV1().Events(b.namespace).List(t.Context(), metav1.ListOptions{FieldSelector: "reason=SuccessfulCreate"})
	require.NoError(t, err)
	assert.LessOrEqual(t, len(created.Items), 2*replicas, "each pod is replaced once")
}

func TestAutoscalerIsHeldOffThenRestored(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	b.surgeByCommand("1")
	for suffix, value := range map[string]string{"1": "false", "2": "true"} {
		b.editNode(suffix, func(node *corev1.Node) { metav1.SetMetaDataAnnotation(&node.ObjectMeta, scaleDown, value) })
	}
	require.NoError(t, b.roll(b.context()))
	for _, suffix := range []string{"1", "2", "3", "4"} {
		assert.Equal(t, "true", b.node(suffix).Annotations[scaleDown], suffix)
	}
	b.converge()
	assert.Equal(t, "false", b.node("1").Annotations[scaleDown])
	assert.Equal(t, "true", b.node("2").Annotations[scaleDown])
	assert.NotContains(t, b.node("3").Annotations, scaleDown)
}

func TestSomeoneElsesCordonStaysAndCounts(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	b.editNode("2", func(node *corev1.Node) { node.Spec.Unschedulable = true })
	_, err := b.preflight()
	b.says(err, "max_surge 0 and max_unavailable 1 are used up by nodes that are cordoned, not Ready or gone: @2")

	b.policy.MaxUnavailable = "2"
	seen := b.observe()
	b.converge()
	assert.Equal(t, []int{1, 1, 1}, b.reboots())
	assert.True(t, b.node("2").Spec.Unschedulable)
	assert.Equal(t, 1, seen().FewestAvailableNodes)
}

func TestCordonAndItsOwnerAreOnePatch(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	watch, err := b.lab.Client.CoreV1().Nodes().Watch(t.Context(), metav1.SingleObject(b.node("1").ObjectMeta))
	require.NoError(t, err)
	defer watch.Stop()
	b.converge()

	wasCordoned := false
	for event := range watch.ResultChan() {
		node, ok := event.Object.(*corev1.Node)
		require.True(t, ok)
		owned, _ := fmt.Sscanf(node.Annotations[kube.Prefix+"hold"], `{"format":%d,"cordon":%t`, new(int), new(bool))
		assert.Equal(t, node.Spec.Unschedulable, owned == 2, node.Annotations)
		if wasCordoned && !node.Spec.Unschedulable {
			break
		}
		wasCordoned = node.Spec.Unschedulable
	}
}

func TestExcludeIsTheWayRoundADeadNode(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	dead := b.nodes.Nodes()[1]
	require.NoError(t, dead.StayDown())
	b.policy.NodeTimeout = soon
	b.fails("Node @2 cannot be rebooted", "`exclude`")

	b.policy.NodeTimeout, b.policy.Exclude = 0, map[string]string{dead.Name: "disk failed", "typo": "unknown"}
	warnings, err := b.preflight()
	require.NoError(t, err)
	require.Len(t, warnings, 2)
	assert.Equal(t, "Pool workers will roll up to 1 node", warnings[1].Summary)
	assert.Equal(t, "Pool workers excludes 2 nodes", warnings[0].Summary)
	assert.Contains(t, warnings[0].Detail, dead.Name+": disk failed (it stays cordoned")
	assert.Contains(t, warnings[0].Detail, "typo: unknown (the pool has no such node. ")
	b.converge()
	assert.Equal(t, []int{1, 0, 1}, b.reboots())
	assert.True(t, b.node("2").Spec.Unschedulable)

	require.NoError(t, dead.PowerOn(t.Context()))
	b.policy.Exclude = nil
	b.converge()
	assert.Equal(t, []int{1, 1, 1}, b.reboots())
	assert.False(t, b.node("2").Spec.Unschedulable)
}

func TestNodeThatIsDownStopsTheRollBeforeAnySurge(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.surgeByCommand("2")
	require.NoError(t, b.nodes.Nodes()[1].PowerOff(t.Context()))
	b.fails("Pool workers cannot be rolled", "1 node outdated and not Ready: @2")
	assert.Len(t, b.nodes.Nodes(), 2)
}

func TestNodeThatJoinsMidRollIsRolledToo(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.onEvent = func(event progress.Event) {
		if event.Unit == b.name("1") && event.Phase == "uncordoned" {
			_, err := b.nodes.Grow(t.Context(), 1)
			assert.NoError(t, err)
		}
	}
	b.converge()
	assert.Equal(t, []int{1, 1, 1}, b.reboots())
}

func TestNodeThatSomeoneElseCordonedWaitsForItsZone(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	b.policy.MaxUnavailable, b.policy.TopologyKey = "3", "zone"
	for i, zone := range []string{"a", "a", "b"} {
		b.editNode(strconv.Itoa(i+1), func(node *corev1.Node) { node.Labels["zone"], node.Spec.Unschedulable = zone, zone == "b" })
	}
	history := b.trackFlight()
	b.converge()
	assert.Equal(t, 1, widest(*history))
}

func TestNodeThatLeavesThePoolMidRollIsLeftAlone(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.onEvent = func(event progress.Event) {
		if event.Unit == b.name("1") && event.Phase == "cordoned" {
			b.editNode("2", func(node *corev1.Node) { delete(node.Labels, lab.PoolLabel) })
		}
	}
	require.NoError(t, b.roll(b.context()))
	assert.Equal(t, []int{1, 0}, b.reboots())
	assert.NotContains(t, b.node("2").Annotations, scaleDown)
}

func TestInterruptedNodeThatStillServesKeepsTheFloor(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	ctx, cancel := context.WithCancel(b.context())
	defer cancel()
	b.onEvent = func(event progress.Event) {
		if event.Unit == b.name("2") && event.Phase == "cordoned" {
			cancel()
		}
	}
	require.Error(t, b.roll(ctx))
	b.editNode("2", func(node *corev1.Node) { node.Spec.Unschedulable = false })
	b.editNode("1", func(node *corev1.Node) { node.Spec.Unschedulable = true })

	b.policy.NodeTimeout = soon
	b.fails("Cannot start @2", "out of service: @1")
	assert.Equal(t, []int{1, 0}, b.reboots())

	b.editNode("1", func(node *corev1.Node) { node.Spec.Unschedulable = false })
	b.policy.NodeTimeout = 0
	b.converge()
	assert.Equal(t, []int{1, 1}, b.reboots())
}
