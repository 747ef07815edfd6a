package roster

import (
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// Stages is the place of a roll in place among the pool's waves. It can neither save nor soak.
func (r *Roster) Stages() rollout.Stages {
	stages := rollout.Stages{
		Staging: r.Target.Staging, Goal: rollout.GoalOf(r.Target.Config.Digests()...), Noun: "node",
		Total: len(r.Members), Reached: len(r.Members) - len(r.MemberWork()), Record: r.Record.Waves[record.InPlace],
	}
	if unstarted := r.Unstarted(); len(unstarted) > 0 {
		stages.From = rollout.GoalOf(unstarted[0].Member.Proven...)
	}
	return stages
}

// Stages is the same for a replacement, which counts the nodes that were old when it got its keep. previous is the last keep that was applied, if known.
func (r Replacement) Stages(previous policy.Keep) rollout.Stages {
	left := len(r.Old.Where(func(node record.Node) bool { return !r.cameWithScaler(node) }))
	stages := rollout.Stages{
		Staging: r.Pool.Target.Staging, Goal: goalOf(r.Spec.Keep), From: goalOf(previous), Noun: "node", Total: left, Record: r.Pool.Record.Waves[record.Replacing],
	}
	if stages.IsOpen() {
		stages.Total = max(stages.Record.Total, left)
	}
	stages.Reached = stages.Total - left
	// A keep that comes round again, as blue after green, is a revert only while its own nodes are there.
	if stages.Record.Earlier = ""; slices.ContainsFunc(r.Kept, r.wasOld) {
		stages.Record.Earlier = stages.Goal
	}
	return stages
}

func goalOf(keep policy.Keep) string {
	if keep.IsEmpty() {
		return ""
	}
	return rollout.GoalOf(keep.Terms()...)
}

// cameWithScaler is true of an old node that the replacement itself has added, such as one from a wrong template.
func (r Replacement) cameWithScaler(node record.Node) bool {
	open := r.Pool.Record.Replacement
	return r.Pool.Target.ReplacesByScaler() && open != nil && !open.WasOld(node.Node)
}
