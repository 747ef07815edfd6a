package ovn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// findings groups hosts by what is the matter with them, so that a fleet gives one message for each cause.
type findings map[string][]string

func (f findings) add(matter, name string) { f[matter] = append(f[matter], name) }

// failures puts the names for %s in the summary, and before each matter.
func (f findings) failures(summary, remedy string) error {
	var all []error
	for _, matter := range slices.Sorted(maps.Keys(f)) {
		names := step.Names(f[matter])
		all = append(all, &step.Failure{Summary: fmt.Sprintf(summary, names), Cause: errors.New(names + ": " + matter), Remedy: remedy})
	}
	return errors.Join(all...)
}

// fault says why the member cannot be judged. A stopped northd is the upgrade's own only while that is under way.
func (s *observation) fault(m member) error {
	if m.err == nil && !m.runs() && s.record.Central == nil {
		return errors.New("ovn-northd is not running, or not where `components.northd` says")
	}
	return m.err
}

// fault says why the chassis cannot be judged. A stopped controller is the upgrade's own only while it is held.
func (c chassis) fault() error {
	if c.err == nil && !c.runs() && c.mark == nil {
		return errors.New("ovn-controller is not running, or not where `components.controller` says")
	}
	return c.err
}

// unreadable names the hosts that have a fault.
func (s *observation) unreadable() error {
	causes := map[string]error{}
	for _, m := range s.central {
		causes[m.name] = s.fault(m)
	}
	for _, c := range s.chassis {
		causes[c.name] = cmp.Or(causes[c.name], c.fault())
	}
	return cmp.Or(host.Unreadable(causes), s.recordErr)
}

// obstacles are what would stop the upgrade. They are judged again by each step.
func (s *observation) obstacles() error {
	if err := errors.Join(s.unreadable(), s.downgrades()); err != nil || !s.due() {
		return err
	}
	if s.registryErr != nil && (s.record.Central == nil || s.record.Central.InFlight == "") {
		return &step.Failure{
			Summary: "Cannot read the southbound database",
			Cause:   s.registryErr,
			Remedy:  "Start it, or say where it is in `components.southbound`, then apply again.",
		}
	}
	problems := []error{s.unlistedChassis(), s.unfitChassis()}
	if s.registry.silent {
		problems = append(problems, &step.Failure{
			Summary: "Controllers do not acknowledge nb_cfg",
			Cause:   errors.New("NB_Global has options:" + acknowledgeOption + "=false, so no chassis could confirm its upgrade"),
			Remedy:  "Remove that option for the upgrade.",
		})
	}
	if !s.centralDone() {
		problems = append(problems, s.unfitCentral())
	}
	if s.policy.Order == ChassisFirst {
		problems = append(problems, s.outOfSpan())
	}
	return errors.Join(problems...)
}

func (s *observation) downgrades() error {
	ahead := findings{}
	target := s.policy.target()
	note := func(name, daemon string, found software) {
		switch {
		case target.before(found.running):
			ahead.add(fmt.Sprintf("%s %s is running, and target_version is %s", daemon, found.running, target), name)
		case target.before(found.installed):
			ahead.add(fmt.Sprintf("%s %s is installed, and target_version is %s", daemon, found.installed, target), name)
		}
	}
	for _, m := range s.central {
		note(m.name, "ovn-northd", m.software)
	}
	for _, c := range s.chassis {
		note(c.name, "ovn-controller", c.software)
	}
	if wrote := s.registry.northdRelease(); len(ahead) == 0 && target.before(wrote) {
		ahead.add(fmt.Sprintf("ovn-northd %s wrote it, and target_version is %s", wrote, target), "the southbound database")
	}
	if begun := s.record.Central; len(ahead) == 0 && begun != nil && target.before(begun.Committed) {
		ahead.add(fmt.Sprintf("a server may have started at %s, and target_version is %s", begun.Committed, target), "the databases")
	}
	return ahead.failures("Cannot downgrade %s",
		"A downgrade can empty the databases. Set target_version to the newer release, and apply to finish the upgrade.")
}

func (s *observation) unlistedChassis() error {
	var names []string
	for _, row := range s.unlisted() {
		names = append(names, fmt.Sprintf("%s (%s)", row.hostname, row.name))
	}
	if len(names) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: "The configuration lacks " + step.Count(len(names), "chassis host"),
		Cause:   fmt.Errorf("the southbound database has %s, which would meet a newer central with no gate", step.Names(names)),
		Remedy:  "Add each to `chassis`. Name one that is gone in `exclude`, or remove it with `ovn-sbctl chassis-del`.",
	}
}

