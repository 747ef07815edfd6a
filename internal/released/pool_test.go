package released_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

const (
	poolSize = 2
	replicas = 3

	// The first node comes with its own values of these, which the provider must keep for it.
	strategyLabel       = "telco.vmware.com/dip-update-strategy"
	scaleDownAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	firstNode           = poolName + "-1"
)

func TestPool(t *testing.T) {
	eachMoment(t, "pool", []moment{
		atRest,
		{name: "reboot-failed", failing: "reboot workers-2"},
		{name: "release-killed", killAt: "after PATCH deployments"},
	}, func(c *chain) { newPool(c, "command").test() })
}

func TestSlowPool(t *testing.T) {
	lab.Slow(t)
	eachMoment(t, "pool", []moment{
		{name: "surge-failed", failing: "set_size"},
		{name: "drain-killed", killAt: "after POST eviction"},
		{name: "rejoin-failed", failing: "rejoin workers-1"},
		{name: "scale-in-failed", failing: "remove_node workers-3"},
	}, func(c *chain) { newPool(c, "command").test() })
}

func TestSlowPoolWithSpares(t *testing.T) {
	lab.Slow(t)
	eachMoment(t, "pool", []moment{
		{name: "spare-serving", failing: "reboot workers-2"},
	}, func(c *chain) { newPool(c, "standby").test() })
}

// poolTarget adds the simulated machines to a cluster.
type poolTarget struct {
	clusterTarget
	// Disks has each node's kernels, and the log of the commands that succeeded.
	Disks tree `json:"disks"`
	// Management is set for Cluster API.
	Management *managementTarget `json:"management,omitempty"`
}

// pool is a network function on simulated nodes, on its way from release 1 to 2. Each has the kernel of its name.
type pool struct {
	cluster
	members  *lab.Pool
	disks    disk
	machines *machines
}

// poolSettings is var.lab.
type poolSettings struct {
	apiLogin
	Scaler     string `json:"scaler"`
	Management string `json:"management,omitempty"`
}

func newPool(c *chain, scaler string) *pool {
	p := &pool{cluster: newCluster(c)}
	p.disks = localDisk(c.t, p.lab.NodesDir())
	size := poolSize
	if !recording() {
		size = len(saved[poolTarget](c, nil).Nodes)
	}
	spec, settings := lab.PoolSpec{Name: poolName, Size: size, Node: lab.NodeSpec{Kernel: "1"}}, poolSettings{apiLogin: p.login, Scaler: scaler}
	switch scaler {
	case "standby":
		spec.Size, spec.Spares = poolSize, 1
	case "cluster_api":
		spec.Size = 0
	}
	p.members = p.lab.NewPool(c.t, spec)
	if scaler == "cluster_api" {
		p.machines = newMachines(c, p.lab, p.members, size)
		settings.Management = p.machines.kubeconfig
	}
	p.writeCommands()
	open(c, settings)
	return p
}

// writeCommands keeps the lab's paths out of the configuration, and so out of its digests.
func (p *pool) writeCommands() {
	script := filepath.Join(p.t.TempDir(), "commands")
	p.env = append(p.env, "LAB="+script)
	require.NoError(p.t, os.WriteFile(script, fmt.Appendf(nil, `set -e
call=$1${UPGRADE_NODE:+ $UPGRADE_NODE}
[ "$call" != "$FAILING" ] || { echo out-of-order >&2; exit 1; }
case $1 in
has_kernel) exec grep -qx "$2" %s ;;
leave) exit ;;
set_size) %s; exit ;;
remove_node) %s; exit ;;
install) echo "$2" >%s ;;
reboot) %s ;;
esac
echo "$call" >>%s
`, p.lab.ShellPath(lab.FileKernel), p.members.SetSizeCommand(), p.members.RemoveNodeCommand(), p.lab.ShellPath(lab.FileNextKernel),
		p.lab.RebootCommand(), shellescape.Quote(filepath.Join(p.lab.NodesDir(), "calls"))), 0o644))
}

func (p *pool) test() {
	if recording() {
		p.record()
		return
	}
	p.load()
	observer, err := p.lab.Observe(p.t.Context(), lab.Subject{NodeSelector: p.members.Selector, Namespace: namespace})
	require.NoError(p.t, err)
	if p.moment.halfDone() {
		p.finish()
	} else {
		p.assertRefusesAnotherCluster()
		marks, objects := p.marks(), p.get("pods,secrets", "--output=name")
		p.finish()
		assert.Equal(p.t, marks, p.marks())
		assert.Equal(p.t, objects, p.get("pods,secrets", "--output=name"))
	}
	seen, err := observer.Report(p.t.Context())
	require.NoError(p.t, err)
	assert.Empty(p.t, seen.UndrainedReboots)
	assert.GreaterOrEqual(p.t, seen.FewestAvailableNodes, poolSize)
	assert.GreaterOrEqual(p.t, seen.FewestReadyPods, replicas-1)
	assert.LessOrEqual(p.t, seen.MostNodes, poolSize+1)
	p.assertPolicyKept()
	p.assertEachCommandRanOnce()
	p.assertUpgraded()
	p.assertDestroyRestores()
}

