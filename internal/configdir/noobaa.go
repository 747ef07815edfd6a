package configdir

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

const (
	// startScript runs its arguments. A job's result holds only the end of its
	// output, so this leaves out colours, and the stack trace that ends a reply.
	startScript = `reply=$("$@")
code=$?
printf '%s\n' "$reply" | sed -E 's/\\u001b\[[0-9;]*m//g; s/\\n +at .*"/"/' | tr -s ' \n' ' '
exit $code`

	// checkScript gets the CLI and any folder of scripts. It prints the folder of each script in that.
	checkScript = `command -v "$1" >/dev/null || { echo "cli: $1 is not installed"; exit 1; }
[ -n "$2" ] || exit 0
cd "$2" 2>/dev/null || { echo "custom_upgrade_scripts_dir: $2 is not a directory"; exit 1; }
for file in */*; do [ ! -f "$file" ] || echo "${file%%/*}"; done`

	// upgradersScript lists the processes that have both words of "upgrade start" as arguments.
	upgradersScript = `[ -r /proc/1/cmdline ] || { echo "this user cannot see all processes" >&2; exit 1; }
for file in $(grep -lszx upgrade /proc/[0-9]*/cmdline); do
	! grep -qszx start "$file" || basename "${file%/*}"
done`
)

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	// packageVersion finds the exact text that the CLI wants for --expected_version.
	packageVersion = regexp.MustCompile(`the host's package version=(\S+) does not match`)
)

// noobaaMigrator leaves the protocol to noobaa-cli, whose replies differ between releases.
type noobaaMigrator struct {
	NooBaa
	lock *Lock
}

// target is the layout that the hosts at the expected version ask for. Before 5.18 they name none.
func (n noobaaMigrator) target(found *inspection) (version.Version, error) {
	layout := found.state.Layout
	if entry := found.system.Hosts[found.runner.key]; n.lock.isExpected(entry.Version) {
		layout = cmp.Or(entry.Layout, oldLayout)
	}
	return version.Parse(layout)
}

// refuseOlderNooBaa goes by series, since a patch release changes no layout. NooBaa does not start on one that is newer than its own.
func refuseOlderNooBaa(state Directory, expected version.Version) error {
	layout, migratedFor := state.Layout, state.PackageVersion
	if state.InProgress != nil {
		layout, migratedFor = state.InProgress.ToLayout, state.InProgress.ToPackage
	}
	migrated, err := version.Parse(migratedFor)
	if err != nil || layout == oldLayout {
		return nil //nolint:nilerr // A file that names no package proves nothing.
	}
	needs, has := migrated.Numbers(), expected.Numbers()
	// 5.18 brought this layout, whichever release then migrated to it.
	if first := [3]int{5, 18}; layout == "1.0.0" && slices.Compare(first[:], needs[:]) < 0 {
		needs = first
	}
	if slices.Compare(has[:2], needs[:2]) >= 0 {
		return nil
	}
	return &step.Failure{
		Summary: "Cannot downgrade NooBaa to " + expected.Bare(),
		Cause:   fmt.Errorf("the config directory has been migrated for %d.%d, and an older NooBaa does not start on it", needs[0], needs[1]),
		Remedy:  `Correct the version. To go back, first restore the backup from before the upgrade: see "Restoring a backup" in the guide to config directories.`,
	}
}

// check exists because the CLI takes a folder without the right scripts for
// nothing to migrate, and marks the directory as migrated all the same.
func (n noobaaMigrator) check(ctx context.Context, found *inspection) error {
	refuse := func(cause string) error {
		return &step.Failure{Summary: "Cannot run NooBaa's upgrade on " + found.runner.Name, Attribute: "migration.noobaa", Cause: errors.New(cause)}
	}
	folders, err := run(ctx, found.runner, quickTimeout, checkScript, n.cli(), n.ScriptsDir)
	if exit, ran := errors.AsType[*host.ExitError](err); ran {
		return refuse(strings.TrimSpace(exit.Result.Stdout + exit.Result.Stderr))
	}
	if err != nil || n.ScriptsDir == "" {
		return err
	}
	target, err := n.target(found)
	if err == nil && !slices.ContainsFunc(strings.Split(folders, "\n"), target.Is) {
		return refuse(fmt.Sprintf("custom_upgrade_scripts_dir: %s has no script in a folder named %s", n.ScriptsDir, target))
	}
	return err
}

