package resilience_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/faults"
)

// Each apply is killed at another write of the release, until one runs to its end.
func TestSlowNoKillLetsARevisionSkipItsTrial(t *testing.T) {
	slow(t)
	p := newPool(t, poolOptions{})
	p.edit(`values_wo_version = "1"`, `values_wo_version = "1"
  health = { interval = "100ms", deadline = "2s", checks = { errors = { command = { run = "test -e well" } } } }`)
	ofRelease := at("secrets|deployments|upgrade-release")
	deployed := func() string {
		return p.cluster.Kubectl(t, "get", "secrets", "--namespace", p.Namespace, "--selector=status=deployed",
			`--output=jsonpath={..labels.upgrade\.terraform\.local/values}`)
	}
	good, kills := deployed(), 0
	for points := new(unvisited); ; kills++ {
		r, reached := p.applyWith(func(point faults.Point) bool { return points.has(point) && ofRelease(point) }, func(r *run) faults.Verdict {
			r.kill()
			return faults.Drop
		})
		output, err := r.wait()
		p.SetHook(nil)
		require.Error(t, err)
		require.Subset(t, []string{good}, strings.Fields(deployed()), "the bad revision never counts as deployed")
		if len(reached) == 0 {
			require.Contains(t, output, "It was rolled back")
			break
		}
		points.visited.Store(<-reached, true)
	}
	assert.Equal(t, "lab.invalid/upf:1", p.cluster.Kubectl(t, "get", "deployment", "upf", "--namespace", p.Namespace, "--output=jsonpath={..image}"))

	p.edit("test -e well", "true")
	whileWell := p.gauntlet(ofRelease, always)
	p.judge()
	t.Log(fmt.Sprint(kills, " kills of a bad revision, and ", whileWell, " of a good one"))
	assert.GreaterOrEqual(t, min(kills, whileWell), 8)
}
