package ovn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// upgradeServers installs the target on a central host, and restarts its databases.
func (c Central) upgradeServers(ctx context.Context, s *observation, m member) error {
	if err := c.editProgress(ctx, s, func(p *centralProgress) { p.InFlight = m.name }); err != nil {
		return err
	}
	visible, err := c.install(ctx, s, m.machine, c.policy.centralPackaging().install, m.Northd())
	if err != nil {
		return err
	}
	if visible {
		if err := c.checkSchemas(ctx, s, m); err != nil {
			return err
		}
	}
	if err := c.awaitCluster(ctx, s, "a quorum without "+m.name, func(members []member) error { return sparable(members, m.name) }); err != nil {
		return err
	}
	if err := c.restart(ctx, s, m, "restarting the databases", c.policy.restartDatabases()); err != nil {
		return err
	}
	if err := c.editProgress(ctx, s, func(p *centralProgress) { p.InFlight, p.Restarted[m.name] = "", c.policy.goal() }); err != nil {
		return err
	}
	return c.lookAgain(ctx, s)
}

// checkSchemas refuses schema files with which a standalone server would start empty.
func (c Central) checkSchemas(ctx context.Context, s *observation, m member) error {
	if s.clustered() {
		return nil
	}
	for i, database := range m.Databases() {
		if m.servers[i].Version != nil {
			if _, _, err := schemas(ctx, database); err != nil {
				return err
			}
		}
		taken := s.record.Central.Snapshots[database.Label]
		if err := database.TryConversion(ctx, taken.File, taken.UUID, c.policy.hostTimeout()); err != nil {
			return err
		}
	}
	return nil
}

func (c Central) restartNorthd(ctx context.Context, s *observation, m member) error {
	// This asks for no spare member: with one dead, the chassis would stay frozen until it is rebuilt.
	if err := c.awaitCluster(ctx, s, "every member to serve", func(members []member) error {
		if trouble := troubles(members, bothDatabases); len(trouble) > 0 {
			return errors.New(step.Lines(trouble))
		}
		return nil
	}); err != nil {
		return err
	}
	if err := c.record.Edit(ctx, (*record).markFrozen); err != nil {
		return err
	}
	if err := c.restart(ctx, s, m, "restarting northd", c.policy.restartNorthd()); err != nil {
		return err
	}
	if err := c.await(ctx, "the new ovn-northd", func(ctx context.Context) error {
		found, err := c.inspectSoftware(ctx, m.machine, m.Northd(), c.policy.centralPackaging())
		if err != nil {
			return err
		}
		return found.runsTarget(c.policy)
	}); err != nil {
		return err
	}
	progress.Rest(ctx, "done")
	return c.editProgress(ctx, s, func(p *centralProgress) { delete(p.Restarted, m.name) })
}

// awaitCluster does nothing for standalone databases.
func (c Central) awaitCluster(ctx context.Context, s *observation, what string, judge func([]member) error) error {
	if !s.clustered() {
		return nil
	}
	return c.await(ctx, what, func(ctx context.Context) error {
		members := make([]member, len(c.central))
		for i, m := range c.central {
			members[i] = c.inspectMember(ctx, m)
		}
		return judge(members)
	})
}

// restart runs a command that may take the member's servers down, and waits until they serve again.
func (c Central) restart(ctx context.Context, s *observation, m member, phase string, a action) error {
	if err := c.lookAgain(ctx, s); err != nil {
		return err
	}
	relays, err := m.Southbound().Relays(ctx)
	if err != nil {
		return err
	}
	if err := c.editProgress(ctx, s, func(p *centralProgress) { p.Committed = c.policy.target(); p.noteRelays(m.name, relays) }); err != nil {
		return err
	}
	progress.Phase(ctx, phase)
	if err := c.perform(ctx, m.machine, a, s.clustered()); err != nil {
		return err
	}
	if err := c.awaitServers(ctx, m); err != nil {
		return err
	}
	return c.awaitRelays(ctx, s, m)
}

