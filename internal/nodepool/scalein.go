package nodepool

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const scaleInRemedy = "Mend the cause, or name the node in `exclude` to keep it, then apply again."

// ScaleIn drains and removes the surge nodes, and ends the roll.
type ScaleIn struct {
	Pool     *Pool
	warnings []step.Warning
}

// Locate implements step.Locator.
func (si *ScaleIn) Locate(ctx context.Context) (string, error) { return si.Pool.Locate(ctx) }

// Observe implements step.Step.
func (si *ScaleIn) Observe(ctx context.Context) (step.Status, error) {
	p := si.Pool
	return p.observe(ctx, func(now *roster.Roster) []string {
		var pending []string
		for _, node := range now.Surge {
			pending = append(pending, "node "+node.Name+": held as a surge node")
		}
		if len(pending) == 0 && now.Record.HoldsSurge() {
			pending = append(pending, "pool "+p.target.Name+": its surge is not released")
		}
		return pending
	})
}

// Run implements step.Step.
func (si *ScaleIn) Run(ctx context.Context) error {
	p := si.Pool
	return p.exclusively(ctx, "cannot be scaled in", func(ctx context.Context, now *roster.Roster) (err error) {
		if !now.Record.HoldsSurge() {
			return p.store.CheckTarget(now.Record)
		}
		if err := p.checkScaleIn(now); err != nil {
			return err
		}
		si.warnings, err = p.scaleIn(ctx, now)
		return err
	})
}

// Warnings implements step.Warner.
func (si *ScaleIn) Warnings() []step.Warning { return si.warnings }

func (p *Pool) checkScaleIn(now *roster.Roster) error {
	if err := p.store.CheckTarget(now.Record); err != nil {
		return err
	}
	if len(now.Record.Unverified) > 0 {
		return &step.Failure{
			Summary: "Pool " + p.target.Name + " is not verified",
			Cause:   fmt.Errorf("no verification has passed since the change to %s", step.Names(slices.Collect(maps.Keys(now.Record.Unverified)))),
			Remedy:  "Give an upgrade_verification this pool's `nodepool`, put its receipt in the `after` of scale-in, and apply again.",
		}
	}
	// A node that joined in answer to the surge is about to go, whatever it lacks.
	rest, newcomers := *now, p.capacity.Newcomers(now).ByName()
	rest.Members = now.Members.Where(func(node record.Node) bool { return newcomers[node.Name].Node == nil })
	if len(now.Surge) > 0 && len(rest.Members) < now.Size() {
		return &step.Failure{
			Summary: "Pool " + p.target.Name + " still needs its surge",
			Cause:   fmt.Errorf("it began the roll with %s, and would end with %d", step.Count(now.Size(), "node"), len(rest.Members)),
			Remedy:  "Replace the lost nodes. Or name in `exclude` either them, to accept a smaller pool, or the surge nodes, to keep them.",
		}
	}
	return p.checkUpToDate(&rest, "its surge can go")
}

func (p *Pool) scaleIn(ctx context.Context, now *roster.Roster) ([]step.Warning, error) {
	now, err := p.adoptNewcomers(ctx, now)
	if err != nil {
		return nil, err
	}
	drainer, err := p.watch(ctx)
	if err != nil {
		return nil, err
	}
	// Only a live roster can say that no surge node is left.
	for {
		if err := p.finishRemovals(ctx, drainer, now); err != nil {
			return nil, err
		}
		if len(now.Surge) == 0 {
			break
		}
		if err := p.removeSurge(ctx, drainer, now); err != nil {
			return nil, err
		}
		if now, err = p.liveRoster(ctx); err != nil {
			return nil, err
		}
	}
	if now, err = p.liveRoster(ctx); err != nil {
		return nil, err
	}
	awaited, err := p.capacity.Settle(ctx, now)
	if err != nil {
		return nil, err
	}
	kept := now.Excluded.Where(func(node record.Node) bool { return now.Record.SurgeStateOf(node.Node) != "" })
	if err := p.disown(ctx, kept); err != nil {
		return nil, err
	}
	return p.scaleInWarnings(kept, awaited), p.closeRoll(ctx)
}

// disown leaves surge nodes as they are, cordoned or not, to the operator.
func (p *Pool) disown(ctx context.Context, nodes record.Nodes) error {
	if err := p.store.EditNodes(ctx, nodes, func(node *record.Node) { node.Hold.Cordon = false }); err != nil {
		return err
	}
	_, err := p.store.Edit(ctx, func(r *record.Record) {
		for _, node := range nodes {
			delete(r.Units, node.Name)
		}
	})
	return err
}

func (p *Pool) scaleInWarnings(kept record.Nodes, awaited int) []step.Warning {
	var warnings []step.Warning
	if len(kept) > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + p.target.Name + " keeps " + step.Count(len(kept), "excluded surge node"),
			Detail:  "Scale-in leaves " + step.Names(kept.Names()) + " to you, cordoned or not as it found them.",
		})
	}
	if awaited > 0 {
		warnings = append(warnings, step.Warning{
			Summary: "Pool " + p.target.Name + " may still grow",
			Detail: "The scaler was asked for " + step.Count(awaited, "node") + " that never joined. " +
				"Lower the pool's size by hand: doing so from here would let the scaler pick a node in use.",
		})
	}
	return warnings
}
