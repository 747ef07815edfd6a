package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

// drainScript starts each drain as soon as another ends.
const drainScript = `kubectl cordon --selector image=1
kubectl get nodes --selector image=1 --output name | xargs -n 1 -P 4 kubectl drain --ignore-daemonsets`

// BenchmarkReplace empties a group of nodes onto another that is ready.
func BenchmarkReplace(b *testing.B) {
	all := append(slices.Clone(tenants), chart)
	emptying := func(name string, prepare func(*site) func() sample) contender {
		return contender{name, func() sample {
			s := newSite(newCluster(b, lab.Options{}), poolSize, 0)
			defer s.stop()
			s.Kubectl(b, "label", "nodes", "--all", "image=1")
			s.deploy(s.Namespace, nil, all)
			s.settle(s.Namespace, all)
			run := prepare(s)
			s.nodes.SetTemplate(lab.NodeSpec{Labels: map[string]string{"image": "2"}})
			added, err := s.nodes.Grow(b.Context(), poolSize)
			require.NoError(b, err)
			result := s.observed(s.Namespace, s.Selector, poolSize, all, run)
			for node := range strings.FieldsSeq(s.Kubectl(b, "get", "pods", "--output=jsonpath={..nodeName}")) {
				assert.Contains(b, added, s.Node(node))
			}
			return result
		}}
	}
	medians := compare("replace", *runs,
		emptying("terraform apply", func(s *site) func() sample {
			config := configure(b, "replace", s.poolSettings)
			config.apply(1)
			return func() sample { return config.apply(2) }
		}),
		emptying("kubectl drain", func(s *site) func() sample {
			return func() sample { return timed(b, s.command(drainScript)) }
		}),
	)
	conclude("replace", medians)
	fmt.Printf("replace        %.2f evictions for each pod\n", float64(medians[0].requests.evictions)/240)
}