// audit finds the file that a host makes, marked as migrated, when it starts while there is none.
func (noobaaMigrator) audit(ctx context.Context, found *inspection) error {
	if found.state.Layout == oldLayout || len(found.state.History.Successful) > 0 {
		return nil
	}
	account, err := run(ctx, found.runner, quickTimeout, `set -- "$1"/accounts/*.json; [ ! -e "$1" ] || echo "$1"`, found.runner.dir)
	if account == "" {
		return err
	}
	return &step.Failure{
		Summary: "system.json claims a migration that has not happened",
		Cause:   fmt.Errorf("it says %s with no history, and %s is still in the old layout", found.state.Layout, account),
		Remedy:  "Restore system.json from a backup, restart the hosts one at a time, then apply again.",
	}
}

func (n noobaaMigrator) cli() string { return cmp.Or(n.CLI, "noobaa-cli") }

// awaitEnd also finds an upgrade that somebody started by hand.
func (n noobaaMigrator) awaitEnd(ctx context.Context, m *member) error {
	timeout := n.Timeout.Or(defaultMigrationTimeout)
	if err := host.AwaitIdle(ctx, m, m.jobLock(), timeout); err != nil {
		return err
	}
	return poll.Await(ctx, timeout, "the upgrade that is running to end", func(ctx context.Context) error {
		pids, err := run(ctx, m, quickTimeout, upgradersScript)
		if _, ran := errors.AsType[*host.ExitError](err); ran {
			return &step.Failure{Summary: "Cannot tell whether an upgrade is running on " + m.Name, Cause: err}
		}
		if err == nil && pids != "" {
			err = fmt.Errorf("process %s on %s is still running it", step.Names(strings.Fields(pids)), m.Name)
		}
		return err
	})
}

func (n noobaaMigrator) migrate(ctx context.Context, found *inspection) error {
	progress.Phase(ctx, "running noobaa-cli upgrade start")
	// The CLI wants its package's version to the letter. The host wrote that
	// down, unless a later build of the same release has been installed since.
	err := n.start(ctx, found, found.system.Hosts[found.runner.key].Version)
	if exact := packageVersion.FindStringSubmatch(fmt.Sprint(err)); exact != nil && n.lock.isExpected(exact[1]) {
		err = n.start(ctx, found, exact[1])
	}
	return err
}

func (n noobaaMigrator) start(ctx context.Context, found *inspection, expected string) error {
	words := []string{n.cli(), "upgrade", "start", "--config_root", found.runner.dir, "--expected_version", expected}
	// Only this flag gets past the record of an upgrade that was killed.
	if n.lock.spec.SkipVerification || found.state.InProgress != nil {
		words = append(words, "--skip_verification")
	}
	words = append(words, "--expected_hosts", strings.Join(slices.Sorted(maps.Keys(found.versions)), ","))
	if n.ScriptsDir != "" {
		words = append(words, "--custom_upgrade_scripts_dir", n.ScriptsDir)
	}
	result, err := host.RunDetached(ctx, found.runner, host.Job{
		Lock:    found.runner.jobLock(),
		ID:      "noobaa-cli upgrade start, " + rand.Text(),
		Command: host.Command{Script: script(startScript, words...), Timeout: n.Timeout.Or(defaultMigrationTimeout)},
	})
	if err != nil {
		return err
	}
	return readReply(result)
}

// readReply is nil only if the CLI says that it migrated the directory.
func readReply(result host.Result) error {
	var reply struct {
		Response struct{ Code string }
		Error    struct {
			Code, Message, Cause string
			Detail               json.RawMessage
		}
	}
	if strings.Contains(result.Stdout, "nothing to upgrade") {
		return errors.New("noobaa-cli sees nothing to upgrade: check that it is the new package's. It never unlocks a directory that is at its version")
	}
	result.Stderr = colour.ReplaceAllString(result.Stderr, "")
	if json.Unmarshal([]byte(result.Stdout), &reply) != nil || reply.Response.Code == "" && reply.Error.Code == "" {
		return fmt.Errorf("noobaa-cli gave no reply: %w", cmp.Or(result.Err(), fmt.Errorf("it printed %.200q", result.Stdout)))
	}
	if reply.Error.Code == "" {
		return nil
	}
	return fmt.Errorf("noobaa-cli: %s: %s", reply.Error.Code, cmp.Or(strings.TrimPrefix(reply.Error.Cause, "Error: "), string(reply.Error.Detail), reply.Error.Message))
}
