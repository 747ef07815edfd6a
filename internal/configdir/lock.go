package configdir

import (
	"context"
	"errors"
	"fmt"
	"path"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// migrator is a way to take a directory from one layout to the next.
type migrator interface {
	// target is the layout that the directory should have.
	target(found *inspection) (version.Version, error)
	// audit fails if a directory that says that it is at the target is not.
	audit(ctx context.Context, found *inspection) error
	// check changes nothing, and fails if the migration could not start.
	check(ctx context.Context, found *inspection) error
	// awaitEnd returns once nothing of an earlier migration runs on its host.
	awaitEnd(ctx context.Context, m *member) error
	// migrate locks, migrates and unlocks. It takes over an unfinished migration.
	migrate(ctx context.Context, found *inspection) error
}

// Lock is the step that verifies the hosts, and migrates their directory.
type Lock struct {
	spec     LockSpec
	expected version.Version
	hosts    []host.Named
	leases   *lease.Keeper
	migrator migrator
	// holder is our name in the lease, while we hold it.
	holder string
	// Found is the directory as it was last seen.
	Found Directory
}

// NewLock connects to nothing.
func NewLock(spec LockSpec, connect host.Connect, leases *lease.Keeper) (*Lock, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	hosts, err := spec.Open(connect)
	if err != nil {
		return nil, err
	}
	l := &Lock{spec: spec, hosts: hosts, leases: leases}
	if spec.Migration.NooBaa != nil {
		l.migrator = noobaaMigrator{*spec.Migration.NooBaa, l}
	} else {
		l.migrator = scriptMigrator{*spec.Migration.Scripts, l}
	}
	l.expected, err = version.Parse(spec.ExpectedVersion)
	return l, err
}

// look inspects, and says what the directory itself lacks, if anything.
func (l *Lock) look(ctx context.Context) (found *inspection, undone string, err error) {
	if found, err = l.inspect(ctx); err != nil {
		return nil, "", err
	}
	l.Found = found.state
	if l.spec.Migration.NooBaa != nil {
		if err := refuseOlderNooBaa(found.state, l.expected); err != nil {
			return found, "", err
		}
	}
	target, targetErr := l.migrator.target(found)
	current, err := version.Parse(found.state.Layout)
	switch {
	case err != nil || targetErr != nil:
		return found, "", &step.Failure{Summary: "Cannot read a config_dir_version in " + found.runner.systemPath(), Cause: errors.Join(err, targetErr)}
	case target.Before(current):
		return found, "", &step.Failure{
			Summary: "Cannot downgrade the config directory",
			Cause:   fmt.Errorf("it is at %s, and the target is %s", current, target),
			Remedy:  "A migration cannot be undone. Correct the version, or restore a backup.",
		}
	case found.missing:
		return found, "system.json does not exist", nil
	case found.state.unfinished():
		return found, fmt.Sprintf("the directory is locked, part of the way from %s", current), nil
	case current.Before(target):
		return found, fmt.Sprintf("the directory is at %s, want %s", current, target), nil
	}
	return found, "", l.migrator.audit(ctx, found)
}

// Observe implements step.Step.
func (l *Lock) Observe(ctx context.Context) (step.Status, error) {
	found, undone, err := l.look(ctx)
	if err != nil {
		return step.Status{}, err
	}
	pending := l.strays(found)
	if undone != "" {
		pending = append(pending, undone)
	}
	return step.Status{Pending: pending}, nil
}

// Preflight implements step.Preflighter. Hosts that are behind fail no plan, since a rollout may come first.
func (l *Lock) Preflight(ctx context.Context) ([]step.Warning, error) {
	found, undone, err := l.look(ctx)
	warnings := l.spec.Exclude.Warnings("Its version is not checked, and older code may damage the directory if it comes back.", l.knownHosts(found))
	if l.spec.SkipVerification {
		warnings = append(warnings, step.Warning{
			Summary: "Host versions are not verified",
			Detail:  "skip_verification lets the directory be migrated while hosts run code that does not know its new layout.",
		})
	}
	if _, unreachable := errors.AsType[unreachableError](err); unreachable {
		return warnings, step.Uncertain(err)
	}
	if err != nil {
		return warnings, err
	}
	var strangers []string
	for key, has := range found.versions {
		if found.memberFor(key) == nil && !l.isExpected(has) && !l.spec.SkipVerification {
			strangers = append(strangers, fmt.Sprintf("%s (%.40s)", key, has))
		}
	}
	if len(strangers) > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "system.json has hosts that are not listed",
			Detail:  "The migration will be refused unless " + step.Names(strangers) + " is upgraded first. Name a retired host in `exclude`.",
		})
	}
	warnings = append(warnings, l.preview(ctx, found, undone)...)
	// The new package brings the scripts.
	if undone != "" && len(l.strays(found)) == 0 && l.isExpected(found.versions[found.runner.key]) {
		err = l.migrator.check(ctx, found)
	}
	return warnings, err
}

func (l *Lock) preview(ctx context.Context, found *inspection, undone string) (warnings []step.Warning) {
	const meanwhile = " While it is locked, reads go on and the service refuses changes."
	preview := step.Warning{Summary: "The config directory will be migrated", Detail: "At present, " + undone + "." + meanwhile}
	if undone == "" {
		if l.spec.Migration.NooBaa == nil || l.isExpected(found.versions[found.runner.key]) {
			return nil
		}
		preview = step.Warning{
			Summary: "The config directory may be migrated",
			Detail:  "NooBaa says which layout " + l.expected.Bare() + " needs only once a host runs it." + meanwhile,
		}
	}
	if !found.state.unfinished() {
		warnings = l.spec.Windows.Warnings(ctx, host.Clock(found.runner))
	}
	return append(warnings, preview)
}

