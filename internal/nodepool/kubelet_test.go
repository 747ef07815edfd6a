package nodepool_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// kubeletBed is a pool of real kubelets, reached through pods.
type kubeletBed struct {
	*bed
	machines []*reallab.Node
}

func newKubeletBed(t *testing.T, size int) kubeletBed {
	t.Helper()
	pool := &lab.Pool{Name: "real", Selector: map[string]string{lab.PoolLabel: "real"}}
	specs := make([]reallab.NodeSpec, size)
	for i := range specs {
		specs[i] = reallab.NodeSpec{Name: "real-" + strconv.Itoa(i+1), Labels: pool.Selector}
	}
	machines := reallab.New(t, specs...)
	b := &bed{t: t, lab: machines.Cluster, queues: &evict.Queues{}, nodes: pool, namespace: machines.Cluster.NewNamespace(t)}
	var err error
	b.cluster, err = kube.Connect(b.lab.Config, lease.DefaultDuration)
	require.NoError(t, err)
	b.policy = policy.Policy{
		Name: "workers", RecordNamespace: b.namespace, NodeSelector: pool.Selector,
		NodeAccess: &policy.Access{Pod: &policy.PodAccess{Namespace: b.namespace, Image: reallab.BusyboxImage}},
	}
	return kubeletBed{b, machines.Nodes}
}

// onEach gives the output of a command on each node.
func (b kubeletBed) onEach(command string) (outputs []string) {
	b.t.Helper()
	for _, machine := range b.machines {
		output, err := machine.Run(b.t.Context(), command)
		require.NoError(b.t, err)
		outputs = append(outputs, output)
	}
	return outputs
}

func TestDestroyWaitsForACommandInAPodAndLeavesNone(t *testing.T) {
	b := newKubeletBed(t, 1)
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"slow": {
		Run: "touch /run/held; while [ -e /run/held ]; do sleep 0.1; done; echo finished >/run/outcome",
	}}})
	ctx, interrupt := context.WithCancel(b.context())
	stopped := make(chan error, 1)
	go func() { stopped <- b.roll(ctx) }()
	require.Eventually(t, func() bool {
		_, err := b.machines[0].Run(t.Context(), "test -e /run/held")
		return err == nil
	}, 2*time.Minute, 50*time.Millisecond)
	interrupt()
	require.ErrorIs(t, <-stopped, context.Canceled)

	b.onEvent = func(event progress.Event) {
		if event.WaitingFor == "a command on real-1 to end" {
			b.onEach("rm /run/held")
		}
	}
	_, err := nodepool.Strategy{Pool: b.pool()}.Destroy(b.context())
	require.NoError(t, err)
	pods, err := b.lab.Client.CoreV1().Pods(b.namespace).List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
	assert.Zero(t, len(pods.Items), "pods left") //nolint:testifylint // Empty would print them whole.
	assert.Equal(t, []string{"finished\n"}, b.onEach("cat /run/outcome"))
}

func TestBootFilesAreWrittenInAWindowAndOnACanaryFirst(t *testing.T) {
	b := newKubeletBed(t, 3)
	// The nodes share the lab's kernel, so its arguments and its boot loader are stand-ins.
	b.onEach(`echo "ro isolcpus=1" >/run/cmdline && mount --bind /run/cmdline /proc/cmdline &&
		mkdir -p /boot/grub /etc/default && touch /boot/grub/grub.cfg /etc/default/grub /run/written && cd /usr/local/sbin &&
		echo true >apt-get && echo 'printf x >>/run/written; test ! -e /run/broken' >update-grub && chmod +x apt-get update-grub`)
	b.require(nodeconfig.Requirement{KernelArgs: []string{"isolcpus=1"}})
	b.policy.MaxUnavailable = "2"
	seen := b.observe()

	b.policy.Windows, _ = windowlab.Closed()
	warnings, err := b.preflight()
	require.NoError(t, err)
	assert.Contains(t, warnings[len(warnings)-1].Detail, "boot files")
	b.fails(window.Paused)
	assert.Equal(t, []string{"", "", ""}, b.onEach("cat /run/written"))

	b.policy.Windows = windowlab.Open()
	b.onEach("touch /run/broken")
	b.fails("Node real-1", "kernel_args")
	assert.Equal(t, []string{"x", "", ""}, b.onEach("cat /run/written; rm /run/broken"))

	b.converge()
	assert.Equal(t, []string{"xx", "x", "x"}, b.onEach("cat /run/written"))
	assert.Equal(t, 3, seen().FewestAvailableNodes)
}
