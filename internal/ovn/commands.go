package ovn

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"strconv"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// jobLock keeps apart all jobs of a host, which may be both central and a chassis.
const jobLock = "ovn"

//go:embed packages.sh
var packagesScript string

// action is one of the commands. Its name is also that of its default in packages.sh.
type action struct {
	role, name string
	spec       *host.Spec
}

func (a action) attribute() string { return "commands." + a.role + "." + a.name }

// packaging is the actions that both roles have.
type packaging struct{ prepare, install, runningPackage action }

func (c PackageCommands) actions(role string) packaging {
	return packaging{
		prepare:        action{role, "prepare", c.Prepare},
		install:        action{role, "install", c.Install},
		runningPackage: action{role, "running_package", c.RunningPackage},
	}
}

func (p Policy) centralPackaging() packaging { return p.Commands.Central.actions("central") }

func (p Policy) chassisPackaging() packaging { return p.Commands.Chassis.actions("chassis") }

func (p Policy) restartDatabases() action {
	return action{"central", "restart_databases", p.Commands.Central.RestartDatabases}
}

func (p Policy) restartNorthd() action {
	return action{"central", "restart_northd", p.Commands.Central.RestartNorthd}
}

func (p Policy) restartController() action {
	return action{"chassis", "restart", p.Commands.Chassis.Restart}
}

func (p Policy) actions() []action {
	all := []action{p.restartDatabases(), p.restartNorthd(), p.restartController()}
	for _, role := range []packaging{p.centralPackaging(), p.chassisPackaging()} {
		all = append(all, role.prepare, role.install, role.runningPackage)
	}
	return all
}

// command is the action for one host. clustered is observation.mustNotConvert.
func (p Policy) command(a action, name string, clustered bool) host.Command {
	spec := host.Spec{Run: packagesScript + "\n" + a.name + " " + a.role}
	if a.spec != nil {
		spec = *a.spec
	}
	return spec.Command(map[string]string{
		"UPGRADE_HOST":            name,
		"UPGRADE_TARGET_VERSION":  p.TargetVersion,
		"UPGRADE_PACKAGE_VERSION": p.PackageVersion,
		"UPGRADE_CLUSTERED":       strconv.FormatBool(clustered),
	})
}

// perform runs an action to its end, after any job that an earlier apply left running.
func (d *Deployment) perform(ctx context.Context, m machine, a action, clustered bool) error {
	return m.complete(ctx, a.attribute(), d.policy.command(a, m.name, clustered))
}

// complete never takes an earlier result for its own, since what a host runs is observed instead.
func (m machine) complete(ctx context.Context, what string, command host.Command) error {
	job := host.Job{Lock: jobLock, ID: fmt.Sprintf("%s on %s, %s", what, m.name, rand.Text()), Command: command}
	if err := host.Complete(ctx, m.Host, job); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	return nil
}

// install puts the target on a host, and proves that it is there. An image
// that the user's own command fetched cannot be seen until its container starts.
func (d *Deployment) install(ctx context.Context, s *observation, m machine, a action, daemon ctl.Daemon) (visible bool, err error) {
	progress.Phase(ctx, "installing")
	if err := d.perform(ctx, m, a, s.mustNotConvert(m)); err != nil || a.spec != nil && daemon.Prefixed() {
		return false, err
	}
	installed, err := daemon.Installed(ctx)
	if err == nil && releaseOf(*installed) != d.policy.target() {
		err = fmt.Errorf("%s succeeded, and left %s installed instead of %s", a.attribute(), installed, d.policy.TargetVersion)
	}
	return true, err
}
