package preflight

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/placement"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func exclusionWarnings(now *roster.Roster) []step.Warning {
	target, present := now.Target, now.Excluded.ByName()
	if len(target.Exclude) == 0 {
		return nil
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(target.Exclude)) {
		line := name + ": " + target.Exclude[name]
		if node, ok := present[name]; !ok {
			line += " (the pool has no such node. " + step.Nearest(name, now.All().Names()) + ")"
		} else if now.InFlight(node) {
			line += " (it stays cordoned, and its change resumes once it is no longer excluded)"
		}
		lines = append(lines, line)
	}
	return []step.Warning{{
		Kind: "excluded", Objects: slices.Sorted(maps.Keys(target.Exclude)),
		Summary: fmt.Sprintf("Pool %s excludes %s", target.Name, step.Count(len(lines), "node")),
		Detail:  "An excluded node is neither changed nor counted.\n" + strings.Join(lines, "\n"),
	}}
}

// UnfitNodes warns of the excluded nodes that lack a requirement, and can still take pods of these workloads of a release.
func (p Pool) UnfitNodes(ctx context.Context, release string, workloads map[string]corev1.PodSpec) []step.Warning {
	if len(p.Target.Exclude) == 0 || len(p.Target.Requirements) == 0 {
		return nil
	}
	now, err := p.Roster(ctx)
	if err != nil {
		return []step.Warning{{Summary: "The plan could not look at the excluded nodes of pool " + p.Target.Name, Detail: err.Error()}}
	}
	var lines []string
	for _, node := range now.Excluded {
		lacks := p.Target.Config.Shortfalls(node.Node)
		for _, change := range p.Target.Config.Unproven(node.Node, node.Member.Proven) {
			lacks = append(lacks, change.Name)
		}
		exposed := slices.DeleteFunc(slices.Collect(maps.Keys(workloads)), func(name string) bool { return !placement.Suits(node.Node, workloads[name]) })
		if len(lacks) > 0 && len(exposed) > 0 && !node.Spec.Unschedulable {
			lines = append(lines, fmt.Sprintf("%s can take pods of %s, and is not known to have: %s", node.Name, step.Names(exposed), step.Names(lacks)))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return []step.Warning{{
		Summary: "Release " + release + " may run on an excluded node that lacks its requirements",
		Detail:  step.Lines(lines) + "\nCordon each such node, or take it out of `exclude`.",
	}}
}
