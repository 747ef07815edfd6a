package adoption_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/repo/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
)

// function is the bare-metal example, which uses the network-function module, on simulated nodes.
type function struct {
	example
	cluster *lab.Cluster
	pool    *lab.Pool
	chart   string
}

func newFunction(t *testing.T, apiServerFlags ...string) function {
	t.Helper()
	cluster := lab.Private(t, apiServerFlags...)
	f := function{cluster: cluster, pool: addWorkers(t, cluster, 0)}
	f.example = open(t, "bare-metal", map[string]string{"kubeconfig": cluster.Kubeconfig})
	f.chart = filepath.Join(f.Dir, "../charts/upf")
	f.set("")
	return f
}

func (f function) write(path, text string) {
	f.t.Helper()
	require.NoError(f.t, os.WriteFile(path, []byte(text), 0o600))
}

// set overrides the module's arguments.
func (f function) set(arguments string) {
	f.write(filepath.Join(f.Dir, "a_override.tf"), fmt.Sprintf(`module "upf" {
		node_access  = { local = {} }
		commands     = { reboot = { run = %q } }
		requirements = null
	}`, f.cluster.RebootCommand()))
	f.write(filepath.Join(f.Dir, "b_override.tf"), "module \"upf\" {\n"+arguments+"\n}\n")
}

// oneLine undoes the CLI's wrapping.
func oneLine(output string) string { return strings.Join(strings.Fields(output), " ") }

func (f function) fail(args ...string) string {
	f.t.Helper()
	output, err := f.Output(f.t.Context(), args...)
	require.Error(f.t, err, output)
	return oneLine(output)
}

func (f function) image() string {
	return f.cluster.Kubectl(f.t, "get", "deployment", "upf", "--namespace=core", "--output=jsonpath={..image}")
}

const patch = `requirements = { scripts = { patch = { run = "true", reboot = true } } }` + "\n"

func TestTheModuleChecksTheServicesThatAChartHasAndRollsBack(t *testing.T) {
	t.Parallel()
	f := newFunction(t)
	service := filepath.Join(f.chart, "templates/service.yaml")
	f.write(service, "")
	assert.Contains(t, f.fail("apply", "-auto-approve"), "nothing to check by default. Set health.")

	f.write(service, "{apiVersion: v1, kind: Service, metadata: {name: gateway}, spec: {selector: {app: upf}, ports: [{port: 80}]}}")
	f.converge()
	assert.Regexp(t, `kubernetes_service = { name = "gateway"`, oneLine(f.succeed("state", "show", "module.upf.upgrade_verification.this")))

	f.set(`set = { "image.tag" = "2" }
		release_stable_for = "1s"
		release_health = { interval = "100ms", deadline = "3s", checks = { errors = { command = { run = "test -e well" } } } }`)
	assert.Regexp(t, `errors.*It was rolled back to revision 2`, f.fail("apply", "-auto-approve"))
	assert.Equal(t, "lab.invalid/upf:1", f.image())
	assert.Contains(t, oneLine(f.succeed("plan")), "Images: lab.invalid/upf:1 to lab.invalid/upf:2")

	f.write(filepath.Join(f.Dir, "well"), "")
	f.converge()
	assert.Equal(t, "lab.invalid/upf:2", f.image())
}

func TestNodesArePatchedWhileTheRepositoryIsDown(t *testing.T) {
	t.Parallel()
	f, dir := newFunction(t), t.TempDir()
	loaded, err := loader.Load(f.chart)
	require.NoError(t, err)
	_, err = chartutil.Save(loaded, dir)
	require.NoError(t, err)
	index, err := repo.IndexDirectory(dir, "")
	require.NoError(t, err)
	require.NoError(t, index.WriteFile(filepath.Join(dir, "index.yaml"), 0o600))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	source := fmt.Sprintf("repository = %q\nchart = \"upf\"\nchart_version = \"1.0.0\"\n", server.URL)
	f.set(source)
	f.converge()

	server.Close()
	f.set(source + patch)
	assert.Contains(t, oneLine(f.succeed("apply", "-auto-approve")), "Release core/upf is left as it is")
	f.succeed("plan", "-detailed-exitcode")
	for _, node := range f.pool.Nodes() {
		assert.Equal(t, 2, node.Boots(), node.Name)
	}
}

