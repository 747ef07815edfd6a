package nodepool_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func (b *bed) pauseAfter(size string) {
	b.policy.Staging = rollout.Staging{Waves: []rollout.Wave{{Name: "canary", Size: size}}, PauseAfter: "canary"}
}

// approvalIn wants a pause and nothing else.
func (b *bed) approvalIn(err error) string {
	b.t.Helper()
	require.Equal(b.t, "paused", step.Outcome(err), err)
	return step.Failures(err, "")[0].Objects[0]
}

func TestAPoolPausesAfterItsWaveWithItsSurgeAside(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 4, Spares: 1})
	b.surgeOntoSpares("1")
	b.policy.MaxUnavailable = "2"
	b.healthyUnless()
	b.pauseAfter("50%")
	b.policy.Waves[0].StableFor = step.Duration(100 * time.Millisecond)
	said := map[string]int{}
	b.onEvent = func(event progress.Event) {
		if event.WaitingFor == "" {
			said[event.Unit+" "+event.Phase]++
		}
	}
	warnings, err := b.preflight()
	require.NoError(t, err)

	_, err = b.apply()
	id := b.approvalIn(err)
	assert.Contains(t, fmt.Sprint(warnings), `approved = "`+id+`"`)
	assert.Contains(t, fmt.Sprint(warnings), "and 1 more: script upf.kernel, and a reboot.\nCommands: reboot.")
	assert.Equal(t, []int{1, 1, 0, 0, 1}, b.reboots())
	assert.NotContains(t, err.Error(), "cordoned")

	state := func() string {
		return b.lab.Kubectl(t, "get", "configmaps", "--namespace", b.namespace, "--output=jsonpath={..resourceVersion}")
	}
	before := state()
	_, err = b.apply()
	assert.Equal(t, id, b.approvalIn(err))
	assert.Equal(t, before, state())

	b.policy.Approved = id
	b.converge()
	assert.Equal(t, []int{1, 1, 1, 1, 1}, b.reboots())
	for _, event := range []string{b.name("4") + " inspecting", b.name("4") + " draining", "wave canary soaking for 100ms"} {
		assert.Equal(t, 1, said[event], event)
	}
}

func TestNeitherARevertNorANewNodePausesAPool(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2, Node: lab.NodeSpec{Kernel: "old"}})
	b.pauseAfter("2")
	upgraded := b.policy.Requirements
	old := nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"kernel": b.kernel("old")}}
	b.require(old)
	b.converge()

	b.policy.Requirements = upgraded
	_, err := b.apply()
	b.approvalIn(err)
	b.require(old)
	b.converge()

	b.nodes.SetTemplate(lab.NodeSpec{})
	_, err = b.nodes.Grow(t.Context(), 1)
	require.NoError(t, err)
	b.converge()
	assert.Equal(t, []int{2, 2, 1}, b.reboots())
}

func TestAReplacementPausesWithBothGroupsServing(t *testing.T) {
	g := newGroups(t, 3, 3)
	g.policy.MaxUnavailable = "3"
	g.pauseAfter("2")
	g.add("b")
	plan, err := g.plan()
	require.NoError(t, err)

	id := g.approvalIn(g.replace())
	assert.Contains(t, plan, id)
	assert.Equal(t, id, g.approvalIn(g.replace()))
	assert.Equal(t, "aaAB", g.standing())

	g.policy.Approved = id
	g.finish()
	assert.Equal(t, "aaaB", g.standing())
}

func TestAScalersReplacementPausesBeforeItGrowsAgain(t *testing.T) {
	g := newGroups(t, 3, 3)
	g.surgeByCommand("1")
	g.nodes.SetTemplate(withImage("b"))
	g.pauseAfter("1")

	id := g.approvalIn(g.replace())
	assert.Equal(t, id, g.approvalIn(g.replace()))
	assert.Equal(t, "AAB", g.standing())

	g.policy.Approved = id
	g.finish()
	assert.Equal(t, "BBB", g.standing())
}

func TestAnEmptyRequirementIsTakenForATypo(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.require(nodeconfig.Requirement{Packages: []string{}})
	warnings, err := b.preflight()
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(warnings), "infra_requirements.upf asks for nothing The likely cause is a misspelt key")
}
