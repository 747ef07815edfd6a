package capacity

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// scaled is what all sources share whose nodes join and leave the cluster.
type scaled struct{}

func (scaled) IsSpare(*corev1.Node) bool { return false }

func (scaled) Offer(now *roster.Roster) (Offer, error) {
	return Offer{NewNodes: now.SurgeLacking()}, nil
}

func (scaled) Newcomers(now *roster.Roster) record.Nodes {
	if now.Record.Roll == nil {
		return nil
	}
	return answering(now, now.Members.Where(func(node record.Node) bool {
		_, original := now.Record.Roll.Members[node.Name]
		// A node that was there when the roll last took its holds is pinned.
		return !original && !node.Hold.Pinned
	}))
}

func (scaled) OpenRemovals(now *roster.Roster) []string {
	roll := now.Record.Roll
	if roll == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(roll.Surge)), func(name string) bool {
		return roll.Surge[name].State != record.SurgeRemoving || now.Target.Excludes(name)
	})
}

// removeExactly has shrink leave size nodes, and confirms that this node left, and no other in its place.
func removeExactly(ctx context.Context, view *kube.View, now *roster.Roster, node *corev1.Node, shrink func(size int) error) error {
	size := len(now.Population())
	if slices.ContainsFunc(now.Population(), func(other record.Node) bool { return other.UID == node.UID }) {
		size--
	} else if heir, err := view.Nodes.Get(node.Name); err == nil && heir.UID != node.UID {
		// The scaler would remove the node that has the name now.
		return nil
	}
	if err := shrink(size); err != nil {
		return err
	}
	return view.Until(ctx, now.Target.NodeWait(), func(context.Context) (string, error) {
		if _, present := view.Current(node); !present {
			return "", nil
		}
		lost := slices.Concat(now.Members, now.Outgoing).Where(func(member record.Node) bool {
			_, present := view.Current(member.Node)
			return !present && member.UID != node.UID
		})
		if len(lost) > 0 {
			return "", fmt.Errorf("%s left the cluster in its place: the scaler must remove exactly the node that it is given", step.Names(lost.Names()))
		}
		return "the node to leave the cluster", nil
	})
}

// Replaced holds since the scaler still has the size that it was told.
func (scaled) Replaced(now *roster.Roster) []string {
	if now.Record.Roll == nil || now.MayLag {
		return nil
	}
	present := now.All().ByName()
	return slices.DeleteFunc(slices.Collect(maps.Keys(now.Record.Roll.Surge)), func(name string) bool {
		node := now.Record.Roll.Surge[name]
		return node.State == record.SurgeRemoving || present[name].Node != nil && present[name].UID == node.UID
	})
}
