package nodepool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// settleTime is how long a node gets to start its services, sshd among them.
	settleTime = 2 * time.Minute
	// longestPause spaces out questions to a node.
	longestPause = 2 * time.Second

	inspectRemedy = "Mend the cause, or name the node in `exclude`, then apply again."
)

// inspect marks the outdated members that turn out to comply, so that they are never
// disrupted, and returns a new roster. The transient ones comply only until their next boot.
func (p *Pool) inspect(ctx context.Context, now *roster.Roster) (_ *roster.Roster, transient record.Nodes, _ error) {
	candidates := now.Work().Where(func(node record.Node) bool {
		checkable := !slices.ContainsFunc(node.Unproven(p.target.Config), func(change nodeconfig.Change) bool { return !change.Checkable() })
		isNew := now.Progress(node) == rollout.Behind && now.Record.SurgeStateOf(node.Node) == ""
		return kube.NodeReady(node.Node) && (isNew && checkable || now.Progress(node) == rollout.OnTrial)
	})
	if len(candidates) == 0 {
		return now, nil, nil
	}
	var found sync.Map
	err := parallel.Each(candidates, func(node record.Node) (err error) {
		ctx := progress.WithUnit(ctx, node.Name)
		if now.InFlight(node) {
			err = p.recheck(ctx, node)
		} else if err = p.inspectNode(ctx, node); errors.Is(err, nodeconfig.ErrTransient) {
			found.Store(node.Name, true)
			return nil
		}
		return nodeFailure(node.Name, "cannot be inspected", err, inspectRemedy)
	})
	if err != nil {
		return nil, nil, err
	}
	now, err = p.adoptedRoster(ctx)
	return now, candidates.Where(func(node record.Node) bool { _, ok := found.Load(node.Name); return ok }), err
}

// inspectNode changes nothing on the node. It gives ErrTransient for one that lacks only boot files.
func (p *Pool) inspectNode(ctx context.Context, node record.Node) error {
	progress.Phase(ctx, "inspecting")
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	var transient error
	for _, change := range node.Unproven(p.target.Config) {
		switch absent, err := p.check(ctx, m, change); {
		case err != nil:
			return err
		case errors.Is(absent, nodeconfig.ErrTransient):
			transient = absent
		case absent != nil:
			progress.Rest(ctx, "outdated")
			return nil
		}
	}
	if transient != nil {
		progress.Rest(ctx, "lacks boot files")
		return transient
	}
	if err := m.sweep(ctx); err != nil {
		return err
	}
	progress.Rest(ctx, "complies")
	_, err = p.store.EditNode(ctx, node.Node, func(node *record.Node) { node.MarkProven(p.target) })
	return err
}

// recheck ends the trial of a node that has lost a change, so that it passes the gate before the change is made again.
func (p *Pool) recheck(ctx context.Context, node record.Node) error {
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	var lost []string
	for _, change := range p.target.Config.Changes {
		if !change.Checkable() {
			continue
		}
		absent, err := p.check(ctx, m, change)
		if err != nil {
			return err
		}
		if absent != nil {
			lost = append(lost, change.Digest())
		}
	}
	if len(lost) == 0 {
		return nil
	}
	if _, err := p.store.Edit(ctx, func(r *record.Record) { r.EditUnit(node.Node, (*record.Unit).StartOver) }); err != nil {
		return err
	}
	_, err = p.store.EditNode(ctx, node.Node, func(node *record.Node) {
		node.Member.Proven = slices.DeleteFunc(node.Member.Proven, func(digest string) bool { return slices.Contains(lost, digest) })
	})
	return err
}

// noteWritten comes before anything that may write a built-in change's files, so that a revert finds them.
func (p *Pool) noteWritten(ctx context.Context, node record.Node, change nodeconfig.Change) error {
	if change.Kind == "" {
		return nil
	}
	_, err := p.store.EditNode(ctx, node.Node, func(node *record.Node) {
		node.Enrol(p.target.PoolID)
		node.Member.Proven = slices.DeleteFunc(node.Member.Proven, change.Supersedes)
		if !slices.Contains(node.Member.Written, change.Kind) {
			node.Member.Written = append(node.Member.Written, change.Kind)
		}
	})
	return err
}

// check asks again while the machine gives no answer that it might give later.
func (p *Pool) check(ctx context.Context, m machine, change nodeconfig.Change) (absent, err error) {
	if change.Kind != "" && !m.remote {
		return nil, policy.NeedsTheNode(change)
	}
	deadline := time.Now().Add(p.settleTime())
	stopped := poll.Until(ctx, longestPause, func() (bool, error) {
		absent, err = change.Inspect(ctx, m, m.env)
		if err == nil || host.IsPermanent(err) || errors.Is(err, host.ErrTimedOut) || time.Now().After(deadline) {
			return true, nil
		}
		progress.Waiting(ctx, "the node to answer")
		return false, nil
	})
	return absent, cmp.Or(err, stopped)
}

func (p *Pool) settleTime() time.Duration { return min(settleTime, p.target.NodeWait()) }

func nodeFailure(node, failed string, err error, remedy string) error {
	return step.OfUnit("Node", node, failed, err, remedy)
}
