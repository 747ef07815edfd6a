package update

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

const (
	defaultReboot = "systemctl reboot || reboot"
	// From this exit code up, a command was ended by a signal, as a reboot does to it.
	killedExitCode = 128
)

// reboot returns once the node is Ready in a later boot than that of every
// change that needs one. Ready alone proves nothing: a quick reboot never shows.
func (n *NodeUpdate) reboot(ctx context.Context) error {
	if err := n.awaitNode(ctx, waitingForReady); err != nil {
		return err
	}
	node, err := n.pool.Cluster.LiveNode(ctx, n.node)
	if err != nil {
		return err
	}
	bootID := node.Status.NodeInfo.BootID
	if needed, err := n.needsReboot(ctx, bootID); err != nil || !needed {
		return err
	}
	if bootID == "" {
		return errors.New("its kubelet reports no boot ID, so a reboot could not be confirmed")
	}
	if err := n.vacate(ctx); err != nil {
		return err
	}

	progress.Phase(ctx, "rebooting")
	if n.machine.remote {
		err = n.leaveBoot(ctx, bootID)
	} else {
		err = n.leaveBootFromRunner(ctx, bootID)
	}
	if err != nil && ctx.Err() == nil {
		// The host remembers that the command succeeded, and would not run it again.
		err = errors.Join(err, n.note(ctx, func(u *record.Unit) { u.Attempt, u.Reboot = record.Token(), record.Reboot{} }))
	}
	return err
}

// needsReboot goes by the changes that began in this boot.
func (n *NodeUpdate) needsReboot(ctx context.Context, bootID string) (bool, error) {
	builtin := false
	for _, change := range n.config.Changes {
		if began, started := n.unit.Started[change.Digest()]; started && began == bootID {
			if change.Reboot {
				return true, nil
			}
			builtin = builtin || change.Kind != ""
		}
	}
	if !builtin {
		return false, nil
	}
	unasked, err := n.machine.check(ctx, nodeconfig.Change{Name: "the need to reboot", Script: nodeconfig.Script{Check: nodeconfig.RebootRequested}})
	return unasked == nil, err
}

// leaveBoot watches the node while the command runs, since a command that
// works may never answer.
func (n *NodeUpdate) leaveBoot(ctx context.Context, bootID string) error {
	var command sync.WaitGroup
	defer command.Wait()
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	commandCtx := waiting
	if !n.machine.remote {
		// A command beside Terraform may have more to do once the node is back.
		commandCtx = ctx
	}

	job := n.job("commands.reboot", n.rebootCommand(bootID))
	command.Go(func() {
		result, err := host.RunDetached(commandCtx, n.machine, job)
		switch {
		case err == nil && result.ExitCode != 0 && (result.ExitCode < killedExitCode || !n.machine.remote):
			stop(fmt.Errorf("commands.reboot: %w", result.Err()))
		case err == nil && !n.machine.remote:
			_ = n.note(ctx, func(u *record.Unit) { u.Reboot.Sent = true }) // Without it, another runner still waits for a while.
		case host.IsPermanent(err) && (!n.machine.remote || n.isUpIn(bootID)):
			// Nothing can be run on a node that is on its way down or up, for however long that takes.
			stop(err)
		}
	})
	err := n.awaitNextBoot(waiting, bootID)
	if err != nil && ctx.Err() == nil && waiting.Err() != nil {
		return context.Cause(waiting)
	}
	return err
}

func (n *NodeUpdate) awaitNextBoot(ctx context.Context, bootID string) error {
	return n.awaitNode(ctx, func(node *corev1.Node) string {
		if node.Status.NodeInfo.BootID == bootID {
			return fmt.Sprintf("a new boot ID (it still reports %.8s)", bootID)
		}
		return waitingForReady(node)
	})
}

func (n *NodeUpdate) isUpIn(bootID string) bool {
	live, ok := n.drainer.View().Current(n.node)
	return ok && live.Status.NodeInfo.BootID == bootID && kube.NodeReady(live)
}

func (n *NodeUpdate) rebootCommand(bootID string) host.Command {
	spec := host.Spec{Run: defaultReboot}
	if n.pool.Target.Commands.Reboot != nil {
		spec = *n.pool.Target.Commands.Reboot
	}
	command := spec.Command(n.machine.env)
	if n.machine.remote {
		// The kubelet may start the pod again after the boot, and a resumed run may
		// ask before the API server has heard of it.
		command.Script = fmt.Sprintf(`[ "$(cat /proc/sys/kernel/random/boot_id)" = %s ] || exit 0; %s`, shellescape.Quote(bootID), command.Script)
	}
	return command
}
