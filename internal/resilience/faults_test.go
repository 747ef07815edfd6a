package resilience_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/faults"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// slow is how each test here but the samples starts.
func slow(t *testing.T) {
	t.Helper()
	lab.Slow(t)
	t.Parallel()
}

// meanwhile starts an apply that waits at a point for an action.
func (c *chain) meanwhile(pattern string, action func()) *run {
	c.t.Helper()
	// No holder dies here, so nothing is gained by a short lease.
	c.variables["lease"] = cmp.Or(c.variables["lease"], "30s")
	acted := make(chan struct{})
	defer close(acted)
	r, reached := c.applyWith(at(pattern), func(*run) faults.Verdict {
		<-acted
		return faults.Pass
	})
	select {
	case <-reached:
		action()
	case <-r.ended:
		require.Fail(c.t, "no point matches "+pattern, r.errors())
	}
	return r
}

func (c *chain) ridesOut(r *run) {
	c.t.Helper()
	_, err := r.wait()
	require.NoError(c.t, err, r.errors())
	c.SetHook(nil)
	c.judge()
}

// persist applies until that succeeds, and returns how often it did not.
func (c *chain) persist() (failures int) {
	c.t.Helper()
	for ; ; failures++ {
		r := c.start(applying()...)
		if _, err := r.wait(); err == nil {
			c.SetHook(nil)
			c.t.Logf("%d applies failed", failures)
			c.judge()
			return failures
		}
		c.t.Log(r.errors())
		require.Less(c.t, failures, 40)
	}
}

// failEach gives a verdict at each chosen point, once.
func (c *chain) failEach(chosen func(faults.Point) bool, verdict faults.Verdict) {
	var points unvisited
	c.SetHook(func(p faults.Point) faults.Verdict {
		if points.has(p) && chosen(p) {
			points.visited.Store(p, true)
			return verdict
		}
		return faults.Pass
	})
}

func TestSlowAPIServerRestarts(t *testing.T) {
	slow(t)
	// Without its cache, a new server can still give the observer every change.
	p := newPool(t, poolOptions{cluster: lab.Private(t, "--watch-cache=false")})
	p.variables["lease"] = "2m"
	p.ridesOut(p.meanwhile("after POST eviction", func() { require.NoError(t, p.cluster.RestartAPIServer(t.Context())) }))
}

func TestSlowAPIServerThrottlesFailsAndDropsWatches(t *testing.T) {
	slow(t)
	p := newPool(t, poolOptions{})
	p.variables["lease"] = "15s"
	var mutex sync.Mutex
	dice := rand.New(rand.NewPCG(lab.Seed(t), 1))
	p.SetHook(func(point faults.Point) faults.Verdict {
		mutex.Lock()
		defer mutex.Unlock()
		switch roll := dice.IntN(60); {
		case point.Moment != faults.Before || roll > 5:
		case roll == 0:
			p.proxy.DropWatches()
		case roll < 3:
			return faults.Throttle
		default:
			return faults.Fail
		}
		return faults.Pass
	})
	assert.Zero(t, p.persist())
}

func TestSlowReplyToEachWriteIsLost(t *testing.T) {
	slow(t)
	onEachChain(t, func(t *testing.T, c *chain) {
		c.variables["lease"] = "30s"
		c.failEach(at("^(after|during)"), faults.Drop)
		assert.Zero(t, c.persist())
	})
}

func TestSlowSSHHangs(t *testing.T) {
	slow(t)
	for _, name := range []string{"hosts", "ovn"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := chains[name](t)
			c.variables["lease"] = "30s"
			c.failEach(at("^during job .*(install|restart|migration)"), faults.Hang)
			assert.Zero(t, c.persist())
		})
	}
}

func TestSlowCredentialExpires(t *testing.T) {
	slow(t)
	t.Run("from a plugin", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{})
		p.ridesOut(p.meanwhile("after POST eviction", p.renewToken))
	})
	t.Run("a token", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{})
		p.variables["token"] = p.proxy.Token()
		p.failed(p.meanwhile("after POST eviction", p.renewToken), "credentials", "Still held")
		p.variables["token"] = p.proxy.Token()
		p.finish()
	})
}

