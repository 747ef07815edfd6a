package adoption_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/manual"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

const examples = "../../examples"

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

type example struct {
	t *testing.T
	workspace.Workspace
}

func open[Variables any](t *testing.T, name string, variables Variables) example {
	t.Helper()
	_, err := toolchain.Path(t.Context(), string(workspace.Terraform))
	lab.Require(t, err)
	provider, err := workspace.BuiltProvider()
	require.NoError(t, err)
	w, err := workspace.New(t.Context(), t.TempDir(), provider, filepath.Join(examples, name), variables)
	lab.Require(t, err)
	return example{t, w}
}

func (e example) succeed(args ...string) string {
	e.t.Helper()
	output, err := e.Output(e.t.Context(), args...)
	require.NoError(e.t, err, output)
	return output
}

func (e example) converge(args ...string) {
	e.t.Helper()
	e.succeed(append([]string{"apply", "-auto-approve"}, args...)...)
	e.succeed(append([]string{"plan", "-detailed-exitcode"}, args...)...)
}

// printsAsIn compares the first output that a guide shows.
func (e example) printsAsIn(guide string, args ...string) string {
	e.t.Helper()
	output := e.succeed(args...)
	manual.Guide(e.t, guide).Commands[0].AssertPrinted(e.t, output)
	return output
}

// addWorkers gives a cluster the three nodes and the spare that the examples select.
func addWorkers(t *testing.T, cluster *lab.Cluster, spares int) *lab.Pool {
	t.Helper()
	pool := cluster.NewPool(t, lab.PoolSpec{Size: 3, Spares: spares, Node: lab.NodeSpec{
		Labels: map[string]string{"example.com/pool": "workers", "example.com/rack": "a"},
	}})
	cluster.Kubectl(t, "label", "nodes", "--selector", lab.SpareLabel, "example.com/spare=true")
	return pool
}

// A simulated node has no kernel to configure, so an override file asks for a reboot instead.
func TestExamplesThatRollNodes(t *testing.T) {
	const strategy, script = `resource "upgrade_nodepool_strategy" "workers"`, `{ scripts = { any = { run = "true", reboot = true } } }`
	for name, c := range map[string]struct {
		block, requirements string
		spares              int
	}{
		"two-functions": {strategy, "infra_requirements = { upf = " + script + ", du = " + script + " }", 1},
		"helm-release":  {strategy, "infra_requirements = { upf = " + script + " }", 0},
		"bare-metal":    {`module "upf"`, "requirements = " + script, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := lab.Private(t)
			pool := addWorkers(t, cluster, c.spares)
			e := open(t, name, map[string]string{"kubeconfig": cluster.Kubeconfig})
			override := fmt.Sprintf("%s {\nnode_access = { local = {} }\ncommands = { reboot = { run = %q } }\n%s\n}\n", c.block, cluster.RebootCommand(), c.requirements)
			require.NoError(t, os.WriteFile(filepath.Join(e.Dir, "override.tf"), []byte(override), 0o600))

			e.converge()

			for _, node := range pool.Nodes() {
				assert.Equal(t, 2, node.Boots(), node.Name)
			}
			assert.Equal(t, "4", cluster.Kubectl(t, "get", "deployment", "upf", "--namespace=core", "--output=jsonpath={.status.readyReplicas}"))
		})
	}
}

func TestThePoolModuleRollsWorkersWithNoChart(t *testing.T) {
	t.Parallel()
	cluster := lab.Private(t)
	pool := cluster.NewPool(t, lab.PoolSpec{Name: "nodes", Size: 2, Spares: 1})
	cluster.Kubectl(t, "label", "node", "nodes-1", "node-role.kubernetes.io/control-plane=")
	e := open(t, "patching", map[string]string{"kubeconfig": cluster.Kubeconfig})
	boots := func(revision, settings string) (counts []int) {
		override := fmt.Sprintf(`module "workers" {
			node_access  = { local = {} }
			commands     = { reboot = { run = %q } }
			requirements = { scripts = { patch = { run = "echo %s", reboot = true } } }
			%s
		}`, cluster.RebootCommand(), revision, settings)
		require.NoError(t, os.WriteFile(filepath.Join(e.Dir, "override.tf"), []byte(override), 0o600))
		e.converge()
		for _, node := range pool.Nodes() {
			counts = append(counts, node.Boots())
		}
		return counts
	}

	assert.Equal(t, []int{1, 2, 2}, boots("1", fmt.Sprintf(`max_surge = 1
		scaler = { standby = { node_selector = { %q = "true" } } }
		health = { checks = { any = { command = { run = "true" } } } }`, lab.SpareLabel)))
	assert.Equal(t, []int{1, 3, 2}, boots("2", `health = null
		selector = "!node-role.kubernetes.io/control-plane,!`+lab.SpareLabel+`"`))
}

