package nodepool

import (
	"context"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/scaler"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Surge adds max_surge nodes if any member needs disruption. They stay
// cordoned until Drain has brought them up to date.
type Surge struct{ *Pool }

// Observe implements step.Step.
func (su Surge) Observe(ctx context.Context) (step.Status, error) {
	return su.observe(ctx, func(s *survey) []string {
		if s.surgeLacking() == 0 {
			return nil
		}
		return []string{fmt.Sprintf("pool %s: %s may need a surge of %d",
			su.target.Name, step.Names(s.outdated().Names()), s.surgeLacking())}
	})
}

// Run implements step.Step.
func (su Surge) Run(ctx context.Context) error {
	return su.exclusively(ctx, "cannot surge", func(ctx context.Context, s *survey) error {
		if err := su.store.CheckTarget(s.record); err != nil {
			return err
		}
		s, err := su.adoptNewcomers(ctx, s)
		if err != nil || s.surgeLacking() == 0 {
			return err
		}
		s, transient, err := su.inspect(ctx, s)
		if err != nil {
			return err
		}
		if s, err = su.persist(ctx, s, transient); err != nil || s.surgeLacking() == 0 {
			return err
		}
		if err := su.checkWindow(ctx); err != nil {
			return err
		}
		r, err := su.newRoller(ctx)
		if err != nil {
			return err
		}
		if err := r.checkCanFinish(ctx, s); err != nil {
			return err
		}
		return r.surge(ctx, s)
	})
}

// Destroy implements step.Destroyer. It scales in where ScaleIn would.
func (su Surge) Destroy(ctx context.Context) (warnings []step.Warning, err error) {
	err = su.exclusively(ctx, "cannot be scaled in", func(ctx context.Context, s *survey) (err error) {
		if !s.record.HoldsSurge() {
			return nil
		}
		refusal := su.checkScaleIn(s)
		if refusal == nil && len(s.surge) > 0 {
			refusal = su.checkWindow(ctx)
		}
		if refusal != nil {
			for _, failure := range step.Failures(su.withHeld(ctx, refusal, ""), "") {
				warnings = append(warnings, step.Warning{Summary: "Pool " + su.target.Name + " keeps its surge", Detail: failure.Error()})
			}
			return nil
		}
		warnings, err = su.scaleIn(ctx, s)
		return err
	})
	return warnings, err
}

// surgeLacking counts the nodes to add before the outdated members are rolled.
func (s *survey) surgeLacking() int {
	if len(s.outdated()) == 0 {
		return 0
	}
	wanted, _ := s.limits()
	return max(wanted-len(s.surge)+len(s.surgeIn(record.SurgeRemoving)), 0)
}

func (s *survey) surgeIn(states ...record.SurgeState) record.Nodes {
	return s.surge.Where(func(node record.Node) bool { return slices.Contains(states, s.record.SurgeStateOf(node.Node)) })
}

func (s *survey) readySpares() record.Nodes {
	return s.spares.Where(func(node record.Node) bool { return kube.NodeReady(node.Node) })
}

// newcomers returns the nodes that answer the roll's open request.
func (s *survey) newcomers() record.Nodes {
	if s.record.Roll == nil {
		return nil
	}
	candidates := s.readySpares()
	if s.pool.target.Standby() == nil {
		candidates = s.members.Where(func(node record.Node) bool {
			_, original := s.record.Roll.Members[node.Name]
			// A node that was there when the roll last took its holds is pinned.
			return !original && !node.Hold.Pinned
		})
	}
	return candidates[:min(len(candidates), s.record.Roll.Awaited)]
}

// adoptNewcomers makes surge nodes of those that were asked for and have joined.
func (p *Pool) adoptNewcomers(ctx context.Context, s *survey) (_ *survey, err error) {
	if err := p.awaitReplacements(ctx, s); err != nil {
		return nil, err
	}
	if newcomers := s.newcomers(); len(newcomers) > 0 {
		if s.record, err = p.store.Edit(ctx, func(r *record.Record) {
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
	unheld := s.all().Where(func(node record.Node) bool {
		return s.record.SurgeStateOf(node.Node) == record.SurgeAdded && !node.Hold.Pinned
	})
	if len(unheld) == 0 {
		return s, nil
	}
	if err := p.store.EditNodes(ctx, unheld, func(node *record.Node) {
		node.Enrol(p.target.PoolID)
		node.Pin()
		// A spare's cordon becomes ours to lift.
		node.Spec.Unschedulable, node.Hold.Cordon = true, true
	}); err != nil {
		return nil, err
	}
	return p.survey(ctx)
}

// resurvey adopts the nodes that joined since the last survey. Taken for
// members, they would be asked for again and never removed.
func (p *Pool) resurvey(ctx context.Context) (*survey, error) {
	s, err := p.survey(ctx)
	if err != nil {
		return nil, err
	}
	return p.adoptNewcomers(ctx, s)
}

func (r roller) surge(ctx context.Context, s *survey) error {
	if err := r.finishRemovals(ctx, s); err != nil {
		return err
	}
	for _, node := range s.surgeIn(record.SurgeRemoving) {
		if err := r.remove(progress.WithUnit(ctx, node.Name), node.Node); err != nil {
			return err
		}
	}
	s, err := r.openRoll(ctx, s)
	if err != nil {
		return err
	}
	lacking := s.surgeLacking()
	if s.record, err = r.store.Edit(ctx, func(rec *record.Record) {
		rec.Roll.Scaler, rec.Roll.Awaited = r.target.ScalerKind(), max(rec.Roll.Awaited, lacking)
	}); err != nil {
		return err
	}
	progress.Phase(ctx, "adding "+step.Count(lacking, "node"))
	machines, err := r.scaler(ctx)
	if err == nil {
		err = machines.Grow(ctx, s.requestedSize())
	}
	if err == nil {
		err = r.awaitSurge(ctx)
	}
	return step.Conclude(err, "Pool "+r.target.Name+" cannot surge", "Mend the cause and apply again. Reverting the configuration releases what was added.")
}

// awaitSurge cordons each node as it joins, so that it stays empty.
func (r roller) awaitSurge(ctx context.Context) error {
	return r.view.Until(ctx, r.target.NodeWait(), func(ctx context.Context) (string, error) {
		s, err := r.glance(r.view)
		if err != nil {
			return "", err
		}
		if s, err = r.adoptNewcomers(ctx, s); err != nil {
			return "", err
		}
		wanted, _ := s.limits()
		if len(s.surge) < wanted {
			return step.Count(wanted-len(s.surge), "node") + " to join the pool", nil
		}
		if down := s.surge.Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) }); len(down) > 0 {
			return step.Names(down.Names()) + " to be Ready", nil
		}
		return "", nil
	})
}

// population counts the nodes as the scaler does.
func (s *survey) population() int { return len(s.members) + len(s.surge) + len(s.excluded) }

// requestedSize never falls during a roll, since a scaler that is asked for fewer nodes picks one that is in use.
func (s *survey) requestedSize() int {
	roll := s.record.Roll
	return max(s.population(), len(roll.Members)+len(roll.Surge)) + roll.Awaited
}

func (p *Pool) scaler(ctx context.Context) (scaler.Scaler, error) {
	if ref := p.target.Deployment(); ref != nil {
		return p.openDeployment(ctx, *ref)
	}
	return scaler.New(*p.target.Scaler, p.target.Name), nil
}
