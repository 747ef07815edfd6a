package released_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/faults"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

const patience = 8 * time.Minute

// chain is a configuration of a set, under the built provider or the one that is being recorded.
type chain struct {
	t      *testing.T
	moment moment
	golden golden

	workspace.Workspace
	injector faults.Injector
	// hook is the injector's, for a proxy that is not.
	hook atomic.Pointer[faults.Hook]
	env  []string
}

// open gives the configuration its var.lab.
func open[Lab any](c *chain, settings Lab) {
	c.t.Helper()
	var err error
	provider := *releasedProvider
	if recording() {
		// Whoever loads a moment waits out the lease of its killed apply.
		c.env = append(c.env, "TF_VAR_lease=10s")
	} else {
		provider, err = workspace.BuiltProvider()
		require.NoError(c.t, err)
	}
	c.Workspace, err = workspace.New(c.t.Context(), c.t.TempDir(), provider, filepath.Dir(c.golden.dir), map[string]Lab{"lab": settings})
	lab.Require(c.t, err)
}

// run shows each point to stop, and kills terraform and the provider at once when it says so.
func (c *chain) run(stop func(faults.Point) bool, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	var output strings.Builder
	cmd := c.Command(ctx, args...)
	cmd.Env = slices.Concat(cmd.Env, c.env, []string{"TF_CLI_ARGS=-no-color"})
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return "", err
	}
	if stop != nil {
		hook := faults.Hook(func(p faults.Point) faults.Verdict {
			if stop(p) && syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) == nil {
				return faults.Drop
			}
			return faults.Pass
		})
		c.injector.SetHook(hook)
		c.hook.Store(&hook)
		defer c.injector.SetHook(nil)
		defer c.hook.Store(nil)
	}
	err := cmd.Wait()
	return output.String(), err
}

func (c *chain) succeed(args ...string) string {
	c.t.Helper()
	output, err := c.run(nil, args...)
	require.NoError(c.t, err, output)
	return output
}

func (c *chain) apply(args ...string) {
	c.t.Helper()
	c.succeed(append([]string{"apply", "-auto-approve"}, args...)...)
}

// applyUntilMoment fails the test if the apply ends in any other way than the moment's.
func (c *chain) applyUntilMoment() {
	c.t.Helper()
	var matches atomic.Int64
	point := regexp.MustCompile(c.moment.killAt)
	output, err := c.run(func(p faults.Point) bool {
		if p.Kind == "" || c.moment.killAt == "" {
			return false
		}
		c.t.Logf("%.200s", p)
		return point.MatchString(p.String()) && matches.Add(1) == int64(c.moment.skip)+1
	}, "apply", "-auto-approve")
	switch {
	case c.moment.killAt != "":
		require.ErrorContains(c.t, err, "killed", output)
	case c.moment.failing != "":
		require.Error(c.t, err, output)
		require.Contains(c.t, output, "out-of-order")
	default:
		require.NoError(c.t, err, output)
	}
}

// plannedPolicy is the output "policy" as a plan gives it, or empty if the configuration has none.
func (c *chain) plannedPolicy() string {
	c.t.Helper()
	c.succeed("plan", "-out=plan")
	var plan struct {
		Values outputs `json:"planned_values"`
	}
	require.NoError(c.t, json.Unmarshal([]byte(c.succeed("show", "-json", "plan")), &plan))
	return plan.Values.Outputs["policy"].Value
}

type outputs struct {
	Outputs map[string]struct {
		Value string `json:"value"`
	} `json:"outputs"`
}

func (c *chain) statePath() string { return filepath.Join(c.Dir, "terraform.tfstate") }

func (c *chain) state() []byte {
	c.t.Helper()
	state, err := os.ReadFile(c.statePath())
	require.NoError(c.t, err)
	return state
}

func (c *chain) loadState(ids identities) {
	c.t.Helper()
	require.NoError(c.t, os.WriteFile(c.statePath(), c.golden.state(ids), 0o600))
}

// assertPolicyKept compares the state's `nodepool` or `deployment` with the released one, byte for byte.
func (c *chain) assertPolicyKept() {
	c.t.Helper()
	var state outputs
	require.NoError(c.t, json.Unmarshal(c.state(), &state))
	assert.Equal(c.t, c.golden.policy(), state.Outputs["policy"].Value)
}

// finish carries on from a loaded moment. At rest, that must take no apply and no write. The apply that
// then follows has lost its state, and so goes by what is stored in the target alone.
func (c *chain) finish() {
	c.t.Helper()
	if !c.moment.halfDone() {
		c.succeed("plan", "-detailed-exitcode")
		assert.Empty(c.t, c.injector.Writes())
		require.NoError(c.t, os.Remove(c.statePath()))
	}
	c.apply()
	c.succeed("plan", "-detailed-exitcode")
}
