package update

import (
	"cmp"
	"context"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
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
	if err := n.emptyForGood(ctx); err != nil {
		return err
	}
	if err := n.checkNoData(); err != nil {
		return err
	}
	return n.drainer.AwaitRecovery(ctx, n.unit.Tenants)
}

func (n *NodeUpdate) emptyForGood(ctx context.Context) error {
	// Nothing can run on a node that is down, and it has left in any case.
	n.hasLeft = !kube.NodeReady(n.node)
	if _, err := n.pool.Store.EditNode(ctx, n.node, (*record.Node).Cordon); err != nil {
		return err
	}
	if err := n.vacate(ctx); err != nil {
		return err
	}
	return n.machine.sweep(ctx)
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

// EmptyOld empties an old node of a replacement.
func (n *NodeUpdate) EmptyOld(ctx context.Context) error {
	attempt, tenants := record.Token(), n.drainer.TenantsOf(n.node.Name)
	if err := n.begin(ctx, func(rec *record.Record) {
		rec.EditUnit(n.node, func(u *record.Unit) {
			u.Attempt, u.Tenants, u.Retiring = cmp.Or(u.Attempt, attempt), u.Tenants.With(tenants), true
		})
	}); err != nil {
		return err
	}
	return n.emptyForGood(ctx)
}

// Reinstate undoes a replacement's work on a node.
func (n *NodeUpdate) Reinstate(ctx context.Context) error {
	marks, err := record.ReadMarks(n.node)
	if err != nil {
		return err
	}
	attempt := record.Token()
	if err := n.begin(ctx, func(rec *record.Record) {
		rec.EditUnit(n.node, func(u *record.Unit) { u.Attempt, u.Left, u.Retiring = attempt, u.Left || marks.Hold.Retired, true })
		rec.MarkUnverified(record.NodeChanges)
	}); err != nil {
		return err
	}
	if err := n.rejoin(ctx); err != nil {
		return err
	}
	if err := n.machine.sweep(ctx); err != nil {
		return err
	}
	if _, err := n.pool.Store.EditNode(ctx, n.node, func(node *record.Node) {
		node.Uncordon()
		node.SetOutdated(false)
		node.Hold.Retired = false
	}); err != nil {
		return err
	}
	progress.Rest(ctx, "back in service")
	_, err = n.pool.Store.Edit(ctx, func(rec *record.Record) { delete(rec.Units, n.node.Name) })
	return err
}
