package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// PlanReplacement needs none of the new nodes. While keep is unknown, it takes every node for old.
// Previous is the keep with which the step was last applied, if its state has one.
func (p Pool) PlanReplacement(ctx context.Context, spec policy.Replacement, previous policy.Keep) ([]step.Warning, error) {
	if err := p.Target.CheckReplaceable(); err != nil {
		return nil, err
	}
	pool, err := p.Roster(ctx)
	if err != nil {
		return nil, p.unreadable(err)
	}
	now := pool.Replacing(spec)
	stages := now.Stages(previous)
	if len(now.Old)+len(now.Retired)+len(now.Unprotected()) == 0 {
		return append(unseenWarnings(now, previous), stages.Warnings("pool "+p.Target.Name)...), nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	drainer, err := evict.Watch(ctx, p.Cluster, p.Target.Eviction, p.Queues)
	if err != nil {
		return nil, p.unreadable(err)
	}
	survey, err := p.survey(now, drainer)
	if len(now.Old) == 0 {
		return stages.Warnings("pool " + p.Target.Name), err
	}
	if !p.PlanOnlyReads {
		err = errors.Join(err, p.checkPermissions(ctx, survey))
	}
	warnings := slices.Concat(survey.Warnings, drainer.RequestWarnings(ctx, now.Old.Names()), p.Target.Windows.Warnings(ctx, p.Cluster.Now))
	if err != nil {
		return warnings, err
	}
	return slices.Concat(warnings, unseenWarnings(now, previous), groupWarnings(now, drainer), []step.Warning{replacementWarning(now, drainer, survey, stages.Preview())}), nil
}

// CheckCanReplace is the precondition of a replacement's holds, but for the room on the new nodes.
func (p Pool) CheckCanReplace(ctx context.Context, now roster.Replacement, drainer *evict.Drainer) error {
	survey, err := p.survey(now, drainer)
	if err = errors.Join(err, checkPrepared(now)); err != nil {
		return err
	}
	return p.checkPermissions(ctx, survey)
}

func (p Pool) survey(now roster.Replacement, drainer *evict.Drainer) (evict.Simulation, error) {
	survey, err := drainer.Survey(now.Old.Names())
	down := now.Old.Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) && !drainer.IsEmpty(node.Name) })
	if len(down) > 0 {
		err = errors.Join(err, p.Target.CannotReplace(fmt.Errorf("pods cannot leave %s, which is not Ready", step.Names(down.Names())),
			"Bring each back, or name it in `exclude`, then apply again."))
	}
	return survey, errors.Join(CheckNothingIsLost(now, drainer), checkTopology(p.Target, now.Old), p.checkAccess(), err)
}

// CheckNothingIsLost refuses to let old nodes be destroyed with data that no other node has, or while they serve.
func CheckNothingIsLost(now roster.Replacement, drainer *evict.Drainer) error {
	target, doomed := now.Pool.Target, now.Doomed().Names()
	var losses []string
	for _, node := range slices.Concat(now.Old, now.Retired) {
		if claims := drainer.OnlyCopies(node.Node, doomed); len(claims) > 0 {
			losses = append(losses, node.Name+" holds the only copy of the volume of "+step.Names(claims))
		}
	}
	var failures []error
	if len(losses) > 0 {
		failures = append(failures, target.CannotReplace(errors.New(step.Lines(losses)), "Move the data and delete the claims, then apply again."))
	}
	if serving := now.Unprotected(); len(serving) > 0 {
		failures = append(failures, target.CannotReplace(
			fmt.Errorf("%s is excluded and Ready, and would be destroyed with its pods", step.Names(serving.Names())),
			"Take it out of `exclude`. Only a node that is not Ready can be left to go as it is."))
	}
	return errors.Join(failures...)
}

// CheckFit asks whether the pods of nodes have room elsewhere for good.
func CheckFit(nodes record.Nodes, drainer *evict.Drainer) error {
	_, err := drainer.Simulate(placement.Roll{Order: nodes.Names(), ForGood: true})
	return err
}

// CheckNotRolling keeps a replacement from nodes that a roll in place has in hand.
func CheckNotRolling(now roster.Replacement) error {
	pool := now.Pool
	if len(now.Old) > 0 && (pool.Record.HoldsSurge() || slices.ContainsFunc(pool.Members, pool.InFlight)) {
		return pool.Target.CannotReplace(errors.New("a roll in place is not finished"), "Finish or revert that roll, scale-in included, then apply again.")
	}
	return nil
}

func checkPrepared(now roster.Replacement) error {
	if unfit := now.Kept.Where(now.Pool.IsOutdated); len(unfit) > 0 {
		return now.Pool.Target.CannotReplace(fmt.Errorf("the infra_requirements are not confirmed on %s", step.Names(unfit.Names())),
			"Put the receipt of an upgrade_nodepool_drain in this step's `after`, and apply again.")
	}
	return nil
}

func replacementWarning(now roster.Replacement, drainer *evict.Drainer, survey evict.Simulation, waves string) step.Warning {
	const shownLosses = 100
	target, count := now.Pool.Target, step.Count(len(now.Old), "node")
	lines := []string{fmt.Sprintf("Order: %s.\nAbout %s.", rollout.Order(now.Old.Names(), now.BatchSize()), step.Count(survey.Evictions, "eviction"))}
	treatment := "Each is cordoned and emptied, and none reboots."
	if target.Commands.Leave != nil {
		treatment = "Each is cordoned, gets commands.leave and is emptied. None reboots."
	}
	lines = append(lines, treatment)
	if skipped := drainer.Skipped(slices.Concat(now.Old, now.Retired).Names()); len(skipped) > 0 {
		if len(skipped) > shownLosses {
			skipped = append(skipped[:shownLosses], fmt.Sprint(len(skipped)-shownLosses, " more"))
		}
		lines = append(lines, "eviction.skip_pods leaves these to be destroyed with their nodes: "+strings.Join(skipped, ", ")+".")
	}
	for _, node := range now.Abandoned() {
		if claims := drainer.OnlyCopies(node.Node, now.Doomed().Names()); len(claims) > 0 {
			lines = append(lines, "The volume of "+step.Names(claims)+" is destroyed with the excluded "+node.Name+".")
		}
	}
	if target.ReplacesByScaler() {
		lines = append(lines, fmt.Sprintf("The scaler grows the pool to at most %d nodes, and removes the old ones.", now.RoundSize()))
	} else {
		lines = append(lines, "Check that this plan marks their group +/-, not -/+, which would destroy it first.")
	}
	if now.Spec.Keep.IsEmpty() {
		count = "up to " + count
	}
	return step.Warning{Summary: "Pool " + target.Name + " will replace " + count, Detail: strings.TrimSpace(strings.Join(append(lines, waves), "\n"))}
}
