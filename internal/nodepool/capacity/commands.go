package capacity

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
)

// commands scales through the user's commands, which run beside Terraform.
type commands struct {
	scaled
	unmanaged
	pool string
	spec policy.ScalerCommands
}

func (c commands) Grow(ctx context.Context, size int) error {
	return c.run(ctx, "set_size", c.spec.SetSize, size, map[string]string{})
}

func (c commands) Remove(ctx context.Context, view *kube.View, now *roster.Roster, node *corev1.Node) error {
	return removeExactly(ctx, view, now, node, func(size int) error {
		return c.run(ctx, "remove_node", c.spec.RemoveNode, size, kube.NodeEnv(node, corev1.NodeInternalIP))
	})
}

// Settle cannot take a request back: set_size would pick any node.
func (commands) Settle(_ context.Context, now *roster.Roster) (int, error) {
	return now.Record.Roll.Awaited, nil
}

func (c commands) run(ctx context.Context, name string, spec host.Spec, size int, env map[string]string) error {
	env["UPGRADE_POOL"], env["UPGRADE_SIZE"] = c.pool, strconv.Itoa(size)
	result, err := host.Local{}.Run(ctx, spec.Command(env))
	if err == nil {
		err = result.Err()
	}
	if err != nil {
		return fmt.Errorf("scaler.command.%s: %w", name, err)
	}
	return nil
}
