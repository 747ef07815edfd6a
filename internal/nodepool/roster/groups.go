package roster

import (
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// Abandoned are the excluded nodes that Terraform will destroy as they are. A scaler leaves them.
func (r Replacement) Abandoned() record.Nodes {
	return r.Pool.Excluded.Where(func(node record.Node) bool {
		return !r.Spec.Keep.Matches(node.Node) && !r.Pool.Target.ReplacesByScaler()
	})
}

// Unprotected are the abandoned nodes that may still serve.
func (r Replacement) Unprotected() record.Nodes {
	return r.Abandoned().Where(func(node record.Node) bool { return kube.NodeReady(node.Node) })
}

// Doomed are all the nodes that will be gone.
func (r Replacement) Doomed() record.Nodes { return slices.Concat(r.Old, r.Retired, r.Abandoned()) }

// TwoGroups finds a revert for which Terraform has made a further group, and is about to destroy the first, while keep
// matches both. Previous is the keep of the last run that succeeded. Both lists are empty if there is no sign of that.
func (r Replacement) TwoGroups(previous policy.Keep) (first, further record.Nodes) {
	if first = r.Kept.Where(r.wasOld); len(first) == 0 {
		return nil, nil
	}
	oldest, newest := slices.MinFunc(first, byAge), slices.MaxFunc(first, byAge)
	further = r.Kept.Where(func(node record.Node) bool {
		// A keep that has only been widened takes in what the last one kept.
		widened := previous.Matches(node.Node) && !previous.Matches(oldest.Node)
		return !r.wasOld(node) && byAge(node, newest) > 0 && !widened
	})
	// Nodes that are newer than those to go were only mistaken for old.
	mistaken := slices.ContainsFunc(slices.Concat(r.Old, r.Retired), func(node record.Node) bool { return byAge(node, oldest) < 0 })
	if len(further) == 0 || mistaken {
		return nil, nil
	}
	return first, further
}

// byAge puts the oldest first.
func byAge(a, b record.Node) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }
