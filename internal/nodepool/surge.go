package nodepool

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Surge adds max_surge nodes if any member needs disruption. They stay
// cordoned until Drain has brought them up to date.
type Surge struct{ *Pool }

// Observe implements step.Step.
func (su Surge) Observe(ctx context.Context) (step.Status, error) {
	return su.observe(ctx, func(now *roster.Roster) []string {
		if now.SurgeLacking() == 0 {
			return nil
		}
		return []string{fmt.Sprintf("pool %s: %s may need a surge of %d",
			su.target.Name, step.Names(now.Outdated().Names()), now.SurgeLacking())}
	})
}

// Run implements step.Step.
func (su Surge) Run(ctx context.Context) error {
	return su.exclusively(ctx, "cannot surge", func(ctx context.Context, now *roster.Roster) error {
		if err := su.store.CheckTarget(now.Record); err != nil {
			return err
		}
		now, err := su.adoptNewcomers(ctx, now)
		if err != nil || now.SurgeLacking() == 0 {
			return err
		}
		now, transient, err := su.inspect(ctx, now)
		if err != nil {
			return err
		}
		if now, err = su.persist(ctx, now, transient); err != nil || now.SurgeLacking() == 0 {
			return err
		}
		if err := su.checkWindow(ctx); err != nil {
			return err
		}
		r, err := su.newRoller(ctx)
		if err != nil {
			return err
		}
		if err := r.checkCanFinish(ctx, now); err != nil {
			return err
		}
		return r.surge(ctx, now)
	})
}

// Destroy implements step.Destroyer. It scales in where ScaleIn would.
func (su Surge) Destroy(ctx context.Context) (warnings []step.Warning, err error) {
	err = su.exclusively(ctx, "cannot be scaled in", func(ctx context.Context, now *roster.Roster) (err error) {
		if !now.Record.HoldsSurge() {
			return nil
		}
		refusal := su.checkScaleIn(now)
		if refusal == nil && len(now.Surge) > 0 {
			refusal = su.checkWindow(ctx)
		}
		if refusal != nil {
			for _, failure := range step.Failures(su.withHeld(ctx, refusal, ""), "") {
				warnings = append(warnings, step.Warning{Summary: "Pool " + su.target.Name + " keeps its surge", Detail: failure.Error()})
			}
			return nil
		}
		warnings, err = su.scaleIn(ctx, now)
		return err
	})
	return warnings, err
}

// adoptNewcomers makes surge nodes of those that were asked for and have joined.
func (p *Pool) adoptNewcomers(ctx context.Context, now *roster.Roster) (_ *roster.Roster, err error) {
	if err := p.awaitReplacements(ctx, now); err != nil {
		return nil, err
	}
	if newcomers := p.capacity.Newcomers(now); len(newcomers) > 0 {
		if now.Record, err = p.store.Edit(ctx, func(r *record.Record) {
			for _, node := range newcomers {
				if r.SurgeStateOf(node.Node) == "" {
					r.SetSurgeState(node.Node, record.SurgeAdded)
					r.Roll.Awaited--
				}
			}
		}); err != nil {
			return nil, err
		}
	}
	unheld := now.All().Where(func(node record.Node) bool {
		return now.Record.SurgeStateOf(node.Node) == record.SurgeAdded && !node.Hold.Pinned
	})
	if len(unheld) == 0 {
		return now, nil
	}
	if err := p.store.EditNodes(ctx, unheld, func(node *record.Node) {
		node.Enrol(p.target.PoolID)
		node.Pin()
		// A spare's cordon becomes ours to lift.
		node.Spec.Unschedulable, node.Hold.Cordon = true, true
	}); err != nil {
		return nil, err
	}
	return p.liveRoster(ctx)
}

// adoptedRoster adopts the nodes that joined since the last roster. Taken for
// members, they would be asked for again and never removed.
func (p *Pool) adoptedRoster(ctx context.Context) (*roster.Roster, error) {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return nil, err
	}
	return p.adoptNewcomers(ctx, now)
}

func (r roller) surge(ctx context.Context, now *roster.Roster) error {
	if err := r.finishRemovals(ctx, now); err != nil {
		return err
	}
	for _, node := range now.SurgeIn(record.SurgeRemoving) {
		if err := r.remove(progress.WithUnit(ctx, node.Name), node.Node); err != nil {
			return err
		}
	}
	now, err := r.openRoll(ctx, now)
	if err != nil {
		return err
	}
	lacking := now.SurgeLacking()
	if now.Record, err = r.store.Edit(ctx, func(rec *record.Record) {
		rec.Roll.Scaler, rec.Roll.Awaited = r.target.ScalerKind(), max(rec.Roll.Awaited, lacking)
	}); err != nil {
		return err
	}
	progress.Phase(ctx, "adding "+step.Count(lacking, "node"))
	if err = r.capacity.Grow(ctx, now.RequestedSize()); err == nil {
		err = r.awaitSurge(ctx)
	}
	return step.Conclude(err, "Pool "+r.target.Name+" cannot surge", "Mend the cause and apply again. Reverting the configuration releases what was added.")
}

// awaitSurge cordons each node as it joins, so that it stays empty.
func (r roller) awaitSurge(ctx context.Context) error {
	return r.view.Until(ctx, r.target.NodeWait(), func(ctx context.Context) (string, error) {
		now, err := r.cachedRoster(r.view)
		if err != nil {
			return "", err
		}
		if now, err = r.adoptNewcomers(ctx, now); err != nil {
			return "", err
		}
		wanted, _ := now.Limits()
		if len(now.Surge) < wanted {
			return step.Count(wanted-len(now.Surge), "node") + " to join the pool", nil
		}
		if down := now.Surge.Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) }); len(down) > 0 {
			return step.Names(down.Names()) + " to be Ready", nil
		}
		return "", nil
	})
}

// awaitReplacements has the replacement of a surge node taken for one, and not for a member that stays.
func (p *Pool) awaitReplacements(ctx context.Context, now *roster.Roster) (err error) {
	if replaced := p.capacity.Replaced(now); len(replaced) > 0 {
		now.Record, err = p.store.Edit(ctx, func(r *record.Record) {
			before := len(r.Roll.Surge)
			maps.DeleteFunc(r.Roll.Surge, func(name string, _ record.SurgeNode) bool { return slices.Contains(replaced, name) })
			r.Roll.Awaited += before - len(r.Roll.Surge)
		})
	}
	return err
}
