package ovn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Chassis is the step that upgrades controllers with their flows kept.
type Chassis struct {
	*Deployment
	Pace
}

// Pace says how fast chassis are upgraded.
type Pace struct {
	MaxUnavailable string       `json:"max_unavailable"`
	Health         *health.Spec `json:"health"`
}

// Validate judges the pace for a policy.
func (p Pace) Validate(policy Policy) error {
	_, err := rollout.BatchSize(p.MaxUnavailable, 1)
	if p.Health == nil {
		return err
	}
	if policy.Order == CentralFirst {
		err = errors.Join(err, p.Health.RefuseOVN("backends on gated chassis count as offline, so it cannot pass until all are upgraded: "+
			"put it in an upgrade_verification"))
	}
	return errors.Join(err, p.Health.Validate())
}

// Observe implements step.Step.
func (c Chassis) Observe(ctx context.Context) (step.Status, error) {
	s := c.observeAll(ctx)
	pending := s.chassisUndone()
	if s.centralDone() {
		pending = append(pending, s.unreleased()...)
	}
	return step.Status{Pending: pending}, s.unreadable()
}

// Run implements step.Step.
func (c Chassis) Run(ctx context.Context) error {
	return c.exclusively(ctx, func(ctx context.Context, s *observation) error {
		err := c.run(ctx, s)
		return step.WithHeld(err, "Cannot upgrade the chassis", s.held())
	})
}

func (c Chassis) run(ctx context.Context, s *observation) error {
	if err := s.checkStep(); err != nil {
		return err
	}
	if undone := s.centralUndone(); len(undone) > 0 && c.policy.Order == CentralFirst {
		return &step.Failure{
			Summary: "Central is not upgraded",
			Cause:   errors.New(step.Lines(undone)),
			Remedy:  "Check that `after` leads back to the upgrade_ovn_central, and apply again.",
		}
	}
	if unsafe := s.unsafeChassis(); len(unsafe) > 0 {
		return &step.Failure{
			Summary: "The chassis are not ready for their upgrade",
			Cause:   errors.New(step.Lines(unsafe)),
			Remedy:  "Check that `after` leads back to the upgrade_ovn_version_gate, and apply again.",
		}
	}
	if s.centralDone() {
		if err := c.releaseUpgraded(ctx, s); err != nil {
			return err
		}
	}
	if len(s.chassisUndone()) == 0 {
		return nil
	}
	roll, err := c.roll(ctx, s)
	if err != nil {
		return err
	}
	if err := roll.CheckStart(ctx); err != nil {
		return err
	}
	if err := c.record.Edit(ctx, (*record).markUnverified); err != nil {
		return err
	}
	return c.timeFreeze(ctx, s, roll)
}

func (c Chassis) roll(ctx context.Context, s *observation) (rollout.Roll, error) {
	batchSize, badSize := rollout.BatchSize(c.MaxUnavailable, len(s.chassis))
	peers, err := c.gatewayPeers(ctx, s.registry)
	if err := errors.Join(badSize, err); err != nil {
		return rollout.Roll{}, err
	}
	units, ids := map[string]*chassis{}, map[string]string{}
	for i, found := range s.chassis {
		units[found.name], ids[found.name] = &s.chassis[i], found.systemID
	}
	idle := slices.Clone(s.chassis)
	roll := rollout.Roll{
		Units: s.facts(idle),
		Look: func(ctx context.Context, inFlight []string) ([]rollout.Unit, error) {
			idle = c.askControllers(ctx, s, inFlight)
			return s.facts(idle), context.Cause(ctx)
		},
		Noun:        "chassis host",
		Floor:       len(s.chassis) - batchSize,
		BatchSize:   batchSize,
		CheckWindow: func(ctx context.Context) error { return s.windowsAmong(idle).Check(ctx, s.clock()) },
		Choose: rollout.FirstAdmitted(func(unit string, inFlight []string) string {
			if i := slices.IndexFunc(inFlight, func(other string) bool { return slices.Contains(peers[ids[unit]], ids[other]) }); i >= 0 {
				return "its fellow gateway " + inFlight[i]
			}
			return ""
		}),
		Patience: c.policy.hostTimeout(),
		Work: func(ctx context.Context, unit rollout.Unit) error {
			return chassisFailure(unit.Name, c.upgrade(ctx, s, units[unit.Name]))
		},
		Health: c.health(),
		Finish: func(ctx context.Context, unit string) error {
			if s.centralDone() {
				return chassisFailure(unit, units[unit].letGo(ctx, c.policy.KeepGate))
			}
			return chassisFailure(unit, units[unit].land(ctx))
		},
	}
	// A stopped controller goes first. Otherwise the canary should be a chassis that little else depends on.
	weight := func(unit rollout.Unit) (weight int) {
		if !unit.Available {
			return -1
		}
		if c.policy.isCentral(unit.Name) {
			weight += 2
		}
		return weight + min(len(peers[ids[unit.Name]]), 1)
	}
	slices.SortStableFunc(roll.Units, func(a, b rollout.Unit) int { return weight(a) - weight(b) })
	return roll, nil
}

