package nodepool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Strategy is the head of a pool's chain. It sets the target and labels the
// nodes, and disrupts nothing.
type Strategy struct {
	*Pool
	// Previous is the node_selector with which this resource was last applied, if its state has one.
	Previous map[string]string
}

// Observe implements step.Step.
func (st Strategy) Observe(ctx context.Context) (step.Status, error) {
	status, err := st.observe(ctx, func(now *roster.Roster) []string {
		var pending []string
		for _, node := range now.Unenrolled() {
			pending = append(pending, "node "+node.Name+": not labelled")
		}
		for _, node := range now.Strays {
			pending = append(pending, "node "+node.Name+": has left the pool, and is still labelled")
		}
		return pending
	})
	if err != nil {
		return status, err
	}
	pending, err := st.capacity.Pending(ctx)
	status.Pending = append(status.Pending, pending...)
	return status, err
}

// Run implements step.Step.
func (st Strategy) Run(ctx context.Context) error {
	return st.exclusively(ctx, "cannot take its strategy", func(ctx context.Context, now *roster.Roster) error {
		if err := errors.Join(st.checkNotEmpty(now), st.checkClaim(ctx, now, st.Previous)); err != nil {
			return err
		}
		if !ptr.Equal(now.Record.Deployment, st.target.Deployment()) {
			if err := capacity.Discharge(ctx, st.target, now.Record.Deployment, st.clients.Management); err != nil {
				return err
			}
		}
		if _, err := st.store.Update(ctx, func(r *record.Record) error {
			r.Target, r.Selector, r.Deployment = st.target.Digest, st.target.NodeSelector, st.target.Deployment()
			if r.Roll == nil {
				// An excluded node that was in flight may have been deleted since.
				now.ForgetDeparted(r, st.capacity.OpenRemovals(now))
			}
			return nil
		}); err != nil {
			return err
		}
		if err := st.capacity.Enrol(ctx, now); err != nil {
			return err
		}
		if err := st.store.EditNodes(ctx, now.Strays, (*record.Node).Discharge); err != nil {
			return err
		}
		return st.store.EditNodes(ctx, now.Unenrolled(), func(node *record.Node) { node.Enrol(st.target.PoolID) })
	})
}

// BatchSize is the most nodes that are changed at once.
func (st Strategy) BatchSize(ctx context.Context) (int, error) {
	now, err := st.liveRoster(ctx)
	if err != nil {
		return 0, err
	}
	surge, unavailable := now.Limits()
	return surge + unavailable, nil
}

// checkNotEmpty keeps a mistyped selector from passing for an up-to-date pool.
func (p *Pool) checkNotEmpty(now *roster.Roster) error {
	if len(now.Members)+len(now.Excluded) > 0 {
		return nil
	}
	return &step.Failure{
		Summary:   "Pool " + p.target.Name + " has no nodes",
		Attribute: "node_selector",
		Cause:     fmt.Errorf("no node has the labels %s, spares aside", labels.Set(p.target.NodeSelector)),
		Remedy:    "Correct node_selector, or add the nodes first.",
	}
}

// checkClaim refuses a policy that would take over what is another's, or a roll's.
func (p *Pool) checkClaim(ctx context.Context, now *roster.Roster, previous map[string]string) error {
	if err := p.checkName(now, previous); err != nil {
		return err
	}
	return errors.Join(p.checkHeldRoll(now), p.checkOverlap(ctx, now))
}

// checkName refuses to drop nodes that the record still selects, unless this resource wrote that selector.
func (p *Pool) checkName(now *roster.Roster, previous map[string]string) error {
	recorded := labels.Set(now.Record.Selector)
	dropped := now.Strays.Where(func(node record.Node) bool { return recorded.AsSelector().Matches(labels.Set(node.Labels)) })
	if now.Record.Target == "" || len(dropped) == 0 || maps.Equal(previous, now.Record.Selector) {
		return nil
	}
	return &step.Failure{
		Summary:   "Pool " + p.target.Name + " already exists, with other nodes",
		Attribute: "name",
		Cause:     fmt.Errorf("%s selects %s, and this configuration would drop %s from the pool", p.store, recorded, step.Names(dropped.Names())),
		Remedy:    "Give this pool another name. If that pool is this configuration's own, apply once with its node_selector, then change it.",
	}
}

