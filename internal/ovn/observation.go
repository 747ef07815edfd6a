package ovn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// observation is one look at a deployment. A part that could not be read holds its error.
type observation struct {
	policy  Policy
	central []member
	chassis []chassis

	registry    registry
	registryErr error
	record      record
	recordErr   error
	// unconverted names the databases that serve an older schema than is installed.
	unconverted []string
}

// software is ovn-northd or ovn-controller on one host.
type software struct {
	// running is zero when the daemon is stopped, and installed when its container is.
	running, installed Release
	// build is what running_package printed, if package_version is set.
	build string
}

// member is a central host.
type member struct {
	machine
	software
	// servers are in the order of ctl.Site.Databases.
	servers [2]ctl.Server
	active  bool
	err     error
}

// chassis is a host with a controller.
type chassis struct {
	machine
	software
	systemID string
	settings ctl.Map
	// mark is nil unless the chassis is held.
	mark *mark
	err  error
}

func (d *Deployment) observeAll(ctx context.Context) *observation {
	s := &observation{policy: d.policy, central: make([]member, len(d.central)), chassis: make([]chassis, len(d.chassis))}
	reads := []func(){
		func() { s.record, s.recordErr = d.record.Load(ctx) },
		func() { s.registry, s.registryErr = d.readRegistry(ctx) },
		func() { s.unconverted = d.findUnconverted(ctx) },
	}
	for i, m := range d.central {
		reads = append(reads, func() { s.central[i] = d.inspectMember(ctx, m) })
	}
	for i, m := range d.chassis {
		reads = append(reads, func() { s.chassis[i] = d.inspectChassis(ctx, m) })
	}
	parallel.Map(reads, func(read func()) error { read(); return nil })
	return s
}

// findUnconverted leaves it to the rest of the observation to say why a database cannot be read.
func (d *Deployment) findUnconverted(ctx context.Context) (labels []string) {
	for _, database := range d.central[0].Databases() {
		served, servedErr := database.Schema(ctx)
		installed, installedErr := database.InstalledSchema(ctx)
		if servedErr == nil && installedErr == nil && served.Before(installed) {
			labels = append(labels, database.Label)
		}
	}
	return labels
}

func (d *Deployment) inspectMember(ctx context.Context, m machine) member {
	found := member{machine: m}
	found.software, found.err = d.inspectSoftware(ctx, m, m.Northd(), d.policy.centralPackaging())
	for i, database := range m.Databases() {
		if found.err == nil {
			found.servers[i], found.err = database.Server(ctx)
		}
	}
	if found.err == nil && found.runs() {
		found.active, found.err = m.Northd().Active(ctx)
	}
	return found
}

func (d *Deployment) inspectChassis(ctx context.Context, m machine) chassis {
	found := chassis{machine: m}
	if found.software, found.err = d.inspectSoftware(ctx, m, m.Controller(), d.policy.chassisPackaging()); found.err != nil {
		return found
	}
	if found.settings, found.err = m.Switch().Settings(ctx); found.err != nil {
		return found
	}
	if found.mark, found.err = markIn(found.settings, m.name); found.err != nil {
		return found
	}
	found.systemID = strings.TrimSpace(d.policy.Chassis[m.name].SystemID)
	if found.systemID == "" && found.mark != nil {
		found.systemID = found.mark.SystemID
	}
	if found.systemID == "" && found.installed != (Release{}) {
		found.systemID, found.err = m.Controller().SystemIDOverride(ctx)
	}
	found.systemID = cmp.Or(found.systemID, found.settings["system-id"])
	return found
}