// Run implements step.Step.
func (l *Lock) Run(ctx context.Context) error {
	err := l.run(ctx)
	var held []string
	if l.Found.unfinished() {
		held = []string{"the directory is locked"}
	}
	return step.WithHeld(err, "Cannot migrate the config directory", held)
}

func (l *Lock) run(ctx context.Context) error {
	progress.Phase(ctx, "inspecting")
	found, undone, err := l.lookReady(ctx)
	if err != nil {
		return err
	}
	dir := path.Join(found.runner.dir, leaseDir)
	holder, err := hostrecord.SharedHolder(ctx, found.runner, dir)
	if err != nil {
		return err
	}
	if undone == "" && holder == "" {
		return checkAgreement(ctx, found, l.spec.initialLayout())
	}
	// A directory that is locked already is better finished.
	if undone != "" && !found.state.unfinished() {
		if err := l.spec.Windows.Check(ctx, host.Clock(found.runner)); err != nil {
			return err
		}
	}
	return l.leases.With(ctx, "the lease in "+found.runner.dir, hostrecord.SharedLease(found.runner.Named, dir), func(ctx context.Context) (err error) {
		if l.holder, err = checkShared(ctx, found); err != nil {
			return err
		}
		return l.migrate(ctx)
	})
}

// lookReady is look, with the step's preconditions.
func (l *Lock) lookReady(ctx context.Context) (found *inspection, undone string, err error) {
	if found, undone, err = l.look(ctx); err == nil {
		err = l.verifyHosts(found, "Not every host runs "+l.expected.Bare(),
			"Upgrade and restart each, or name a retired one in `exclude`. Check that `after` leads back to the rollout.")
	}
	if err == nil && l.spec.Migration.NooBaa != nil && !l.isExpected(found.versions[found.runner.key]) {
		err = &step.Failure{
			Summary: "No listed host runs " + l.expected.Bare(),
			Remedy:  "NooBaa's migration is part of its new package. Upgrade and restart at least one host, then apply again.",
		}
	}
	if err == nil && undone != "" {
		err = l.migrator.check(ctx, found)
	}
	return found, undone, err
}

// migrate runs under the lease.
func (l *Lock) migrate(ctx context.Context) error {
	found, undone, err := l.lookReady(ctx)
	for ended := (Upgrade{Timestamp: -1}); err == nil && found.state.InProgress != nil; {
		// Another may have been started by hand during the wait.
		current := *found.state.InProgress
		if current.Timestamp == ended.Timestamp && current.RunningHost == ended.RunningHost {
			break
		}
		if ended, err = current, l.awaitEarlier(ctx, found); err == nil {
			found, undone, err = l.lookReady(ctx)
		}
	}
	if err != nil || undone == "" {
		return err
	}

	migrationErr := l.migrator.migrate(progress.WithUnit(ctx, found.runner.Name), found)
	// The disk decides, whatever the migration said.
	after, undone, err := l.look(ctx)
	switch {
	case err != nil:
		l.Found.Phase = Locked
		return errors.Join(migrationErr, err)
	case undone != "":
		return &step.Failure{
			Summary: "The migration did not finish",
			Cause:   errors.Join(errors.New(undone), migrationErr),
			Remedy:  "Mend the cause, then apply again to carry on.",
		}
	}
	progress.Rest(ctx, "migrated to "+after.state.Layout)
	return l.verifyHosts(after, "The directory is migrated, and not every host's entry says "+l.expected.Bare(),
		"A host that starts during a migration can lose its entry. Restart the service on each at the new version, then apply again.")
}

// awaitEarlier returns once the migration that system.json shows in progress is proved to have ended.
func (l *Lock) awaitEarlier(ctx context.Context, found *inspection) error {
	name := found.state.InProgress.RunningHost
	if m := found.memberFor(name); m != nil {
		ctx = progress.WithUnit(ctx, m.Name)
		progress.Phase(ctx, "looking for an earlier migration")
		return l.migrator.awaitEnd(ctx, m)
	}
	if l.excludes(name) {
		return nil
	}
	return &step.Failure{
		Summary: "A migration may be running on " + name,
		Cause:   errors.New("system.json shows one in progress there, and that host is not in `hosts`"),
		Remedy:  "List the host, so that it can be looked at. If it is powered off for good, name it in `exclude`.",
	}
}

// Destroy implements step.Destroyer. Unlocking would let hosts write to a half-migrated directory.
func (l *Lock) Destroy(ctx context.Context) ([]step.Warning, error) {
	status, err := readStatus(ctx, l.spec.Place, l.hosts)
	if err != nil && !errors.Is(err, errMissing) {
		return []step.Warning{{Summary: "Cannot tell whether " + l.spec.Path + " is locked", Detail: err.Error()}}, nil
	}
	if status.Phase != Locked {
		return nil, nil
	}
	return []step.Warning{{
		Summary: status.Dir + " stays locked",
		Detail:  "Its migration is not finished. Apply the resource again to finish it, or restore a backup.",
	}}, nil
}
