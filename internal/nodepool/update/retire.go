package update

import (
	"context"
	"errors"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Retire empties a surge node, and waits for its tenants and those given.
func (n *NodeUpdate) Retire(ctx context.Context, tenants record.Tenants) error {
	before := n.pool.Store.Latest()
	if before.SurgeStateOf(n.node) == record.SurgeRemoving {
		return nil
	}
	if err := n.checkNoData(); err != nil {
		return err
	}
	attempt, tenants := record.Token(), tenants.With(n.drainer.TenantsOf(n.node.Name))
	err := n.begin(ctx, func(rec *record.Record) {
		if rec.SurgeStateOf(n.node) != record.SurgeLeaving {
			rec.EditUnit(n.node, func(u *record.Unit) { u.Attempt, u.Tenants = attempt, tenants })
			rec.SetSurgeState(n.node, record.SurgeLeaving)
		}
	})
	if err != nil {
		return err
	}
	// Nothing can run on a node that is down, and it has left in any case.
	n.hasLeft = !kube.NodeReady(n.node)
	if _, err := n.pool.Store.EditNode(ctx, n.node, (*record.Node).Cordon); err != nil {
		return err
	}
	if err := n.vacate(ctx); err != nil {
		return err
	}
	if err := errors.Join(n.machine.sweep(ctx), n.checkNoData()); err != nil {
		return err
	}
	return n.drainer.AwaitRecovery(ctx, n.unit.Tenants)
}

func (n *NodeUpdate) checkNoData() error {
	claims := n.drainer.BoundClaims(n.node)
	if len(claims) == 0 {
		return nil
	}
	return &step.Failure{
		Summary: "Surge node " + n.node.Name + " holds data",
		Cause:   fmt.Errorf("the volumes of %s can be reached from no other node", step.Names(claims)),
		Remedy:  "Move the data and delete the claims, or name the node in `exclude` to keep it. Then apply again.",
	}
}
