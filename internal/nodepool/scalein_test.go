package nodepool_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

func TestScalerIsToldEachSize(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.surgeByCommand("2")
	commands := b.policy.Scaler.Command
	commands.SetSize.Run = `echo "$UPGRADE_POOL grows to $UPGRADE_SIZE" >>` + b.journal + "; " + commands.SetSize.Run
	commands.RemoveNode.Run = `echo "shrinks to $UPGRADE_SIZE" >>` + b.journal + "; " + commands.RemoveNode.Run
	b.converge()
	assert.Equal(t, []string{"workers grows to 4", "shrinks to 3", "shrinks to 2"}, b.logged())
}

func TestScalerThatRemovesTheWrongMachineIsCaught(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2})
	b.surgeByCommand("1")
	b.policy.Scaler.Command.RemoveNode.Run = "UPGRADE_NODE=" + b.name("1") + "; " + b.nodes.RemoveNodeCommand()
	b.fails("Node @3 cannot be removed", "@1 left the cluster in its place", "1 surge node (@3)")

	// The pool is now short of a node, so the next apply must not take another.
	b.surgeByCommand("1")
	b.fails("Pool workers still needs its surge", "began the roll with 2 nodes, and would end with 1")
	assert.Len(t, b.nodes.Nodes(), 2)
}

func TestNoRemovalFollowsAFailedOne(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("3")
	require.NoError(t, b.roll(b.context()))
	b.policy.Scaler.Command.RemoveNode.Run = `echo "$UPGRADE_NODE" >>` + b.journal + "; false"
	b.fails("cannot be removed", "is empty, and was not removed")
	assert.Len(t, b.logged(), 1)
}

func TestTooFewSparesFailThePlan(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 2, Spares: 1})
	b.surgeOntoSpares("2")
	_, err := b.preflight()
	b.says(err, "the surge needs 2 more spares, and it has 1 Ready")
}

func TestSurgeThatNeverArrivesIsReleasedByARevert(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("2")
	b.policy.NodeTimeout, b.policy.Scaler.Command.SetSize.Run = soon, "true"
	b.fails("Pool workers cannot surge", "waiting for 2 nodes to join the pool", "a request for 2 more nodes")

	b.policy.Scaler = nil
	b.policy.MaxSurge = "0"
	_, err := b.preflight()
	b.says(err, "Cannot change scaler during a roll")

	_, err = b.nodes.Grow(t.Context(), 1)
	require.NoError(t, err)
	b.surgeByCommand("2")
	b.policy.NodeTimeout, b.policy.Requirements = 0, nil
	warnings := b.converge()
	assert.Equal(t, []int{0}, b.reboots(), "the node that came late has gone again")
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Detail, "asked for 1 node that never joined")
}

func TestSurgeNodeWithABoundVolumeIsNeverRemoved(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("1")
	require.NoError(t, b.roll(b.context()))

	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	_, err := b.lab.Client.CoreV1().PersistentVolumes().Create(t.Context(), &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: b.namespace},
		Spec: corev1.PersistentVolumeSpec{
			Capacity: size, AccessModes: modes,
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
			ClaimRef:               &corev1.ObjectReference{Namespace: b.namespace, Name: "data"},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
				MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: "In", Values: []string{b.name("2")}}},
			}}}},
		},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	_, err = b.lab.Client.CoreV1().PersistentVolumeClaims(b.namespace).Create(t.Context(), &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: "data"},
		Spec:       corev1.PersistentVolumeClaimSpec{AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}, VolumeName: b.namespace},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	b.fails("Surge node @2 holds data", b.namespace+"/data")

	b.policy.Exclude = map[string]string{b.name("2"): "it has the database"}
	warnings := b.converge()
	require.Len(t, warnings, 1)
	assert.Equal(t, "Pool workers keeps 1 excluded surge node", warnings[0].Summary)
	assert.False(t, b.node("2").Spec.Unschedulable)
	assert.NotContains(t, b.node("2").Annotations, scaleDown)
}

func TestSurgeNodeStaysWhileItsPodsFitNowhereElse(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("1")
	require.NoError(t, b.roll(b.context()))
	b.deploy("large", 2, func(pod *corev1.PodSpec) {
		pod.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("20")}
	})
	b.policy.Eviction.Timeout = soon
	for range 2 {
		b.fails("Node @2 cannot leave the pool", "Deployment "+b.namespace+"/large (1 of 2 Ready) to recover on other nodes")
	}
	assert.Len(t, b.nodes.Nodes(), 2)
}

func TestRemovalThatFailsAfterTheNodeIsGoneIsRetried(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("1")
	remove, mended := &b.policy.Scaler.Command.RemoveNode, filepath.Join(t.TempDir(), "mended")
	remove.Run = `echo "$UPGRADE_NODE $UPGRADE_NODE_ADDRESS $UPGRADE_NODE_PROVIDER_ID $UPGRADE_SIZE" >>` + b.journal + "; " +
		remove.Run + "; test -e " + mended
	require.NoError(t, b.roll(b.context()))
	b.editNode("2", func(node *corev1.Node) { node.Spec.ProviderID = cmp.Or(node.Spec.ProviderID, "lab://2") })
	b.fails("Node @2 cannot be removed", "scaler.command.remove_node: exit status 1")
	b.fails("Node @2 cannot be removed", "1 surge node (@2)")

	warnings, err := nodepool.Strategy{Pool: b.pool()}.Destroy(t.Context())
	require.NoError(t, err)
	assert.Len(t, warnings, 1, "the machine may still exist")

	require.NoError(t, os.WriteFile(mended, nil, 0o600))
	b.converge()
	assert.Equal(t, slices.Repeat(b.logged()[:1], 3), b.logged())
}

func TestExcludeGivesUpARemoval(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("1")
	b.policy.Scaler.Command.RemoveNode.Run += "; false"
	b.fails("Node @2 cannot be removed")

	b.policy.Exclude = map[string]string{b.name("2"): "removed by hand"}
	b.converge()
}

func TestSurgeNodeThatJoinsDuringInspectionIsNotKept(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.surgeByCommand("1")
	b.policy.NodeTimeout, b.policy.Scaler.Command.SetSize.Run = soon, "true"
	b.fails("waiting for 1 node to join the pool")

	b.surgeByCommand("1")
	b.policy.NodeTimeout = 0
	b.onEvent = func(event progress.Event) {
		if event.Phase == "inspecting" && len(b.nodes.Nodes()) == 1 {
			_, err := b.nodes.Grow(t.Context(), 1)
			assert.NoError(t, err)
		}
	}
	b.converge()
	assert.Len(t, b.nodes.Nodes(), 1)
}

func TestScalerIsNeverAskedForFewerNodes(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 4})
	b.surgeByCommand("3")
	b.policy.NodeTimeout, b.policy.Scaler.Command.SetSize.Run = soon, `echo "$UPGRADE_SIZE" >>`+b.journal
	b.fails("waiting for 3 nodes to join the pool")
	b.policy.MaxSurge = "1"
	b.fails("waiting for 1 node to join the pool")
	require.NoError(t, b.lab.RemoveNode(t.Context(), b.name("4")))
	b.policy.MaxSurge = "2"
	b.fails("waiting for 2 nodes to join the pool")

	_, err := b.nodes.Grow(t.Context(), 1)
	require.NoError(t, err)
	b.fails("waiting for 1 node to join the pool")
	require.NoError(t, b.lab.RemoveNode(t.Context(), b.name("5")))
	b.fails("waiting for 2 nodes to join the pool")
	assert.Equal(t, []string{"7", "7", "7", "7", "7"}, b.logged())
}
