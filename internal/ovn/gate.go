package ovn

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Gate is the step that sets the target, and makes every chassis safe for the upgrade to it.
type Gate struct{ *Deployment }

// Observe implements step.Step.
func (g Gate) Observe(ctx context.Context) (step.Status, error) {
	s := g.observeAll(ctx)
	pending := s.unsafeChassis()
	if s.record.Goal != g.policy.goal() {
		pending = append(pending, "the central hosts do not record the target "+g.policy.goal())
	}
	return step.Status{Pending: pending}, s.unreadable()
}

func (s *observation) unsafeChassis() (all []string) {
	for _, c := range s.toHold() {
		if unsafety := c.unsafety(s.policy); unsafety != "" {
			all = append(all, fmt.Sprintf("chassis %s %s", c.name, unsafety))
		}
	}
	return all
}

// Preflight implements step.Preflighter.
func (g Gate) Preflight(ctx context.Context) ([]step.Warning, error) {
	s := g.observeAll(ctx)
	// With no upgrade in sight, a host that is down or not yet made must not fail every plan.
	if err := s.unreadable(); err != nil && !s.due() {
		return s.warnings(), step.Uncertain(err)
	}
	warnings, err := s.warnings(), s.obstacles()
	if err == nil && s.due() {
		warnings = append(warnings, s.preview(ctx))
		warnings = append(warnings, s.windows().Warnings(ctx, s.clock())...)
	}
	return warnings, step.WithHeld(err, "Cannot plan the upgrade", s.held())
}

// Run implements step.Step.
func (g Gate) Run(ctx context.Context) error {
	return g.exclusively(ctx, func(ctx context.Context, s *observation) error {
		err := g.run(ctx, s)
		return step.WithHeld(err, "Cannot set the version gate", s.held())
	})
}

func (g Gate) run(ctx context.Context, s *observation) error {
	if err := s.obstacles(); err != nil {
		return err
	}
	// With nothing to hold, the gate must not keep a later step from resuming a chassis in flight.
	if len(s.unsafeChassis()) > 0 {
		if err := s.checkWindow(ctx); err != nil {
			return err
		}
	}
	if err := g.prepare(ctx, s); err != nil {
		return err
	}
	if s.record.Goal != g.policy.goal() {
		if err := g.record.Edit(ctx, func(r *record) { r.setGoal(s) }); err != nil {
			return err
		}
	}
	unsafe := slices.DeleteFunc(s.toHold(), func(c *chassis) bool { return c.unsafety(g.policy) == "" })
	// The downloads may have outlasted the window.
	if len(unsafe) > 0 {
		if err := s.checkWindow(ctx); err != nil {
			return err
		}
	}
	return parallel.Each(unsafe, func(c *chassis) error {
		if err := c.hold(ctx, g.policy, s.registry.northdVersion, c.inFlight()); err != nil {
			return &step.Failure{Summary: "Cannot set the gate on chassis " + c.name, Cause: err, Remedy: host.BringBackOrExclude}
		}
		progress.Rest(progress.WithUnit(ctx, c.name), "held, with a wait-before-clear of "+c.wait().String())
		return nil
	})
}

// prepare proves that every host can get the target, before any is held.
func (g Gate) prepare(ctx context.Context, s *observation) error {
	type task struct {
		machine
		action
		ownInstall bool
	}
	var tasks []task
	for _, m := range s.central {
		if m.lag(g.policy) != "" {
			tasks = append(tasks, task{m.machine, g.policy.centralPackaging().prepare, g.policy.Commands.Central.Install != nil})
		}
	}
	for _, c := range s.chassis {
		if c.lag(g.policy) != "" {
			tasks = append(tasks, task{c.machine, g.policy.chassisPackaging().prepare, g.policy.Commands.Chassis.Install != nil})
		}
	}
	// The default fetches packages, which an install of the user's own may not use.
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return t.spec == nil && t.ownInstall })
	return parallel.Each(tasks, func(t task) error {
		ctx := progress.WithUnit(ctx, t.machine.name)
		progress.Phase(ctx, "downloading")
		if err := g.perform(ctx, t.machine, t.action, s.mustNotConvert(t.machine)); err != nil {
			return &step.Failure{
				Summary: fmt.Sprintf("%s cannot get OVN %s", t.machine.name, g.policy.TargetVersion),
				Cause:   err,
				Remedy:  "Mend the cause or correct the version, then apply again.",
			}
		}
		progress.Rest(ctx, "downloaded")
		return nil
	})
}

// Destroy implements step.Destroyer.
func (g Gate) Destroy(ctx context.Context) (warnings []step.Warning, err error) {
	err = g.exclusively(ctx, func(ctx context.Context, s *observation) error {
		var held []*chassis
		var unread []string
		for i, c := range s.chassis {
			if c.err != nil {
				unread = append(unread, c.name)
			} else if c.mark != nil {
				held = append(held, &s.chassis[i])
			}
		}
		unread = append(unread, slices.DeleteFunc(slices.Collect(maps.Keys(g.policy.Chassis)), func(name string) bool { return !g.policy.Exclude.Has(name) })...)
		if len(unread) > 0 {
			warnings = append(warnings, step.Warning{
				Summary: "Destroy has not looked at " + step.Names(unread),
				Detail:  "If external_ids:" + markKey + " is set there, the chassis is still held. That key lists the settings to restore.",
			})
		}
		if err := s.checkReleasable(held); err != nil {
			return step.WithHeld(err, "Cannot release the chassis", s.held())
		}
		if err := parallel.Each(held, func(c *chassis) error {
			err := c.letGo(ctx, g.policy.KeepGate && c.release() == s.registry.northdRelease())
			return step.OfUnit("Chassis", c.name, "cannot be released", err, host.BringBackOrExclude)
		}); err != nil {
			return err
		}
		if len(g.central) < len(g.policy.Central) {
			// An empty record outranks the copy that an excluded host may bring back.
			return g.record.Edit(ctx, func(r *record) { *r = record{} })
		}
		return g.record.Delete(ctx)
	})
	return warnings, err
}

// checkReleasable wants each controller to match central, or to be with it as it was before the hold.
func (s *observation) checkReleasable(held []*chassis) error {
	const remedy = "Without the gate, traffic could stop. Apply to finish the upgrade, then destroy."
	if s.recordErr != nil || len(held) == 0 && s.record.Central == nil {
		return s.recordErr
	}
	if s.registryErr != nil {
		return s.registryErr
	}
	central, differing := s.registry.northdRelease(), findings{}
	for _, m := range s.central {
		if m.err != nil || m.installed != m.running || s.record.Central != nil && s.record.Central.Committed != (Release{}) {
			differing.add("its upgrade is not finished", m.name)
		}
	}
	for _, c := range held {
		unchanged := c.mark.Controller == c.release().String() && c.mark.Northd == s.registry.northdVersion
		if c.installed != c.running {
			differing.add("its upgrade is not finished", c.name)
		} else if c.release() != central && !unchanged {
			differing.add(fmt.Sprintf("ovn-controller is %s, and ovn-northd is %s", c.release(), central), c.name)
		}
	}
	return differing.failures("Versions differ on %s", remedy)
}
