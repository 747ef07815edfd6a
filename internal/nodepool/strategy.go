package nodepool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Strategy is the head of a pool's chain. It sets the target and labels the
// nodes, and disrupts nothing.
type Strategy struct {
	Pool *Pool
	// Previous is the selection with which this resource was last applied, if its state has one.
	Previous policy.Selection
	// Follows means that something comes before it, which may be making the pool's first nodes.
	Follows bool
}

// Locate implements step.Locator.
func (st Strategy) Locate(ctx context.Context) (string, error) { return st.Pool.Locate(ctx) }

// Observe implements step.Step.
func (st Strategy) Observe(ctx context.Context) (step.Status, error) {
	p := st.Pool
	status, err := p.observe(ctx, func(now *roster.Roster) []string {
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
	pending, err := p.capacity.Pending(ctx)
	status.Pending = append(status.Pending, pending...)
	return status, err
}

// Run implements step.Step.
func (st Strategy) Run(ctx context.Context) error {
	p := st.Pool
	if st.Follows {
		if err := p.awaitFirstNode(ctx); err != nil {
			return err
		}
	}
	return p.exclusively(ctx, "cannot take its strategy", func(ctx context.Context, now *roster.Roster) error {
		if err := errors.Join(preflight.CheckNotEmpty(now), p.preflight.CheckClaim(ctx, now, st.Previous)); err != nil {
			return err
		}
		if !ptr.Equal(now.Record.Deployment, p.target.Deployment()) {
			if err := capacity.Discharge(ctx, p.target, now.Record.Deployment, p.clients.Management); err != nil {
				return err
			}
		}
		if _, err := p.store.Update(ctx, func(r *record.Record) error {
			r.Target, r.Deployment = p.target.Digest, p.target.Deployment()
			r.Selector, r.Expression = p.target.NodeSelector, p.target.Selector
			if len(p.target.Waves) == 0 {
				r.Waves = nil
			}
			if r.Roll == nil {
				// An excluded node that was in flight may have been deleted since.
				now.ForgetDeparted(r, p.capacity.OpenRemovals(now))
			}
			return nil
		}); err != nil {
			return err
		}
		if err := p.capacity.Enrol(ctx, now); err != nil {
			return err
		}
		if err := p.store.EditNodes(ctx, now.Strays, (*record.Node).Discharge); err != nil {
			return err
		}
		return p.enrol(ctx, now)
	})
}

func (p *Pool) enrol(ctx context.Context, now *roster.Roster) error {
	return p.store.EditNodes(ctx, now.Unenrolled(), func(node *record.Node) { node.Enrol(p.target.PoolID) })
}

// awaitFirstNode leaves an empty pool, and any fault in reading it, for the run to report.
func (p *Pool) awaitFirstNode(ctx context.Context) error {
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	deadline := time.Now().Add(p.target.NodeWait())
	return poll.Until(ctx, 2*time.Second, func() (bool, error) {
		if now, _ := p.liveRoster(ctx); now == nil || preflight.CheckNotEmpty(now) == nil || time.Now().After(deadline) {
			return true, nil
		}
		progress.Waiting(ctx, "a node with the labels "+p.target.Selection().String()+" (none has them)")
		return false, nil
	})
}

// Preflight implements step.Preflighter for the whole chain, since only the strategy knows the target before apply.
func (st Strategy) Preflight(ctx context.Context) ([]step.Warning, error) {
	return st.Pool.preflight.Plan(ctx, st.Previous)
}

// BatchSize is the most nodes that are changed at once.
func (st Strategy) BatchSize(ctx context.Context) (int, error) {
	now, err := st.Pool.liveRoster(ctx)
	if err != nil {
		return 0, err
	}
	return now.BatchSize(), nil
}

// Destroy implements step.Destroyer. A half-changed node stays cordoned, and
// the record stays for as long as it is all that knows of such a node or a surge.
func (st Strategy) Destroy(ctx context.Context) (warnings []step.Warning, err error) {
	p := st.Pool
	err = p.exclusively(ctx, "cannot be released", func(ctx context.Context, now *roster.Roster) error {
		if clash := step.Failures(p.preflight.CheckName(now, policy.Selection{}), ""); clash != nil {
			warnings = append(warnings, step.Warning{Summary: "Pool " + p.target.Name + " is another configuration's, and is left alone", Detail: clash[0].Cause.Error() + "."})
			return nil
		}
		if p.target.NodeAccess.PodNamespace() != "" || len(now.Record.Units) > 0 {
			if err := p.cluster.SweepNodePods(ctx, metav1.NamespaceAll, now.All().Objects()); err != nil {
				return err
			}
		}
		ours := now.All().Where(func(node record.Node) bool { return node.Member.Pool == p.target.PoolID })
		// The record decides, since an earlier destroy may have discharged the node.
		kept := now.All().Where(func(node record.Node) bool {
			u, _ := now.Record.UnitOf(node.Node)
			return u.HalfDone() || now.Record.SurgeStateOf(node.Node) != ""
		}).ByName()
		if err := p.store.EditNodes(ctx, ours, func(node *record.Node) {
			if _, keep := kept[node.Name]; !keep && !node.IsRetired() {
				node.Uncordon()
			}
			node.Discharge()
		}); err != nil {
			return err
		}
		warnings = p.replacementWarnings(now)
		if err := capacity.Discharge(ctx, p.target, cmp.Or(now.Record.Deployment, p.target.Deployment()), p.clients.Management); err != nil {
			return err
		}
		left, err := p.store.Update(ctx, func(r *record.Record) error {
			now.ForgetDeparted(r, p.capacity.OpenRemovals(now))
			maps.DeleteFunc(r.Units, func(name string, _ record.Unit) bool { return kept[name].Node == nil })
			if len(r.Held(nil)) == 0 {
				*r = record.Record{}
			}
			return nil
		})
		if err == nil && left.Target != "" {
			warnings = append(warnings, step.Warning{
				Summary: "Pool " + p.target.Name + " is left in the middle of a roll",
				Detail: fmt.Sprintf("Still held: %s.\nApply the chain again to finish. To finish by hand, deal with these nodes, then delete %s.",
					strings.Join(left.Held(nil), "; "), p.store),
			})
		}
		return err
	})
	return warnings, err
}
