package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Preflight implements step.Preflighter for the whole chain, since only the
// strategy knows the target before apply. It reaches no node, so one that is
// not proven counts as outdated.
func (st Strategy) Preflight(ctx context.Context) ([]step.Warning, error) {
	preview, warnings, err := st.preflight(ctx, st.Previous)
	if err == nil && len(preview.Nodes) > 0 {
		warnings = append(warnings, preview.warning(st.target.Name, st.target.Config))
	}
	return warnings, err
}

// preflight reads the pods only if a node is outdated.
func (p *Pool) preflight(ctx context.Context, previous map[string]string) (Preview, []step.Warning, error) {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return Preview{}, nil, p.unreadable(err)
	}
	warnings := p.exclusionWarnings(now)
	if empty := step.Failures(p.checkNotEmpty(now), ""); empty != nil {
		// The same apply may be about to make the nodes.
		warnings = append(warnings, step.Warning{Summary: empty[0].Summary, Detail: empty[0].Detail()})
	}
	if len(now.Outdated())+len(now.Surge) > 0 {
		warnings = append(warnings, p.WindowWarnings(ctx)...)
	}
	if !p.foreign {
		if err = p.capacity.CheckEnrol(ctx, now); err == nil {
			err = p.capacity.CheckRoll(ctx, now)
		}
		err = errors.Join(p.checkClaim(ctx, now, previous), err)
	}
	if err != nil || len(now.Outdated()) == 0 {
		return Preview{}, warnings, p.unreadable(err)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	_, drainer, err := p.watch(ctx)
	if err != nil {
		return Preview{}, warnings, p.unreadable(err)
	}
	o, err := p.assess(now, drainer)
	if !p.foreign && !p.clients.PlanOnlyReads {
		err = errors.Join(err, p.checkPermissions(ctx, o.Namespaces))
	}
	return o.Preview, append(warnings, o.Warnings...), err
}

// watch follows the cluster until ctx ends.
func (p *Pool) watch(ctx context.Context) (*kube.View, *evict.Drainer, error) {
	view, err := p.cluster.Watch(ctx)
	if err != nil {
		return nil, nil, err
	}
	drainer, err := evict.New(ctx, p.cluster, view, p.target.Eviction, p.clients.Queues)
	return view, drainer, err
}

func (p *Pool) exclusionWarnings(now *roster.Roster) []step.Warning {
	policy, present := p.target, now.Excluded.ByName()
	if len(policy.Exclude) == 0 {
		return nil
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(policy.Exclude)) {
		line := name + ": " + policy.Exclude[name]
		if node, ok := present[name]; !ok {
			line += " (the pool has no such node. " + step.Nearest(name, now.All().Names()) + ")"
		} else if now.InFlight(node) {
			line += " (it stays cordoned, and its change resumes once it is no longer excluded)"
		}
		lines = append(lines, line)
	}
	return []step.Warning{{
		Kind: "excluded", Objects: slices.Sorted(maps.Keys(policy.Exclude)),
		Summary: fmt.Sprintf("Pool %s excludes %s", policy.Name, step.Count(len(lines), "node")),
		Detail:  "An excluded node is neither changed nor counted.\n" + strings.Join(lines, "\n"),
	}}
}

func (p *Pool) checkReachable(now *roster.Roster) error {
	down := now.Unstarted().Where(func(node record.Node) bool { return !kube.NodeReady(node.Node) })
	if len(down) == 0 {
		return nil
	}
	return p.target.CannotRoll(fmt.Errorf("it has %s outdated and not Ready: %s", step.Count(len(down), "node"), step.Names(down.Names())),
		"Bring each back, or name it in `exclude`, then apply again.")
}

// checkRoom asks whether one more node could go once all that we hold is in service.
func (p *Pool) checkRoom(now *roster.Roster) error {
	if !slices.ContainsFunc(now.Unstarted(), func(node record.Node) bool { return node.Available() }) {
		return nil
	}
	policy := p.target
	surge, unavailable := now.Limits()
	if surge+unavailable == 0 {
		return p.target.CannotRoll(fmt.Errorf("max_unavailable %s of %s rounds down to 0, and there is no surge",
			policy.MaxUnavailable, step.Count(now.Size(), "node")), "Raise max_unavailable, or set max_surge.")
	}
	usable := now.Members.Where(func(node record.Node) bool { return node.Available() || now.InFlight(node) && node.Hold.Cordon }).ByName()
	if len(usable)+max(surge, len(now.Surge)) > now.Floor() {
		return nil
	}
	expected := now.Members.Names()
	if now.Record.Roll != nil {
		expected = slices.Collect(maps.Keys(now.Record.Roll.Members))
	}
	missing := slices.DeleteFunc(expected, func(name string) bool { return usable[name].Node != nil || policy.Excludes(name) })
	return p.target.CannotRoll(fmt.Errorf("max_surge %d and max_unavailable %d are used up by nodes that are cordoned, not Ready or gone: %s",
		surge, unavailable, step.Names(missing)),
		"Bring them back, name them in `exclude`, or raise a limit, then apply again.")
}

func (p *Pool) checkTopology(now *roster.Roster) error {
	key := p.target.TopologyKey
	unlabelled := now.Outdated().Where(func(node record.Node) bool { return key != "" && !metav1.HasLabel(node.ObjectMeta, key) })
	if len(unlabelled) == 0 {
		return nil
	}
	return p.target.CannotRoll(fmt.Errorf("the label %s is missing from %s", key, step.Names(unlabelled.Names())),
		"Label the nodes, or correct topology_key.")
}

func (p *Pool) checkAccess(now *roster.Roster) error {
	if access := p.target.NodeAccess; access == nil || access.SSH == nil {
		return nil
	}
	_, err := p.clients.SSH()
	return err
}
