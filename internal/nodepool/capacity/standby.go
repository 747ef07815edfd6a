package capacity

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// standby lends the pool its own cordoned spares. They never come or go, so all the work is in the cordons.
type standby struct {
	unmanaged
	spares *policy.Standby
	store  *record.Store
}

func (s standby) IsSpare(node *corev1.Node) bool { return s.spares.Selects(node) }

func (standby) Offer(now *roster.Roster) (Offer, error) {
	ready, lacking := now.ReadySpares().Names(), now.SurgeLacking()
	if len(ready) >= lacking {
		return Offer{Spares: ready[:lacking]}, nil
	}
	return Offer{Spares: ready}, now.Target.CannotRoll(
		fmt.Errorf("the surge needs %s, and it has %d Ready", step.Count(lacking, "more spare"), len(ready)),
		"A spare is cordoned, and has the labels of both node_selector and scaler.standby.node_selector. Add one, or lower max_surge.")
}

func (standby) Grow(context.Context, int) error { return nil }

func (standby) Newcomers(now *roster.Roster) record.Nodes { return answering(now, now.ReadySpares()) }

func (standby) Replaced(*roster.Roster) []string { return nil }

func (s standby) Remove(ctx context.Context, _ *kube.View, _ *roster.Roster, node *corev1.Node) error {
	_, err := s.store.EditNode(ctx, node, func(spare *record.Node) {
		spare.Spec.Unschedulable, spare.Hold.Cordon = true, false
		spare.Release()
	})
	return err
}

func (standby) OpenRemovals(*roster.Roster) []string { return nil }

func (standby) Settle(context.Context, *roster.Roster) (int, error) { return 0, nil }
