package resilience_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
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

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

// target is what a chain upgrades, as an observer sees it without the provider's help.
type target interface {
	// violations has a line for each rule that has been broken at any time.
	violations() []string
	// remains has a line for each thing that is not as a finished apply of a release leaves it.
	remains(release string) []string
}

// chain is a configuration whose every request passes the injector. Its target is at the old release, and it is set to the new.
type chain struct {
	t *testing.T
	*faults.Injector
	workspace.Workspace
	target

	old, new string
	// variables become TF_VAR_ variables.
	variables map[string]string
	env       []string
	// changes matches the writes that a verification must follow.
	changes   *regexp.Regexp
	lastProbe *atomic.Pointer[time.Time]
	// secrets must be found nowhere.
	secrets []string
	// starved counts the applies that lost their lease unprovoked.
	starved int
}

func newChain(t *testing.T, old, next, changes string) *chain {
	t.Helper()
	c := &chain{t: t, Injector: &faults.Injector{}, old: old, new: next, changes: regexp.MustCompile(changes), lastProbe: &atomic.Pointer[time.Time]{}}
	c.lastProbe.Store(&time.Time{})
	token := rand.Text()
	probe := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
		}
		c.lastProbe.Store(new(time.Now()))
	}))
	t.Cleanup(probe.Close)
	c.variables, c.env, c.secrets = map[string]string{"probe": probe.URL, "release": next}, []string{"PROBE_TOKEN=" + token}, []string{token}
	return c
}

// openWorkspace uses the provider as it is, unless it is given another.
func openWorkspace[Lab any](c *chain, provider, configuration string, settings Lab) {
	c.t.Helper()
	var err error
	if provider == "" {
		provider, err = workspace.BuiltProvider()
		require.NoError(c.t, err)
	}
	c.Workspace, err = workspace.New(c.t.Context(), c.t.TempDir(), provider, configuration, map[string]Lab{"lab": settings})
	lab.Require(c.t, err)
}

// name is that of the configuration.
func (c *chain) name() string { return filepath.Base(c.Dir) }

// run is a terraform that has been started.
type run struct {
	cmd    *exec.Cmd
	output strings.Builder
	ended  chan struct{}
	err    error
}

func (c *chain) start(args ...string) *run {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 5*time.Minute)
	r := &run{cmd: c.Command(ctx, args...), ended: make(chan struct{})}
	r.cmd.Env = slices.Concat(r.cmd.Env, c.env, []string{"TF_CLI_ARGS=-no-color"})
	for name, value := range c.variables {
		r.cmd.Env = append(r.cmd.Env, "TF_VAR_"+name+"="+value)
	}
	r.cmd.Stdout, r.cmd.Stderr = &r.output, &r.output
	if r.err = r.cmd.Start(); r.err != nil {
		cancel()
		require.NoError(c.t, r.err)
	}
	go func() {
		defer close(r.ended)
		defer cancel()
		r.err = r.cmd.Wait()
	}()
	return r
}

// wait returns the output on one line.
func (r *run) wait() (string, error) {
	<-r.ended
	return strings.Join(strings.Fields(r.output.String()), " "), r.err
}

// errors is the output from the first error on.
func (r *run) errors() string {
	_, errors, _ := strings.Cut(r.output.String(), "Error: ")
	return errors
}

// kill ends terraform and the provider at once.
func (r *run) kill() {
	select {
	case <-r.ended:
	default:
		_ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGKILL) // It may have ended.
		<-r.ended
	}
}

func (r *run) interrupt() { _ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGINT) } // It may have ended.

func applying(args ...string) []string { return append([]string{"apply", "-auto-approve"}, args...) }

func (c *chain) succeed(args ...string) string {
	c.t.Helper()
	r := c.start(args...)
	output, err := r.wait()
	require.NoError(c.t, err, r.errors())
	return output
}

func (c *chain) fail(args []string, phrases ...string) {
	c.t.Helper()
	c.failed(c.start(args...), phrases...)
}

func (c *chain) failed(r *run, phrases ...string) {
	c.t.Helper()
	output, err := r.wait()
	require.Error(c.t, err, r.errors())
	for _, phrase := range phrases {
		assert.Contains(c.t, output, phrase)
	}
}

