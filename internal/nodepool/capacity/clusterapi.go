package capacity

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity/clusterapi"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// clusterAPI scales a MachineDeployment, and keeps its controllers out of a roll's way.
type clusterAPI struct {
	scaled
	target     *policy.Target
	ref        policy.MachineDeployment
	management Management
	store      *record.Store
}

func (c clusterAPI) with(ctx context.Context, use func(*clusterapi.Deployment) error) error {
	management, err := c.management()
	if err != nil {
		return err
	}
	d, err := clusterapi.Open(ctx, management, c.ref, c.target.PoolID)
	if err != nil {
		return err
	}
	return use(d)
}

func (c clusterAPI) Grow(ctx context.Context, size int) error {
	return c.with(ctx, func(d *clusterapi.Deployment) error { return d.Grow(ctx, size) })
}

func (c clusterAPI) Remove(ctx context.Context, view *kube.View, now *roster.Roster, node *corev1.Node) error {
	return removeExactly(ctx, view, now, node, func(size int) error {
		return c.with(ctx, func(d *clusterapi.Deployment) error { return d.Remove(ctx, node, size) })
	})
}

// Settle takes back the request for nodes that never joined, and waits until every removed machine is gone.
func (c clusterAPI) Settle(ctx context.Context, now *roster.Roster) (awaited int, err error) {
	awaited = now.Record.Roll.Awaited
	err = c.with(ctx, func(d *clusterapi.Deployment) error {
		if awaited > 0 {
			// The replacement of a lost member has no node either, and must stay.
			err := d.Withdraw(ctx, max(len(now.Population()), len(now.Record.Roll.Members)))
			if err == nil {
				awaited = 0
			} else if !step.IsFailure(err) {
				return err
			}
		}
		return d.AwaitRemovals(ctx, c.target.NodeWait())
	})
	return awaited, err
}

func (c clusterAPI) enrolment() clusterapi.Enrolment {
	e := clusterapi.Enrolment{LabelKey: record.StrategyLabel, LabelValue: record.StrategyValue}
	if c.target.Deployment() != nil && c.target.Scaler.ClusterAPI.WriteStrategy {
		e.Limits = &clusterapi.Limits{MaxSurge: intstr.Parse(c.target.MaxSurge), MaxUnavailable: intstr.Parse(c.target.MaxUnavailable)}
	}
	return e
}

func (c clusterAPI) Enrol(ctx context.Context, now *roster.Roster) error {
	return c.with(ctx, func(d *clusterapi.Deployment) error { return d.Enrol(ctx, c.enrolment(), now.Population().Objects()) })
}

func (c clusterAPI) CheckEnrol(ctx context.Context, now *roster.Roster) error {
	if len(now.Population()) == 0 {
		// The same apply may be about to make the MachineDeployment.
		_, err := c.management()
		return err
	}
	return c.with(ctx, func(d *clusterapi.Deployment) error {
		return d.CheckEnrol(ctx, c.enrolment(), now.Population().Objects())
	})
}

func (c clusterAPI) Pending(ctx context.Context) (pending []string, err error) {
	err = c.with(ctx, func(d *clusterapi.Deployment) (err error) {
		pending, err = d.Pending(ctx, c.enrolment())
		return err
	})
	return pending, err
}

// CheckRoll never stands in the way of finishing a node in flight.
func (c clusterAPI) CheckRoll(ctx context.Context, now *roster.Roster) error {
	if len(now.Outdated()) == 0 || slices.ContainsFunc(now.Work(), now.InFlight) {
		return nil
	}
	surge, _ := now.Limits()
	roll := clusterapi.Roll{Nodes: now.Population().Objects(), Surges: surge > 0, Surged: now.Record.HoldsSurge()}
	if roll.Surged {
		// Cluster API learns of a new node a little after it has joined.
		roll.Nodes = slices.DeleteFunc(roll.Nodes, func(node *corev1.Node) bool { return now.Record.Roll.Members[node.Name] != node.UID })
	}
	return c.with(ctx, func(d *clusterapi.Deployment) error { return d.Check(ctx, roll) })
}

func (c clusterAPI) CheckRemoval(ctx context.Context) error {
	var surge []*corev1.Node
	if roll := c.store.Latest().Roll; roll != nil {
		for name, node := range roll.Surge {
			surge = append(surge, node.AsNode(name))
		}
	}
	return c.with(ctx, func(d *clusterapi.Deployment) error {
		if err := d.Check(ctx, clusterapi.Roll{Surges: true, Surged: true}); err != nil {
			return err
		}
		return d.AwaitNoRival(ctx, surge, c.target.NodeWait())
	})
}

func (c clusterAPI) MissingPermissions(ctx context.Context) (missing []kube.Permission, err error) {
	management, err := c.management()
	if err != nil {
		return nil, err
	}
	err = c.with(ctx, func(d *clusterapi.Deployment) error {
		wanted, err := d.Permissions(ctx)
		if err == nil {
			missing, err = management.Missing(ctx, wanted)
		}
		return err
	})
	return missing, err
}

// Hold is where a rollout that began during the roll stops it.
func (c clusterAPI) Hold(ctx context.Context, node *corev1.Node, resumed bool) error {
	return c.with(ctx, func(d *clusterapi.Deployment) error {
		if !resumed {
			if err := d.Check(ctx, clusterapi.Roll{}); err != nil {
				return err
			}
		}
		return d.Hold(ctx, node, c.target.NodeWait())
	})
}

func (c clusterAPI) Lift(ctx context.Context, node *corev1.Node) error {
	return c.with(ctx, func(d *clusterapi.Deployment) error { return d.Lift(ctx, node) })
}

func (c clusterAPI) Sweep(ctx context.Context) error {
	return c.with(ctx, func(d *clusterapi.Deployment) error { return d.Sweep(ctx) })
}

// Discharge undoes the pool's marks on a MachineDeployment, which its policy need no longer name. With none it does nothing.
func Discharge(ctx context.Context, target *policy.Target, ref *policy.MachineDeployment, management Management) error {
	if ref == nil {
		return nil
	}
	c := clusterAPI{target: target, ref: *ref, management: management}
	err := c.with(ctx, func(d *clusterapi.Deployment) error { return d.Discharge(ctx, c.enrolment()) })
	if errors.Is(err, clusterapi.ErrAbsent) {
		return nil
	}
	return err
}
