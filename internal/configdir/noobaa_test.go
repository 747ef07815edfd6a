package configdir_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/configdir"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// noobaaBed has a stand-in for noobaa-cli at a version, and hosts that have come to it from 5.17.
type noobaaBed struct {
	*bed
	home string
}

func newNooBaaBed(t *testing.T, version string) noobaaBed {
	t.Helper()
	b := noobaaBed{newBed(t), filepath.Join(t.TempDir(), "noobaa's home")}
	cli := filepath.Join(b.home, "noobaa-cli")
	require.NoError(t, configlab.Build(t.Context(), "noobaacli", cli))
	b.set("version", version)
	b.set("layout", "1.0.0")
	b.set("script", "true")
	entry := `{"current_version":"` + version + `","config_dir_version":"1.0.0"}`
	b.write(b.systemFile(), `{"host-a":`+entry+`,"host-b":`+entry+`,"host-c":`+entry+`}`)
	b.spec.ExpectedVersion, b.spec.Migration = version, configdir.Migration{NooBaa: &configdir.NooBaa{CLI: cli}}
	return b
}

func (b noobaaBed) set(name, text string) { b.write(filepath.Join(b.home, name), text) }

func TestNooBaaMigratesOnceAndIsNotCalledAgain(t *testing.T) {
	t.Parallel()
	b := newNooBaaBed(t, "5.18.8")
	b.addEntry(`"host-old":{"current_version":"5.17.11"}`)
	b.spec.ExpectedVersion, b.spec.Exclude = "5.18.8-1.el9", host.Exclusions{"host-old": "retired"}
	assert.Equal(t, []string{"the directory is at 0.0.0, want 1.0.0"}, b.pending())
	b.spec.Migration.NooBaa.ScriptsDir = "/no/such/folder"
	require.ErrorContains(t, b.run(), "custom_upgrade_scripts_dir: /no/such/folder is not a directory")
	b.sh(b.home, "mkdir 1.0.0; touch 1.0.0/restructure.js")
	b.spec.Migration.NooBaa.ScriptsDir = b.home + "/1.0.0"
	require.ErrorContains(t, b.run(), "has no script in a folder named 1.0.0")
	b.spec.Migration.NooBaa.ScriptsDir = b.home

	b.set("script", "echo account alice is damaged; false")
	require.ErrorContains(t, b.run(), "noobaa-cli: UpgradeFailed: _run_nc_upgrade_scripts: nc upgrade manager failed!!!, Error: account alice is damaged\n")
	assert.Equal(t, configdir.Locked, b.status().Phase)

	b.set("script", "true")
	require.NoError(t, b.run())
	assert.Empty(t, b.pending())
	b.spec.Migration.NooBaa.CLI = "/no/such/program"
	require.NoError(t, b.run())
}

func TestNooBaaCannotPassForMigratedWithoutAMigration(t *testing.T) {
	t.Parallel()
	b := newNooBaaBed(t, "5.18.8")
	b.spec.ExpectedVersion, b.spec.SkipVerification = "5.19.6", true
	require.ErrorContains(t, b.run(), "No listed host runs 5.19.6")

	b.spec.ExpectedVersion = "5.18.8"
	b.addEntry(`"config_directory":{"config_dir_version":"1.0.0","phase":"CONFIG_DIR_UNLOCKED"}`)
	require.NoError(t, b.run())
	b.sh(b.ConfigDir, "mkdir accounts; touch accounts/alice.json")
	require.ErrorContains(t, b.run(), "system.json claims a migration that has not happened")
}

func TestNooBaaGetsTheExactVersionOfALaterBuild(t *testing.T) {
	t.Parallel()
	b := newNooBaaBed(t, "5.18.0-20241103")
	b.set("version", "5.18.0-20241201")
	b.spec.ExpectedVersion = "5.18.0-1.el9"
	require.NoError(t, b.run())
	assert.Equal(t, "5.18.0-20241201", b.status().PackageVersion)
}

func TestNoReleasesNothingToUpgradePassesForAMigration(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"5.18.8", "5.19.6", "5.23.0"} {
		b := newNooBaaBed(t, version)
		b.addEntry(`"config_directory":{"config_dir_version":"1.0.0","phase":"CONFIG_DIR_LOCKED"}`)
		require.ErrorContains(t, b.run(), "noobaa-cli sees nothing to upgrade", version)
	}
}

