package nodepool_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestRequirementsMergeIntoOneRebootBetweenLeaveAndRejoin(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1, Spares: 1})
	b.surgeOntoSpares("1")
	b.policy.Commands.Leave, b.policy.Commands.Rejoin = &host.Spec{Run: b.logging("leave")}, &host.Spec{Run: b.logging("rejoin")}
	b.policy.Commands.Reboot.Run = b.logging("reboot") + "; " + b.lab.RebootCommand()
	shared := nodeconfig.Script{Run: b.logging("shared"), Reboot: true}
	b.policy.Requirements = map[string]nodeconfig.Requirement{
		"upf": {Scripts: map[string]nodeconfig.Script{"a": shared, "b": {Run: b.logging("upf"), Reboot: true}}},
		"du":  {Scripts: map[string]nodeconfig.Script{"a": shared, "b": {Run: b.logging("never"), Check: "true", Reboot: true}}},
	}
	b.converge()
	b.converge()
	assert.Equal(t, []string{
		"leave spare-1", "shared spare-1", "upf spare-1", "reboot spare-1", "rejoin spare-1",
		"leave 1", "shared 1", "upf 1", "reboot 1", "rejoin 1",
		"leave spare-1",
	}, b.logged())
}

func TestChangeThatNeedsNoRebootGetsNone(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"sysctl": {Run: b.logging("set")}}})
	b.converge()
	assert.Equal(t, []string{"set 1"}, b.logged())
	assert.Equal(t, []int{0}, b.reboots())
}

func TestNodeThatCompliesIsNeverDisrupted(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2, Node: lab.NodeSpec{Kernel: newKernel}})
	b.surgeByCommand("1")
	seen := b.observe()
	b.converge()
	assert.Equal(t, lab.Observation{FewestAvailableNodes: 2, MostNodes: 2}, seen())
}

func TestCheckThatGivesNoAnswerCausesNoDrain(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"slow": {Run: "true", Check: "sleep 600", Timeout: step.Duration(time.Second)}}})
	seen := b.observe()
	b.fails("Node @1 cannot be inspected", "the check of script upf.slow: timed out after 1s")
	assert.Equal(t, 1, seen().FewestAvailableNodes)
}

func TestNodeThatStaysReadyIsAwaitedByItsBootID(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1, Node: lab.NodeSpec{ReadyWhileDown: true, RebootTime: 2 * time.Second}})
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"unchecked": {Run: "true", Reboot: true}}})
	b.converge()
	assert.Equal(t, []int{1}, b.reboots())
}

func TestNodeThatNeverRebootsStaysCordoned(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.policy.NodeTimeout, b.policy.Commands.Reboot.Run = soon, "test -e "+b.journal+" || exit 0; "+b.lab.RebootCommand()
	b.fails("Node @1 cannot be rebooted", "gave up after 4s waiting for a new boot ID", "Still held: @1 is cordoned")
	assert.True(t, b.node("1").Spec.Unschedulable)
	assert.False(t, b.node("2").Spec.Unschedulable)

	require.NoError(t, os.WriteFile(b.journal, nil, 0o600))
	b.policy.NodeTimeout = 0
	b.converge()
	assert.Equal(t, []int{1, 1}, b.reboots())
}

func TestRebootCommandThatFailsIsReportedAtOnce(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.policy.Commands.Reboot.Run = "echo no route to the BMC; exit 7"
	b.fails("Node @1 cannot be rebooted", "commands.reboot: exit status 7: no route to the BMC")
}

func TestWrongKernelAfterTheRebootStaysCordoned(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	script := b.kernel(newKernel)
	script.Run = "test -e " + b.journal + " || exit 0; " + script.Run
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"kernel": script}})
	b.policy.NodeTimeout = soon
	b.fails("Node @1 does not meet its requirements", "the check of script upf.kernel fails")
	assert.True(t, b.node("1").Spec.Unschedulable)
	assert.Equal(t, []int{1, 0}, b.reboots())

	require.NoError(t, os.WriteFile(b.journal, nil, 0o600))
	b.policy.NodeTimeout = 0
	b.converge()
	assert.Equal(t, []int{2, 1}, b.reboots())
}

