package ovn

import (
	"cmp"
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// windows are those that bind the roll now.
func (s *observation) windows() window.Schedule { return s.windowsAmong(s.chassis) }

// windowsAmong gives none once a database has restarted or is down on our account, or a chassis
// is frozen: a pause would keep new configuration from the chassis.
func (s *observation) windowsAmong(all []chassis) window.Schedule {
	begun := cmp.Or(s.record.Central, &centralProgress{})
	leftDown := begun.InFlight != "" && (s.registryErr != nil || len(troubles(s.central, bothDatabases)) > 0)
	if leftDown || begun.Committed != (Release{}) || slices.ContainsFunc(all, s.isFrozen) {
		return nil
	}
	return s.policy.Windows
}

// isFrozen reports whether the gate keeps a chassis from following central.
func (s *observation) isFrozen(c chassis) bool {
	// Two builds of one release may differ in the version that the gate compares.
	centralChanged := c.mark != nil && c.mark.Northd != s.registry.northdVersion && c.lag(s.policy) != ""
	return c.gated() && s.registryErr == nil && (c.release() != s.registry.northdRelease() || centralChanged)
}

func (s *observation) clock() window.Clock { return host.Clock(s.central[0].Host) }

func (s *observation) checkWindow(ctx context.Context) error {
	return s.windows().Check(ctx, s.clock())
}