// The block and the command are the guide's own.
func TestTheRecoveryGuidesHotfix(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/guides/recovery.md")
	require.NoError(t, err)
	recipe := regexp.MustCompile("(?s)## A hotfix.*?```terraform\n(.*?)```.*?```sh\nterraform ([^\n]*)").FindStringSubmatch(string(guide))
	require.NotNil(t, recipe)
	closed, _ := windowlab.Closed()
	windows, err := json.Marshal(closed)
	require.NoError(t, err)

	f := newFunction(t)
	f.converge()
	for tag, c := range map[string]struct{ obstacle, refusal string }{
		"closed": {patch + "maintenance_windows = " + string(windows), "Paused outside the maintenance windows"},
		"stuck":  {`requirements = { scripts = { broken = { run = "false", reboot = true } } }`, "broken"},
	} {
		fix := fmt.Sprintf("\nset = { \"image.tag\" = %q }\n", tag)
		f.set(c.obstacle + fix)
		assert.Contains(t, f.fail("apply", "-auto-approve"), c.refusal)
		assert.NotEqual(t, "lab.invalid/upf:"+tag, f.image())

		hotfix := filepath.Join(f.Dir, "hotfix.tf")
		f.write(hotfix, strings.ReplaceAll(recipe[1], "1.0.1", tag))
		f.succeed(append(strings.Fields(recipe[2]), "-auto-approve")...)
		assert.Equal(t, "lab.invalid/upf:"+tag, f.image())
		revisions := f.cluster.Kubectl(t, "get", "secrets", "--namespace=core", "--output=name")

		require.NoError(t, os.Remove(hotfix))
		f.set(patch + fix)
		f.converge()
		assert.Equal(t, revisions, f.cluster.Kubectl(t, "get", "secrets", "--namespace=core", "--output=name"), "the chain finds the release done")
	}
}

func TestAPlanUnderTheReadOnlyRoleSaysWhereItCouldNotLook(t *testing.T) {
	t.Parallel()
	audit := lab.NewAudit(t)
	f := newFunction(t, audit.Flags...)
	f.write(filepath.Join(f.chart, "templates/settings.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {tag: '{{ .Values.image.tag }}'}}")
	require.NoError(t, os.Mkdir(filepath.Join(f.chart, "crds"), 0o700))
	f.write(filepath.Join(f.chart, "crds/slice.yaml"), `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: slices.example.com},
spec: {group: example.com, scope: Namespaced, names: {plural: slices, kind: Slice}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
	alone := func(tag int) {
		f.write(filepath.Join(f.Dir, "main.tf"), fmt.Sprintf(`terraform {
			required_providers { upgrade = { source = "terraform.local/local/upgrade" } }
		}
		variable "kubeconfig" {}
		provider "upgrade" { kubernetes = { config_path = var.kubeconfig } }
		resource "upgrade_network_function" "upf" {
			name      = "upf"
			namespace = "core"
			chart     = "../charts/upf"
			crds      = "create_and_upgrade"
			set       = { "image.tag" = %d }
		}`, tag))
	}
	for _, name := range []string{"a_override.tf", "b_override.tf"} {
		require.NoError(t, os.Remove(filepath.Join(f.Dir, name)))
	}
	f.cluster.Kubectl(t, "create", "namespace", "core")
	f.cluster.Kubectl(t, "apply", "--filename", examples+"/rbac/plan.yaml")
	planner := "-var=kubeconfig=" + f.cluster.KubeconfigOf(t, "kube-system", "upgrade-plan")
	alone(1)
	f.converge()

	alone(2)
	plan := oneLine(f.succeed("plan", planner))
	assert.Contains(t, plan, "Changes: ConfigMap settings, Deployment upf. Images: lab.invalid/upf:1 to lab.invalid/upf:2.")
	assert.Contains(t, plan, "Could not look at ConfigMap settings")

	f.cluster.Kubectl(t, "set", "image", "deployment/upf", "upf=lab.invalid/upf:hotfix", "--namespace=core")
	assert.Contains(t, f.fail("plan", planner), "image by kubectl-set")
	requests := audit.Next()
	require.NotEmpty(t, requests)
	for _, request := range requests {
		assert.False(t, request.Writes(), request)
	}
}
