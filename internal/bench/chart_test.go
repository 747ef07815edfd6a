package bench_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

// BenchmarkChart upgrades a release alone. Both providers spend most of it waiting for the same rollout.
func BenchmarkChart(b *testing.B) {
	s := newSite(newCluster(b, lab.Options{}), 2, time.Second)
	upgrading := func(name, directory string) contender {
		settings := s.poolSettings
		settings.Namespace = s.NewNamespace(b)
		config, release := configure(b, directory, settings), 1
		config.apply(release)
		return contender{name, func() sample {
			release++
			return s.observed(settings.Namespace, s.Selector, 2, []workload{chart}, func() sample { return config.apply(release) })
		}}
	}
	compare("chart", *runs, upgrading("terraform apply", "chart"), upgrading("terraform-provider-helm", "helm"))
}

// BenchmarkChartPlan plans an upgrade of 200 objects, beside a plan with nothing to do, which looks at none.
func BenchmarkChartPlan(b *testing.B) {
	c := newCluster(b, lab.Options{})
	namespace := c.NewNamespace(b)
	large, err := filepath.Abs("testdata/large")
	require.NoError(b, err)
	config := configure(b, "chart", map[string]string{"kubeconfig": c.kubeconfig, "namespace": namespace, "chart": large, "values": large + "/values.yaml"})
	config.apply(1)
	// With another manager, each object is merged to find conflicts.
	c.Kubectl(b, "label", "deployments,services,configmaps,serviceaccounts", "--all", "team=core", "--namespace", namespace)
	output, err := config.Output(b.Context(), "plan", "-var=release=2")
	require.NoError(b, err, output)
	require.Contains(b, output, "Restarts: Deployment app0")
	require.NotContains(b, output, "Could not")
	planning := func(name, release string) contender {
		return contender{name, func() sample {
			result := c.counting(func() sample { return config.terraform("plan", "-var=release="+release) })
			assert.Zero(b, result.requests.writes)
			return result
		}}
	}
	if medians := compare("chart-plan", *runs, planning("an upgrade", "2"), planning("nothing to do", "1")); !*onlyOurs {
		fmt.Printf("chart-plan     looking at 200 objects takes %.1f s\n", (medians[0].took - medians[1].took).Seconds())
	}
}
