package nodepool_test

import (
	"maps"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// failableVerification adds a check that fails while "verification" is a fault.
func (b *bed) failableVerification() {
	b.Verification.Deadline = step.Duration(10 * time.Second)
	b.Verification.Checks["fault"] = health.CheckSpec{Command: &health.Command{Run: b.unless("verification") + "true"}}
}

func TestEachStepFailsThenResumes(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	b.failableVerification()
	install := b.apply(b.observe)
	b.version2()
	held := "Still held: 1 surge node (" + b.name("4") + ")"

	b.Strategy.NodeSelector = map[string]string{lab.PoolLabel: "mistyped"}
	strategy := b.fail("Pool workers has no nodes")
	b.Strategy.NodeSelector = b.pool.Selector

	surge := b.fail("Pool workers cannot surge", "scaler.command.set_size: exit status 3: out of order", "a request for 1 more node")
	drain := b.fail("Node "+b.name("2")+" cannot be customised", "script upf.kernel: exit status 3: out of order",
		held+"; "+b.name("2")+" is cordoned")

	b.Release.Tag, b.Release.ReadyTimeout = "broken", "3s"
	function := b.fail("rolled back to revision 1", held)
	b.Release.Tag, b.Release.ReadyTimeout = "2", ""

	b.run(
		install,
		strategy,
		after(all(b.atRest(poolSize), b.breaking("set_size")), surge),
		after(all(b.cordoned(), b.mending("set_size"), b.breaking(b.name("2"))), drain),
		after(all(b.cordoned("2"), b.reboots(1, 0, 0, 1), b.mending(b.name("2"))), function),
		after(all(b.cordoned(), b.reboots(1, 1, 1, 1), b.serving("1"), b.breaking("verification")), b.fail("fault", "out of order", held)),
		after(all(b.serving("2"), b.mending("verification"), b.breaking("remove_node")),
			b.fail("Node "+b.name("4")+" cannot be removed", "scaler.command.remove_node: exit status 3", held)),
		after(all(b.cordoned("4"), b.mending("remove_node")),
			b.apply(b.noOutage(poolSize), b.reboots(1, 1, 1), b.serving("2"), b.atRest(poolSize), func() {
				assert.Equal(t, poolSize+1, b.observed().MostNodes)
			})),
	)
}

func TestRevertAfterAFailure(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.run(
		b.apply(b.observe),
		after(b.breaking(b.name("2")), b.version2().fail("Node "+b.name("2")+" cannot be customised")),
		// Node 2 still runs the old kernel, but the failed script has set it to boot the new one.
		after(all(b.cordoned("2"), b.mending(b.name("2"))), b.version1().apply(
			b.running(lab.DefaultKernel), b.reboots(2, 1, 0, 2), b.serving("1"), b.noOutage(poolSize), b.atRest(poolSize+1))),
	)
}

func TestMiswiredGraphIsRefused(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	without := func(name string) *bed {
		b.Without = []string{name}
		return b
	}
	b.run(
		b.apply(b.observe),
		without("surge").version2().fail("Pool workers has not surged", "upgrade_nodepool_surge"),
		after(all(b.atRest(poolSize+1), b.reboots(0, 0, 0, 0)),
			without("drain").fail("Pool workers is not up to date", "script upf.kernel is not confirmed", "upgrade_nodepool_drain")),
		after(b.serving("1"), without("verification").fail("Pool workers is not verified", "upgrade_verification", "1 surge node")),
		after(b.cordoned(), without("").apply(b.noOutage(poolSize), b.reboots(1, 1, 1, 1), b.serving("2"), b.atRest(poolSize+1))),
	)
}

func TestBudgetThatNeverAllowsFailsThePlan(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	b.Release.MaxUnavailable = 0
	b.run(
		b.apply(b.observe),
		b.version2().failPlan("cannot be drained", "PodDisruptionBudget "+b.Release.Namespace+"/upf can never allow a disruption"),
		// With no node outdated, the same budget stops nothing.
		b.version1().apply(b.atRest(poolSize), func() { assert.Equal(t, poolSize, b.observed().MostNodes) }),
	)
}

func TestDestroyHalfwayCausesNoOutage(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	acctest.Run(t, resource.TestCase{
		Steps: []resource.TestStep{
			b.apply(b.observe),
			after(b.breaking(b.name("2")), b.version2().fail("cannot be customised")),
		},
		CheckDestroy: func(*terraform.State) error {
			all(b.cordoned("2"), b.noOutage(poolSize))()
			assert.Len(t, b.nodes(), poolSize+1, "the surge node stands in for node 2")
			for _, node := range b.nodes() {
				assert.NotContains(t, node.Labels, strategyLabel)
				assert.NotContains(t, node.Annotations, scaleDown)
			}
			assert.Contains(t, b.record(), b.name("2"))
			return nil
		},
	})
}

func TestDestroyReleasesAVerifiedSurge(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	mendedForDestroy := after(b.mending("remove_node"), b.version2().apply())
	mendedForDestroy.Destroy = true
	b.run(
		b.version1().apply(b.observe),
		after(b.breaking("remove_node"), b.version2().fail("cannot be removed")),
		mendedForDestroy,
	)
	all(b.atRest(poolSize), b.noOutage(poolSize))()
	assert.Empty(t, b.record())
}

func TestAnotherClusterIsRefused(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	install, home := b.apply(), b.Connection.Kubeconfig
	b.Connection.Kubeconfig = lab.Private(t).Kubeconfig
	moved := b.failPlan("The provider reaches another system than before")
	b.Connection.Kubeconfig = home
	b.run(install, moved, b.apply(b.atRest(poolSize)))
}

func TestOnlyAPoolsOwnStateMayChangeItsSelector(t *testing.T) {
	t.Parallel()
	b := newBed(t, 0)
	narrow := maps.Clone(b.Strategy.NodeSelector)
	narrow[corev1.LabelHostname] = b.name("1")
	wide := b.apply(b.observe)
	b.Strategy.NodeSelector = narrow
	stranger, narrowed := b.failPlan("Pool workers already exists, with other nodes"), b.apply()
	b.run(wide, after(func() { b.run(stranger) }, narrowed))
	assert.Empty(t, b.record())
}
