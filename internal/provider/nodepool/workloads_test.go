package nodepool_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

// workload is a release of the example chart, with a client of each kind.
type workload struct {
	name, values     string
	fresh, keptAlive *reallab.Traffic
}

func (w *workload) start(t *testing.T, machines *reallab.Lab, namespace string) {
	t.Helper()
	var err error
	client := reallab.Client{Method: http.MethodPost, Path: "/work", PerSecond: 25, Connections: 5}
	w.fresh, err = machines.StartClient(t.Context(), namespace, w.name, client)
	require.NoError(t, err)
	client.KeepAlive = true
	w.keptAlive, err = machines.StartClient(t.Context(), namespace, w.name, client)
	require.NoError(t, err)
}

func (w *workload) stop(t *testing.T) {
	t.Helper()
	for kind, traffic := range map[string]*reallab.Traffic{"new": w.fresh, "kept alive": w.keptAlive} {
		report := traffic.Stop()
		t.Logf("%-13s %-10s %4d of %d failed, on %d connections to %d pods", w.name, kind, report.Failed, report.Sent, report.Dials, len(report.Versions))
	}
}

// rollWorkloads is a step of testdata/workloads. Each number from 1 up reboots every node.
func (c *chain) rollWorkloads(number int, workloads []*workload) resource.TestStep {
	releases := map[string][]string{}
	for _, w := range workloads {
		releases[w.name] = []string{"{replicas: 2, image: {repository: " + reallab.StoppingServerRepository + "}}", w.values}
	}
	if number > 0 {
		c.Strategy.Requirements = map[string]nodeconfig.Requirement{"roll": {Scripts: map[string]nodeconfig.Script{"mark": {
			Run: fmt.Sprintf("touch /etc/roll-%d", number), Check: fmt.Sprintf("test -e /etc/roll-%d", number), Reboot: true,
		}}}}
	}
	return resource.TestStep{
		ConfigDirectory: config.StaticDirectory("testdata/workloads"),
		ConfigVariables: acctest.Variables(c.t, struct {
			Connection connection          `json:"connection"`
			Strategy   policy.Policy       `json:"strategy"`
			Chart      string              `json:"chart"`
			Releases   map[string][]string `json:"releases"`
		}{c.Connection, c.Strategy, c.Release.Chart, releases}),
	}
}

// TestSlowRequestsLostInARoll logs the table of the guide to workloads. It is
// not parallel: its machines and their traffic need the processors.
func TestSlowRequestsLostInARoll(t *testing.T) {
	lab.Slow(t)
	const requests, fewestRolls, mostRolls = 10_000, 3, 15
	selector := map[string]string{lab.PoolLabel: "real"}
	var specs []reallab.NodeSpec
	for i := range 3 {
		specs = append(specs, reallab.NodeSpec{Name: fmt.Sprintf("real-%d", i+1), Labels: selector})
	}
	machines := reallab.New(t, specs...)
	require.NoError(t, machines.ImportStoppingServer(t.Context()))
	c := newChain(t, machines.Cluster, selector)
	c.Connection.SSH = sshTo(machines)

	noLoss, err := os.ReadFile(filepath.Join(c.Release.Chart, "values-no-loss.yaml"))
	require.NoError(t, err)
	good := &workload{name: "no-loss", values: string(noLoss)}
	abrupt := &workload{name: "exits-at-once", values: "{}"}
	paused := &workload{name: "pre-stop", values: "{preStopSeconds: 3}"}
	workloads := []*workload{
		{name: "no-readiness", values: "{readinessProbe: {enabled: false}, args: [-startup=3s, -linger=3s]}"},
		abrupt,
		paused,
		{name: "lingers", values: "{args: [-linger=3s]}"},
		{name: "graceful", values: "{args: [-linger=3s, -graceful]}"},
		{name: "closes", values: "{args: [-linger=3s, -close-connections, -graceful]}"},
		good,
	}

	// The traffic lasts from just before the first roll to the end of the last.
	rolls, enough := 0, false
	steps := []resource.TestStep{c.rollWorkloads(0, workloads)}
	steps[0].PostApplyFunc = func() {
		for _, w := range workloads {
			w.start(t, machines, c.Release.Namespace)
		}
	}
	for number := 1; number <= mostRolls; number++ {
		roll := c.rollWorkloads(number, workloads)
		roll.SkipFunc = func() (bool, error) { return enough, nil }
		roll.PostApplyFunc = func() {
			rolls++
			t.Logf("roll %d ended after %d requests", rolls, good.fresh.Report().Sent)
			if enough = rolls >= fewestRolls && min(good.fresh.Report().Sent, good.keptAlive.Report().Sent) >= requests; enough {
				for _, w := range workloads {
					w.stop(t)
				}
			}
		}
		steps = append(steps, roll)
	}
	c.run(steps...)

	require.True(t, enough, "the rolls ended before %d requests were sent", requests)
	for _, node := range machines.Nodes {
		assert.Equal(t, 1+rolls, node.Boots(), node.Name)
	}
	for _, report := range []reallab.TrafficReport{good.fresh.Report(), good.keptAlive.Report()} {
		assert.Zero(t, report.Failed, report.FirstFailures)
		assert.Greater(t, len(report.Versions), rolls, "the pods that answered")
	}
	assert.Less(t, good.keptAlive.Report().Dials, requests/10, "connections are kept alive")
	assert.Positive(t, abrupt.fresh.Report().Failed, "a server that exits at once loses new connections")
	assert.Positive(t, paused.keptAlive.Report().Failed, "a pause alone loses kept-alive connections")
}
