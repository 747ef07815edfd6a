package nodepool_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
)

func TestUpgrade(t *testing.T) {
	t.Parallel()
	installUpgradeDestroy(t)
}

func TestUpgradeUnderOpenTofu(t *testing.T) {
	acctest.UseOpenTofu(t)
	installUpgradeDestroy(t)
}

func installUpgradeDestroy(t *testing.T) {
	t.Helper()
	b := newBed(t, 1)

	install := b.apply(b.serving("1"), b.reboots(0, 0, 0, 0), b.atRest(poolSize+1), b.labelled, b.observe)
	install.ConfigStateChecks = []statecheck.StateCheck{
		statecheck.ExpectKnownValue("upgrade_nodepool_strategy.pool", tfjsonpath.New("batch_size"), knownvalue.Int64Exact(1)),
	}
	again := b.apply()
	again.ConfigPlanChecks = acctest.BeforeApply(plancheck.ExpectEmptyPlan())
	upgrade := b.version2().apply(
		b.noOutage(poolSize), b.serving("2"), b.running(newKernel), b.reboots(1, 1, 1, 1), b.atRest(poolSize+1), b.reported)

	acctest.Run(t, resource.TestCase{
		Steps: []resource.TestStep{install, again, upgrade},
		CheckDestroy: func(*terraform.State) error {
			for _, node := range b.nodes() {
				assert.NotContains(t, node.Labels, strategyLabel)
				assert.NotContains(t, fmt.Sprint(node.Annotations), kube.Prefix)
			}
			assert.Empty(t, b.record())
			all(b.atRest(poolSize+1), b.serving("2"), b.noOutage(poolSize))()
			return nil
		},
	})
}

func (b *bed) labelled() {
	for _, node := range b.nodes() {
		if !node.Spec.Unschedulable {
			assert.Equal(b.t, "pre-scale-rolling", node.Labels[strategyLabel], node.Name)
		}
	}
}

// reported checks the progress file and the Events.
func (b *bed) reported() {
	type event struct {
		Step  string `json:"step"`
		Unit  string `json:"unit"`
		Phase string `json:"phase"`
		Done  int    `json:"done"`
		Total int    `json:"total"`
	}
	content, err := os.ReadFile(b.Connection.ProgressFile)
	require.NoError(b.t, err)
	var events []event
	for line := range strings.Lines(string(content)) {
		var e event
		require.NoError(b.t, json.Unmarshal([]byte(line), &e))
		events = append(events, e)
	}
	assert.Contains(b.t, events, event{Step: "nodepool_drain", Unit: b.name("spare-1"), Phase: "rebooting", Done: 0, Total: 4})
	assert.Contains(b.t, events, event{Step: "nodepool_drain", Unit: b.name("3"), Phase: "done", Done: 4, Total: 4})

	recorded, err := b.cluster.Client.CoreV1().Events("").List(b.t.Context(), metav1.ListOptions{
		FieldSelector: "reason=Upgrade,involvedObject.name=" + b.name("2"),
	})
	require.NoError(b.t, err)
	assert.Contains(b.t, recorded.String(), "rebooting")
}

func TestChartOnlyChangeTouchesNoNode(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	versions := func() (all []string) {
		for _, node := range b.nodes() {
			all = append(all, node.ResourceVersion)
		}
		return all
	}
	var before []string
	install := b.apply(func() { before = versions() })

	b.Release.Tag = "2"
	change := b.apply(b.serving("2"), b.atRest(poolSize), func() { assert.Equal(t, before, versions()) })
	change.ConfigPlanChecks = acctest.BeforeApply(
		plancheck.ExpectResourceAction("upgrade_nodepool_drain.pool[0]", plancheck.ResourceActionNoop),
		plancheck.ExpectResourceAction("upgrade_verification.upf[0]", plancheck.ResourceActionUpdate),
	)
	b.run(install, change)
}

func TestLateOutdatedNodeIsRolledAlone(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0).version2()
	join := func() {
		_, err := b.pool.Grow(t.Context(), 1)
		require.NoError(t, err)
	}
	b.run(
		// On a first install, too, the nodes are changed before the chart goes on.
		b.apply(b.reboots(1, 1, 1), b.atRest(poolSize), b.serving("2")),
		after(all(join, b.observe), b.planning(
			b.apply(b.reboots(1, 1, 1, 1), b.running(newKernel), b.noOutage(poolSize+1), b.atRest(poolSize+1), b.labelled),
			"node "+b.name("5")+": script upf.kernel is not confirmed",
		)),
	)
}

func TestPercentagesWithNoSurge(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	b.Strategy.Scaler, b.Strategy.MaxSurge, b.Strategy.MaxUnavailable = nil, "0", "34%"
	install := b.apply(b.observe)
	upgrade := b.version2().apply(b.noOutage(poolSize-1), b.reboots(1, 1, 1), b.atRest(poolSize), func() {
		assert.Equal(t, poolSize, b.observed().MostNodes)
	})
	b.Strategy.MaxUnavailable = "33%"
	b.run(install, b.failPlan("max_unavailable 33% of 3 nodes rounds down to 0"), upgrade)
}
