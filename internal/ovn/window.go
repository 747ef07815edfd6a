package ovn

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// windows are those that bind the roll now.
func (s *survey) windows() window.Schedule { return s.windowsAmong(s.chassis) }

// windowsAmong gives none once central is being changed or a chassis is frozen: a pause would keep new configuration from the chassis.
func (s *survey) windowsAmong(all []chassis) window.Schedule {
	if begun := s.record.Central; begun != nil && (begun.InFlight != "" || begun.Committed != Release{}) || slices.ContainsFunc(all, s.isFrozen) {
		return nil
	}
	return s.policy.Windows
}

// isFrozen reports whether the gate keeps a chassis from following central.
func (s *survey) isFrozen(c chassis) bool {
	// Two builds of one release may differ in the version that the gate compares.
	centralChanged := c.mark != nil && c.mark.Northd != s.registry.northdVersion && c.lag(s.policy) != ""
	return c.gated() && s.registryErr == nil && (c.release() != s.registry.northdRelease() || centralChanged)
}

func (s *survey) clock() window.Clock { return host.Clock(s.central[0].Host) }

func (s *survey) checkWindow(ctx context.Context) error { return s.windows().Check(ctx, s.clock()) }
