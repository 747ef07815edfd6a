package nodepool

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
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
func (v *visit) reboot(ctx context.Context) error {
	if err := v.awaitNode(ctx, v.node, waitingForReady); err != nil {
		return err
	}
	node, err := v.cluster.LiveNode(ctx, v.node)
	if err != nil {
		return err
	}
	bootID := node.Status.NodeInfo.BootID
	if needed, err := v.needsReboot(ctx, bootID); err != nil || !needed {
		return err
	}
	if bootID == "" {
		return errors.New("its kubelet reports no boot ID, so a reboot could not be confirmed")
	}
	if err := v.vacate(ctx); err != nil {
		return err
	}

	progress.Phase(ctx, "rebooting")
	if err = v.leaveBoot(ctx, bootID); err != nil && ctx.Err() == nil {
		// The host remembers that the command succeeded, and would not run it again.
		err = errors.Join(err, v.note(ctx, func(u *record.Unit) { u.Attempt = record.Token() }))
	}
	return err
}

// needsReboot goes by the changes that began in this boot.
func (v *visit) needsReboot(ctx context.Context, bootID string) (bool, error) {
	builtin := false
	for _, change := range v.config.Changes {
		if began, started := v.unit.Started[change.Digest()]; started && began == bootID {
			if change.Reboot {
				return true, nil
			}
			builtin = builtin || change.Kind != ""
		}
	}
	if !builtin {
		return false, nil
	}
	unasked, err := v.check(ctx, v.machine, nodeconfig.Change{Name: "the need to reboot", Script: nodeconfig.Script{Check: nodeconfig.RebootRequested}})
	return unasked == nil, err
}

// leaveBoot watches the node while the command runs, since a command that
// works may never answer.
func (v *visit) leaveBoot(ctx context.Context, bootID string) error {
	var command sync.WaitGroup
	defer command.Wait()
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	commandCtx := waiting
	if !v.machine.remote {
		// A command beside Terraform may have more to do once the node is back.
		commandCtx = ctx
	}

	job := v.job("commands.reboot", v.rebootCommand(bootID))
	command.Go(func() {
		result, err := host.RunDetached(commandCtx, v.machine, job)
		switch {
		case err == nil && result.ExitCode != 0 && (result.ExitCode < killedExitCode || !v.machine.remote):
			stop(fmt.Errorf("commands.reboot: %w", result.Err()))
		case host.IsPermanent(err):
			stop(err)
		}
	})
	err := v.awaitNode(waiting, v.node, func(node *corev1.Node) string {
		if node.Status.NodeInfo.BootID == bootID {
			return "a new boot ID"
		}
		return waitingForReady(node)
	})
	if err != nil && ctx.Err() == nil && waiting.Err() != nil {
		return context.Cause(waiting)
	}
	return err
}

func (v *visit) rebootCommand(bootID string) host.Command {
	spec := host.Spec{Run: defaultReboot}
	if v.target.Commands.Reboot != nil {
		spec = *v.target.Commands.Reboot
	}
	command := spec.Command(v.machine.env)
	if v.machine.remote {
		// The kubelet may start the pod again after the boot, and a resumed run may
		// ask before the API server has heard of it.
		command.Script = fmt.Sprintf(`[ "$(cat /proc/sys/kernel/random/boot_id)" = %s ] || exit 0; %s`, shellescape.Quote(bootID), command.Script)
	}
	return command
}