// It is not parallel, since the hosts can see the processes of other tests.
func TestAnUpgradeIsTakenOverOnlyOnceItsProcessIsDead(t *testing.T) {
	b := newNooBaaBed(t, "5.18.8")
	body, await, release := b.holdScript()
	b.set("script", body)
	hostA, err := b.Connect(t)("host-a", b.spec.Hosts["host-a"])
	require.NoError(t, err)
	byHand := background(func() error {
		_, err := hostA.Run(t.Context(), host.Command{
			Script: `"$CLI" upgrade start --config_root "$ROOT" --skip_verification >/dev/null 2>&1`,
			Env:    map[string]string{"CLI": b.spec.Migration.NooBaa.CLI, "ROOT": b.ConfigDir},
		})
		return err
	})
	await()
	b.set("script", "true")
	pid, err := strconv.Atoi(strings.TrimSpace(b.read(filepath.Join(b.Dir, "held"))))
	require.NoError(t, err)

	b.spec.Migration.NooBaa.Timeout = step.Duration(2 * time.Second)
	require.ErrorContains(t, b.run(), "process "+strconv.Itoa(pid)+" on host-a is still running it")

	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	release()
	require.NoError(t, <-byHand)
	require.NotNil(t, b.status().InProgress)
	b.spec.Migration.NooBaa.Timeout = 0
	require.NoError(t, b.run())
	assert.Empty(t, b.pending())
}

// NooBaa's last write puts back the file as it was at the start.
func TestAnEntryThatNooBaaRevertsIsReported(t *testing.T) {
	t.Parallel()
	b := newNooBaaBed(t, "5.18.8")
	b.addEntry(`"host-d":{"current_version":"5.17.11"}`)
	b.set("script", "sed -i s/5.17.11/5.18.8/ "+shellescape.Quote(b.systemFile()))
	b.spec.SkipVerification = true
	require.NoError(t, b.run())

	b.spec.SkipVerification = false
	assert.Equal(t, []string{"host host-d: has 5.17.11, want 5.18.8"}, b.pending())
}

// samples holds real output, which is not part of the repository.
func samples(t *testing.T, pattern string) map[string]string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("../../../shared/noobaa-samples", pattern))
	require.NoError(t, err)
	if len(files) == 0 {
		t.Skip("there are no samples of NooBaa's output")
	}
	all := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		all[strings.Split(filepath.Base(file), ".json")[0]] = string(text)
	}
	return all
}

func TestRealSystemFiles(t *testing.T) {
	t.Parallel()
	files := samples(t, "system.*.json")
	b := newNooBaaBed(t, "5.18.8")
	delete(b.spec.Hosts, "host-c")
	const behind, locked, old = "host host-b: has 5.17.11, want 5.18.8", "the directory is locked, part of the way from 0.0.0", "the directory is at 0.0.0, want 1.0.0"
	for name, want := range map[string][]string{
		"fresh-5.17": {"host host-a: has 5.17.11, want 5.18.8", behind}, "mixed": {behind, old}, "hosts-upgraded": {old},
		"mid-upgrade": {behind, locked}, "failed": {locked}, "killed": {locked}, "finished": nil, "resumed": nil,
	} {
		b.write(b.systemFile(), files["system."+name])
		assert.ElementsMatch(t, want, b.pending(), name)
	}
}

func TestRealRepliesAreExplainedAndNeverTrusted(t *testing.T) {
	t.Parallel()
	replies := samples(t, "reply.start-*.json")
	b := newNooBaaBed(t, "5.18.8")
	b.sh(b.home, `rm noobaa-cli; printf '#!/bin/sh\ncat "${0%%/*}/reply"\n' >noobaa-cli; chmod +x noobaa-cli`)
	for name, want := range map[string]string{
		"ok":                      "the directory is at 0.0.0, want 1.0.0.",
		"noop-5.18-wrong-version": "sees nothing to upgrade",
		"noop-5.19":               "sees nothing to upgrade",
		"noop-5.23-host-b-behind": "sees nothing to upgrade",
		"script-failed":           "Error: example failure\nMend",
		"already-running":         "{ timestamp: 1798216827076,",
		"missing-flag":            "noobaa-cli: MissingExpectedVersionFlag",
		"no-system":               "UpgradeFailed: system does not exist",
		"unknown-host":            "not specified in system.json",
	} {
		b.set("reply", replies["reply.start-"+name])
		assert.ErrorContains(t, b.run(), want, name)
	}
}

func TestADowngradePastAMigrationIsRefused(t *testing.T) {
	t.Parallel()
	b := newNooBaaBed(t, "5.19.6")
	require.NoError(t, b.run())
	plan := func(expected string) error {
		b.spec.ExpectedVersion = expected
		_, err := b.lock().Preflight(t.Context())
		return err
	}
	require.NoError(t, plan("5.18.8"), "it has the same layout")
	err := plan("5.17.11")
	require.ErrorContains(t, err, "Cannot downgrade NooBaa to 5.17.11")
	require.ErrorContains(t, err, "Restoring a backup")
	assert.True(t, step.IsFailure(err))
}
