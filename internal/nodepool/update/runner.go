package update

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// leaveBootFromRunner is for a command that runs beside Terraform. It cannot ask the node which boot
// it is in, and a node that has gone down shows Ready for most of a minute. So the record keeps it from a second run.
func (n *NodeUpdate) leaveBootFromRunner(ctx context.Context, bootID string) error {
	runner, err := n.runnerMark(ctx, bootID)
	if err != nil {
		return err
	}
	ours := record.Reboot{Of: fmt.Sprintf("%.8x", sha256.Sum256([]byte(bootID+" "+n.rebootCommand(bootID).Script))), Runner: runner}
	if earlier := n.unit.Reboot; earlier.Of == ours.Of && (earlier.Sent || earlier.Runner != runner && n.goesDown(ctx, bootID)) {
		return n.awaitNextBoot(ctx, bootID)
	}
	if err := n.note(ctx, func(u *record.Unit) { u.Reboot = ours }); err != nil {
		return err
	}
	return n.leaveBoot(ctx, bootID)
}

// runnerMark is a random text that lasts as long as this machine keeps the results of its commands, since it is one.
func (n *NodeUpdate) runnerMark(ctx context.Context, bootID string) (string, error) {
	result, err := host.RunDetached(ctx, n.machine, jobOn(n.node, "the mark of the runner", bootID, host.Command{Script: "od -An -N8 -tx1 /dev/urandom"}))
	return strings.Join(strings.Fields(result.Stdout), ""), cmp.Or(err, result.Err())
}

// goesDown waits as long as the control plane may take to miss a node.
func (n *NodeUpdate) goesDown(ctx context.Context, bootID string) bool {
	return n.drainer.View().Until(ctx, n.machine.settleTime, func(context.Context) (string, error) {
		if n.isUpIn(bootID) {
			return "a reboot that another runner may have begun", nil
		}
		return "", nil
	}) == nil
}
