package ovn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// preview says what the chain will restart. The chassis step adds its own order and pace.
func (s *observation) preview(ctx context.Context) step.Warning {
	var stages, central []string
	for _, m := range s.central {
		central = append(central, m.name)
	}
	if !s.centralDone() {
		stage := "the databases and northd restart on " + step.Names(central)
		if len(central) > 1 {
			stage += ", one at a time"
		}
		stages = append(stages, stage+s.relayPreview(ctx))
	}
	if count := len(s.chassisUndone()); count > 0 {
		stages = append(stages, fmt.Sprintf("ovn-controller restarts on %d chassis, with its flows kept", count))
	}
	if s.policy.Order == ChassisFirst {
		slices.Reverse(stages)
	}
	return step.Warning{
		Summary: "OVN will be upgraded to " + s.policy.TargetVersion,
		Detail:  fmt.Sprintf("The gate is set on %d chassis. Then %s. No host reboots.", len(s.toHold()), strings.Join(stages, ". Then ")),
	}
}

func (s *observation) relayPreview(ctx context.Context) string {
	count := 0
	for _, m := range s.central {
		relays, _ := m.Southbound().Relays(ctx) // The apply reports a failure.
		count += len(relays)
	}
	if count == 0 {
		return ""
	}
	return ", with a wait for " + step.Count(count, "southbound relay") + " there, which only your own restart_databases restarts"
}

// Preflight implements step.Preflighter. The gate reports what stands in the way.
func (c Chassis) Preflight(ctx context.Context) ([]step.Warning, error) {
	s := c.observeAll(ctx)
	if s.unreadable() != nil || len(s.chassisUndone()) == 0 {
		return nil, nil //nolint:nilerr // The gate's plan names the hosts.
	}
	roll, err := c.roll(ctx, s)
	if err != nil {
		return nil, err
	}
	return []step.Warning{{
		Summary: fmt.Sprintf("%d chassis will be upgraded", len(s.chassisUndone())),
		Detail:  roll.Preview() + s.freezePreview(roll.BatchSize),
	}}, nil
}
