package update

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
)

// Runner is the machine that runs Terraform. The zero value is ready to use.
type Runner struct {
	mutex sync.Mutex
	known string
}

// mark is a random text that lasts no longer than this machine keeps the results of a pool's commands, since it is the oldest of them.
func (r *Runner) mark(ctx context.Context, poolID string) (string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.known == "" {
		name := "the mark of the runner of pool " + poolID
		result, err := host.RunDetached(ctx, host.Local{}, host.Job{Lock: name, ID: name, Command: host.Command{Script: "od -An -N8 -tx1 /dev/urandom"}})
		if err := cmp.Or(err, result.Err()); err != nil {
			return "", err
		}
		r.known = strings.Join(strings.Fields(result.Stdout), "")
	}
	return r.known, nil
}

// leaveBootFromRunner is for a command that runs beside Terraform. It cannot ask the node which boot
// it is in, and a node that has gone down shows Ready for most of a minute. So the record keeps it from a second run.
func (n *NodeUpdate) leaveBootFromRunner(ctx context.Context, bootID string) error {
	runner, err := n.pool.Runner.mark(ctx, n.pool.Target.PoolID)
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

// goesDown waits as long as the control plane may take to miss a node.
func (n *NodeUpdate) goesDown(ctx context.Context, bootID string) bool {
	return n.drainer.View().Until(ctx, n.machine.settleTime, func(context.Context) (string, error) {
		if n.isUpIn(bootID) {
			return "a reboot that another runner may have begun", nil
		}
		return "", nil
	}) == nil
}
