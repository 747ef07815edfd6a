package nodepool_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

func TestNodeOnWhichNothingRunsIsNotDrained(t *testing.T) {
	machines := reallab.New(t, reallab.NodeSpec{Name: "w1", Labels: map[string]string{lab.PoolLabel: "real"}})
	node := machines.Nodes[0]
	_, err := node.Run(t.Context(), "rm /usr/bin/setsid")
	require.NoError(t, err)
	cluster, err := kube.Connect(machines.Cluster.Config, lease.DefaultDuration)
	require.NoError(t, err)
	dialer := host.NewDialer(host.SSHConfig{
		SSHLogin: host.SSHLogin{User: machines.SSH.User, PrivateKey: machines.SSH.PrivateKeyPEM, HostKey: machines.SSH.HostKey},
		Hosts:    map[string]host.SSHOverride{node.Name: {Address: node.SSHAddress}},
	})
	ctx := progress.WithHandlers(t.Context(), progress.Handler(func(_ context.Context, event progress.Event) {
		assert.NotEqual(t, "draining", event.Phase)
	}))

	for _, check := range []string{"false", ""} {
		encoded, err := policy.Policy{
			Name: "workers", NodeSelector: map[string]string{lab.PoolLabel: "real"}, NodeAccess: &policy.Access{SSH: &policy.SSHAccess{}},
			Requirements: map[string]nodeconfig.Requirement{"upf": {Scripts: map[string]nodeconfig.Script{"tune": {Run: "true", Check: check}}}},
		}.Encode()
		require.NoError(t, err)
		pool, err := nodepool.Open(encoded, nodepool.Clients{Cluster: cluster, Queues: &evict.Queues{}, SSH: func() (*host.Dialer, error) { return dialer, nil }})
		require.NoError(t, err)
		require.NoError(t, nodepool.Strategy{Pool: pool}.Run(ctx))
		err = nodepool.Drain{Pool: pool}.Run(ctx)
		require.ErrorContains(t, err, "Cannot run a check on node w1")
		require.ErrorContains(t, err, "setsid is not installed")
	}
}
