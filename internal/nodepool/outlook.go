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
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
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
func (p *Pool) assess(now *roster.Roster, drainer *evict.Drainer) (o outlook, err error) {
	// Those in flight go first.
	work := now.MemberWork()
	work = slices.Concat(work.Where(now.InFlight), work.Where(func(node record.Node) bool { return !now.InFlight(node) }))
	outdated := work.Where(now.IsOutdated)
	surge, unavailable := now.Limits()
	offer, short := p.capacity.Offer(now)
	roll := placement.Roll{
		Order:     outdated.Names(),
		Returning: work.Where(func(node record.Node) bool { return now.InFlight(node) && node.Hold.Cordon }).Names(),
		Surge:     append(now.SurgeIn(record.SurgeAdded, record.SurgeServing, record.SurgeLeaving).Names(), offer.Spares...),
		NewNodes:  offer.NewNodes,
		Gains:     p.target.Config.Allocatable(),
	}
	o.Simulation, err = drainer.Simulate(roll)
	o.Preview = Preview{Nodes: roll.Order, BatchSize: surge + unavailable, Evictions: o.Simulation.Evictions}
	if len(outdated) > 0 {
		o.Surge = surge
	}
	if o.Reboots = len(outdated.Where(p.mayReboot)); o.Reboots > 0 {
		o.Reboots += now.SurgeLacking() + len(now.Surge.Where(p.mayReboot))
	}
	return o, errors.Join(p.checkReachable(now), p.checkRoom(now), short, p.checkTopology(now), p.checkAccess(now), err)
}

func (p *Pool) mayReboot(node record.Node) bool {
	return slices.ContainsFunc(node.Unproven(p.target.Config), nodeconfig.Change.MayReboot)
}

// checkCanFinish is the precondition of every hold: nothing would stop the roll halfway.
func (r roller) checkCanFinish(ctx context.Context, now *roster.Roster) error {
	o, err := r.assess(now, r.drainer)
	if err != nil {
		return err
	}
	return errors.Join(r.checkPermissions(ctx, o.Namespaces), r.capacity.CheckRoll(ctx, now))
}
