package nodepool_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

func sshTo(machines *reallab.Lab) *sshBlock {
	block := &sshBlock{
		User: machines.SSH.User, PrivateKey: machines.SSH.PrivateKeyPEM, HostKey: machines.SSH.HostKey, Hosts: map[string]map[string]string{},
	}
	for _, node := range machines.Nodes {
		block.Hosts[node.Name] = map[string]string{"address": node.SSHAddress}
	}
	return block
}

// TestRealKubelets is not parallel: five machines and their traffic need the processors.
func TestRealKubelets(t *testing.T) {
	const size = 4
	selector, spare := map[string]string{lab.PoolLabel: "real"}, map[string]string{lab.SpareLabel: "true"}
	specs := []reallab.NodeSpec{{Name: "real-spare", Labels: labels.Merge(selector, spare), Cordoned: true}}
	for i := range size {
		specs = append(specs, reallab.NodeSpec{Name: fmt.Sprintf("real-%d", i+1), Labels: selector})
	}
	machines := reallab.New(t, specs...)

	c := newChain(t, machines.Cluster, selector)
	c.Strategy.MaxSurge = "1"
	c.Strategy.Scaler = &policy.Scaler{Standby: &policy.Standby{NodeSelector: spare}}
	c.Connection.SSH = sshTo(machines)

	var traffic *reallab.Traffic
	bootIDs := map[string]string{}
	start := func() {
		var err error
		traffic, err = machines.StartTraffic(t.Context(), c.Release.Namespace, "upf")
		require.NoError(t, err)
		for _, node := range c.nodes() {
			bootIDs[node.Name] = node.Status.NodeInfo.BootID
		}
		c.observe()
	}
	judge := func(access, tag string, boots int) func() {
		return all(c.noOutage(size), c.atRest(size+1), c.serving(tag), func() {
			report := traffic.Stop()
			t.Logf("%s access: %d of %d requests failed; answers by version: %v", access, report.Failed, report.Sent, report.Versions)
			assert.Zero(t, report.Failed, report.FirstFailures)
			assert.Len(t, report.Versions, 2, "the traffic spans the upgrade")
			for _, node := range c.nodes() {
				assert.NotEqual(t, bootIDs[node.Name], node.Status.NodeInfo.BootID, node.Name)
			}
			for _, node := range machines.Nodes {
				assert.Equal(t, boots, node.Boots(), node.Name)
				written, err := node.Run(t.Context(), "head -n 1 /etc/setting")
				require.NoError(t, err)
				assert.Equal(t, fmt.Sprintf("%s $(HOME) $$ %s\n", access, node.Name), written)
			}
			pods, err := c.cluster.Client.CoreV1().Pods("").List(t.Context(), metav1.ListOptions{LabelSelector: labels.Set(kube.ManagedBy()).String()})
			require.NoError(t, err)
			assert.Empty(t, pods.Items)
		})
	}
	// The check passes only in a later boot than the change. The kubelet must expand neither $(HOME) nor $$.
	needing := func(setting, tag string, access policy.Access) *chain {
		c.Release.Tag, c.Strategy.NodeAccess = tag, &access
		c.Strategy.Requirements = map[string]nodeconfig.Requirement{"upf": {Scripts: map[string]nodeconfig.Script{"setting": {
			Run:    `{ echo '` + setting + ` $(HOME) $$' "$UPGRADE_NODE"; cat /proc/sys/kernel/random/boot_id; } >/etc/setting`,
			Check:  `grep -q '^` + setting + ` ' /etc/setting && ! grep -qf /proc/sys/kernel/random/boot_id /etc/setting`,
			Reboot: true,
		}}}}
		return c
	}
	control := func() {
		start()
		require.NoError(t, machines.Reboot(t.Context(), machines.Nodes...))
		report := traffic.Stop()
		t.Logf("rebooting all at once: %d of %d requests failed", report.Failed, report.Sent)
		assert.Positive(t, report.Failed)
	}

	pod := func(image string) policy.Access {
		return policy.Access{Pod: &policy.PodAccess{Namespace: "kube-system", Image: image}}
	}
	c.run(
		c.apply(),
		needing("pod", "2", pod("lab.invalid/missing:1")).fail("Cannot run a pod on node", "lab.invalid/missing:1"),
		after(all(c.atRest(size+1), start), needing("pod", "2", pod(reallab.BusyboxImage)).apply(judge("pod", "2", 2))),
		after(start, needing("ssh", "1", policy.Access{SSH: &policy.SSHAccess{}}).apply(judge("ssh", "1", 3))),
		after(control, c.apply()),
	)
}
