package nodepool

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/clusterapi"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func (p *Pool) enrolment() clusterapi.Enrolment {
	e := clusterapi.Enrolment{LabelKey: record.StrategyLabel, LabelValue: record.StrategyValue}
	if p.target.Deployment() != nil && p.target.Scaler.ClusterAPI.WriteStrategy {
		e.Limits = &clusterapi.Limits{MaxSurge: intstr.Parse(p.target.MaxSurge), MaxUnavailable: intstr.Parse(p.target.MaxUnavailable)}
	}
	return e
}

func (p *Pool) openDeployment(ctx context.Context, ref policy.MachineDeployment) (*clusterapi.Deployment, error) {
	management, err := p.clients.Management()
	if err != nil {
		return nil, err
	}
	return clusterapi.Open(ctx, management, ref, p.target.PoolID)
}

// withDeployment does nothing unless the pool is a MachineDeployment.
func (p *Pool) withDeployment(ctx context.Context, use func(*clusterapi.Deployment) error) error {
	ref := p.target.Deployment()
	if ref == nil {
		return nil
	}
	d, err := p.openDeployment(ctx, *ref)
	if err != nil {
		return err
	}
	return use(d)
}

// preflightDeployment refuses at plan time what the strategy, the surge or the drain would.
func (p *Pool) preflightDeployment(ctx context.Context, now *roster.Roster) error {
	if len(now.Population()) == 0 && p.target.Deployment() != nil {
		// The same apply may be about to make the MachineDeployment.
		_, err := p.clients.Management()
		return err
	}
	if err := p.withDeployment(ctx, func(d *clusterapi.Deployment) error {
		return d.CheckEnrol(ctx, p.enrolment(), now.Population().Objects())
	}); err != nil {
		return err
	}
	return p.checkDeployment(ctx, now)
}

// checkDeployment refuses to start on another node while something else is changing
// the machines. It never stands in the way of finishing a node in flight.
func (p *Pool) checkDeployment(ctx context.Context, now *roster.Roster) error {
	if len(now.Outdated()) == 0 || slices.ContainsFunc(now.Work(), now.InFlight) {
		return nil
	}
	surge, _ := now.Limits()
	roll := clusterapi.Roll{Nodes: now.Population().Objects(), Surges: surge > 0, Surged: now.Record.HoldsSurge()}
	if roll.Surged {
		// Cluster API learns of a new node a little after it has joined.
		roll.Nodes = slices.DeleteFunc(roll.Nodes, func(node *corev1.Node) bool { return now.Record.Roll.Members[node.Name] != node.UID })
	}
	return p.withDeployment(ctx, func(d *clusterapi.Deployment) error { return d.Check(ctx, roll) })
}

// checkRemovable spares the surge nodes a drain that no removal could follow.
func (p *Pool) checkRemovable(ctx context.Context, now *roster.Roster) error {
	if len(now.Surge) == 0 {
		return nil
	}
	return p.withDeployment(ctx, func(d *clusterapi.Deployment) error { return d.Check(ctx, clusterapi.Roll{Surges: true, Surged: true}) })
}

// replacedSurge returns the surge nodes whose machines Cluster API is replacing: they are gone, and not on our request.
func (p *Pool) replacedSurge(now *roster.Roster) []string {
	if now.Record.Roll == nil || p.target.Deployment() == nil || now.MayLag {
		return nil
	}
	present := now.All().ByName()
	return slices.DeleteFunc(slices.Collect(maps.Keys(now.Record.Roll.Surge)), func(name string) bool {
		node := now.Record.Roll.Surge[name]
		return node.State == record.SurgeRemoving || present[name].Node != nil && present[name].UID == node.UID
	})
}

// awaitReplacements has the replacement of a surge node taken for one, and not for a member that stays.
func (p *Pool) awaitReplacements(ctx context.Context, now *roster.Roster) (err error) {
	if replaced := p.replacedSurge(now); len(replaced) > 0 {
		now.Record, err = p.store.Edit(ctx, func(r *record.Record) {
			before := len(r.Roll.Surge)
			maps.DeleteFunc(r.Roll.Surge, func(name string, _ record.SurgeNode) bool { return slices.Contains(replaced, name) })
			r.Roll.Awaited += before - len(r.Roll.Surge)
		})
	}
	return err
}

// holdMachine keeps a node's reboot from passing for a fault. A rollout that began during the roll stops it here.
func (p *Pool) holdMachine(ctx context.Context, node *corev1.Node) error {
	current := p.store.Latest()
	_, inFlight := current.UnitOf(node)
	err := p.withDeployment(ctx, func(d *clusterapi.Deployment) error {
		if !inFlight {
			if err := d.Check(ctx, clusterapi.Roll{}); err != nil {
				return err
			}
		}
		return d.Hold(ctx, node, p.target.NodeWait())
	})
	return nodeFailure(node.Name, "cannot be kept from remediation", err, resumeRemedy)
}

func (p *Pool) liftMachine(ctx context.Context, node *corev1.Node) error {
	err := p.withDeployment(ctx, func(d *clusterapi.Deployment) error { return d.Lift(ctx, node) })
	return nodeFailure(node.Name, "cannot be handed back to its MachineHealthCheck", err, resumeRemedy)
}

// settleMachines takes back the request for nodes that never joined, and waits
// until every removed machine is gone. It returns how many are still requested.
func (p *Pool) settleMachines(ctx context.Context) (awaited int, err error) {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return 0, err
	}
	awaited = now.Record.Roll.Awaited
	err = p.withDeployment(ctx, func(d *clusterapi.Deployment) error {
		if awaited > 0 {
			// The replacement of a lost member has no node either, and must stay.
			err := d.Withdraw(ctx, max(len(now.Population()), len(now.Record.Roll.Members)))
			if err == nil {
				awaited = 0
			} else if !step.IsFailure(err) {
				return err
			}
		}
		return d.AwaitRemovals(ctx, p.target.NodeWait())
	})
	return awaited, err
}

// dischargeDeployment undoes the pool's marks on the MachineDeployment that a record names, if any.
func (p *Pool) dischargeDeployment(ctx context.Context, ref *policy.MachineDeployment) error {
	if ref == nil {
		return nil
	}
	d, err := p.openDeployment(ctx, *ref)
	if errors.Is(err, clusterapi.ErrAbsent) {
		return nil
	}
	if err != nil {
		return err
	}
	return d.Discharge(ctx, p.enrolment())
}
