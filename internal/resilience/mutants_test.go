package resilience_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

// removal takes a safeguard out of a file below internal.
type removal struct{ file, old, new string }

var removals = []removal{
	{"nodepool/update/service.go", "err := n.drainer.Drain(ctx, n.node.Name);", "err := error(nil);"},
	{"rollout/gate.go", "if available > s.Floor {", "if available >= 0 {"},
	{"rollout/scheduler.go", "max(s.BatchSize, 1)", "9 + s.BatchSize"},
	{"nodepool/record/marks.go", "	if m.Hold.Pinned {\n		restore(", "	if false {\n		restore("},
	{"nodepool/update/reboot.go", "started && began == bootID {", "started && began != \"\" {"},
	{"nodepool/update/update.go", "jobOn(n.node, name, n.unit.Attempt,", "jobOn(n.node, name, record.Token(),"},
	{"health/verification.go", "return monitor.Await(ctx, v.StableFor)", "_ = monitor\nreturn nil"},
	{"lease/lease.go", "return l.store.Release(releasing, l.ours)", "return releasing.Err()"},
	{"configdir/systemfile.go", `mv -f "$new" "$file"`, `true >"$file"; sleep 0.5; cat "$new" >"$file"`},
	{"ovn/hold.go", `gateKey = "ovn-match-northd-version"`, `gateKey = "no-gate"`},
}

// overlayWithoutSafeguards returns a file for go build's -overlay, so that the source itself is not touched.
func overlayWithoutSafeguards(t *testing.T) string {
	t.Helper()
	dir, replaced := t.TempDir(), map[string]string{}
	for _, r := range removals {
		path, pathErr := filepath.Abs(filepath.Join("..", r.file))
		source, err := os.ReadFile(cmp.Or(replaced[path], path))
		require.NoError(t, errors.Join(pathErr, err))
		require.Contains(t, string(source), r.old, r.file)
		replaced[path] = filepath.Join(dir, strings.ReplaceAll(r.file, "/", "-"))
		require.NoError(t, os.WriteFile(replaced[path], []byte(strings.Replace(string(source), r.old, r.new, 1)), 0o600))
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replaced})
	require.NoError(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o600)))
	return filepath.Join(dir, "overlay.json")
}

// The slow test runs seldom, and a change that moves a safeguard should learn of it at once.
func TestEachRemovalStillMatchesTheSource(t *testing.T) {
	assert.FileExists(t, overlayWithoutSafeguards(t))
}

func (c *chain) assertFound(phrases ...string) {
	c.t.Helper()
	c.succeed(applying()...)
	found := strings.Join(c.findings(), "\n")
	for _, phrase := range phrases {
		assert.Contains(c.t, found, phrase)
	}
}

func TestSlowObserverFiresWithoutTheSafeguards(t *testing.T) {
	slow(t)
	provider, err := workspace.BuildProvider(t.Context(), t.TempDir(), "-overlay="+overlayWithoutSafeguards(t))
	require.NoError(t, err)
	t.Run("pool", func(t *testing.T) {
		t.Parallel()
		p := newPool(t, poolOptions{provider: provider})
		p.stopAt("before command rejoin")
		p.assertFound("went down with pod", "available nodes fell", "budget was exceeded", "rebooted 2 times",
			"is left with", "upgrade-release-upf is left", "no verification followed", "the next plan is not empty")
	})
	t.Run("hosts", func(t *testing.T) {
		t.Parallel()
		newHosts(t, provider).assertFound("2 hosts were down at once", "system.json was torn", ".lease is left")
	})
	t.Run("ovn", func(t *testing.T) {
		t.Parallel()
		newNetwork(t, provider).assertFound("met a newer central ungated")
	})
}
