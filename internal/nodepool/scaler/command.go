package scaler

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

type commandScaler struct {
	policy.ScalerCommands
	pool string
}

func (c commandScaler) Grow(ctx context.Context, size int) error {
	return c.run(ctx, "set_size", c.SetSize, size, map[string]string{})
}

func (c commandScaler) Remove(ctx context.Context, node *corev1.Node, size int) error {
	return c.run(ctx, "remove_node", c.RemoveNode, size, kube.NodeEnv(node, corev1.NodeInternalIP))
}

func (c commandScaler) run(ctx context.Context, name string, spec host.Spec, size int, env map[string]string) error {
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
