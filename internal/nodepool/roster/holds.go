package roster

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// RollIsSpent reports holds that no scale-in will come to release.
func (r *Roster) RollIsSpent() bool {
	return !r.Record.HoldsSurge() && r.Record.Replacement == nil && (r.Record.Roll != nil || len(r.Leftovers()) > 0)
}

// Leftovers returns the nodes with a hold that no unit accounts for.
func (r *Roster) Leftovers() record.Nodes {
	return r.All().Where(func(node record.Node) bool {
		return node.Member.Pool == r.Target.PoolID && !node.IsRetired() && (node.Hold.Pinned || node.Tainted() || node.Hold.Cordon && !r.InFlight(node))
	})
}

// ForgetDeparted drops the units and surge nodes that are no longer in the
// cluster, and of which the scaler has nothing left to remove.
func (r *Roster) ForgetDeparted(rec *record.Record, openRemovals []string) {
	present := r.All().ByName()
	departed := func(name string, uid types.UID) bool { return present[name].Node == nil || present[name].UID != uid }
	maps.DeleteFunc(rec.Units, func(name string, u record.Unit) bool { return departed(name, u.UID) })
	if rec.Roll != nil {
		maps.DeleteFunc(rec.Roll.Surge, func(name string, node record.SurgeNode) bool {
			return departed(name, node.UID) && !slices.Contains(openRemovals, name)
		})
	}
}

// Held lists what is out of its normal state.
func (r *Roster) Held() []string { return r.Record.Held(r.All()) }
