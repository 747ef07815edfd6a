package nodepool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// settleTime is how long a node gets to start its services, sshd among them.
	settleTime = 2 * time.Minute
	// longestPause spaces out questions to a node.
	longestPause = 2 * time.Second
)

// inspect marks the outdated members that turn out to comply, so that they are
// never disrupted, and returns a new survey.
func (p *Pool) inspect(ctx context.Context, s *survey) (*survey, error) {
	candidates := where(s.unstarted(), func(node marked) bool {
		return kube.NodeReady(node.Node) &&
			!slices.ContainsFunc(p.unproven(node), func(change nodeconfig.Change) bool { return !change.Checkable() })
	})
	if len(candidates) == 0 {
		return s, nil
	}
	err := parallel.Each(candidates, func(node marked) error {
		return nodeFailure(node.Name, "cannot be inspected", p.inspectNode(progress.WithUnit(ctx, node.Name), node),
			"Mend the cause, or name the node in `exclude`, then apply again.")
	})
	if err != nil {
		return nil, err
	}
	return p.resurvey(ctx)
}

func (p *Pool) inspectNode(ctx context.Context, node marked) error {
	progress.Phase(ctx, "inspecting")
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	for _, change := range p.unproven(node) {
		absent, err := p.check(ctx, m, change)
		if errors.Is(absent, nodeconfig.ErrFleeting) {
			absent, err = nil, p.adopt(ctx, m, node, change)
		}
		if err != nil {
			return err
		}
		if absent != nil {
			progress.Rest(ctx, "outdated")
			return nil //nolint:nilerr // A failed check is an answer: the node is outdated.
		}
	}
	if err := m.sweep(ctx); err != nil {
		return err
	}
	progress.Rest(ctx, "complies")
	_, err = p.editMarks(ctx, node.Node, p.markProven)
	return err
}

func (p *Pool) adopt(ctx context.Context, m machine, node marked, change nodeconfig.Change) error {
	if err := p.noteWritten(ctx, node, change); err != nil {
		return err
	}
	change = change.Adopt()
	return runJob(ctx, m, change.Name, jobOn(node.Node, change.Name, token(), change.Command(m.env)))
}

// noteWritten comes before anything that may write a built-in change's files, so that a revert finds them.
func (p *Pool) noteWritten(ctx context.Context, node marked, change nodeconfig.Change) error {
	if change.Kind == "" {
		return nil
	}
	_, err := p.editMarks(ctx, node.Node, func(node *marked) {
		node.enrol(p.id)
		node.member.Proven = slices.DeleteFunc(node.member.Proven, change.Supersedes)
		if !slices.Contains(node.member.Written, change.Kind) {
			node.member.Written = append(node.member.Written, change.Kind)
		}
	})
	return err
}

func (p *Pool) markProven(node *marked) {
	node.enrol(p.id)
	node.member.Proven, node.member.Written = p.config.Digests(), p.config.Kinds()
	node.setOutdated(false)
}

// check asks again while the machine gives no answer that it might give later.
func (p *Pool) check(ctx context.Context, m machine, change nodeconfig.Change) (absent, err error) {
	if change.Kind != "" && !m.remote {
		return nil, needsTheNode(change)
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

func (p *Pool) settleTime() time.Duration { return min(settleTime, p.policy.nodeTimeout()) }

func nodeFailure(node, failed string, err error, remedy string) error {
	return step.OfUnit("Node", node, failed, err, remedy)
}
