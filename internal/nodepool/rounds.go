package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// replaceInRounds is a replacement in which a scaler owns the machines.
func (re *Replace) replaceInRounds(ctx context.Context, now roster.Replacement) (err error) {
	if err := errors.Join(preflight.CheckNotEmpty(now.Pool), re.reinstate(ctx, now), re.repeatRemovals(ctx, now)); err != nil {
		return err
	}
	known := now.Pool.All().Where(func(node record.Node) bool { return len(node.Status.Conditions) > 0 }).ByName()
	for round := 0; ; round++ {
		if now, err = re.live(ctx); err != nil {
			return err
		}
		if len(now.Old) == 0 && len(now.Pool.Population()) >= now.Size() {
			if open := now.Pool.Record.Replacement; open != nil {
				re.warnings = re.Pool.scaleInWarnings(nil, open.Asked-len(now.Pool.Population()))
			}
			return nil
		}
		if err := re.stages(now).Resume(ctx); err != nil {
			return err
		}
		if err := re.grow(ctx, now, known); err != nil {
			return err
		}
		if now, err = re.live(ctx); err != nil {
			return err
		}
		if err := re.removeRound(ctx, now, round == 0); err != nil {
			return err
		}
	}
}

// grow returns once the pool has its new nodes for a round. Known are the nodes that this run began with.
func (re *Replace) grow(ctx context.Context, now roster.Replacement, known map[string]record.Node) error {
	p, size := re.Pool, now.RoundSize()
	if _, err := re.schedule(ctx, now, now.Old); err != nil {
		return err
	}
	lacking := size - len(now.Pool.Population())
	current, err := p.store.Edit(ctx, func(r *record.Record) {
		if r.Replacement == nil {
			r.NoteOld(now.Old)
		}
		// A scaler that is asked for fewer nodes than before picks one that is in use.
		r.Replacement.Size, r.Replacement.Asked = now.Size(), max(r.Replacement.Asked, size)
	})
	if err == nil && lacking > 0 {
		progress.Phase(ctx, "adding "+step.Count(lacking, "node"))
		err = p.capacity.Grow(ctx, current.Replacement.Asked)
	}
	if err == nil {
		err = re.await(ctx, func(now roster.Replacement) (string, error) {
			strangers := now.Old.Where(func(node record.Node) bool {
				return !re.Spec.Keep.Matches(node.Node) && (known[node.Name].Node == nil || known[node.Name].UID != node.UID)
			})
			if misfits := strangers.Where(func(node record.Node) bool { return kube.NodeReady(node.Node) }); len(misfits) > 0 {
				return "", re.refuseMisfits(ctx, misfits)
			}
			return waitingForGrowth(now, size, strangers), nil
		})
	}
	return step.Conclude(err, "Pool "+p.target.Name+" cannot get new nodes", replaceRemedy)
}

func waitingForGrowth(now roster.Replacement, size int, strangers record.Nodes) string {
	if lacking := size - len(now.Pool.Population()); lacking > 0 {
		return step.Count(lacking, "node") + fmt.Sprintf(" to join the pool (it has %d of %d)", size-lacking, size)
	}
	unready := slices.Concat(now.Joining, strangers, now.Kept.Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) }))
	if len(unready) > 0 {
		return step.Names(unready.Names()) + " to be Ready"
	}
	return ""
}

// refuseMisfits stops the roll, so that a wrong template cannot loop. The next run removes these nodes first.
func (re *Replace) refuseMisfits(ctx context.Context, misfits record.Nodes) error {
	return errors.Join(&step.Failure{
		Summary: "A new node of pool " + re.Pool.target.Name + " does not match keep", Attribute: "keep",
		Cause:  fmt.Errorf("%s has %s", misfits[0].Name, re.Spec.Keep.Describe(misfits[0].Node)),
		Remedy: "Correct keep or the scaler's template, then apply again, which removes the cordoned " + step.Names(misfits.Names()) + " unless keep then matches.",
	}, re.Pool.store.EditNodes(ctx, misfits, (*record.Node).Retire))
}

func (re *Replace) removeRound(ctx context.Context, now roster.Replacement, canary bool) error {
	round := now.Round()
	if len(round) == 0 {
		return nil
	}
	schedule, err := re.schedule(ctx, now, round)
	if err != nil {
		return err
	}
	if err := re.awaitFit(ctx, round); err != nil {
		return err
	}
	// Until most nodes are new, a pod may fit nowhere but on another old one.
	if err := re.hold(ctx, now, corev1.TaintEffectPreferNoSchedule); err != nil {
		return err
	}
	nodes := round.ByName()
	schedule.NoCanary = !canary
	schedule.Work = func(ctx context.Context, unit rollout.Unit) error {
		node := nodes[unit.Name]
		if now.Pool.Record.Replacement.IsRemoving(node.Node) {
			// Its machine may be going down, and can run no command.
			return re.emptyIfInUse(ctx, node)
		}
		return re.empty(ctx, node, tenantsOf(re.drainer, now.Pool, record.Nodes{node}))
	}
	schedule.Finish = oneAtATime(func(ctx context.Context, name string) error {
		if err := re.emptyIfInUse(ctx, nodes[name]); err != nil {
			return err
		}
		// A volume may have been bound to it since the round began.
		if err := preflight.CheckNothingIsLost(now, re.drainer); err != nil {
			return err
		}
		return re.remove(ctx, nodes[name].Node)
	})
	return schedule.Run(ctx)
}

// emptyIfInUse is for a node that was empty, and that someone may have uncordoned since.
func (re *Replace) emptyIfInUse(ctx context.Context, node record.Node) error {
	if live, present := re.drainer.View().Current(node.Node); !present || live.Spec.Unschedulable && !re.drainer.HasPods(node.Name) {
		return nil
	}
	return re.empty(ctx, node, re.drainer.TenantsOf(node.Name))
}

// repeatRemovals is for nodes that have left the cluster, which does not show that their machines are gone.
func (re *Replace) repeatRemovals(ctx context.Context, now roster.Replacement) error {
	open := now.Pool.Record.Replacement
	if open == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(open.Removing)) {
		node := open.Removing[name].AsNode(name)
		if !now.Pool.Target.Excludes(name) && !slices.ContainsFunc(now.Old, func(old record.Node) bool { return old.UID == node.UID }) {
			if err := re.remove(progress.WithUnit(ctx, name), node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (re *Replace) remove(ctx context.Context, node *corev1.Node) error {
	err := re.Pool.handBack(ctx, re.drainer, node, func(r *record.Record) { r.Replacement.SetRemoving(node) }, func(r *record.Record, size int) {
		delete(r.Replacement.Removing, node.Name)
		r.Replacement.Asked = size
	})
	return update.Failure(node.Name, "cannot be removed", err, replaceRemedy)
}
