package adoption_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

const rollWarning = "Pool workers will roll up to 2 nodes"

// openPool is the patching example on two nodes. Its script waits while the file "held" is there.
func openPool(t *testing.T, cli workspace.CLI) (e example, patch func(revision, settings string)) {
	t.Helper()
	cluster := lab.Private(t)
	cluster.NewPool(t, lab.PoolSpec{Size: 2})
	provider, err := workspace.BuiltProvider()
	require.NoError(t, err)
	w, err := workspace.NewUnder(t.Context(), cli, t.TempDir(), provider, filepath.Join(examples, "patching"), map[string]string{"kubeconfig": cluster.Kubeconfig})
	lab.Require(t, err)
	return example{t, w}, func(revision, settings string) {
		require.NoError(t, os.WriteFile(filepath.Join(w.Dir, "override.tf"), fmt.Appendf(nil, `provider "upgrade" {
			progress_stderr = true
			progress_file   = "progress.jsonl"
		}
		module "workers" {
			node_access  = { local = {} }
			health       = null
			requirements = { scripts = { patch = { run = "echo %s; while [ -e %s/held ]; do sleep 0.05; done" } } }
			%s
		}`, revision, w.Dir, settings), 0o600))
	}
}

func TestARunCanBeFollowed(t *testing.T) {
	for _, cli := range []workspace.CLI{workspace.Terraform, workspace.OpenTofu} {
		t.Run(string(cli), func(t *testing.T) {
			t.Parallel()
			e, patch := openPool(t, cli)

			t.Log("Progress is live: the script ends only once its line has been read. A warning comes once.")
			patch("first", "")
			held := filepath.Join(e.Dir, "held")
			require.NoError(t, os.WriteFile(held, nil, 0o600))
			apply := e.Command(t.Context(), "apply", "-no-color")
			apply.Env, apply.Stdin = append(apply.Env, "TF_INPUT=1"), strings.NewReader("yes\n")
			var stdout strings.Builder
			apply.Stdout = &stdout
			stderr, err := apply.StderrPipe()
			require.NoError(t, err)
			require.NoError(t, apply.Start())
			for lines := bufio.NewScanner(stderr); lines.Scan(); {
				if strings.Contains(lines.Text(), "nodepool_drain workers [0/2] ") && strings.Contains(lines.Text(), "running script") {
					require.NoError(t, os.RemoveAll(held))
				}
			}
			require.NoError(t, apply.Wait())
			before, after, _ := strings.Cut(stdout.String(), "Enter a value")
			assert.Contains(t, before, rollWarning)
			assert.NotContains(t, after, "Warning")

			t.Log("A changed value shows twice, and a saved plan repeats no warning. CI can tell its pause.")
			patch("second", `waves = [{ name = "canary", size = 1 }]`+"\n"+`pause_after = "canary"`)
			plan := e.succeed("plan", "-out=saved")
			assert.Equal(t, 2, strings.Count(plan, "echo second"), plan)
			assert.Contains(t, plan, rollWarning)
			output, err := e.Output(t.Context(), "apply", "saved")
			require.Error(t, err)
			assert.Contains(t, output, "Error: Paused for approval")
			assert.NotContains(t, output, "Warning")
			approval := regexp.MustCompile(`approved = "(.*)"`).FindStringSubmatch(output)
			assert.Contains(t, plan, approval[0])
			events, err := os.ReadFile(filepath.Join(e.Dir, workspace.ProgressFile))
			require.NoError(t, err)
			assert.Regexp(t, `"step":"nodepool_drain","subject":"workers","at_rest":true,"outcome":"paused","approval":"`+approval[1]+`"}\n$`, string(events))

			t.Log("A log that would be damaged gets one warning instead.")
			patch("third", "")
			log, err := os.Create(filepath.Join(t.TempDir(), "log"))
			require.NoError(t, err)
			defer log.Close()
			apply = e.Command(t.Context(), "apply", "-auto-approve", "-json")
			apply.Stdout, apply.Stderr = log, log
			require.NoError(t, apply.Run())
			logged, err := os.ReadFile(log.Name())
			require.NoError(t, err)
			assert.Equal(t, 1, strings.Count(string(logged), `"summary":"progress_stderr cannot work here"`))
			assert.Equal(t, 1, strings.Count(string(logged), `"summary":"`+rollWarning))
			assert.NotRegexp(t, `(?m)^[^{\n]`, string(logged))
		})
	}
}

func TestAModuleWarnsOfAnUnknownKeyAndStillPlans(t *testing.T) {
	t.Parallel()
	e, patch := openPool(t, workspace.Terraform)
	patch("first", `eviction = { timout = "1h", skip_pods = [{ selector = "a" }, { selector = "b", namespce = "c" }] }
		commands = { leave = { run = "true", "Time out" = "secret-1m" }, rejoin = { run = "true" } }`)
	output := strings.Join(strings.Fields(e.succeed("apply", "-auto-approve")), " ")
	for key, nearest := range map[string]string{"eviction.timout": "timeout", "eviction.skip_pods.1.namespce": "namespace", "commands.leave.Time out": "timeout"} {
		assert.Regexp(t, "Warning: Unknown key "+key+" [^{]*{ It has no effect. The nearest name is "+nearest+`\.`, output)
	}
	assert.Equal(t, 3, strings.Count(output, "Unknown key"))
	assert.NotContains(t, output+e.succeed("show", "-json"), "secret-1m")
}
