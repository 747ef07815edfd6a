package nodepool_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// groups is a pool of nodes with the image "a", which is to get those with "b".
type groups struct {
	*bed
	spec policy.Replacement
}

func withImage(image string) lab.NodeSpec {
	return lab.NodeSpec{Labels: map[string]string{"image": image}}
}

func newGroups(t *testing.T, size int, replicas int32) *groups {
	t.Helper()
	g := &groups{bed: newBed(t, lab.PoolSpec{Size: size, Node: withImage("a")})}
	g.policy.Requirements, g.policy.NodeAccess, g.policy.Commands = nil, nil, policy.Commands{}
	g.deploy("app", replicas, nil)
	g.keep("b")
	return g
}

func (g *groups) keep(image string) { g.spec.Keep = policy.Keep{NodeSelector: withImage(image).Labels} }

func (g *groups) add(image string) {
	g.nodes.SetTemplate(withImage(image))
	_, err := g.nodes.Grow(g.t.Context(), 1)
	assert.NoError(g.t, err)
}

func (g *groups) step() *nodepool.Replace { return &nodepool.Replace{Pool: g.pool(), Spec: g.spec} }

func (g *groups) replace() error {
	ctx := g.context()
	if err := (nodepool.Strategy{Pool: g.pool()}).Run(ctx); err != nil {
		return err
	}
	return g.step().Run(ctx)
}

// finish replaces, and checks that nothing is left to do or held.
func (g *groups) finish() {
	g.t.Helper()
	require.NoError(g.t, g.replace())
	for _, done := range []step.Step{nodepool.Strategy{Pool: g.pool()}, g.step(), nodepool.Drain{Pool: g.pool()}} {
		status, err := done.Observe(g.t.Context())
		require.NoError(g.t, err)
		assert.Empty(g.t, status.Pending)
	}
	assert.NotRegexp(g.t, "outdated|scale-down-disabled", g.get("nodes", "--selector="+labels.Set(g.nodes.Selector).String(), "--output=jsonpath={..taints}{..annotations}"))
}

func (g *groups) get(args ...string) string {
	return g.lab.Kubectl(g.t, append([]string{"get", "--namespace=" + g.namespace}, args...)...)
}

// pods counts those on each node, by the end of its name.
func (g *groups) pods() map[string]int {
	counts := map[string]int{}
	for node := range strings.FieldsSeq(g.get("pods", "--output=jsonpath={..nodeName}")) {
		counts[strings.TrimPrefix(node, g.name(""))]++
	}
	return counts
}

// standing has each node's image, in capitals if it is not cordoned.
func (g *groups) standing() (images string) {
	for _, machine := range g.nodes.Nodes() {
		node := g.node(strings.TrimPrefix(machine.Name, g.name("")))
		if node.Spec.Unschedulable {
			images += node.Labels["image"]
		} else {
			images += strings.ToUpper(node.Labels["image"])
		}
	}
	return images
}

// once runs each action at the first event that has its text, and holds up the step meanwhile.
func (g *groups) once(actions map[string]func()) {
	g.t.Cleanup(func() { assert.Empty(g.t, actions, "events that never came") })
	g.onEvent = func(event progress.Event) {
		for text, action := range actions {
			if strings.Contains(event.Phase+" "+event.WaitingFor, text) {
				delete(actions, text)
				action()
			}
		}
	}
}

// failLeaveOf has commands.leave fail on a node, and both commands logged.
func (g *groups) failLeaveOf(suffix string) {
	g.policy.NodeAccess = &policy.Access{Local: &struct{}{}}
	g.policy.Commands.Leave = &host.Spec{Run: `test "$UPGRADE_NODE" != ` + g.name(suffix) + " && " + g.logging("leave")}
	g.policy.Commands.Rejoin = &host.Spec{Run: g.logging("rejoin")}
}

