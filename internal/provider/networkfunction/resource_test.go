package networkfunction_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/release"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

const address = "upgrade_network_function.upf"

// bed is a namespace, a node and a copy of the example chart.
type bed struct {
	t         *testing.T
	cluster   *lab.Cluster
	pool      *lab.Pool
	namespace string
	chart     string
}

func newBed(t *testing.T) *bed {
	t.Helper()
	t.Parallel()
	cluster := lab.Shared(t)
	b := &bed{t: t, cluster: cluster, pool: cluster.NewPool(t, lab.PoolSpec{Size: 1}), namespace: cluster.NewNamespace(t), chart: t.TempDir()}
	require.NoError(t, os.CopyFS(b.chart, os.DirFS("../../../examples/charts/upf")))
	return b
}

// values keeps the release on the test's own node.
func (b *bed) values() string {
	return fmt.Sprintf(`{"replicas": 1, "nodeSelector": {%q: %q}}`, lab.PoolLabel, b.pool.Name)
}

func (b *bed) config(name, more string) string {
	return fmt.Sprintf(`
provider "upgrade" {
  kubernetes = { config_path = %q }
}

resource "upgrade_network_function" "upf" {
  name      = %q
  namespace = %q
  chart     = %q
  values    = [%q]
  %s
}`, b.cluster.Kubeconfig, name, b.namespace, b.chart, b.values(), more)
}

func (b *bed) addTemplate(name string) {
	manifest := fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}", name)
	require.NoError(b.t, os.WriteFile(filepath.Join(b.chart, "templates", name+".yaml"), []byte(manifest), 0o600))
}

func (b *bed) helm(args ...string) string {
	b.t.Helper()
	program, err := toolchain.Path(b.t.Context(), "helm")
	lab.Require(b.t, err)
	cmd := exec.CommandContext(b.t.Context(), program, append(args, "--kubeconfig", b.cluster.Kubeconfig, "-n", b.namespace)...)
	cmd.Env = []string{"HOME=" + b.t.TempDir()}
	output, err := cmd.CombinedOutput()
	require.NoError(b.t, err, "%s", output)
	return string(output)
}

// applyOtherFilesUnrecorded is an apply of an edited chart that was killed before it wrote state, with the edit then reverted.
func (b *bed) applyOtherFilesUnrecorded() {
	b.addTemplate("reverted")
	cluster, err := kube.Connect(b.cluster.Config, lease.DefaultDuration)
	require.NoError(b.t, err)
	spec := release.Spec{Name: "upf", Namespace: b.namespace, Source: chart.Source{Chart: b.chart}, Values: []string{b.values()}}
	step, err := release.New(cluster, spec, nil)
	require.NoError(b.t, err)
	require.NoError(b.t, step.Run(b.t.Context()))
	require.NoError(b.t, os.Remove(filepath.Join(b.chart, "templates", "reverted.yaml")))
}

func revision(n int64) []statecheck.StateCheck {
	return []statecheck.StateCheck{
		statecheck.ExpectKnownValue(address, tfjsonpath.New("revision"), knownvalue.Int64Exact(n)),
		statecheck.ExpectKnownValue(address, tfjsonpath.New("status"), knownvalue.StringExact("deployed")),
		statecheck.ExpectKnownValue(address, tfjsonpath.New("chart_version"), knownvalue.StringExact("1.0.0")),
		statecheck.ExpectKnownValue(address, tfjsonpath.New("app_version"), knownvalue.StringExact("1")),
	}
}

// Every step that succeeds also proves that the next plan is empty.
func TestLifecycle(t *testing.T) {
	b := newBed(t)
	const second = `set = { "image.tag" = "2" }`
	acctest.Run(t, resource.TestCase{
		Steps: []resource.TestStep{
			{Config: b.config("upf", ""), ConfigStateChecks: revision(1)},
			{Config: b.config("upf", `after = ["another receipt"]`), ConfigStateChecks: revision(1)},
			{Config: b.config("upf", second), ConfigStateChecks: revision(2)},
			{
				Config:      b.config("upf", `set = { "image.tag" = "broken" }`+"\n"+`ready_timeout = "2s"`),
				ExpectError: regexp.MustCompile(`rolled\s+back\s+to\s+revision\s+2`),
			},
			{Config: b.config("upf", second), ConfigPlanChecks: acctest.BeforeApply(plancheck.ExpectEmptyPlan()), ConfigStateChecks: revision(4)},
			{
				PreConfig: func() { b.helm("rollback", "upf", "1") },
				Config:    b.config("upf", second),
				ConfigPlanChecks: acctest.BeforeApply(acctest.OnPlan(func(plan string) {
					assert.Contains(t, plan, "revision 5 was made outside Terraform")
				})),
				ConfigStateChecks: revision(6),
			},
			{Config: b.config("smf", second), PlanOnly: true, ExpectError: regexp.MustCompile("Cannot change name")},
		},
		CheckDestroy: func(*terraform.State) error {
			assert.Contains(t, b.helm("status", "upf"), "STATUS: deployed")
			return nil
		},
	})
}

