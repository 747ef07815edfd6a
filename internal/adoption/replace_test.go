package adoption_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
)

// It is not parallel: five machines and their traffic need the processors.
func TestANodeGroupIsReplacedOnRealKubeletsUnderTheExampleRole(t *testing.T) {
	var specs []reallab.NodeSpec
	for _, name := range []string{"a1", "a2", "b1", "b2", "c1"} {
		specs = append(specs, reallab.NodeSpec{Name: name, Labels: map[string]string{"image": name[:1]}})
	}
	machines := reallab.New(t, specs...)
	cluster := machines.Cluster
	join := func(image string) {
		cluster.Kubectl(t, "label", "nodes", "--selector=image="+image, "example.com/pool=workers")
	}
	cluster.Kubectl(t, "apply", "--filename", examples+"/rbac/replace.yaml")
	e := open(t, "node-group", map[string]string{"kubeconfig": cluster.KubeconfigOf(t, "kube-system", "upgrade-replace")})
	// The machines exist before their group, so they cannot have its id.
	require.NoError(t, os.WriteFile(filepath.Join(e.Dir, "override.tf"), []byte(`module "workers" { keep = { node_selector = { image = var.image } } }`), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(e.Dir, "application.tf"), []byte(`
		provider "upgrade" {
			alias      = "admin"
			kubernetes = { config_path = "`+cluster.Kubeconfig+`" }
		}
		resource "upgrade_network_function" "upf" {
			provider         = upgrade.admin
			name             = "upf"
			namespace        = "core"
			create_namespace = true
			chart            = "../charts/upf"
			values           = [yamlencode({ replicas = 4, nodeSelector = { "example.com/pool" = "workers" } })]
		}`), 0o600))
	join("a")
	e.converge("-var=image=a")

	during := func(name string, procedure func()) reallab.TrafficReport {
		traffic, err := machines.StartTraffic(t.Context(), "core", "upf")
		require.NoError(t, err)
		procedure()
		ended := traffic.Report().Sent
		require.Eventually(t, func() bool { return traffic.Report().Sent > ended+100 }, 3*time.Minute, 100*time.Millisecond)
		report := traffic.Stop()
		t.Logf("%s: %d of %d requests failed", name, report.Failed, report.Sent)
		return report
	}
	replaced := during("the replacement", func() {
		join("b")
		e.succeed("apply", "-auto-approve", "-var=image=b")
		require.NoError(t, machines.Terminate(t.Context(), machines.Nodes[:2]...))
	})
	assert.Zero(t, replaced.Failed, replaced.FirstFailures)
	e.succeed("plan", "-detailed-exitcode", "-var=image=b")

	assert.Positive(t, during("the control", func() {
		join("c")
		require.NoError(t, machines.Terminate(t.Context(), machines.Nodes[2:4]...))
	}).Failed)
}
