package nodepool_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
)

const strategyLabel = "telco.vmware.com/dip-update-strategy"

func pass(context.Context) error { return nil }

func TestStepWithAStaleTargetRefuses(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	stale := b.pool()
	b.says(nodepool.Drain{Pool: stale}.Run(t.Context()), "its record, ConfigMap "+b.namespace+"/upgrade-nodepool-workers, does not exist")

	b.policy.Requirements = nil
	b.converge()
	for _, err := range []error{
		nodepool.Surge{Pool: stale}.Run(t.Context()),
		nodepool.Drain{Pool: stale}.Run(t.Context()),
		stale.Change(t.Context(), "release core/upf", pass),
		stale.Verify(t.Context(), pass),
		(&nodepool.ScaleIn{Pool: stale}).Run(t.Context()),
	} {
		b.says(err, "Pool workers is not set to this step's target")
	}
	assert.Equal(t, []int{0}, b.reboots())
}

func TestVerificationDoesNotVouchForAChangeMadeMeanwhile(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.policy.Requirements = nil
	b.converge()
	require.NoError(t, b.pool().Change(t.Context(), "release core/smf", pass))
	require.NoError(t, b.pool().Verify(t.Context(), func(ctx context.Context) error {
		return b.pool().Change(ctx, "release core/upf", pass)
	}))
	pending, err := b.pool().Unverified(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"pool workers: not verified since the change to release core/upf"}, pending)
}

func TestOverlappingPoolIsRefusedAndARelabelledNodeMoves(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.policy.Requirements = nil
	b.converge()

	b.editNode("2", func(node *corev1.Node) { node.Labels[b.namespace] = "edge" })
	b.policy.Name, b.policy.NodeSelector = "edge", map[string]string{b.namespace: "edge"}
	_, err := b.preflight()
	b.says(err, "Pool edge overlaps pool workers", "both select @2")

	b.editNode("2", func(node *corev1.Node) { delete(node.Labels, lab.PoolLabel) })
	b.converge()
	assert.Contains(t, b.node("2").Annotations[kube.Prefix+"member"], "/edge")
}

func TestLabelIsRestoredOnLeavingAndOnDestroy(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.policy.Requirements = nil
	b.editNode("1", func(node *corev1.Node) { node.Labels[strategyLabel] = "theirs" })
	b.converge()
	assert.Equal(t, "pre-scale-rolling", b.node("1").Labels[strategyLabel])

	b.editNode("2", func(node *corev1.Node) { delete(node.Labels, lab.PoolLabel) })
	b.converge()
	assert.NotContains(t, b.node("2").Labels, strategyLabel)

	warnings, err := nodepool.Strategy{Pool: b.pool()}.Destroy(t.Context())
	require.NoError(t, err)
	assert.Empty(t, warnings)
	assert.Equal(t, "theirs", b.node("1").Labels[strategyLabel])
}

func TestDestroyWarnsOfWhatItLeavesAndTheNextApplyFinishes(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.surgeByCommand("1")
	b.policy.Commands.Reboot.Run = `[ "$UPGRADE_NODE" != ` + b.name("1") + " ] && " + b.lab.RebootCommand()
	b.fails("Node @1 cannot be rebooted")

	warnings, err := nodepool.Surge{Pool: b.pool()}.Destroy(t.Context())
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Equal(t, "Pool workers keeps its surge", warnings[0].Summary)
	warnings, err = nodepool.Strategy{Pool: b.pool()}.Destroy(t.Context())
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Detail, "1 surge node ("+b.name("3")+"); "+b.name("1")+" is cordoned")

	b.policy.Commands.Reboot.Run = b.lab.RebootCommand()
	b.converge()
	assert.Equal(t, []int{1, 1}, b.reboots())
	assert.False(t, b.node("1").Spec.Unschedulable)
}

func TestEveryDestroyKeepsANodeThatFailedItsCheck(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"broken": {Run: "true", Check: "false"}}})
	b.policy.NodeTimeout = soon
	b.fails("Node @1 does not meet its requirements")

	for range 2 {
		warnings, err := nodepool.Strategy{Pool: b.pool()}.Destroy(t.Context())
		require.NoError(t, err)
		assert.True(t, b.node("1").Spec.Unschedulable)
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0].Detail, b.name("1")+" is cordoned")
	}
}

func TestNewerFormatsAreRefused(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.editNode("1", func(node *corev1.Node) {
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, kube.Prefix+"member", `{"format":2}`)
	})
	b.fails("member on node @1", "it has format 2, and this provider reads formats up to 1")

	_, err := b.lab.Client.CoreV1().ConfigMaps(b.namespace).Create(t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "upgrade-nodepool-workers"}, Data: map[string]string{"record.json": `{"format":3}`},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	b.fails("Cannot read ConfigMap", "it has format 3")
}
