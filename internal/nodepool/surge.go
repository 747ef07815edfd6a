package nodepool

import (
	"context"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Surge adds max_surge nodes if any member needs disruption. They stay
// cordoned until Drain has brought them up to date.
type Surge struct{ Pool *Pool }

// Locate implements step.Locator.
func (su Surge) Locate(ctx context.Context) (string, error) { return su.Pool.Locate(ctx) }

// Observe implements step.Step.
func (su Surge) Observe(ctx context.Context) (step.Status, error) {
	p := su.Pool
	return p.observe(ctx, func(now *roster.Roster) []string {
		if now.SurgeLacking() == 0 {
			return nil
		}
		return []string{fmt.Sprintf("pool %s: %s may need a surge of %d",
			p.target.Name, step.Names(now.Outdated().Names()), now.SurgeLacking())}
	})
}

// Run implements step.Step.
func (su Surge) Run(ctx context.Context) error {
	p := su.Pool
	return p.exclusively(ctx, "cannot surge", func(ctx context.Context, now *roster.Roster) error {
		if err := p.store.CheckTarget(now.Record); err != nil {
			return err
		}
		now, err := p.adoptNewcomers(ctx, now)
		if err != nil || now.SurgeLacking() == 0 {
			return err
		}
		spare := p.spareThoseThatComply
		if len(p.target.Waves) > 0 {
			// Boot files are then the drain's to write, since only it has the time for a soak.
			spare = p.inspect
		}
		now, transient, err := spare(ctx, now)
		if err != nil || now.SurgeLacking() == 0 || len(p.target.Waves) > 0 && len(transient) == len(now.Outdated()) {
			return err
		}
		if err := p.checkWindow(ctx); err != nil {
			return err
		}
		drainer, err := p.watch(ctx)
		if err != nil {
			return err
		}
		if err := p.preflight.CheckCanFinish(ctx, now, drainer); err != nil {
			return err
		}
		return p.surge(ctx, drainer, now)
	})
}

// Destroy implements step.Destroyer. It scales in where ScaleIn would.
func (su Surge) Destroy(ctx context.Context) (warnings []step.Warning, err error) {
	p := su.Pool
	err = p.exclusively(ctx, "cannot be scaled in", func(ctx context.Context, now *roster.Roster) (err error) {
		if !now.Record.HoldsSurge() {
			return nil
		}
		refusal := p.checkScaleIn(now)
		if refusal == nil && len(now.Surge) > 0 {
			refusal = p.checkWindow(ctx)
		}
		if refusal != nil {
			for _, failure := range step.Failures(p.withHeld(ctx, refusal, ""), "") {
				warnings = append(warnings, step.Warning{Summary: "Pool " + p.target.Name + " keeps its surge", Detail: failure.Error()})
			}
			return nil
		}
		warnings, err = p.scaleIn(ctx, now)
		return err
	})
	return warnings, err
}

func (p *Pool) surge(ctx context.Context, drainer *evict.Drainer, now *roster.Roster) error {
	if err := p.finishRemovals(ctx, drainer, now); err != nil {
		return err
	}
	for _, node := range now.SurgeIn(record.SurgeRemoving) {
		if err := p.remove(progress.WithUnit(ctx, node.Name), drainer, node.Node); err != nil {
			return err
		}
	}
	now, err := p.openRoll(ctx, now)
	if err != nil {
		return err
	}
	lacking := now.SurgeLacking()
	if now.Record, err = p.store.Edit(ctx, func(rec *record.Record) {
		rec.Roll.Scaler, rec.Roll.Awaited = p.target.ScalerKind(), max(rec.Roll.Awaited, lacking)
	}); err != nil {
		return err
	}
	progress.Phase(ctx, "adding "+step.Count(lacking, "node"))
	if err = p.capacity.Grow(ctx, now.RequestedSize()); err == nil {
		err = p.awaitSurge(ctx, drainer)
	}
	return step.Conclude(err, "Pool "+p.target.Name+" cannot surge", "Mend the cause and apply again. Reverting the configuration releases what was added.")
}

// awaitSurge cordons each node as it joins, so that it stays empty.
func (p *Pool) awaitSurge(ctx context.Context, drainer *evict.Drainer) error {
	return drainer.View().Until(ctx, p.target.NodeWait(), func(ctx context.Context) (string, error) {
		now, err := p.cachedRoster(drainer.View())
		if err != nil {
			return "", err
		}
		if now, err = p.adoptNewcomers(ctx, now); err != nil {
			return "", err
		}
		wanted, _ := now.Limits()
		if len(now.Surge) < wanted {
			return step.Count(wanted-len(now.Surge), "node") + fmt.Sprintf(" to join the pool (%d of %d have)", len(now.Surge), wanted), nil
		}
		if down := now.Surge.Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) }); len(down) > 0 {
			return step.Names(down.Names()) + " to be Ready", nil
		}
		return "", nil
	})
}
