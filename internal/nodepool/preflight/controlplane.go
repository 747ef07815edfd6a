package preflight

import (
	"context"
	"fmt"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// checkSkew refuses a kubelet that the API servers do not support: as they are, or as planned if that is set.
func (p Pool) checkSkew(ctx context.Context, planned *kubeversion.Release) error {
	kubelet := p.Target.Config.Kubelet()
	if kubelet == nil {
		return nil
	}
	servers, err := p.servers(ctx, planned)
	if err != nil {
		return p.unreadable(err)
	}
	refusal := &step.Failure{Kind: "kubelet_skew", Summary: fmt.Sprintf("Pool %s cannot run kubelet %s", p.Target.Name, kubelet), Attribute: "infra_requirements"}
	if name, oldest := servers.Oldest(); kubelet.Minor > oldest.Minor {
		refusal.Cause = fmt.Errorf("a kubelet may not be newer than any API server, and %s runs %s", name, oldest)
		refusal.Remedy = "Upgrade the control plane first, and put its receipt in the strategy's `after`."
		refusal.Mendable = planned == nil
		return refusal
	}
	if name, newest := servers.Newest(); kubelet.Minor < kubeversion.OldestKubelet(newest.Minor) {
		refusal.Cause = fmt.Errorf("%s runs %s, which supports no kubelet before %s", name, newest, kubeversion.Series(kubeversion.OldestKubelet(newest.Minor)))
		refusal.Remedy = "Raise kubelet.version."
		return refusal
	}
	return nil
}

func (p Pool) servers(ctx context.Context, planned *kubeversion.Release) (kubeversion.Servers, error) {
	if planned != nil {
		return kubeversion.Servers{"the control plane, once upgraded,": *planned}, nil
	}
	answered, err := p.Cluster.ServerRelease(ctx)
	if err != nil {
		return nil, err
	}
	pods, err := p.Cluster.ControlPlanePods(ctx)
	return pods.Servers(answered), err
}

// controlPlaneWarnings say what it means that outdated nodes are the control plane's.
func controlPlaneWarnings(view *kube.View, now *roster.Roster) []step.Warning {
	nodes := now.Outdated().Where(func(node record.Node) bool { return kubeversion.IsControlPlane(node.Node) }).Names()
	if len(nodes) == 0 {
		return nil
	}
	quorum := view.ControlPlane().Quorum()
	lines := []string{step.Names(nodes) + " will go one at a time, and only while etcd could spare one."}
	if len(quorum) < kubeversion.SmallestSafe {
		lines = []string{fmt.Sprintf("With %s, the API is down while one restarts. If that lasts for two thirds of the provider's lease_duration, "+
			"the apply stops, and the next carries on.", step.Count(len(quorum), "control-plane node"))}
	}
	for _, name := range nodes {
		if obstacle := quorum.Obstacle(name); obstacle != "" {
			lines = append(lines, "The apply will wait for "+obstacle+".")
			break
		}
	}
	return []step.Warning{{
		Kind: "control_plane", Objects: nodes,
		Summary: "Pool " + now.Target.Name + " has nodes of the control plane", Detail: strings.Join(lines, "\n"),
	}}
}
