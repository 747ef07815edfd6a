package nodepool_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const quickSeeds = 6

func TestForecastAgreesWithADrain(t *testing.T) { compareSeeds(t, 0, quickSeeds) }

func TestSlowForecastAgreesWithADrain(t *testing.T) {
	lab.Slow(t)
	outcomes := compareSeeds(t, quickSeeds, 106)
	t.Log(outcomes)
	for _, outcome := range []string{"finishes", "budget", "overlapping_budgets", "bare_pod", "empty_dir", nowhereToGo} {
		assert.GreaterOrEqual(t, outcomes[outcome], 3, "the scenarios in which preflight says %s", outcome)
	}
}

// compareSeeds counts the scenarios by what preflight said.
func compareSeeds(t *testing.T, from, to uint64) map[string]int {
	t.Helper()
	var mutex sync.Mutex
	outcomes := map[string]int{}
	t.Run("seed", func(t *testing.T) {
		for seed := from; seed < to; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 0))
				b := newBed(t, lab.PoolSpec{Size: 2 + random.IntN(3), Node: lab.NodeSpec{Allocatable: map[string]string{"cpu": "4", device: "2"}}})
				said := newScenario(b, random).compare()
				mutex.Lock()
				defer mutex.Unlock()
				for outcome := range said {
					outcomes[outcome]++
				}
			})
		}
	})
	return outcomes
}

func (s *scenario) compare() (said sets.Set[string]) {
	result, err := preflight.OfGroup(s.t.Context(), s.cluster, s.group)
	require.NoError(s.t, err)
	for _, pod := range s.pods() {
		s.t.Log(pod.Name, "is on", pod.Spec.NodeName)
	}
	s.t.Logf("%+v\n%+v", s.group, result)

	foreseen, said := sets.New[obstacle](), sets.New[string]()
	for _, blocker := range result.Blockers {
		said.Insert(blocker.Kind)
		for _, pod := range blocker.Objects {
			if blocker.Kind == nowhereToGo {
				foreseen.Insert(obstacle{kind: nowhereToGo})
			} else {
				foreseen.Insert(obstacle{blocker.Kind, appOfPod.FindStringSubmatch(pod)[1]})
			}
		}
	}
	inDoubt := slices.ContainsFunc(result.Warnings, func(w step.Finding) bool { return w.Kind == "undecided" })

	met := s.drainByHand()

	assert.Empty(s.t, foreseen.Difference(met), "false errors")
	stranding := met.Has(obstacle{kind: nowhereToGo})
	for missed := range met.Difference(foreseen) {
		switch {
		case missed.kind == nowhereToGo && inDoubt:
			said.Insert("undecided, and stranded")
		case missed.kind == "budget" && stranding:
			// The stranded pods used it up.
		case missed.kind != nowhereToGo && slices.ContainsFunc(foreseen.UnsortedList(), func(o obstacle) bool { return o.app == missed.app }):
			// Preflight gives one reason for each pod.
		default:
			s.t.Errorf("preflight missed %v", missed)
		}
	}
	if inDoubt && met.Len() == 0 {
		said.Insert("undecided, and finishes")
	} else if met.Len() == 0 {
		said.Insert("finishes")
	}
	return said
}
