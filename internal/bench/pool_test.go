package bench_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const (
	poolSize, surge, unavailable = 24, 2, 2
	window                       = surge + unavailable
)

var (
	// With the chart's, these make 240 pods.
	tenants = slices.Concat(workloads("wide", 4, 24, 6), workloads("middle", 6, 16, 2), workloads("strict", 5, 8, 1))
	chart   = workload{"upf", 8, 1}
)

// poolSettings is var.lab of testdata/pool, and the environment of runbook.sh.
type poolSettings struct {
	Kubeconfig string            `json:"kubeconfig"`
	Namespace  string            `json:"namespace"`
	Selector   map[string]string `json:"selector"`
	Chart      string            `json:"chart"`
	Values     string            `json:"values"`
	Disks      string            `json:"disks"`
	SetSize    string            `json:"set_size"`
	RemoveOne  string            `json:"remove_node"`
}

// site is a new cluster at release 1, since a roll leaves its pods unevenly spread.
type site struct {
	*cluster
	poolSettings
	nodes *lab.Pool
}

// rebootTimes run from 2 to 8 units, for the members and then the surge nodes.
func rebootTimes(unit time.Duration) (times []time.Duration) {
	for i := range poolSize + surge {
		times = append(times, time.Duration(2+i*3%7)*unit)
	}
	return times
}

func newSite(c *cluster, size int, unit time.Duration) *site {
	nodes, err := c.AddPool(c.b.Context(), lab.PoolSpec{Name: "n", Size: size, Node: lab.NodeSpec{Kernel: "1"}, RebootTimes: rebootTimes(unit)})
	require.NoError(c.b, err)
	s := &site{cluster: c, nodes: nodes}
	path, err := filepath.Abs("../../examples/charts/upf")
	s.poolSettings = poolSettings{
		Kubeconfig: c.kubeconfig, Namespace: "default", Selector: s.nodes.Selector, Chart: path, Values: filepath.Join(c.Dir, "values.yaml"),
		Disks: c.NodesDir(), SetSize: s.nodes.SetSizeCommand(), RemoveOne: s.nodes.RemoveNodeCommand(),
	}
	values := fmt.Sprintf("{replicas: %d, podAnnotations: {%s: 1s}}", chart.replicas, lab.ReadyAfter)
	require.NoError(c.b, errors.Join(err, os.WriteFile(s.Values, []byte(values), 0o600)))
	return s
}

func (s *site) helm(release int) {
	timed(s.b, tool(s.b, "helm", "--kubeconfig", s.kubeconfig, "upgrade", "--install", "--wait", chart.name, s.Chart,
		"--values", s.Values, "--set-string", fmt.Sprint("image.tag=", release)))
}

// rolling times a procedure that prepare returns.
func rolling(b *testing.B, name string, unit time.Duration, prepare func(*site) func() sample) contender {
	b.Helper()
	return contender{name, func() sample {
		s := newSite(newCluster(b, lab.Options{}), poolSize, unit)
		defer s.stop()
		s.deploy(s.Namespace, nil, tenants)
		run := prepare(s)
		result := s.observed(s.Namespace, s.Selector, poolSize-unavailable, append(slices.Clone(tenants), chart), func() sample {
			return s.recording(name, run)
		})
		assert.Len(b, result.timeline.changes, poolSize+surge)
		assert.Len(b, s.nodes.Nodes(), poolSize)
		for _, node := range s.nodes.Nodes() {
			assert.Equal(b, 2, node.Boots(), node.Name)
		}
		assert.Contains(b, s.Kubectl(b, "get", "deployment", chart.name, "--output=jsonpath={..image}"), ":2")
		return result
	}}
}

