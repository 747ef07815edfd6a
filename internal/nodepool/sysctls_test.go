package nodepool_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

func TestPlanWarnsOfASysctlThatKubeProxyResets(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.policy.NodeAccess = &policy.Access{Pod: &policy.PodAccess{Namespace: b.namespace, Image: "lab.invalid/busybox:1"}}
	b.require(nodeconfig.Requirement{Sysctls: map[string]string{"net.netfilter.nf_conntrack_max": "1000000"}})
	warnings, err := b.preflight()
	require.NoError(t, err)
	require.NotEmpty(t, warnings)
	assert.Equal(t, "kube-proxy may reset net.netfilter.nf_conntrack_max", warnings[0].Summary)
}