func TestNodeIsUncordonedOnlyOnceItOffersItsDevices(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.require(nodeconfig.Requirement{
		Scripts: map[string]nodeconfig.Script{"kernel": b.kernel(newKernel)}, Allocatable: map[string]string{"example.com/sriov": "8"},
	})
	waited := false
	b.onEvent = func(event progress.Event) {
		if event.WaitingFor == "resources (allocatable example.com/sriov 0, want 8)" {
			waited = true
			assert.True(t, b.node("1").Spec.Unschedulable)
			assert.NoError(t, os.WriteFile(filepath.Join(b.nodes.Nodes()[0].Dir, lab.FileAllocatable), []byte("example.com/sriov=8"), 0o600))
		}
	}
	b.converge()
	assert.True(t, waited)

	// More devices than the scripts give is no reason to drain.
	b.policy.Requirements["du"] = nodeconfig.Requirement{Allocatable: map[string]string{"example.com/sriov": "16"}}
	b.policy.NodeTimeout = soon
	seen := b.observe()
	b.fails("Node @1 lacks resources", "allocatable example.com/sriov 8, want 16")
	assert.Equal(t, 1, seen().FewestAvailableNodes)
}

func TestFailingHealthStopsTheRollAfterTheCanary(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 3})
	b.policy.MaxUnavailable = "2"
	first := filepath.Join(b.nodes.Nodes()[0].Dir, lab.FileKernel)
	b.policy.Health = &health.Spec{Interval: step.Duration(20 * time.Millisecond), Deadline: soon, Checks: map[string]health.CheckSpec{
		"calls": {Command: &health.Command{Run: "test -e " + b.journal + " || ! grep -q rt " + first}},
	}}
	b.fails("Health checks fail after @1", "calls", "Still held: @1 is cordoned")
	assert.True(t, b.node("1").Spec.Unschedulable)
	assert.Equal(t, []int{1, 0, 0}, b.reboots())

	require.NoError(t, os.WriteFile(b.journal, nil, 0o600))
	b.converge()
	assert.Equal(t, []int{1, 1, 1}, b.reboots())
}

func TestInterruptionAtEachPhaseResumesWithOneReboot(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.surgeByCommand("1")
	b.deploy("web", 2, nil)
	b.policy.Commands.Leave, b.policy.Commands.Rejoin = &host.Spec{Run: b.logging("leave")}, &host.Spec{Run: b.logging("rejoin")}
	seen := b.observe()

	var stops []string
	for finished := false; !finished; {
		ctx, cancel := context.WithCancel(b.context())
		b.onEvent = func(event progress.Event) {
			if at := event.Unit + " " + event.Phase + " " + event.WaitingFor; ctx.Err() == nil && !slices.Contains(stops, at) {
				stops = append(stops, at)
				cancel()
			}
		}
		err := b.roll(ctx)
		if finished = ctx.Err() == nil; finished {
			require.NoError(t, err)
		}
		cancel()
	}
	b.onEvent = nil
	b.converge()

	assert.Contains(t, strings.Join(stops, "\n"), b.name("1")+" rebooting a new boot ID")
	assert.Equal(t, []int{1, 1}, b.reboots())
	assert.Equal(t, []string{"leave 3", "rejoin 3", "leave 1", "rejoin 1", "leave 2", "rejoin 2", "leave 3"}, b.logged())
	assert.Equal(t, lab.Observation{FewestReadyPods: 1, FewestAvailableNodes: 2, MostNodes: 3}, seen())
}

func TestRevertIsNotHeldUpByWhatBlockedTheDrain(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.deploy("web", 1, nil)
	b.lab.Kubectl(t, "annotate", "pods", "--all", "--namespace", b.namespace, lab.TerminateAfter+"=1h")
	b.policy.Eviction.Timeout, b.policy.Eviction.AllowPendingPods = soon, true
	b.fails("Node @1 cannot be drained", "Still held: @1 is cordoned")

	b.policy.Requirements = nil
	b.converge()
	assert.False(t, b.node("1").Spec.Unschedulable)
	assert.Equal(t, []int{0}, b.reboots())
}