// bindVolume makes a claim whose volume can be reached from the nodes with a label.
func (g *groups) bindVolume(name, key, value string) {
	g.create(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: NS-%[1]s}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
  claimRef: {namespace: NS, name: %[1]s}, csi: {driver: lab.invalid, volumeHandle: %[1]s},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %[2]s, operator: In, values: [%[3]s]}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %[1]s}, spec: {volumeName: NS-%[1]s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`, name, key, value))
}

func (g *groups) plan() (string, error) {
	warnings, err := g.step().Preflight(g.t.Context())
	return strings.ReplaceAll(fmt.Sprint(warnings), g.name(""), "@"), err
}

func TestAGroupIsEmptiedOntoTheNewOne(t *testing.T) {
	g := newGroups(t, 4, 8)
	g.policy.MaxUnavailable, g.spec.MinNodes = "2", 2
	g.add("b")
	report := g.observe()
	g.once(map[string]func(){
		"2 nodes to match keep and be available (1 so far)": func() {
			assert.Equal(t, "AAAAB", g.standing())
			g.add("b")
		},
		"draining": func() { assert.Equal(t, "aAAABB", g.standing(), "a canary goes first") },
		"done": func() {
			assert.Equal(t, 8, g.pods()["2"]+g.pods()["3"]+g.pods()["4"]+g.pods()["5"]+g.pods()["6"])
			assert.Equal(t, "NoSchedule", string(g.node("4").Spec.Taints[0].Effect))
			g.add("a")
		},
	})
	g.finish()

	assert.Equal(t, "aaaaBBa", g.standing(), "the node that joined late is taken too")
	assert.Equal(t, 7, report().FewestReadyPods)
	assert.Equal(t, 8, g.pods()["5"]+g.pods()["6"])
	unverified, err := g.pool().Unverified(t.Context())
	require.NoError(t, err)
	assert.NotEmpty(t, unverified)

	warnings, err := nodepool.Strategy{Pool: g.pool()}.Destroy(t.Context())
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(warnings), "leaves 5 retired nodes cordoned")
	assert.Equal(t, "aaaaBBa", g.standing())
}

func TestARevertPutsRetiredNodesBackAndEmptiesTheNewOnes(t *testing.T) {
	g := newGroups(t, 3, 4)
	g.add("b")
	g.failLeaveOf("2")
	report := g.observe()
	g.says(g.replace(), "Node @2 cannot be emptied", "@2 is cordoned")
	assert.Equal(t, "aaAB", g.standing())
	assert.Equal(t, "PreferNoSchedule", string(g.node("3").Spec.Taints[0].Effect))
	g.says(g.pool().Verify(t.Context(), pass), "is being replaced")

	g.keep("a")
	status, err := g.step().Observe(t.Context())
	require.NoError(t, err)
	assert.Contains(t, status.Pending, "node "+g.name("4")+": is to be replaced, with image=b")
	g.finish()

	assert.Equal(t, "AAAb", g.standing())
	assert.Zero(t, g.pods()["4"])
	assert.Equal(t, 3, report().FewestReadyPods)
	assert.ElementsMatch(t, []string{"leave 1", "rejoin 1", "rejoin 2", "leave 4"}, g.logged())
}

func TestNothingIsEvictedUnlessTheReplacementCanFinish(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		arrange func(*groups)
		says    string
		// planFails even while keep is unknown.
		planFails bool
	}{
		"a keep that matches no node": {func(g *groups) { g.keep("c") }, "Its nodes have image=a", false},
		"too few new nodes":           {func(g *groups) { g.spec.MinNodes = 2 }, "2 nodes to match keep and be available (1 so far)", false},
		"no room": {func(g *groups) {
			g.deploy("pinned", 1, func(pod *corev1.PodSpec) { pod.NodeSelector = labels.Merge(g.nodes.Selector, withImage("a").Labels) })
		}, "No node that stays can take", false},
		"a closed window": {func(g *groups) { g.policy.Windows, _ = windowlab.Closed() }, "window", false},
		"a shut budget": {func(g *groups) {
			g.create("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: app}, spec: {maxUnavailable: 0, selector: {matchLabels: {app: app}}}}")
		}, "can never allow", true},
		"a bare pod": {func(g *groups) {
			g.create("{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {nodeName: " + g.name("2") + ", containers: [{name: main, image: app}]}}")
		}, "No controller would replace", true},
		"a local volume":   {func(g *groups) { g.bindVolume("data", corev1.LabelHostname, g.name("2")) }, "@2 holds the only copy", true},
		"an excluded node": {func(g *groups) { g.policy.Exclude = map[string]string{g.name("2"): "odd"} }, "@2 is excluded and Ready", true},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGroups(t, 2, 2)
			g.policy.NodeTimeout = soon
			g.add("b")
			c.arrange(g)
			before := g.get("pods", "--output=name")

			g.says(g.replace(), c.says)
			assert.Equal(t, "AAB", g.standing())
			assert.Empty(t, g.node("1").Spec.Taints)
			assert.Equal(t, before, g.get("pods", "--output=name"))

			g.spec.Keep = policy.Keep{}
			if _, err := g.plan(); c.planFails {
				g.says(err, c.says)
			} else {
				assert.NoError(t, err)
			}
		})
	}
}

func TestThePlanOfAReplacement(t *testing.T) {
	g := newGroups(t, 2, 2)
	g.editNode("1", func(node *corev1.Node) { node.Labels["example.com/location"] = g.namespace })
	g.bindVolume("remote", "example.com/location", g.namespace)
	g.deploy("cache", 1, nil)
	g.policy.Eviction.SkipPods = []policy.PodSelection{{Selector: "app=cache"}}

	plan, err := g.plan()
	require.NoError(t, err, "the volume of a place outlives its only node")
	assert.Contains(t, plan, "Pool workers will replace 2 nodes")
	assert.Contains(t, plan, "About 2 evictions")
	assert.Contains(t, plan, "destroyed with their nodes: "+g.namespace+"/cache-")
	assert.Contains(t, plan, "No node of pool workers matches keep yet")
}

func TestADeadOldNodeCanBeExcluded(t *testing.T) {
	g := newGroups(t, 2, 2)
	g.add("b")
	g.create("{apiVersion: v1, kind: Pod, metadata: {name: stuck}, spec: {nodeName: " + g.name("2") + ", containers: [{name: main, image: app}]}}")
	g.policy.Eviction.DeleteBarePods = true
	require.NoError(t, g.nodes.Nodes()[1].PowerOff(t.Context()))
	g.lab.Kubectl(t, "delete", "pods", "--namespace="+g.namespace, "--field-selector=spec.nodeName="+g.name("2"), "--wait=false")
	g.says(g.replace(), "pods cannot leave @2")

	g.lab.Kubectl(t, "delete", "pods", "--namespace="+g.namespace, "--selector=app=app", "--field-selector=spec.nodeName="+g.name("2"), "--force")
	g.policy.Exclude = map[string]string{g.name("2"): "dead"}
	g.bindVolume("data", corev1.LabelHostname, g.name("2"))
	plan, err := g.plan()
	require.NoError(t, err)
	assert.Contains(t, plan, "/data is destroyed with the excluded @2")
	g.finish()
	assert.Equal(t, 2, g.pods()["3"])
}

func TestNewNodesOnWhichPodsDoNotStartCostOneNode(t *testing.T) {
	g := newGroups(t, 3, 3)
	g.add("b")
	g.policy.MaxUnavailable, g.policy.Eviction.Timeout = "3", soon
	g.create("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: app}, spec: {maxUnavailable: 3, selector: {matchLabels: {app: app}}}}")
	// A quota stands for whatever keeps a new pod from starting.
	g.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: 0}}}")
	g.lab.Kubectl(t, "patch", "resourcequota", "none", "--namespace="+g.namespace, "--subresource=status", `--patch={"status": {"hard": {"pods": "0"}, "used": {"pods": "3"}}}`)
	require.Positive(t, g.pods()["1"])

	g.says(g.replace(), "to recover on other nodes")
	assert.Equal(t, "aAAB", g.standing())
}

func (g *groups) byScaler(surge, image string) {
	g.surgeByCommand(surge)
	g.policy.Scaler.Command.RemoveNode.Run = g.logging("remove") + "; " + g.nodes.RemoveNodeCommand()
	g.nodes.SetTemplate(withImage(image))
}

func TestAScalerReplacesEachNodeWithinItsLimits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ surge, unavailable int }{{2, 0}, {1, 1}, {5, 0}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			g := newGroups(t, 3, 3)
			g.byScaler(strconv.Itoa(c.surge), "b")
			g.policy.MaxUnavailable = strconv.Itoa(c.unavailable)
			report := g.observe()
			g.finish()

			assert.Equal(t, "BBB", g.standing())
			assert.ElementsMatch(t, []string{"remove 1", "remove 2", "remove 3"}, g.logged())
			seen := report()
			assert.Equal(t, 3+min(c.surge, 3), seen.MostNodes)
			assert.GreaterOrEqual(t, seen.FewestAvailableNodes, 3-c.unavailable)
			assert.Equal(t, 2, seen.FewestReadyPods)
		})
	}
}

func TestAWrongTemplateStopsTheScalerAtOnce(t *testing.T) {
	g := newGroups(t, 2, 2)
	g.byScaler("1", "c")
	before, report := g.get("pods", "--output=name"), g.observe()
	for range 2 {
		g.says(g.replace(), "does not match keep", "has image=c")
		assert.Equal(t, "AAc", g.standing())
		assert.Equal(t, before, g.get("pods", "--output=name"))
	}

	g.nodes.SetTemplate(withImage("b"))
	g.finish()
	assert.Equal(t, "BB", g.standing())
	assert.Equal(t, 3, report().MostNodes)
}

func TestAScalerEndsAtItsSizeAfterARevert(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ template, says string }{
		"with new nodes":                   {"b", "Node @2 cannot be emptied"},
		"with nodes that are like the old": {"a", "does not match keep"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGroups(t, 3, 3)
			g.byScaler("1", c.template)
			g.failLeaveOf("2")
			report := g.observe()
			g.says(g.replace(), c.says)

			g.keep("a")
			g.nodes.SetTemplate(withImage("a"))
			g.finish()
			assert.Equal(t, "AAA", g.standing())
			seen := report()
			assert.Equal(t, 4, seen.MostNodes)
			assert.Equal(t, 3, seen.FewestAvailableNodes)
		})
	}
}

func TestAScalerRemovesNoNodeThatHasPods(t *testing.T) {
	t.Parallel()
	t.Run("when its commands cannot run", func(t *testing.T) {
		g := newGroups(t, 1, 1)
		g.byScaler("1", "b")
		g.policy.NodeAccess = &policy.Access{Pod: &policy.PodAccess{Namespace: "absent", Image: "busybox"}}
		g.policy.Commands.Leave = &host.Spec{Run: "true"}
		g.says(g.replace(), "absent")
		assert.Equal(t, map[string]int{"1": 1}, g.pods())
	})
	t.Run("after an uncordon between two tries", func(t *testing.T) {
		g := newGroups(t, 1, 1)
		g.byScaler("1", "b")
		g.policy.Scaler.Command.RemoveNode.Run = "false"
		g.says(g.replace(), "Node @1 cannot be removed")
		g.lab.Kubectl(t, "uncordon", g.name("1"))
		g.create("{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {nodeName: " + g.name("1") + ", containers: [{name: main, image: app}]}}")

		g.byScaler("1", "b")
		g.policy.Eviction.DeleteBarePods = true
		g.once(map[string]func(){"removing": func() { assert.Zero(t, g.pods()["1"]) }})
		g.finish()
	})
}

func TestARetiredNodeThatIsUncordonedCountsAgain(t *testing.T) {
	g := newGroups(t, 1, 1)
	g.add("b")
	g.finish()
	g.says(g.pool().Verify(t.Context(), func(context.Context) error {
		g.lab.Kubectl(t, "uncordon", g.name("1"))
		return nil
	}), "someone uncordoned the retired @1")

	g.policy.NodeAccess, g.policy.Commands.Reboot = &policy.Access{Local: &struct{}{}}, &host.Spec{Run: g.lab.RebootCommand()}
	g.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"kernel": g.kernel(newKernel)}})
	g.converge()
	assert.Equal(t, []int{1, 1}, g.reboots())
}

func TestAnInterruptedReplacementLetsPodsOntoOldNodes(t *testing.T) {
	g := newGroups(t, 2, 2)
	g.add("b")
	require.NoError(t, nodepool.Strategy{Pool: g.pool()}.Run(t.Context()))
	ctx, cancel := context.WithCancel(g.context())
	defer cancel()
	g.at("draining", cancel)
	require.ErrorIs(t, g.step().Run(ctx), context.Canceled)
	assert.Equal(t, corev1.TaintEffectPreferNoSchedule, g.node("2").Spec.Taints[0].Effect)
}

func TestThePlanWarnsOfNodesThatWouldNotBeEmptied(t *testing.T) {
	g := newGroups(t, 1, 1)
	g.keep("a")
	g.finish()
	unchanged := g.step()
	unchanged.Previous = g.spec.Keep
	warnings, err := unchanged.Preflight(t.Context())
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(warnings), "will empty no node")

	g.policy.NodeSelector = map[string]string{lab.PoolLabel: g.name("renamed")}
	plan, err := g.plan()
	require.NoError(t, err)
	assert.Contains(t, plan, "If this plan destroys @1, their pods go with them")
}