// awaitRelays keeps the next host's relays up until these serve again, since controllers may know no other way to the database.
func (c Central) awaitRelays(ctx context.Context, s *observation, m member) error {
	for _, relay := range s.record.Central.Relays[m.name] {
		if err := c.await(ctx, "the relay at "+relay.Socket+" to serve", func(ctx context.Context) error {
			return m.Southbound().CheckRelay(ctx, relay)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (c Central) awaitServers(ctx context.Context, m member) error {
	return c.await(ctx, "the databases to serve", func(ctx context.Context) error {
		for _, database := range m.Databases() {
			server, err := database.Server(ctx)
			if err != nil {
				return err
			}
			if trouble := server.Trouble(); trouble != "" {
				return fmt.Errorf("the %s server %s", database.Label, trouble)
			}
			if _, err := database.Global(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// convert brings each database to the installed schema, unless its server did so when it started.
func (c Central) convert(ctx context.Context, s *observation) error {
	for i := range s.central[0].servers {
		m := s.central[max(0, slices.IndexFunc(s.central, func(m member) bool { return m.servers[i].Role() == "leader" }))]
		database := m.Databases()[i]
		if err := c.convertOne(progress.WithUnit(ctx, m.name), s, m, database, i); err != nil {
			return &step.Failure{Summary: "Cannot convert the " + database.Label + " database", Cause: err, Remedy: "Mend the cause, then apply again."}
		}
	}
	return nil
}

func (c Central) convertOne(ctx context.Context, s *observation, m member, database ctl.Database, index int) error {
	if needed, err := database.NeedsConversion(ctx); err != nil || !needed {
		return err
	}
	served, installed, err := schemas(ctx, database)
	if err := errors.Join(err, s.checkServersAgree(index)); err != nil {
		return err
	}
	for _, other := range s.central {
		if theirs, err := other.Databases()[index].InstalledSchema(ctx); err != nil || !theirs.Is(installed.String()) {
			return errors.Join(fmt.Errorf("%s does not have schema %s installed, as %s has", other.name, installed, m.name), err)
		}
	}
	progress.Phase(ctx, fmt.Sprintf("converting the %s database from schema %s to %s", database.Label, served, installed))
	// The conversion drops every client, its own included, so the outcome is what is then served.
	conversionErr := m.complete(ctx, "ovsdb-client convert", database.Conversion(c.policy.hostTimeout()))
	for _, other := range s.central {
		if err := c.awaitServers(ctx, other); err != nil {
			return errors.Join(conversionErr, err)
		}
	}
	if needed, err := database.NeedsConversion(ctx); err != nil || needed {
		return errors.Join(fmt.Errorf("it does not serve schema %s", installed), conversionErr, err)
	}
	return nil
}

// schemas refuses a schema file that is older than what is served.
func schemas(ctx context.Context, database ctl.Database) (served, installed version.Version, err error) {
	served, servedErr := database.Schema(ctx)
	installed, installedErr := database.InstalledSchema(ctx)
	if err = errors.Join(servedErr, installedErr); err == nil && installed.Before(served) {
		err = fmt.Errorf("the %s database has schema %s, and converting it to the installed %s would lose data", database.Label, served, installed)
	}
	return served, installed, err
}

// checkServersAgree wants every member up, and able to read the log entry that a conversion writes.
func (s *observation) checkServersAgree(database int) error {
	if trouble := troubles(s.central, database); len(trouble) > 0 {
		return errors.New(step.Lines(trouble))
	}
	dataless := Release{3, 2, 0}
	first := s.central[0]
	for _, m := range s.central {
		if a, b := first.servers[database].Version, m.servers[database].Version; releaseOf(*a).before(dataless) != releaseOf(*b).before(dataless) {
			return fmt.Errorf("ovsdb-server is %s on %s and %s on %s, and one before 3.2 cannot follow a later one through a conversion",
				a, first.name, b, m.name)
		}
	}
	return nil
}
