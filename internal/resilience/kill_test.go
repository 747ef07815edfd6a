package resilience_test

import (
	"hash/fnv"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/faults"
)

// chains makes each of the three, ready for its upgrade.
var chains = map[string]func(*testing.T) *chain{
	"pool":  func(t *testing.T) *chain { return newPool(t, poolOptions{}).chain },
	"hosts": func(t *testing.T) *chain { return newHosts(t, "").chain },
	"ovn":   func(t *testing.T) *chain { return newNetwork(t, "").chain },
}

// onEachChain runs them side by side.
func onEachChain(t *testing.T, test func(t *testing.T, c *chain)) {
	t.Helper()
	for name, build := range chains {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, build(t))
		})
	}
}

// unvisited chooses each point of a write once.
type unvisited struct{ visited sync.Map }

func (u *unvisited) has(p faults.Point) bool {
	_, visited := u.visited.Load(p)
	return p.Kind != "" && !visited
}

// gauntlet kills each apply at the first wanted point at which none has been killed, until one
// finishes. So the writes that only a recovery makes are met too. It returns the number of kills.
func (c *chain) gauntlet(wanted func(faults.Point) bool, losesState func(faults.Point) bool) (kills int) {
	c.t.Helper()
	var points unvisited
	for {
		point, killed := c.killAt(func(p faults.Point) bool { return points.has(p) && wanted(p) })
		if !killed {
			return kills
		}
		kills++
		points.visited.Store(point, true)
		if losesState(point) {
			c.loseState()
		}
		c.t.Logf("killed %.200s; state lost: %t", point, losesState(point))
	}
}

func always(faults.Point) bool { return true }

// oneIn picks the same points for the same seed.
func oneIn(n uint32, seed string) func(faults.Point) bool {
	return func(p faults.Point) bool {
		hash := fnv.New32a()
		hash.Write([]byte(seed + p.String()))
		return hash.Sum32()>>8%n == 0
	}
}

func TestSampleOfKills(t *testing.T) {
	seed := os.Getenv("UPGRADE_TEST_SEED")
	// OVN's lab costs too much for every change.
	for _, name := range []string{"pool", "hosts"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := chains[name](t)
			assert.Positive(t, c.gauntlet(oneIn(12, seed), oneIn(2, seed+"state")))
			c.judge()
		})
	}
}

func TestSlowKillMatrix(t *testing.T) {
	slow(t)
	var total atomic.Int64
	t.Cleanup(func() { t.Logf("%d kills in all", total.Load()) })
	matrix := func(c *chain, losesState func(faults.Point) bool, fewest int) {
		kills := c.gauntlet(always, losesState)
		total.Add(int64(kills))
		c.t.Logf("%d kills", kills)
		assert.GreaterOrEqual(c.t, kills, fewest)
	}
	for state, loses := range map[string]func(faults.Point) bool{"kept": at("^never"), "deleted": always} {
		t.Run("state "+state, func(t *testing.T) {
			t.Parallel()
			onEachChain(t, func(_ *testing.T, c *chain) {
				matrix(c, loses, 25)
				c.judge()
			})
		})
	}
	for owner, byScaler := range map[string]bool{"Terraform": false, "a scaler": true} {
		for state, loses := range map[string]func(faults.Point) bool{"kept": at("^never"), "deleted": always} {
			t.Run("nodes replaced by "+owner+" with state "+state, func(t *testing.T) {
				t.Parallel()
				r := newReplacement(t, byScaler)
				matrix(r.chain, loses, 15)
				r.judge()
			})
		}
	}
	t.Run("first install", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{bare: true})
		p.variables["release"] = p.old
		matrix(p.chain, oneIn(2, ""), 15)
		p.observe()
		p.judge()
	})
	t.Run("spares", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{standby: true})
		total.Add(int64(p.gauntlet(at("PATCH nodes"), oneIn(2, ""))))
		p.judge()
	})
}

func TestSlowDeadHolderDelaysTheNextApplyByTheDefaultLease(t *testing.T) {
	slow(t)
	p := newPool(t, poolOptions{})
	p.edit("lease_duration = var.lease", "")
	p.stopAt("after POST eviction")

	var first sync.Once
	var took time.Time
	p.SetHook(func(point faults.Point) faults.Verdict {
		if strings.HasPrefix(point.String(), "before PUT leases") {
			first.Do(func() { took = time.Now() })
		}
		return faults.Pass
	})
	p.succeed(applying()...)

	assert.InDelta(t, 30, took.Sub(p.timeOf("to expire")).Seconds(), 1)
	p.judge()
}

func TestSlowInterruptReturnsPromptlyAndResumes(t *testing.T) {
	slow(t)
	onEachChain(t, func(_ *testing.T, c *chain) { c.interruptEach(at("^(before|during)")) })
}

func TestSampleOfInterrupts(t *testing.T) {
	t.Parallel()
	newPool(t, poolOptions{}).interruptEach(at("before (POST eviction|PATCH deployments|command remove_node)"))
}

// interruptEach holds back the answer to each chosen request, and sends SIGINT as a terminal would.
func (c *chain) interruptEach(wanted func(faults.Point) bool) {
	var points unvisited
	var slowest time.Duration
	c.variables["lease"] = "12s"
	for count := 0; ; count++ {
		sent := make(chan time.Time, 1)
		r, reached := c.applyWith(func(p faults.Point) bool { return points.has(p) && wanted(p) }, func(r *run) faults.Verdict {
			sent <- time.Now()
			r.interrupt()
			<-r.ended
			return faults.Drop
		})
		output, err := r.wait()
		c.SetHook(nil)
		if len(reached) == 0 {
			require.NoError(c.t, err, r.errors())
			c.t.Logf("%d interrupts, of which the slowest took %s", count, slowest)
			assert.Positive(c.t, count)
			c.judge()
			return
		}
		point, took := <-reached, time.Since(<-sent)
		points.visited.Store(point, true)
		slowest = max(slowest, took)
		assert.Less(c.t, took, 10*time.Second, point)
		assert.NotContains(c.t, output, "plugin crashed", point)
	}
}