// health makes a monitor for each wait, since a load balancer's check must not carry evidence between them.
func (c Chassis) health() func(context.Context) error {
	if c.Pace.Health == nil {
		return nil
	}
	spec := *c.Pace.Health
	spec.Deadline = cmp.Or(spec.Deadline, step.Duration(c.policy.hostTimeout()))
	return func(ctx context.Context) error {
		monitor, err := health.NewMonitor(spec, c.Deployment.Health())
		if err != nil {
			return err
		}
		return monitor.Await(ctx, 0)
	}
}

func (c Chassis) upgrade(ctx context.Context, s *observation, unit *chassis) error {
	// The roll may have been long, so the settings and the flow count are read afresh.
	fresh := c.inspectChassis(ctx, unit.machine)
	if fresh.err != nil {
		return fresh.err
	}
	*unit = fresh
	if err := unit.hold(ctx, c.policy, s.registry.northdVersion, true); err != nil {
		return err
	}
	runsTarget := func(ctx context.Context) error {
		found, err := c.inspectSoftware(ctx, unit.machine, unit.Controller(), c.policy.chassisPackaging())
		if err != nil {
			return err
		}
		unit.software = found
		return found.runsTarget(c.policy)
	}
	if unit.runsTarget(c.policy) != nil {
		if _, err := c.install(ctx, s, unit.machine, c.policy.chassisPackaging().install, unit.Controller()); err != nil {
			return err
		}
	}
	// The install may have restarted the controller, as may a job that it waited for.
	if runsTarget(ctx) != nil {
		progress.Phase(ctx, "restarting")
		restart := c.policy.restartController()
		command := c.policy.command(restart, unit.name, false)
		command.Script = unit.Controller().ExitKeepingFlows() + command.Script
		if err := unit.complete(ctx, restart.attribute(), command); err != nil {
			return err
		}
	}
	if err := c.await(ctx, "the new ovn-controller", runsTarget); err != nil {
		return err
	}
	return c.awaitAck(ctx, unit.systemID)
}

// releaseUpgraded restores the settings of each chassis that needs no upgrade, once it follows central.
func (d *Deployment) releaseUpgraded(ctx context.Context, s *observation) error {
	var settled []*chassis
	for i, c := range s.chassis {
		if c.mark != nil && !c.inFlight() && c.lag(d.policy) == "" {
			settled = append(settled, &s.chassis[i])
		}
	}
	return parallel.Each(settled, func(c *chassis) error {
		ctx := progress.WithUnit(ctx, c.name)
		progress.Phase(ctx, "releasing")
		if err := d.awaitAck(ctx, c.systemID); err != nil {
			return chassisFailure(c.name, err)
		}
		return chassisFailure(c.name, c.letGo(ctx, d.policy.KeepGate))
	})
}

func chassisFailure(name string, err error) error {
	return step.OfUnit("Chassis", name, "cannot be upgraded", err, "Mend the cause, or name it in `exclude`, then apply again. It resumes with "+name+".")
}