func BenchmarkPool(b *testing.B) {
	medians := compare("pool", *runs,
		rolling(b, "terraform apply", time.Second, (*site).withProvider),
		rolling(b, "the runbook", time.Second, (*site).byRunbook),
		rolling(b, tunedLibrary, time.Second, (*site).withLibrary),
	)
	conclude("pool", medians)
	bound := lowerBound(time.Second)
	fmt.Printf("pool           lower bound              %6.1f s: ours is %.2fx that, with %.2f evictions for each pod\n",
		bound.Seconds(), medians[0].took.Seconds()/bound.Seconds(), float64(medians[0].requests.evictions)/240)
	if *pictures != "" && !*onlyOurs {
		require.NoError(b, errors.Join(
			os.WriteFile(filepath.Join(*pictures, "run.svg"), draw(medians[0].timeline), 0o644),
			os.WriteFile(filepath.Join(*pictures, "pool.svg"), draw(medians[0].timeline, medians[1].timeline), 0o644),
		))
	}
}

func BenchmarkLongReboots(b *testing.B) {
	if !*longReboots {
		b.Skip("it takes 20 minutes: add -long-reboots")
	}
	const unit = 10 * time.Second
	once := compare("pool, x10", 1,
		rolling(b, "terraform apply", unit, (*site).withProvider),
		rolling(b, "the runbook", unit, (*site).byRunbook),
	)
	fmt.Printf("pool, x10      ours is %.2fx the lower bound\n", once[0].took.Seconds()/lowerBound(unit).Seconds())
}

// lowerBound takes all but reboots and readiness to cost nothing. One surge node reboots alone, the other nodes fill
// the window perfectly, the chart replaces one pod a second, and the pods of the surge nodes all move in one second.
func lowerBound(unit time.Duration) time.Duration {
	times := rebootTimes(unit)
	canary := slices.Min(times[poolSize:])
	var all time.Duration
	for _, reboot := range times {
		all += reboot
	}
	return canary + (all-canary)/window + time.Duration(chart.replicas+1)*time.Second
}

func (s *site) withProvider() func() sample {
	config := configure(s.b, "pool", s.poolSettings)
	config.apply(1)
	return func() sample { return config.apply(2) }
}

func (s *site) command(script string, env ...string) *exec.Cmd {
	tools, err := toolchain.BinDir(s.b.Context())
	require.NoError(s.b, err)
	cmd := exec.CommandContext(s.b.Context(), "bash", "-ec", script)
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{
		"PATH=" + tools + ":" + os.Getenv("PATH"), "KUBECONFIG=" + s.kubeconfig, "KUBECACHEDIR=" + filepath.Join(s.Dir, "kubectl"),
	})
	return cmd
}

func (s *site) byRunbook() func() sample {
	s.helm(1)
	return func() sample {
		return timed(s.b, s.command(". testdata/runbook.sh", "SELECTOR="+labels.Set(s.Selector).String(), "DISKS="+s.Disks,
			"CHART="+s.Chart, "VALUES="+s.Values, "SET_SIZE="+s.SetSize, "REMOVE_NODE="+s.RemoveOne))
	}
}

func (s *site) withLibrary() func() sample {
	s.helm(1)
	ctx, drains := s.b.Context(), s.library()
	sliding := func(nodes []*lab.Node, work func(context.Context, *lab.Node) error) {
		var group errgroup.Group
		group.SetLimit(window)
		for _, node := range nodes {
			group.Go(func() error { return work(ctx, node) })
		}
		require.NoError(s.b, group.Wait())
	}
	upgrade := func(ctx context.Context, node *lab.Node) error {
		return errors.Join(drains.drain(ctx, node.Name), node.Reboot(ctx), drains.cordon(ctx, node.Name, false))
	}
	return func() sample {
		return stopwatch(func() {
			members := s.nodes.Nodes()
			added, err := s.nodes.Grow(ctx, surge)
			require.NoError(s.b, err)
			sliding(added, upgrade)
			sliding(members, upgrade)
			s.helm(2)
			sliding(added, func(ctx context.Context, node *lab.Node) error {
				return errors.Join(drains.drain(ctx, node.Name), s.RemoveNode(ctx, node.Name))
			})
		})
	}
}