func TestDemoThenAManagedNodeGroupIsGuarded(t *testing.T) {
	t.Parallel()
	cluster := lab.Private(t)
	cluster.NewPool(t, lab.PoolSpec{Name: "workers", Size: 2, Spares: 1, Node: lab.NodeSpec{Labels: map[string]string{"example.com/pool": "workers"}}})
	open(t, "demo", map[string]string{"kubeconfig": cluster.Kubeconfig, "nodes_dir": cluster.NodesDir()}).converge("-var=upf_version=1")
	cluster.Kubectl(t, "uncordon", "workers-spare-1")
	e := open(t, "managed-node-group", map[string]string{"kubeconfig": cluster.Kubeconfig})
	e.converge()

	cluster.Kubectl(t, "patch", "pdb", "upf", "--namespace=core", `--patch={"spec":{"maxUnavailable":0}}`)
	output, err := e.Output(t.Context(), "plan", "-var=node_image=next")
	require.Error(t, err)
	assert.Contains(t, output, "PodDisruptionBudget core/upf can never allow")
}

func TestTheModulesOwnTestFile(t *testing.T) {
	t.Parallel()
	cluster := lab.Private(t)
	addWorkers(t, cluster, 0)
	e := open(t, "two-functions", struct{}{})
	e.Dir = filepath.Join(e.Dir, "../modules/network-function")
	require.NoError(t, os.Symlink(cluster.Kubeconfig, filepath.Join(e.Dir, "tests/kubeconfig")))
	e.succeed("init")
	assert.Contains(t, e.succeed("test", `-var=node_selector={"example.com/pool"="workers"}`), "3 passed, 0 failed")
}

func TestOVNModule(t *testing.T) {
	l := ovnlab.New(t, ovnlab.Spec{Central: 1, Chassis: 1})
	e := open(t, "demo-ovn", l.Variables())
	e.printsAsIn("ovn", "plan")
	e.converge()
	running, err := l.Chassis[0].Run(t.Context(), "ovn-appctl -t ovn-controller version")
	require.NoError(t, err)
	assert.Contains(t, running, ovnlab.NewVersion)
}

// The lab's store stands in for NooBaa, so an override file replaces the login and the commands.
func TestNooBaaModule(t *testing.T) {
	t.Parallel()
	l, home := configlab.New(t), t.TempDir()
	require.NoError(t, configlab.Build(t.Context(), "noobaacli", filepath.Join(home, "noobaa-cli")))
	e := open(t, "noobaa", map[string]configlab.Variables{"lab": l.Variables()})
	override, err := os.ReadFile("testdata/noobaa_override.tf")
	require.NoError(t, err)
	for path, text := range map[string]string{
		filepath.Join(e.Dir, "override.tf"): string(override),
		filepath.Join(e.Dir, "lab.tf"):      `variable "lab" {}` + "\n" + `variable "home" {}`,
		filepath.Join(home, "version"):      configlab.NewVersion,
		filepath.Join(home, "layout"):       configlab.NewVersion,
		filepath.Join(home, "script"):       "true",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}

	e.printsAsIn("config-directories", "plan", "-var=home="+home)
	e.converge("-var=home=" + home)

	system, err := os.ReadFile(filepath.Join(l.ConfigDir, "system.json"))
	require.NoError(t, err)
	assert.Regexp(t, `"upgrade_package_version": ?"2.0.0"`, string(system))
	assert.FileExists(t, filepath.Join(l.BackupDir, "before-migration-2.0.0.tar.gz"))
}
