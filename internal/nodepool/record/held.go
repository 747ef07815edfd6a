package record

import (
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Held lists what is out of its normal state. A node in flight is taken for cordoned unless the nodes show otherwise.
func (r *Record) Held(known Nodes) []string {
	nodes := known.ByName()
	var held, cordoned, serving []string
	if r.Roll != nil && len(r.Roll.Surge) > 0 {
		held = append(held, step.Count(len(r.Roll.Surge), "surge node")+" ("+step.Names(slices.Collect(maps.Keys(r.Roll.Surge)))+")")
	}
	if r.Roll != nil && r.Roll.Awaited > 0 {
		held = append(held, "a request for "+step.Count(r.Roll.Awaited, "more node"))
	}
	if r.Replacement != nil && len(r.Replacement.Removing) > 0 {
		held = append(held, "the removal of "+step.Names(slices.Collect(maps.Keys(r.Replacement.Removing))))
	}
	for name := range r.Units {
		if node, ok := nodes[name]; ok && !node.Spec.Unschedulable {
			serving = append(serving, name)
		} else {
			cordoned = append(cordoned, name)
		}
	}
	return slices.Concat(held, inState(cordoned, "cordoned"), inState(serving, "in service, and not finished"))
}

func inState(nodes []string, state string) []string {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return []string{nodes[0] + " is " + state}
	}
	return []string{step.Names(nodes) + " are " + state}
}