func (s *observation) unfitChassis() error {
	old, strangers := findings{}, findings{}
	owners := map[string]string{}
	for _, c := range s.toHold() {
		switch needs := c.release().gateNeeds(); {
		case s.policy.Order == CentralFirst && needs != Release{} && c.release() != Release{}:
			old.add(fmt.Sprintf("ovn-controller %s does not honour the version gate, so install %s or later first", c.release(), needs), c.name)
		case owners[c.systemID] != "":
			strangers.add(fmt.Sprintf("its system ID %q is also that of %s", c.systemID, owners[c.systemID]), c.name)
		case c.mark == nil && s.registryErr == nil && !slices.ContainsFunc(s.registry.rows, func(r registered) bool { return r.name == c.systemID }):
			strangers.add(fmt.Sprintf("the southbound database has no chassis with its system ID %q", c.systemID), c.name)
		}
		owners[c.systemID] = c.name
	}
	return errors.Join(
		old.failures("Chassis %s is too old for the version gate", `Within OVN's span for it, order = "chassis_first" needs no gate.`),
		strangers.failures("Cannot identify chassis %s", "Check its address and ovn-remote, or give its `system_id`."),
	)
}

// toHold gives the chassis that the upgrade will disturb: all of them while central is behind.
func (s *observation) toHold() (all []*chassis) {
	everyone := !s.centralDone()
	for i, c := range s.chassis {
		if c.fault() == nil && (everyone || c.lag(s.policy) != "" || c.inFlight()) {
			all = append(all, &s.chassis[i])
		}
	}
	return all
}

// outOfSpan refuses the rolling order where OVN does not support it.
func (s *observation) outOfSpan() error {
	central := s.registry.northdRelease()
	if central == (Release{}) {
		return nil
	}
	if limit := central.nextLTS(); limit.before(s.policy.target().series()) {
		return &step.Failure{
			Summary:   "Too far for chassis_first",
			Attribute: "order",
			Cause: fmt.Errorf("with central at %s, OVN supports newer controllers up to %d.%02d, and target_version is %s",
				central, limit[0], limit[1], s.policy.TargetVersion),
			Remedy: `Use order = "central_first", or upgrade to that release first.`,
		}
	}
	frozen := findings{}
	for _, c := range s.toHold() {
		if c.gated() && c.release().before(central) {
			frozen.add(fmt.Sprintf("only the gate keeps ovn-controller %s from what northd %s wrote", c.release(), central), c.name)
		}
	}
	return frozen.failures("Cannot turn off the gate on %s", `Finish this upgrade with order = "central_first".`)
}

// warnings are what a plan should say of an upgrade that can go ahead.
func (s *observation) warnings() (all []step.Warning) {
	all = s.policy.Exclude.Warnings("It is not gated, upgraded or released. With no gate, it may lose its traffic if it meets a newer central.", s.knownHosts())
	var frozen, mistyped, impatient []string
	for _, c := range s.toHold() {
		frozen = append(frozen, c.name)
		if value, set := c.settings[c.own(gateKey)]; set && !isTrue(value) && !strings.EqualFold(value, "false") {
			mistyped = append(mistyped, fmt.Sprintf("%s (%q)", c.name, value))
		}
		if c.lag(s.policy) != "" && s.policy.target().before(firstWaiting) {
			impatient = append(impatient, c.name)
		}
	}
	warn := func(names []string, summary, detail string) {
		if len(names) > 0 {
			all = append(all, step.Warning{Summary: summary, Detail: fmt.Sprintf(detail, step.Names(names))})
		}
	}
	if s.policy.Order == CentralFirst {
		warn(frozen, "Gated chassis bind no new ports until they are upgraded", "From the upgrade of central until its own, each of %s "+
			"keeps its flows as they are: traffic goes on, but new ports stay down, and changes to ACLs and load balancers wait.")
	}
	warn(mistyped, "A version gate is mistyped", "OVN reads "+gateKey+" as false on %s: only \"true\" turns it on. "+
		"The upgrade sets it properly, and restores it afterwards unless `keep_gate` is set.")
	warn(impatient, "Controllers may lose packets as they restart", "Before "+firstWaiting.String()+", a controller clears its flows "+
		"before it has computed the new ones. That will be so on %s.")
	return all
}