func (d *Deployment) inspectSoftware(ctx context.Context, m machine, daemon ctl.Daemon, commands packaging) (found software, err error) {
	running, err := daemon.Running(ctx)
	if err != nil {
		return found, err
	}
	if running != nil {
		found.running = releaseOf(*running)
	}
	// A stopped container or a half-installed package cannot say what it holds.
	installed, err := daemon.Installed(ctx)
	if _, ran := errors.AsType[*host.ExitError](err); err != nil && !ran {
		return found, err
	}
	if installed != nil {
		found.installed = releaseOf(*installed)
	}
	if d.policy.PackageVersion == "" || !found.runs() {
		return found, nil
	}
	if found.build, err = host.Output(ctx, m.Host, d.policy.command(commands.runningPackage, m.name, false)); err != nil {
		return found, fmt.Errorf("%s: %w", commands.runningPackage.attribute(), err)
	}
	return found, nil
}

func (s software) runs() bool { return s.running != Release{} }

// release is the one that runs, or that would start.
func (s software) release() Release { return cmp.Or(s.running, s.installed) }

// lag says how the software differs from the policy, if it does.
func (s software) lag(p Policy) string {
	switch {
	case !s.runs():
		return "is stopped, want " + p.TargetVersion
	case s.release() != p.target():
		return fmt.Sprintf("is %s, want %s", s.release(), p.TargetVersion)
	case p.PackageVersion != "" && !host.SameName(version.WithoutEpoch(s.build), version.WithoutEpoch(p.PackageVersion)):
		return fmt.Sprintf("is from %.200s, want %s", cmp.Or(s.build, "an unknown package"), p.PackageVersion)
	default:
		return ""
	}
}

// runsTarget is an error until the daemon runs what the policy wants.
func (s software) runsTarget(p Policy) error {
	if lag := s.lag(p); lag != "" {
		return errors.New("it " + lag)
	}
	return nil
}

// centralUndone lists what the central step has to do.
func (s *observation) centralUndone() (undone []string) {
	for _, m := range s.central {
		if lag := m.lag(s.policy); lag != "" && s.fault(m) == nil {
			undone = append(undone, fmt.Sprintf("central %s: ovn-northd %s", m.name, lag))
		}
	}
	if s.record.Central != nil {
		undone = append(undone, "central: the upgrade of the databases is not finished")
	}
	if len(undone) == 0 && len(s.unconverted) > 0 && s.central[0].installed == s.policy.target() {
		undone = append(undone, "central: not converted to the installed schema: "+step.Names(s.unconverted))
	}
	return undone
}

func (s *observation) centralDone() bool { return len(s.centralUndone()) == 0 }

// chassisUndone lists the chassis that are not upgraded.
func (s *observation) chassisUndone() (undone []string) {
	for _, c := range s.chassis {
		if lag := c.lag(s.policy); lag != "" && c.fault() == nil {
			undone = append(undone, fmt.Sprintf("chassis %s: ovn-controller %s", c.name, lag))
		} else if c.inFlight() {
			undone = append(undone, fmt.Sprintf("chassis %s: its upgrade is not finished", c.name))
		}
	}
	return undone
}

// unreleased lists the chassis that are upgraded and still held.
func (s *observation) unreleased() (undone []string) {
	for _, c := range s.chassis {
		if c.mark != nil && !c.inFlight() && c.lag(s.policy) == "" {
			undone = append(undone, fmt.Sprintf("chassis %s: its settings are not restored", c.name))
		}
	}
	return undone
}

// due reports whether any host that could be read has to change.
func (s *observation) due() bool { return !s.centralDone() || len(s.chassisUndone()) > 0 }

func (s *observation) clustered() bool {
	return s.record.Central != nil && s.record.Central.Clustered ||
		slices.ContainsFunc(s.central, func(m member) bool { return m.servers[0].Raft != nil || m.servers[1].Raft != nil })
}

// mustNotConvert reports whether the host is a raft member of a cluster that is not yet upgraded.
func (s *observation) mustNotConvert(m machine) bool {
	return s.clustered() && !s.centralDone() && s.policy.isCentral(m.name)
}

// held words the chassis that have a mark, for a Failure.
func (s *observation) held() []string {
	var names []string
	for _, c := range s.chassis {
		if c.mark != nil {
			names = append(names, c.name)
		}
	}
	return heldWords(s.policy, names)
}
