package resilience_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

// cloud runs testdata/wiring, and makes and destroys two nodes as the CLI reports that of each group.
type cloud struct {
	t *testing.T
	workspace.Workspace
	cluster   *lab.Cluster
	pool      *lab.Pool
	namespace string
	groups    map[string][]*lab.Node

	// order has "create", "empty", "verify" and "destroy" as they came in the last apply, and output its diagnostics.
	order  []string
	output string
	// destroyedPods counts those that have gone down with their nodes.
	destroyedPods int
}

func newCloud(t *testing.T, cli workspace.CLI) *cloud {
	t.Helper()
	cluster := lab.Shared(t)
	c := &cloud{t: t, cluster: cluster, pool: cluster.NewPool(t, lab.PoolSpec{}), namespace: cluster.NewNamespace(t), groups: map[string][]*lab.Node{}}
	_, err := toolchain.Path(t.Context(), string(cli))
	lab.Require(t, err)
	provider, err := workspace.BuiltProvider()
	require.NoError(t, err)
	type settings struct {
		Kubeconfig string            `json:"kubeconfig"`
		Namespace  string            `json:"namespace"`
		Selector   map[string]string `json:"selector"`
	}
	c.Workspace, err = workspace.NewUnder(t.Context(), cli, t.TempDir(), provider, "testdata/wiring",
		map[string]settings{"lab": {cluster.Kubeconfig, c.namespace, c.pool.Selector}})
	require.NoError(t, err)
	return c
}

// deploy returns once a Deployment has a Ready pod on each of the pool's two nodes.
func deploy(t *testing.T, cluster *lab.Cluster, pool *lab.Pool, namespace string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "app.yaml")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {replicas: 2, selector: {matchLabels: {app: app}},
  template: {metadata: {labels: {app: app}}, spec: {nodeSelector: {%s: %s}, containers: [{name: main, image: app, ports: [{containerPort: 80, hostPort: 80}]}]}}}}`,
		lab.PoolLabel, pool.Name), 0o600))
	cluster.Kubectl(t, "apply", "--namespace", namespace, "--filename", path)
	cluster.Kubectl(t, "wait", "--namespace", namespace, "deployment/app", "--for=jsonpath={.status.readyReplicas}=2", "--timeout=3m")
}

func (c *cloud) configuration() string {
	content, err := os.ReadFile(filepath.Join(c.Dir, "main.tf"))
	require.NoError(c.t, err)
	return string(content)
}

func (c *cloud) write(name, content string) {
	path := filepath.Join(c.Dir, name)
	require.NoError(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(c.t, os.WriteFile(path, []byte(content), 0o600))
}

// edit takes pairs of an old and a new text.
func (c *cloud) edit(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		require.Contains(c.t, c.configuration(), pair[0])
		c.write("main.tf", strings.Replace(c.configuration(), pair[0], pair[1], 1))
	}
}

// fault sets one, and returns what mends it.
func (c *cloud) fault(name string) (mend func()) {
	c.write("fault-"+name, "")
	return func() { require.NoError(c.t, os.Remove(filepath.Join(c.Dir, "fault-"+name))) }
}

func (c *cloud) run(args ...string) {
	output, err := c.Output(c.t.Context(), args...)
	require.NoError(c.t, err, output)
}

// message is a line of the CLI's -json output.
type message struct {
	Type       string
	Diagnostic struct{ Summary, Detail string }
	Hook       struct {
		Action   string
		ID       string `json:"id_value"`
		Resource struct {
			Type string `json:"resource_type"`
			Name string `json:"resource_name"`
		}
	}
}

func (c *cloud) apply(image string, args ...string) error {
	cmd := c.Command(c.t.Context(), applying(append(args, "-json", "-var=image="+image)...)...)
	stream, err := cmd.StdoutPipe()
	require.NoError(c.t, err)
	require.NoError(c.t, cmd.Start())
	c.order, c.output = nil, ""
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		var m message
		require.NoError(c.t, json.Unmarshal(lines.Bytes(), &m), lines.Text())
		c.react(m, image)
	}
	return cmd.Wait()
}

func (c *cloud) react(m message, image string) {
	isGroup, done := m.Hook.Resource.Name == "group", m.Type == "apply_complete"
	switch {
	case m.Type == "diagnostic":
		c.output += m.Diagnostic.Summary + ": " + m.Diagnostic.Detail + "\n"
	case isGroup && done && m.Hook.Action == "create":
		c.order = append(c.order, "create")
		c.pool.SetTemplate(lab.NodeSpec{Labels: map[string]string{"id": m.Hook.ID, "image": image}})
		nodes, err := c.pool.Grow(c.t.Context(), 2)
		require.NoError(c.t, err)
		c.groups[m.Hook.ID] = nodes
	case isGroup && m.Type == "apply_start" && m.Hook.Action == "delete":
		c.order = append(c.order, "destroy")
		require.Contains(c.t, c.groups, m.Hook.ID)
		for _, node := range c.groups[m.Hook.ID] {
			c.destroyedPods += len(strings.Fields(c.cluster.Kubectl(c.t, "get", "pods", "--namespace", c.namespace, "--field-selector=spec.nodeName="+node.Name, "--output=name")))
			require.NoError(c.t, c.cluster.RemoveNode(c.t.Context(), node.Name))
		}
	case done && m.Hook.Resource.Type == "upgrade_nodepool_replace":
		c.order = append(c.order, "empty")
	case done && m.Hook.Resource.Type == "upgrade_verification":
		c.order = append(c.order, "verify")
	}
}

// start makes the first group, in the same apply as the steps.
func (c *cloud) start() {
	require.NoError(c.t, c.apply("a"), c.output)
	deploy(c.t, c.cluster, c.pool, c.namespace)
}

// succeeds checks the order of an apply, that no pod has ever been destroyed, and that the next plan is empty.
func (c *cloud) succeeds(image, order string) {
	c.t.Helper()
	require.NoError(c.t, c.apply(image), c.output)
	require.Equal(c.t, order, strings.Join(c.order, " "))
	require.Zero(c.t, c.destroyedPods)
	require.Len(c.t, c.pool.Nodes(), 2)
	require.NotContains(c.t, c.output, "were gone")
	c.run("plan", "-detailed-exitcode", "-var=image="+image)
}

func (c *cloud) fails(image, phrase string) {
	c.t.Helper()
	require.Error(c.t, c.apply(image))
	require.Contains(c.t, c.output, phrase)
	require.NotContains(c.t, c.order, "destroy")
}

// destroysPods is the outcome of an unsafe wiring.
func (c *cloud) destroysPods(image string, args ...string) {
	c.t.Helper()
	require.NoError(c.t, c.apply(image, args...), c.output)
	require.Positive(c.t, c.destroyedPods, c.order)
}
