package update

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// HasDownloads reports whether a change of the pool has a part that can be made while a node serves.
func (p Pool) HasDownloads() bool {
	return p.Target.NodeAccess != nil && p.Target.NodeAccess.Local == nil &&
		slices.ContainsFunc(p.Target.Config.Changes, func(change nodeconfig.Change) bool { return change.Kind != "" })
}

// Download spares the cordon the time, and finds a package or a device that cannot be had while the node still serves.
// It changes nothing that the node runs or boots, so the record has no note of it.
func (n *NodeUpdate) Download(ctx context.Context) error {
	node, err := record.ReadMarks(n.node)
	if err == nil {
		n.machine, err = n.pool.machineOf(n.node)
	}
	if err == nil {
		err = n.awaitNode(ctx, waitingForReady)
	}
	if err == nil {
		err = n.download(ctx, node, record.Token())
	}
	return Failure(n.node.Name, "cannot be prepared", err, "Mend the cause, revert the configuration, or name the node in `exclude`, then apply again.")
}

func (n *NodeUpdate) download(ctx context.Context, node record.Node, attempt string) error {
	for _, change := range node.Unproven(n.pool.Target.Config) {
		if download, ok := change.Download(); ok && n.machine.remote {
			progress.Phase(ctx, "preparing "+change.Name)
			if err := runJob(ctx, n.machine, download.Name, jobOn(n.node, download.Name, attempt, download.Command(n.machine.env))); err != nil {
				return err
			}
		}
	}
	return nil
}
