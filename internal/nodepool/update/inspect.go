package update

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// Inspect changes nothing that the node runs or boots. It gives ErrTransient for one that lacks only boot files.
func (p Pool) Inspect(ctx context.Context, node record.Node) error {
	// An earlier step or apply has reported that the node is outdated, so only another finding is news.
	known := node.Tainted()
	if !known {
		progress.Phase(ctx, "inspecting")
	}
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	var transient error
	outdated := false
	for _, change := range node.Unproven(p.Target.Config) {
		// A built-in change may yet refuse the node. A script's check may rely on the changes before it.
		if outdated && change.Kind == "" {
			break
		}
		switch absent, err := m.check(ctx, change); {
		case err != nil:
			return err
		case errors.Is(absent, nodeconfig.ErrTransient):
			transient = absent
		case absent != nil:
			outdated = true
		}
	}
	if outdated {
		if !known {
			progress.Rest(ctx, "outdated")
		}
		return nil
	}
	if transient != nil {
		progress.Rest(ctx, "lacks boot files")
		return transient
	}
	if err := m.sweep(ctx); err != nil {
		return err
	}
	progress.Rest(ctx, "complies")
	_, err = p.Store.EditNode(ctx, node.Node, func(node *record.Node) { node.MarkProven(p.Target) })
	return err
}

// Recheck ends the trial of a node that has lost a change, so that it passes the gate before the change is made again.
func (p Pool) Recheck(ctx context.Context, node record.Node) error {
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	var lost []string
	for _, change := range p.Target.Config.Changes {
		if !change.Checkable() {
			continue
		}
		absent, err := m.check(ctx, change)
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
	if _, err := p.Store.Edit(ctx, func(r *record.Record) { r.EditUnit(node.Node, (*record.Unit).StartOver) }); err != nil {
		return err
	}
	_, err = p.Store.EditNode(ctx, node.Node, func(node *record.Node) {
		node.Member.Proven = slices.DeleteFunc(node.Member.Proven, func(digest string) bool { return slices.Contains(lost, digest) })
	})
	return err
}

// WriteBootFiles makes what a node already runs outlast its next boot. It disturbs nothing.
func (p Pool) WriteBootFiles(ctx context.Context, node record.Node) error {
	m, err := p.machineOf(node.Node)
	if err != nil {
		return err
	}
	for _, change := range node.Unproven(p.Target.Config) {
		absent, err := m.check(ctx, change)
		if errors.Is(absent, nodeconfig.ErrTransient) {
			change = change.Adopt()
			progress.Phase(ctx, "running "+change.Name)
			if err = p.noteWritten(ctx, node.Node, change); err == nil {
				err = runJob(ctx, m, change.Name, jobOn(node.Node, change.Name, record.Token(), change.Command(m.env)))
			}
		}
		if err != nil {
			return err
		}
	}
	return p.Inspect(ctx, node)
}

// noteWritten comes before anything that may write a built-in change's files, so that a revert finds them.
func (p Pool) noteWritten(ctx context.Context, node *corev1.Node, change nodeconfig.Change) error {
	if change.Kind == "" {
		return nil
	}
	_, err := p.Store.EditNode(ctx, node, func(node *record.Node) {
		node.Enrol(p.Target.PoolID)
		node.Member.Proven = slices.DeleteFunc(node.Member.Proven, change.Supersedes)
		if !slices.Contains(node.Member.Written, change.Kind) {
			node.Member.Written = append(node.Member.Written, change.Kind)
		}
	})
	return err
}