func TestImportThenLocalEditsThenUninstall(t *testing.T) {
	b := newBed(t)
	values := filepath.Join(t.TempDir(), "values.json")
	require.NoError(t, os.WriteFile(values, []byte(b.values()), 0o600))
	b.helm("install", "upf", b.chart, "--values", values)
	config := b.config("upf", "uninstall_on_destroy = true")
	acctest.Run(t, resource.TestCase{
		Steps: []resource.TestStep{
			{
				Config: config, ResourceName: address, ImportState: true, ImportStateId: b.namespace + "/smf",
				ExpectError: regexp.MustCompile("non-existent"),
			},
			{Config: config, ResourceName: address, ImportState: true, ImportStateId: b.namespace + "/upf", ImportStatePersist: true},
			{
				Config:            config,
				ConfigPlanChecks:  acctest.BeforeApply(plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate)),
				ConfigStateChecks: revision(1),
			},
			{
				PreConfig:        func() { b.addTemplate("planned") },
				Config:           config,
				ConfigPlanChecks: acctest.BeforeApply(acctest.OnPlan(func(string) { b.addTemplate("late") })),
				ExpectError:      regexp.MustCompile(`(?s)inconsistent final plan.*chart_digest`),
			},
			{
				Config: config,
				ConfigPlanChecks: acctest.BeforeApply(plancheck.ExpectKnownValue(
					address, tfjsonpath.New("chart_digest"), knownvalue.StringRegexp(regexp.MustCompile("^sha256:")))),
				ConfigStateChecks: revision(2),
			},
			{
				PreConfig: b.applyOtherFilesUnrecorded,
				Config:    config,
				ConfigPlanChecks: acctest.BeforeApply(acctest.OnPlan(func(plan string) {
					assert.Contains(t, plan, "revision 3 has other chart files")
				})),
				ConfigStateChecks: revision(4),
			},
		},
		CheckDestroy: func(*terraform.State) error {
			assert.JSONEq(t, "[]", b.helm("list", "-o", "json"))
			return nil
		},
	})
}

func TestWriteOnlyValuesStayOutOfPlanAndState(t *testing.T) {
	b := newBed(t)
	file := filepath.Join(t.TempDir(), "secret.yaml")
	rotate := func(version string, wantRevision int64) resource.TestStep {
		clean := func(document string) {
			assert.Contains(t, document, "values_wo_version")
			assert.NotContains(t, document, "hunter")
		}
		return resource.TestStep{
			PreConfig:         func() { require.NoError(t, os.WriteFile(file, []byte("key: hunter"+version), 0o600)) },
			Config:            b.config("upf", fmt.Sprintf("values_wo = [file(%q)]\nvalues_wo_version = %s", file, version)),
			ConfigPlanChecks:  acctest.BeforeApply(acctest.OnPlan(clean)),
			ConfigStateChecks: append(revision(wantRevision), acctest.OnState(clean)),
			PostApplyFunc:     func() { assert.Contains(t, b.helm("get", "values", "upf"), "key: hunter"+version) },
		}
	}
	acctest.Run(t, resource.TestCase{Steps: []resource.TestStep{rotate("1", 1), rotate("2", 2)}})
}

func TestWhatAnEarlierStepMayMendFailsThePlanOnlyOnceThatHasRun(t *testing.T) {
	b := newBed(t)
	b.addTemplate("taken")
	b.cluster.Kubectl(t, "create", "configmap", "taken", "--namespace", b.namespace)
	config := b.config("upf", "after = [terraform_data.earlier.id]") + `
resource "terraform_data" "earlier" {}`
	refusal := acctest.Says("cannot be installed", "ConfigMap taken exists")
	acctest.Run(t, resource.TestCase{Steps: []resource.TestStep{
		{Config: config, PlanOnly: true, ExpectNonEmptyPlan: true},
		{Config: config, ExpectError: refusal},
		{Config: config, PlanOnly: true, ExpectError: refusal},
		{
			PreConfig: func() { b.cluster.Kubectl(t, "delete", "configmap", "taken", "--namespace", b.namespace) },
			Config:    config, ConfigStateChecks: revision(1),
		},
		{
			PreConfig: func() {
				b.cluster.Kubectl(t, "set", "image", "deployment/upf", "upf=lab.invalid/upf:hotfix", "--namespace", b.namespace)
			},
			Config:   b.config("upf", "after = [terraform_data.another.id]\nset = { unused = 1 }") + "\n" + `resource "terraform_data" "another" {}`,
			PlanOnly: true, ExpectError: acctest.Says("image by kubectl-set", "force_conflicts"),
		},
	}})
}

func TestATrialThatCannotPassFailsThePlan(t *testing.T) {
	b := newBed(t)
	const health = `health = { checks = { up = { command = { run = "true" } } } }` + "\n"
	var steps []resource.TestStep
	for more, want := range map[string]string{
		`stable_for = "1m"`:            "it needs `health`",
		health + `stable_for = "1h"`:   "raise timeouts.create",
		`health = { checks = {} }`:     "there are no checks",
		`post_renderer = { run = "" }`: "the script is empty",
	} {
		steps = append(steps, resource.TestStep{Config: b.config("upf", more), PlanOnly: true, ExpectError: acctest.Says(want)})
	}
	acctest.Run(t, resource.TestCase{Steps: steps})
}
