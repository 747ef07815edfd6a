package nodepool_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestNodesOfTheControlPlaneGoOneAtATimeAndKeepItsQuorum(t *testing.T) {
	t.Parallel()
	cluster, role := lab.Private(t), map[string]string{"node-role.kubernetes.io/control-plane": ""}
	node := lab.NodeSpec{Labels: role, RebootTime: time.Second}
	a, b := newBedIn(t, cluster, lab.PoolSpec{Size: 2, Node: node}), newBedIn(t, cluster, lab.PoolSpec{Size: 1, Node: node})
	a.policy.MaxUnavailable, b.turn = "2", a.turn
	dead := b.nodes.Nodes()[0]

	// The other pool's node dies during a drain, and then is down from the start.
	a.policy.NodeTimeout = soon
	a.at("draining", func() { require.NoError(t, dead.PowerOff(t.Context())) })
	a.fails("etcd to be able to spare @1 (of its 3 members, not healthy: " + dead.Name + ")")
	a.onEvent = nil
	warnings, err := a.preflight()
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(warnings, func(w step.Warning) bool { return w.Kind == "control_plane" }))
	a.fails("etcd to be able to spare @1")
	assert.Equal(t, []int{0, 0}, a.reboots())

	require.NoError(t, dead.PowerOn(t.Context()))
	a.policy.NodeTimeout = 0
	observer, err := cluster.Observe(t.Context(), lab.Subject{NodeSelector: role, Namespace: a.namespace})
	require.NoError(t, err)
	var pools sync.WaitGroup
	for _, pool := range []*bed{a, b} {
		pools.Go(func() { assert.NoError(t, pool.roll(t.Context())) })
	}
	pools.Wait()
	seen, err := observer.Report(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 2, seen.FewestAvailableNodes)
	assert.Equal(t, []int{1, 1}, a.reboots())
}

func TestTheKubeletRequirementNeedsSSH(t *testing.T) {
	_, err := policy.Policy{
		Name: "workers", Selector: "pool", NodeAccess: &policy.Access{Pod: &policy.PodAccess{Namespace: "default", Image: "busybox"}},
		Requirements: map[string]nodeconfig.Requirement{"kubernetes": {Kubelet: &nodeconfig.KubeletSpec{Version: "1.34.3"}}},
	}.Encode()
	assert.ErrorContains(t, err, "Invalid node_access: kubelet needs ssh")
}
