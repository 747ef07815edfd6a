package ovn

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// facts describes chassis to the scheduler.
func (s *observation) facts(all []chassis) []rollout.Unit {
	units := make([]rollout.Unit, len(all))
	for i, c := range all {
		// The flows of a stopped controller still carry traffic, but finishing what we stopped only mends it.
		units[i] = rollout.Unit{Name: c.name, CarriesLoad: c.runs() || !c.inFlight(), Available: c.runs() && c.err == nil}
		switch upgraded := c.lag(s.policy) == ""; {
		case upgraded && c.inFlight():
			units[i].Progress = rollout.OnTrial
		case upgraded:
			units[i].Progress = rollout.Done
		case c.inFlight():
			units[i].Progress = rollout.Begun
		}
	}
	return units
}

// askControllers returns the chassis that are not in flight, each with the controller that runs now.
func (d *Deployment) askControllers(ctx context.Context, s *observation, inFlight []string) []chassis {
	var idle []chassis
	// The observation's entry of a chassis in flight is being written.
	for i, m := range d.chassis {
		if !slices.Contains(inFlight, m.name) {
			idle = append(idle, s.chassis[i])
		}
	}
	return parallel.Map(idle, func(c chassis) chassis {
		running, err := c.Controller().Running(ctx)
		switch c.err = err; {
		case running != nil:
			c.running = releaseOf(*running)
		case err == nil:
			c.running = Release{}
		}
		return c
	})
}
