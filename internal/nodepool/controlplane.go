package nodepool

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// controlPlaneConflict keeps the nodes of a control plane one at a time, in whichever pools they are.
func controlPlaneConflict(view *kube.View, now *roster.Roster, node record.Node, inFlight []string) (waitingFor string) {
	if node.Node == nil || !kubeversion.IsControlPlane(node.Node) {
		return ""
	}
	plane := view.ControlPlane()
	for _, other := range plane.Nodes {
		marks, _ := record.ReadMarks(other) // Marks that cannot be read are their own pool's to report.
		heldElsewhere := marks.Hold.Cordon && !marks.Hold.Retired && marks.Member.Pool != now.Target.PoolID && !now.InFlight(node)
		if other.Name != node.Name && (heldElsewhere || slices.Contains(inFlight, other.Name)) {
			return "node " + other.Name + ", which is also of the control plane"
		}
	}
	return plane.Quorum().Obstacle(node.Name)
}

// takeTurn waits for the other pools of this apply. That may take so long that the gate must be passed again.
func (p *Pool) takeTurn(ctx context.Context, view *kube.View, now *roster.Roster, node record.Node, unit rollout.Unit) (release func(), err error) {
	if release, err = p.clients.ControlPlaneTurn.Take(ctx); err != nil {
		return nil, err
	}
	if unit.Progress == rollout.Behind {
		err = update.Failure(node.Name, "cannot be started", view.Until(ctx, p.target.NodeWait(), func(context.Context) (string, error) {
			return controlPlaneConflict(view, now, node, nil), nil
		}), update.ResumeRemedy)
	}
	if err == nil && unit.NeedsWindow() {
		err = p.checkWindow(ctx)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}