// checkHeldRoll refuses a policy under which the record would mean something else.
func (p *Pool) checkHeldRoll(now *roster.Roster) error {
	var attribute string
	switch {
	case now.Record.Roll == nil:
		return nil
	case !maps.Equal(now.Record.Selector, p.target.NodeSelector):
		attribute = "node_selector"
	case now.Record.HoldsSurge() && now.Record.Roll.Scaler != p.target.ScalerKind(),
		now.Record.HoldsSurge() && !ptr.Equal(now.Record.Deployment, p.target.Deployment()):
		attribute = "scaler"
	default:
		return nil
	}
	return &step.Failure{
		Summary:   "Cannot change " + attribute + " during a roll",
		Attribute: attribute,
		Cause:     fmt.Errorf("pool %s has not finished the roll that it began with the old value", p.target.Name),
		Remedy:    "Put it back and apply, with or without the node change. Then change it.",
		Held:      now.Held(),
	}
}

// checkOverlap refuses a node that another pool still selects: each pool would
// keep to its own limits, and the two together to none.
func (p *Pool) checkOverlap(ctx context.Context, now *roster.Roster) error {
	claimed := map[string]record.Nodes{}
	for _, node := range slices.Concat(now.Members, now.Spares) {
		if other := node.Member.Pool; other != "" && other != p.target.PoolID {
			claimed[other] = append(claimed[other], node)
		}
	}
	for _, other := range slices.Sorted(maps.Keys(claimed)) {
		_, name, _ := strings.Cut(other, "/")
		theirs, err := p.store.LoadOther(ctx, other)
		if err != nil {
			return err
		}
		shared := claimed[other].Where(func(node record.Node) bool {
			return theirs.Target != "" && labels.SelectorFromSet(theirs.Selector).Matches(labels.Set(node.Labels))
		})
		if len(shared) > 0 {
			return &step.Failure{
				Summary:   "Pool " + p.target.Name + " overlaps pool " + name,
				Attribute: "node_selector",
				Cause:     fmt.Errorf("both select %s", step.Names(shared.Names())),
				Remedy:    "Give these nodes one strategy, with an entry in infra_requirements for each network function.",
			}
		}
	}
	return nil
}

// Destroy implements step.Destroyer. A half-changed node stays cordoned, and
// the record stays for as long as it is all that knows of such a node or a surge.
func (st Strategy) Destroy(ctx context.Context) (warnings []step.Warning, err error) {
	err = st.exclusively(ctx, "cannot be released", func(ctx context.Context, now *roster.Roster) error {
		if clash := step.Failures(st.checkName(now, nil), ""); clash != nil {
			warnings = append(warnings, step.Warning{Summary: "Pool " + st.target.Name + " is another configuration's, and is left alone", Detail: clash[0].Cause.Error() + "."})
			return nil
		}
		if st.target.NodeAccess.PodNamespace() != "" || len(now.Record.Units) > 0 {
			if err := st.cluster.SweepNodePods(ctx, metav1.NamespaceAll, now.All().Objects()); err != nil {
				return err
			}
		}
		ours := now.All().Where(func(node record.Node) bool { return node.Member.Pool == st.target.PoolID })
		// The record decides, since an earlier destroy may have discharged the node.
		kept := now.All().Where(func(node record.Node) bool {
			u, _ := now.Record.UnitOf(node.Node)
			return u.HalfDone() || now.Record.SurgeStateOf(node.Node) != ""
		}).ByName()
		if err := st.store.EditNodes(ctx, ours, func(node *record.Node) {
			if _, keep := kept[node.Name]; !keep {
				node.Uncordon()
			}
			node.Discharge()
		}); err != nil {
			return err
		}
		if err := capacity.Discharge(ctx, st.target, cmp.Or(now.Record.Deployment, st.target.Deployment()), st.clients.Management); err != nil {
			return err
		}
		left, err := st.store.Update(ctx, func(r *record.Record) error {
			now.ForgetDeparted(r, st.capacity.OpenRemovals(now))
			maps.DeleteFunc(r.Units, func(name string, _ record.Unit) bool { return kept[name].Node == nil })
			if len(r.Held(nil)) == 0 {
				*r = record.Record{}
			}
			return nil
		})
		if err == nil && left.Target != "" {
			warnings = append(warnings, step.Warning{
				Summary: "Pool " + st.target.Name + " is left in the middle of a roll",
				Detail: fmt.Sprintf("Still held: %s.\nApply the chain again to finish. To finish by hand, deal with these nodes, then delete %s.",
					strings.Join(left.Held(nil), "; "), st.store),
			})
		}
		return err
	})
	return warnings, err
}
