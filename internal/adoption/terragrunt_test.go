package adoption_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/manual"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// stack is examples/terragrunt, with a cluster for each site. The first site's verification asks the test.
type stack struct {
	example
	sites    [3]*lab.Cluster
	probe    string
	probeBad atomic.Bool
}

func newStack(t *testing.T) *stack {
	t.Helper()
	s := &stack{example: open(t, "site", struct{}{})}
	// Terragrunt copies all that is beside the site, so the mirror must not be.
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, os.DirFS(examples)))
	s.Dir = filepath.Join(root, "terragrunt/live")
	for i := range s.sites {
		s.sites[i] = lab.Private(t)
		addWorkers(t, s.sites[i], 0)
	}
	probe := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if s.probeBad.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(probe.Close)
	s.probe = probe.URL
	return s
}

// declare takes further lines for the first site.
func (s *stack) declare(version string, canary ...string) {
	var sites strings.Builder
	for i, cluster := range s.sites {
		fmt.Fprintf(&sites, "edge-%d:\n  kubernetes: {config_path: %q}\n  node_selector: {example.com/pool: workers}\n  upf_version: %q\n", i+1, cluster.Kubeconfig, version)
		if i == 0 {
			fmt.Fprintf(&sites, "  health: {interval: 100ms, deadline: 5s, checks: {calls: {http: {url: %q}}}}\n", s.probe)
			for _, line := range canary {
				sites.WriteString("  " + line + "\n")
			}
		}
	}
	require.NoError(s.t, os.WriteFile(filepath.Join(s.Dir, "sites.yaml"), []byte(sites.String()), 0o600))
}

func (s *stack) terragrunt(args ...string) (string, error) {
	program, err := toolchain.Path(s.t.Context(), "terragrunt")
	lab.Require(s.t, err)
	terraform := s.Command(s.t.Context())
	cmd := exec.CommandContext(s.t.Context(), program, append([]string{"stack", "run"}, args...)...)
	cmd.Dir, cmd.Env = s.Dir, slices.Concat(terraform.Env, []string{"TG_TF_PATH=" + terraform.Path, "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true"})
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (s *stack) succeed(args ...string) {
	s.t.Helper()
	output, err := s.terragrunt(args...)
	require.NoError(s.t, err, output)
}

func (s *stack) fail(phrase string, args ...string) string {
	s.t.Helper()
	output, err := s.terragrunt(args...)
	require.Error(s.t, err, output)
	require.Contains(s.t, output, phrase)
	return output
}

// assertRuns takes an empty version for no release.
func (s *stack) assertRuns(versions ...string) {
	s.t.Helper()
	for i, cluster := range s.sites {
		_, tag, _ := strings.Cut(cluster.Kubectl(s.t, "get", "deployments", "--all-namespaces", "--output=jsonpath={..image}"), ":")
		assert.Equal(s.t, versions[i], tag, "site %d", i+1)
	}
}

func (s *stack) report(site string) string {
	page, err := os.ReadFile(filepath.Join(s.Dir, site+".md"))
	require.NoError(s.t, err)
	return string(page)
}

func TestTerragruntStack(t *testing.T) {
	t.Parallel()
	s := newStack(t)

	t.Log("A plan that was saved with a mock output is refused.")
	s.declare("1")
	s.succeed("plan", "--out-dir="+filepath.Join(s.Dir, "first"))
	s.fail("A receipt is a mock", "apply", "--out-dir="+filepath.Join(s.Dir, "first"))
	s.assertRuns("1", "", "")
	s.succeed("apply")
	s.assertRuns("1", "1", "1")

	t.Log("A pause at the canary site holds back the others, until it is approved.")
	staged := []string{"node_access: {local: {}}", `requirements: {scripts: {patch: {run: "true"}}}`, "waves: [{name: canary, size: 1}]", "pause_after: canary"}
	s.declare("2", staged...)
	output := s.fail("Paused for approval", "apply")
	manual.Guide(t, "terragrunt-and-ci").Commands[0].AssertPrinted(t, output)
	assert.Regexp(t, `edge-1.* nodepool_drain upf \[0/\d\] \S+: running script upf.patch`, output, "progress reaches Terragrunt's log")
	s.assertRuns("1", "1", "1")
	assert.Contains(t, s.report("edge-1"), "## Upgrade: paused")
	s.declare("2", append(staged, "approved: "+regexp.MustCompile(`approved = (".*")`).FindStringSubmatch(output)[1])...)
	s.succeed("apply")
	s.assertRuns("2", "2", "2")
	assert.Contains(t, s.report("edge-3"), "deployed revision 2")

	t.Log("A failed verification holds them back, with saved plans too.")
	s.declare("3")
	s.probeBad.Store(true)
	saved := "--out-dir=" + filepath.Join(s.Dir, "third")
	s.succeed("plan", saved)
	s.fail("503", "apply", saved)
	s.assertRuns("3", "2", "2")
	assert.Contains(t, s.report("edge-1"), "| verification | ❌ failed |")

	t.Log("Saved plans carry on.")
	s.probeBad.Store(false)
	s.succeed("plan", saved)
	s.succeed("apply", saved)
	s.assertRuns("3", "3", "3")
}

func TestTheFleetsOwnSitesCanBeRead(t *testing.T) {
	t.Parallel()
	e := open(t, "site", struct{}{})
	path, err := filepath.Abs(filepath.Join(examples, "terragrunt/live/sites.yaml"))
	require.NoError(t, err)
	console := e.Command(t.Context(), "console", "-var=site={kubernetes = {}, node_selector = {}, upf_version = 1}")
	console.Stdin = strings.NewReader(fmt.Sprintf(`join(" ", [for site in yamldecode(file(%q)) : site.requirements.system_updates.revision])`, path))
	output, err := console.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Contains(t, string(output), `"2026-12 2026-12 2026-12"`)
}
