package nodepool_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestAnOutdatedNodeThatDeniesAccessFailsThePlan(t *testing.T) {
	b, server := newBed(t, lab.PoolSpec{Size: 1}), sshd.Start(t, sshd.Options{})
	b.policy.NodeAccess = &policy.Access{SSH: &policy.SSHAccess{}}
	plan := func(key sshd.Key, onlyReads bool) error {
		dialer := host.NewDialer(host.SSHConfig{
			SSHLogin: host.SSHLogin{User: server.User, PrivateKey: key.Private, HostKey: server.HostKeys["ed25519"]},
			Hosts:    map[string]host.SSHOverride{b.name("1"): {Address: server.Address}},
		})
		defer dialer.Close()
		encoded, err := b.policy.Encode()
		require.NoError(t, err)
		pool, err := nodepool.Open(encoded, nodepool.Clients{
			Cluster: b.cluster, Queues: b.queues, PlanOnlyReads: onlyReads, SSH: func() (*host.Dialer, error) { return dialer, nil },
		})
		require.NoError(t, err)
		_, err = nodepool.Strategy{Pool: pool}.Preflight(t.Context())
		return err
	}
	require.NoError(t, plan(server.ClientKey, false))
	require.ErrorContains(t, step.Denials(plan(sshd.NewKey(), false)), "it refused user")
	require.NoError(t, plan(sshd.NewKey(), true))
}
