package bench_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

// BenchmarkScale rolls two sizes of pool, with as many nodes in flight and as many pods on a node.
func BenchmarkScale(b *testing.B) {
	roll := func(size int) []sample {
		return compare(fmt.Sprint("scale, ", size), *runs, contender{"terraform apply", func() sample {
			s, apps := newSite(newCluster(b, lab.Options{}), size, 50*time.Millisecond), workloads("app", size/2, 10, 2)
			defer s.stop()
			s.deploy(s.Namespace, nil, apps)
			config := configure(b, "scale", s.poolSettings)
			result := s.observed(s.Namespace, s.Selector, size-5, apps, func() sample { return config.metered(func() sample { return config.apply(1) }) })
			for _, node := range s.nodes.Nodes() {
				assert.Equal(b, 2, node.Boots(), node.Name)
			}
			return result
		}})
	}
	small, large := roll(30), roll(300)
	for i := range small {
		fmt.Printf("scale          the provider's processor time is %.1f s for 30 nodes and %.1f s for 300: %.1fx\n",
			small[i].processor.Seconds(), large[i].processor.Seconds(), large[i].processor.Seconds()/small[i].processor.Seconds())
	}
}

// metered adds the provider's processor time to a run's sample. It is read
// from /proc, since what a parent learns includes Terraform and the scripts.
func (c *configuration) metered(run func() sample) (result sample) {
	ctx, stop := context.WithCancel(c.b.Context())
	seconds := map[int]float64{}
	var meter sync.WaitGroup
	meter.Go(func() {
		wait.UntilWithContext(ctx, func(context.Context) {
			processes, _ := procfs.AllProcs()
			for _, process := range processes {
				if path, _ := process.Executable(); strings.HasPrefix(path, c.Mirror) {
					stat, _ := process.Stat() // It may have ended.
					seconds[process.PID] = max(seconds[process.PID], stat.CPUTime())
				}
			}
		}, 50*time.Millisecond)
	})
	result = run()
	stop()
	meter.Wait()
	for _, own := range seconds {
		result.processor += time.Duration(own * float64(time.Second))
	}
	require.NotZero(c.b, result.processor)
	return result
}