// at matches the points whose text has a pattern.
func at(pattern string) func(faults.Point) bool {
	compiled := regexp.MustCompile(pattern)
	return func(p faults.Point) bool { return compiled.MatchString(p.String()) }
}

// applyWith starts an apply in which the first chosen point gets the verdict of act. The channel gets that point.
func (c *chain) applyWith(chosen func(faults.Point) bool, act func(*run) faults.Verdict) (*run, <-chan faults.Point) {
	c.t.Helper()
	var r *run
	var taken atomic.Bool
	started, reached := make(chan struct{}), make(chan faults.Point, 1)
	c.SetHook(func(p faults.Point) faults.Verdict {
		<-started
		if !chosen(p) || taken.Swap(true) {
			return faults.Pass
		}
		reached <- p
		return act(r)
	})
	defer close(started)
	r = c.start(applying()...)
	return r, reached
}

// killAt applies until a chosen point. If there is none, the apply must succeed.
func (c *chain) killAt(chosen func(faults.Point) bool) (point faults.Point, killed bool) {
	c.t.Helper()
	r, reached := c.applyWith(chosen, func(r *run) faults.Verdict {
		r.kill()
		return faults.Drop
	})
	_, err := r.wait()
	c.SetHook(nil)
	if status, ok := r.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		require.Len(c.t, reached, 1, r.errors())
		return <-reached, true
	}
	if err != nil && strings.Contains(r.errors(), "Lost ") && c.starved < 3 {
		// The leases are short, and a busy machine can miss one. That is one more interruption.
		c.starved++
		c.t.Log(r.errors())
		return c.killAt(chosen)
	}
	require.NoError(c.t, err, r.errors())
	return point, false
}

// stopAt leaves the upgrade half done.
func (c *chain) stopAt(pattern string) {
	c.t.Helper()
	_, killed := c.killAt(at(pattern))
	require.True(c.t, killed, "no point matches %s", pattern)
}

func (c *chain) loseState() {
	c.t.Helper()
	for _, name := range []string{"terraform.tfstate", "terraform.tfstate.backup"} {
		require.NoError(c.t, os.RemoveAll(filepath.Join(c.Dir, name)))
	}
}

func (c *chain) edit(old, text string) {
	c.t.Helper()
	path := filepath.Join(c.Dir, "main.tf")
	content, err := os.ReadFile(path)
	require.NoError(c.t, err)
	require.Contains(c.t, string(content), old)
	require.NoError(c.t, os.WriteFile(path, []byte(strings.ReplaceAll(string(content), old, text)), 0o644))
}

// timeOf is that of the last progress event with a phrase.
func (c *chain) timeOf(phrase string) time.Time {
	c.t.Helper()
	content, err := os.ReadFile(filepath.Join(c.Dir, workspace.ProgressFile))
	require.NoError(c.t, err)
	var event struct{ Time time.Time }
	for line := range strings.Lines(string(content)) {
		if strings.Contains(line, phrase) {
			require.NoError(c.t, json.Unmarshal([]byte(line), &event))
		}
	}
	require.NotZero(c.t, event.Time, "no event says %q", phrase)
	return event.Time
}

// findings are all that the observer holds against a finished apply.
func (c *chain) findings() []string {
	c.t.Helper()
	found := slices.Concat(c.remains(c.variables["release"]), c.violations())
	for _, write := range c.Writes() {
		if c.changes.MatchString(write.Kind) && write.Time.After(*c.lastProbe.Load()) {
			found = append(found, "no verification followed "+write.Kind)
		}
	}
	if output, err := c.start("plan", "-detailed-exitcode").wait(); err != nil {
		found = append(found, "the next plan is not empty: "+output)
	}
	return found
}

func (c *chain) judge() {
	c.t.Helper()
	assert.Empty(c.t, c.findings())
}

// finish applies once more, undisturbed.
func (c *chain) finish() {
	c.t.Helper()
	c.SetHook(nil)
	c.succeed(applying()...)
	c.judge()
}
