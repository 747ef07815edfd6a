package preflight

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// CheckClaim refuses a policy that would take over what is another's, or a roll's.
func (p Pool) CheckClaim(ctx context.Context, now *roster.Roster, previous policy.Selection) error {
	if err := p.CheckName(now, previous); err != nil {
		return err
	}
	return errors.Join(p.checkHeldRoll(now), p.checkOverlap(ctx, now))
}

// CheckName refuses to give a pool other nodes than those that its record selects, unless this resource wrote that selector.
func (p Pool) CheckName(now *roster.Roster, previous policy.Selection) error {
	recorded := now.Record.Selection()
	selector := recorded.Selector()
	selected := func(node record.Node) bool { return selector.Matches(labels.Set(node.Labels)) }
	inUse := slices.ContainsFunc(now.All(), func(node record.Node) bool { return node.Member.Pool == p.Target.PoolID && selected(node) })
	added := now.Unenrolled().Where(func(node record.Node) bool { return !selected(node) })
	differing := slices.Concat(now.Strays.Where(selected), added)
	if !inUse || len(differing) == 0 || previous.Equal(recorded) {
		return nil
	}
	return &step.Failure{
		Summary:   "Pool " + p.Target.Name + " already exists, with other nodes",
		Attribute: "name",
		Cause:     fmt.Errorf("%s selects %s, and this configuration differs from that in %s", p.Store, recorded, step.Names(differing.Names())),
		Remedy:    "Give this pool another name. If that pool is this configuration's own, apply once with its " + recorded.Attribute() + ", then change it.",
	}
}

// checkHeldRoll refuses a policy under which the record would mean something else.
func (p Pool) checkHeldRoll(now *roster.Roster) error {
	var attribute string
	switch {
	case now.Record.Roll == nil:
		return nil
	case !now.Record.Selection().Equal(p.Target.Selection()):
		attribute = p.Target.Selection().Attribute()
	case now.Record.HoldsSurge() && now.Record.Roll.Scaler != p.Target.ScalerKind(),
		now.Record.HoldsSurge() && !ptr.Equal(now.Record.Deployment, p.Target.Deployment()):
		attribute = "scaler"
	default:
		return nil
	}
	return &step.Failure{
		Summary:   "Cannot change " + attribute + " during a roll",
		Attribute: attribute,
		Cause:     fmt.Errorf("pool %s has not finished the roll that it began with the old value", p.Target.Name),
		Remedy:    "Put it back and apply, with or without the node change. Then change it.",
		Held:      now.Held(),
	}
}

// checkOverlap refuses a node that another pool still selects: each pool would
// keep to its own limits, and the two together to none.
func (p Pool) checkOverlap(ctx context.Context, now *roster.Roster) error {
	claimed := map[string]record.Nodes{}
	for _, node := range slices.Concat(now.Members, now.Spares) {
		if other := node.Member.Pool; other != "" && other != p.Target.PoolID {
			claimed[other] = append(claimed[other], node)
		}
	}
	for _, other := range slices.Sorted(maps.Keys(claimed)) {
		_, name, _ := strings.Cut(other, "/")
		theirs, err := p.Store.LoadOther(ctx, other)
		if err != nil {
			return err
		}
		shared := claimed[other].Where(func(node record.Node) bool {
			return theirs.Selection().Selector().Matches(labels.Set(node.Labels))
		})
		if len(shared) > 0 {
			return &step.Failure{
				Summary:   "Pool " + p.Target.Name + " overlaps pool " + name,
				Attribute: p.Target.Selection().Attribute(),
				Cause:     fmt.Errorf("both select %s", step.Names(shared.Names())),
				Remedy:    "Give these nodes one strategy, with an entry in infra_requirements for each network function.",
			}
		}
	}
	return nil
}
