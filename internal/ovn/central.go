package ovn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Central is the step that upgrades the databases and northd.
//
// All servers restart, then the schema is converted, and only then does any
// northd restart, so that no new northd meets an old schema.
type Central struct {
	*Deployment
	BackupDir string
}

// ValidateBackupDir judges a Central's BackupDir.
func ValidateBackupDir(dir string) error {
	if !path.IsAbs(dir) {
		return step.Invalid("backup_dir", fmt.Errorf("%q is not an absolute path", dir))
	}
	return nil
}

// Observe implements step.Step.
func (c Central) Observe(ctx context.Context) (step.Status, error) {
	s := c.observeAll(ctx)
	pending := s.centralUndone()
	if c.policy.Order == ChassisFirst {
		pending = append(pending, s.unreleased()...)
	}
	return step.Status{Pending: pending}, s.unreadable()
}

// Run implements step.Step.
func (c Central) Run(ctx context.Context) error {
	return c.exclusively(ctx, func(ctx context.Context, s *observation) error {
		err := c.run(ctx, s)
		return step.WithHeld(err, "Cannot upgrade central", s.held())
	})
}

func (c Central) run(ctx context.Context, s *observation) error {
	if err := s.checkStep(); err != nil {
		return err
	}
	if !s.centralDone() {
		if err := s.checkWindow(ctx); err != nil {
			return err
		}
		if err := c.upgrade(ctx, s); err != nil {
			return err
		}
	}
	if c.policy.Order == ChassisFirst {
		return c.releaseUpgraded(ctx, s)
	}
	return nil
}

// checkStep is the precondition of every step after the gate.
func (s *observation) checkStep() error {
	if err := s.unreadable(); err != nil {
		return err
	}
	if err := s.record.checkGoal(s.policy); err != nil {
		return err
	}
	return s.obstacles()
}

// checkChassisReady is an error unless every chassis can meet a newer central.
func (s *observation) checkChassisReady() error {
	unready, earlier := s.unsafeChassis(), "upgrade_ovn_version_gate"
	if s.policy.Order == ChassisFirst {
		unready, earlier = s.chassisUndone(), "upgrade_ovn_chassis"
	}
	if len(unready) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: "The chassis are not ready for a newer central",
		Cause:   errors.New(step.Lines(unready)),
		Remedy:  "Check that `after` leads back to the " + earlier + ", and that nothing else manages these settings. Then apply again.",
	}
}

// lookAgain brings the observation up to date, and repeats the step's checks on it.
func (c Central) lookAgain(ctx context.Context, s *observation) error {
	fresh := c.observeAll(ctx)
	if err := ctx.Err(); err != nil {
		return context.Cause(ctx)
	}
	*s = *fresh
	if err := s.checkStep(); err != nil {
		return err
	}
	return s.checkChassisReady()
}

func (c Central) upgrade(ctx context.Context, s *observation) error {
	if err := s.checkChassisReady(); err != nil {
		return err
	}
	// A database that an interrupted restart left down has its backup from before.
	if _, more := s.nextMember(); s.record.Central == nil || more && s.registryErr == nil && (s.clustered() || len(troubles(s.central, bothDatabases)) == 0) {
		if err := c.backUp(ctx, s); err != nil {
			return err
		}
	}
	for m, more := s.nextMember(); more; m, more = s.nextMember() {
		if err := c.upgradeServers(progress.WithUnit(ctx, m.name), s, m); err != nil {
			return s.memberFailure(m, err)
		}
	}
	if err := c.convert(ctx, s); err != nil {
		return err
	}
	// A new northd would tell the controllers to follow whatever the databases now hold.
	if _, err := c.takeCensus(ctx, s.record.Central); err != nil {
		return err
	}
	for _, m := range s.central {
		if err := c.awaitRelays(progress.WithUnit(ctx, m.name), s, m); err != nil {
			return s.memberFailure(m, err)
		}
	}
	for _, m := range s.owingNorthd() {
		if err := c.restartNorthd(progress.WithUnit(ctx, m.name), s, m); err != nil {
			return s.memberFailure(m, err)
		}
	}
	if err := c.prove(ctx, s); err != nil {
		return err
	}
	return c.record.Edit(ctx, func(r *record) { r.Central = nil })
}

// nextMember is the one in flight, or else a follower before a leader.
func (s *observation) nextMember() (member, bool) {
	done := cmp.Or(s.record.Central, &centralProgress{})
	waiting := slices.DeleteFunc(slices.Clone(s.central), func(m member) bool {
		return m.name != done.InFlight && (m.lag(s.policy) == "" || done.Restarted[m.name] == s.policy.goal())
	})
	if len(waiting) == 0 {
		return member{}, false
	}
	rank := func(m member) int {
		if m.name == done.InFlight {
			return -1
		}
		return m.leads()
	}
	return slices.MinFunc(waiting, func(a, b member) int { return rank(a) - rank(b) }), true
}

// owingNorthd lists the members whose databases have restarted, with the active northd last.
func (s *observation) owingNorthd() []member {
	var standby, active []member
	for _, m := range s.central {
		switch {
		case s.record.Central.Restarted[m.name] == "":
		case m.active:
			active = append(active, m)
		default:
			standby = append(standby, m)
		}
	}
	return append(standby, active...)
}

// prove waits until the new northd has written the southbound database, with its contents kept.
func (c Central) prove(ctx context.Context, s *observation) error {
	progress.Phase(ctx, "checking")
	if err := c.await(ctx, "the new ovn-northd to write the southbound database", func(ctx context.Context) error {
		if _, err := c.freshNbCfg(ctx); err != nil {
			return err
		}
		found, err := c.readRegistry(ctx)
		if err == nil && found.northdRelease() != c.policy.target() {
			err = fmt.Errorf("northd_internal_version is %q", found.northdVersion)
		}
		return err
	}); err != nil {
		return err
	}
	_, err := c.takeCensus(ctx, s.record.Central)
	return err
}

// editProgress also marks the deployment as unverified, since a change follows or has just been made.
func (c Central) editProgress(ctx context.Context, s *observation, change func(*centralProgress)) error {
	return c.record.Edit(ctx, func(r *record) {
		r.Central = cmp.Or(r.Central, &centralProgress{Restarted: map[string]string{}})
		change(r.Central)
		r.markUnverified()
		s.record = *r
	})
}

func (s *observation) memberFailure(m member, err error) error {
	remedy := "Mend the cause, then apply again. It resumes with " + m.name + "."
	if s.record.Central != nil {
		remedy += fmt.Sprintf(" The backups are %s and %s.", s.record.Central.Snapshots["northbound"].File, s.record.Central.Snapshots["southbound"].File)
	}
	return step.OfUnit("Central host", m.name, "cannot be upgraded", err, remedy)
}
