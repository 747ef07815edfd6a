package nodepool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Preview is the extent of a roll.
type Preview struct {
	// Nodes are in order.
	Nodes     []string `json:"nodes"`
	BatchSize int      `json:"batch_size"`
	Surge     int      `json:"surge"`
	Reboots   int      `json:"reboots"`
	Evictions int      `json:"evictions"`
}

func (p Preview) warning(pool string, config nodeconfig.Config) step.Warning {
	order, extent := p.Nodes, "Up"
	if p.Surge > 0 {
		order, extent = slices.Concat([]string{"a surge node"}, p.Nodes), "With "+step.Count(p.Surge, "surge node")+", up"
	}
	complying := "A node that turns out to comply is left alone."
	if slices.ContainsFunc(config.Kinds(), func(kind nodeconfig.Kind) bool { return kind != nodeconfig.Packages }) {
		complying = "A node that turns out to comply is not drained. If it would lose that at a reboot, " +
			"its boot files are written: in a maintenance window, and on a canary first."
	}
	return step.Warning{
		Summary: fmt.Sprintf("Pool %s will roll up to %s", pool, step.Count(len(p.Nodes), "node")),
		Detail: fmt.Sprintf("Order: %s.\n%s to %s and about %s. %s",
			rollout.Order(order, p.BatchSize), extent, step.Count(p.Reboots, "reboot"), step.Count(p.Evictions, "eviction"), complying),
	}
}

// outlook is what a roll would do. Its obstacles come as an error beside it.
type outlook struct {
	Preview
	evict.Simulation
}

// assess simulates the roll, and finds what would keep the outdated members from being rolled.
func (s *survey) assess(drainer *evict.Drainer) (o outlook, err error) {
	// Those in flight go first.
	work := s.memberWork()
	work = slices.Concat(work.Where(s.inFlight), work.Where(func(node record.Node) bool { return !s.inFlight(node) }))
	outdated := work.Where(s.unproven)
	surge, unavailable := s.limits()
	roll := placement.Roll{
		Order:     outdated.Names(),
		Returning: work.Where(func(node record.Node) bool { return s.inFlight(node) && node.Hold.Cordon }).Names(),
		Surge:     s.surgeIn(record.SurgeAdded, record.SurgeServing, record.SurgeLeaving).Names(),
		NewNodes:  s.surgeLacking(),
		Gains:     s.pool.target.Config.Allocatable(),
	}
	if s.pool.target.Standby() != nil {
		spares := s.readySpares()
		roll.Surge, roll.NewNodes = append(roll.Surge, spares[:min(len(spares), roll.NewNodes)].Names()...), 0
	}
	o.Simulation, err = drainer.Simulate(roll)
	o.Preview = Preview{Nodes: roll.Order, BatchSize: surge + unavailable, Evictions: o.Simulation.Evictions}
	if len(outdated) > 0 {
		o.Surge = surge
	}
	if o.Reboots = len(outdated.Where(s.mayReboot)); o.Reboots > 0 {
		o.Reboots += s.surgeLacking() + len(s.surge.Where(s.mayReboot))
	}
	return o, errors.Join(s.checkReachable(), s.checkRoom(), s.checkSpares(), s.checkTopology(), s.checkAccess(), err)
}

func (s *survey) mayReboot(node record.Node) bool {
	return slices.ContainsFunc(s.pool.unproven(node), nodeconfig.Change.MayReboot)
}

// checkCanFinish is the precondition of every hold: nothing would stop the roll halfway.
func (r roller) checkCanFinish(ctx context.Context, s *survey) error {
	o, err := s.assess(r.drainer)
	if err != nil {
		return err
	}
	return errors.Join(r.checkPermissions(ctx, o.Namespaces), r.checkDeployment(ctx, s))
}