func (p *pool) record() {
	p.lab.Kubectl(p.t, "label", "node", firstNode, strategyLabel+"=in-place")
	p.lab.Kubectl(p.t, "annotate", "node", firstNode, scaleDownAnnotation+"=false")
	p.apply("-var=release=1")
	p.golden.savePolicy(p.plannedPolicy())
	p.env = append(p.env, "FAILING="+p.moment.failing)
	p.applyUntilMoment()

	paths := []string{"calls"}
	for _, node := range p.nodes() {
		paths = append(paths, path.Join(node.Name, lab.FileKernel), path.Join(node.Name, lab.FileNextKernel))
	}
	target := poolTarget{clusterTarget: p.capture(), Disks: p.disks.read(paths...)}
	if p.machines != nil {
		target.Management = p.machines.capture()
	}
	save(p.chain, p.identities(), target)
}

func (p *pool) load() {
	ids := p.identities()
	target := saved[poolTarget](p.chain, ids)
	p.disks.write(target.Disks)
	for name := range target.Nodes {
		kernel := strings.TrimSpace(target.Disks[path.Join(name, lab.FileKernel)].Text)
		p.lab.Kubectl(p.t, "wait", "node", name, "--for=jsonpath={.status.nodeInfo.kernelVersion}="+kernel, "--timeout="+patience.String())
	}
	p.cluster.load(target.clusterTarget)
	if p.machines != nil {
		p.machines.load(target.Management)
	}
	p.loadState(ids)
}

// assertRefusesAnotherCluster shows that the private state is read.
func (p *pool) assertRefusesAnotherCluster() {
	p.loadState(identities{"cluster.uid": "another"})
	output, err := p.run(nil, "plan")
	require.Error(p.t, err, output)
	assert.Contains(p.t, output, "The provider reaches another system than before")
	p.loadState(p.identities())
}

// assertEachCommandRanOnce counts those of both providers together, on the two members and the surge node.
func (p *pool) assertEachCommandRanOnce() {
	calls := map[string][]string{}
	for line := range strings.Lines(p.disks.run("cat calls")) {
		command, node, _ := strings.Cut(strings.TrimSpace(line), " ")
		calls[node] = append(calls[node], command)
	}
	assert.Len(p.t, calls, poolSize+1)
	for node, commands := range calls {
		assert.Equal(p.t, []string{"install", "tune", "reboot", "rejoin"}, commands, node)
	}
}

func (p *pool) assertUpgraded() {
	var serving []string
	for _, node := range p.nodes() {
		assert.Equal(p.t, "2", node.Status.NodeInfo.KernelVersion, node.Name)
		assert.NotRegexp(p.t, "upgrade.terraform.local/(hold|outdated)|scale-down-disabled:true", fmt.Sprint(node.Annotations, node.Spec.Taints), node.Name)
		assert.Equal(p.t, node.Labels[lab.SpareLabel] != "", node.Spec.Unschedulable, "the cordon of %s", node.Name)
		if !node.Spec.Unschedulable {
			serving = append(serving, node.Name)
		}
	}
	assert.Equal(p.t, []string{firstNode, poolName + "-2"}, serving)
	assert.Equal(p.t, "false", p.marks()[firstNode].Annotations[scaleDownAnnotation])
	assert.Empty(p.t, p.get("leases", "--output=name"))
	assert.Equal(p.t, fmt.Sprint("lab.invalid/upf:2 ", replicas), p.get("deployment", "upf", "--output=jsonpath={..image} {.status.updatedReplicas}"))
	revisions := strings.Fields(p.get("secrets", "--output=jsonpath={..labels.status}"))
	assert.Equal(p.t, len(revisions)-1, slices.Index(revisions, "deployed"), revisions)
	if !slices.Contains(revisions, "failed") {
		assert.Len(p.t, revisions, 2, "only an interrupted revision is made again")
	}
	if p.machines != nil {
		p.machines.assertReleased()
	}
}

func (p *pool) assertDestroyRestores() {
	p.succeed("destroy", "-auto-approve")
	marks := p.marks()
	assert.Equal(p.t, "in-place", marks[firstNode].Labels[strategyLabel])
	assert.NotContains(p.t, marks[poolName+"-2"].Labels, strategyLabel)
	assert.NotContains(p.t, fmt.Sprint(marks), "upgrade.terraform.local")
	assert.NotContains(p.t, p.get("configmaps", "--output=name"), "upgrade-nodepool")
	if p.machines != nil {
		p.machines.assertRestored()
	}
}
