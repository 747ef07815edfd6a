package nodepool_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// healthyUnless gives the pool a check that fails while the returned file exists.
func (b *bed) healthyUnless() (file string) {
	file = filepath.Join(b.t.TempDir(), "unhealthy")
	b.policy.Health = &health.Spec{Interval: step.Duration(20 * time.Millisecond), Deadline: soon, Checks: map[string]health.CheckSpec{
		"calls": {Command: &health.Command{Run: "test ! -e " + file}},
	}}
	return file
}

// at runs an action, and holds up the step meanwhile, whenever the first node enters a phase.
func (b *bed) at(phase string, action func()) {
	b.onEvent = func(event progress.Event) {
		if event.Unit == b.name("1") && event.Phase == phase && event.WaitingFor == "" {
			action()
		}
	}
}

// interruptAt rolls until the first node enters a phase.
func (b *bed) interruptAt(phase string) {
	b.t.Helper()
	ctx, cancel := context.WithCancel(b.context())
	defer cancel()
	b.at(phase, cancel)
	require.ErrorIs(b.t, b.roll(ctx), context.Canceled)
	b.onEvent = nil
}

func TestRevertOfAServingCanaryWaitsForTheFloor(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 4, Node: lab.NodeSpec{Kernel: "old"}})
	old := nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"kernel": b.kernel("old")}}
	upgraded := b.policy.Requirements
	b.require(old)
	b.converge()
	b.policy.Requirements = upgraded
	b.healthyUnless()
	b.interruptAt("checking health")
	dead := b.nodes.Nodes()[3]
	require.NoError(t, dead.PowerOff(t.Context()))

	b.require(old)
	b.policy.NodeTimeout = soon
	seen := b.observe()
	b.fails("Cannot start @1", "more than 3 nodes to be available (out of service: @4)", "Still held: @1 is in service, and not finished.")
	assert.Equal(t, 3, seen().FewestAvailableNodes)

	require.NoError(t, dead.PowerOn(t.Context()))
	b.policy.NodeTimeout = 0
	b.converge()
	assert.Equal(t, 3, seen().FewestAvailableNodes)
	assert.Equal(t, []int{2, 0, 0, 1}, b.reboots())
}

func TestCanaryThatAwaitsHealthResumesInServiceAtAnyHour(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.healthyUnless()
	b.interruptAt("checking health")

	b.policy.Windows, _ = windowlab.Closed()
	seen := b.observe()
	_, err := b.apply()
	b.says(err, window.Paused)
	assert.NotContains(t, err.Error(), "Still held")
	assert.Equal(t, 2, seen().FewestAvailableNodes)
}

func TestNodeThatStillHasItsPodsResumesOnlyInAWindow(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.deploy("web", 1, nil)
	b.policy.Eviction.AllowPendingPods = true
	b.interruptAt("cordoned")

	b.policy.Windows, _ = windowlab.Closed()
	warnings, err := b.preflight()
	require.NoError(t, err)
	assert.Equal(t, "No maintenance window is open", warnings[0].Summary)
	seen := b.observe()
	b.fails(window.Paused, "Still held: @1 is cordoned")
	assert.Equal(t, []int{0}, b.reboots())

	// A revert only lifts the cordon, which disturbs nothing.
	b.policy.Requirements = nil
	b.converge()
	assert.False(t, b.node("1").Spec.Unschedulable)
	assert.Equal(t, 1, seen().FewestReadyPods)
}

func TestNodeThatIsEmptyAndHalfChangedIsFinishedAtAnyHour(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.interruptAt("rebooting")
	b.policy.Windows, _ = windowlab.Closed()
	b.fails(window.Paused)
	assert.Equal(t, []int{1, 0}, b.reboots())
	assert.False(t, b.node("1").Spec.Unschedulable)
}

func TestNodeLeavesAgainWhenHealthFailsAfterIt(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.policy.Commands.Leave, b.policy.Commands.Rejoin = &host.Spec{Run: b.logging("leave")}, &host.Spec{Run: b.logging("rejoin")}
	unhealthy := b.healthyUnless()
	b.at("rejoining", func() { assert.NoError(t, os.WriteFile(unhealthy, nil, 0o600)) })
	b.fails("Health checks fail after @1", "Still held: @1 is cordoned")
	assert.Equal(t, []string{"leave 1", "rejoin 1", "leave 1"}, b.logged())

	// Outside a window it is tried again, and does not stay in service.
	b.policy.Windows, _ = windowlab.Closed()
	b.fails("Health checks fail after @1", "Still held: @1 is cordoned")

	// A further script repeats nothing that was proven.
	b.onEvent, b.policy.Windows = nil, nil
	b.policy.Requirements["upf"].Scripts["mend"] = nodeconfig.Script{Run: "rm " + unhealthy}
	b.converge()
	assert.Equal(t, "leave 1 rejoin 1 leave 1 rejoin 1 leave 1 leave 1 rejoin 1", strings.Join(b.logged(), " "))
	assert.Equal(t, []int{1}, b.reboots())
}

func TestNodeStaysInServiceWhenHealthFailsAndAnotherHasDied(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	unhealthy := b.healthyUnless()
	b.at("checking health", func() {
		assert.NoError(t, os.WriteFile(unhealthy, nil, 0o600))
		assert.NoError(t, b.nodes.Nodes()[2].PowerOff(t.Context()))
	})
	seen := b.observe()
	b.fails("Health checks fail after @1", "@1 stays in service", "out of service: @3")
	assert.False(t, b.node("1").Spec.Unschedulable)
	assert.Equal(t, 2, seen().FewestAvailableNodes)
}

func TestUncordonStopsTheNodesChange(t *testing.T) {
	for _, phase := range []string{"draining", "running script upf.kernel"} {
		t.Run(phase, func(t *testing.T) {
			b := newBed(t, lab.PoolSpec{Size: 1})
			b.deploy("web", 1, nil)
			b.policy.Eviction.AllowPendingPods, b.policy.Eviction.Timeout = true, soon
			b.at(phase, func() { b.editNode("1", func(node *corev1.Node) { node.Spec.Unschedulable = false }) })
			b.fails("Node @1 cannot be drained", "someone uncordoned it")
			assert.Equal(t, []int{0}, b.reboots())

			b.onEvent, b.policy.Eviction.Timeout = nil, 0
			b.converge()
			assert.Equal(t, []int{1}, b.reboots())
		})
	}
}

func TestPodThatKeepsComingBackStopsTheDrain(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.deploy("web", 1, func(pod *corev1.PodSpec) {
		pod.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	})
	b.lab.Kubectl(t, "patch", "deployment", "web", "--namespace", b.namespace,
		"--patch", `{"spec":{"template":{"metadata":{"annotations":{"`+lab.TerminateAfter+`":"2s"}}}}}`)
	b.lab.Kubectl(t, "rollout", "status", "deployment/web", "--namespace", b.namespace)
	b.policy.Eviction.AllowPendingPods, b.policy.Eviction.Timeout = true, step.Duration(time.Minute)
	b.fails("Node @1 cannot be drained", "Deployment "+b.namespace+"/web", "back on the cordoned node")
}
