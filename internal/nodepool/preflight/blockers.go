package preflight

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// CheckNotEmpty keeps a mistyped selector from passing for an up-to-date pool.
func CheckNotEmpty(now *roster.Roster) error {
	if len(now.Members)+len(now.Excluded)+len(now.Outgoing) > 0 {
		return nil
	}
	selection := now.Target.Selection()
	return &step.Failure{
		Summary:   "Pool " + now.Target.Name + " has no nodes",
		Attribute: selection.Attribute(),
		Cause:     fmt.Errorf("no node has the labels %s, spares aside", selection),
		Remedy:    "Correct " + selection.Attribute() + ", or add the nodes first.",
	}
}

func checkReachable(now *roster.Roster) error {
	down := now.Unstarted().Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) })
	if len(down) == 0 {
		return nil
	}
	return now.Target.CannotRoll(fmt.Errorf("it has %s outdated and not Ready: %s", step.Count(len(down), "node"), step.Names(down.Names())),
		"Bring each back, or name it in `exclude`, then apply again.")
}

// checkRoom asks whether one more node could go once all that we hold is in service.
func checkRoom(now *roster.Roster) error {
	if !slices.ContainsFunc(now.Unstarted(), func(node record.Node) bool { return node.Available() }) {
		return nil
	}
	target := now.Target
	surge, unavailable := now.Limits()
	if surge+unavailable == 0 {
		return now.Target.CannotRoll(fmt.Errorf("max_unavailable %s of %s rounds down to 0, and there is no surge",
			target.MaxUnavailable, step.Count(now.Size(), "node")), "Raise max_unavailable, or set max_surge.")
	}
	usable := now.Members.Where(func(node record.Node) bool { return node.Available() || now.InFlight(node) && node.Hold.Cordon }).ByName()
	if len(usable)+max(surge, len(now.Surge)) > now.Floor() {
		return nil
	}
	expected := now.Members.Names()
	if now.Record.Roll != nil {
		expected = slices.Collect(maps.Keys(now.Record.Roll.Members))
	}
	missing := slices.DeleteFunc(expected, func(name string) bool { return usable[name].Node != nil || target.Excludes(name) })
	return now.Target.CannotRoll(fmt.Errorf("max_surge %d and max_unavailable %d are used up by nodes that are cordoned, not Ready or gone: %s",
		surge, unavailable, step.Names(missing)),
		"Bring them back, name them in `exclude`, or raise a limit, then apply again.")
}

func checkTopology(target *policy.Target, nodes record.Nodes) error {
	key := target.TopologyKey
	unlabelled := nodes.Where(func(node record.Node) bool { return key != "" && !metav1.HasLabel(node.ObjectMeta, key) })
	if len(unlabelled) == 0 {
		return nil
	}
	return target.CannotRoll(fmt.Errorf("the label %s is missing from %s", key, step.Names(unlabelled.Names())),
		"Label the nodes, or correct topology_key.")
}

func (p Pool) checkAccess() error {
	if access := p.Target.NodeAccess; access == nil || access.SSH == nil {
		return nil
	}
	_, err := p.SSH()
	return err
}