func TestSlowNodeComesOrGoesMidRoll(t *testing.T) {
	slow(t)
	// The surge node is the first to reboot, and the first member the second.
	const firstMember = "after POST eviction"
	t.Run("never returns", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{})
		dead := p.nodes.Nodes()[0]
		require.NoError(t, dead.StayDown())
		p.fail(applying("-var=node_timeout=10s"), "Node "+dead.Name+" cannot be rebooted", "`exclude`")
		assert.Empty(t, p.violations())

		p.floor, p.size = poolSize-1, poolSize-1
		p.variables["exclude"] = fmt.Sprintf(`{%q = "dead"}`, dead.Name)
		p.succeed(applying()...)
		require.NoError(t, p.cluster.RemoveNode(t.Context(), dead.Name))
		delete(p.variables, "exclude")
		p.finish()
	})
	t.Run("is deleted", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{})
		lost := p.nodes.Nodes()[0]
		p.failed(p.meanwhile(firstMember, func() { require.NoError(t, p.cluster.RemoveNode(t.Context(), lost.Name)) }), lost.Name)
		p.SetHook(nil)
		// Its pods went with it.
		p.fewestReady = 1
		_, err := p.nodes.Grow(t.Context(), 1)
		require.NoError(t, err)
		p.finish()
	})
	t.Run("joins", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{})
		p.size++
		p.ridesOut(p.meanwhile(firstMember, func() {
			_, err := p.nodes.Grow(t.Context(), 1)
			require.NoError(t, err)
		}))
	})
}

// A Go program's clock cannot be moved from outside, so the target's is: its replies, and the times in a dead holder's Lease.
func TestSlowRunnersClockIsWrong(t *testing.T) {
	slow(t)
	for _, skew := range []time.Duration{time.Hour, -time.Hour} {
		t.Run(skew.String(), func(t *testing.T) {
			t.Parallel()
			p := newPool(t, poolOptions{})
			there := time.Now().Add(skew).UTC()
			opens := there.Add(-10 * time.Minute)
			p.variables["windows"] = fmt.Sprintf(`[{dates = [%q], start = %q, duration = "40m", time_zone = "UTC"}]`, opens.Format(time.DateOnly), opens.Format("15:04"))
			p.fail(applying(), window.Paused)

			p.SetSkew(skew)
			p.stopAt("after POST eviction")
			p.cluster.Kubectl(t, "patch", "lease", "upgrade-nodepool-workers", "--namespace", p.Namespace,
				"--patch", fmt.Sprintf(`{"spec":{"renewTime":%q}}`, there.Format("2006-01-02T15:04:05.000000Z")))
			p.finish()
			p.timeOf("to expire")
		})
	}
}

// smallDisk makes the test's temporary files go on a tmpfs, and returns its path.
func smallDisk(t *testing.T) string {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("a tmpfs needs root")
	}
	dir := t.TempDir()
	janitor, err := daemon.StartJanitor(`umount --lazy "$1"`, dir)
	require.NoError(t, err)
	lab.Require(t, exec.CommandContext(t.Context(), "mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", dir).Run())
	t.Cleanup(func() { require.NoError(t, janitor.Sweep()) })
	return dir
}

func TestSlowDiskFills(t *testing.T) {
	slow(t)
	for _, point := range []string{"before job backup", "after job stop", "before system.json", "after job migration"} {
		t.Run(point, func(t *testing.T) {
			t.Parallel()
			disk := smallDisk(t)
			h := newHostsOn(t, disk, "")
			h.mayRefuse = true
			filler := filepath.Join(disk, "filler")
			h.failed(h.meanwhile(point, func() { require.Error(t, os.WriteFile(filler, make([]byte, 48<<20), 0o600)) }))
			require.NoError(t, os.Remove(filler))
			h.finish()
		})
	}
	t.Run("OVN's backups", func(t *testing.T) {
		t.Parallel()
		n := newNetwork(t, "")
		central := n.lab.Central[0]
		n.on(central, "mkdir -p /var/backups/ovn && mount -t tmpfs -o size=4k tmpfs /var/backups/ovn")
		n.fail(applying(), "Cannot back up the northbound database")
		assert.Contains(t, n.on(central, "ovn-northd --version"), n.old)
		n.on(central, "umount /var/backups/ovn")
		n.finish()
	})
}
