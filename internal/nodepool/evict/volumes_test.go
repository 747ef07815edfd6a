package evict_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

func TestAnAttachedVolumeHoldsTheDrain(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	volume := b.volume("data-db-0", b.node, b.spare)
	b.statefulSet("db", 1, []corev1.PersistentVolumeClaim{claim("data")})
	b.attach(volume, b.node)
	draining := b.startDrain(b.drainer(policy.Eviction{}), b.node)

	draining.waitsFor("volume " + volume + " to detach")
	assert.Empty(t, b.podsOn(b.node))
	require.NoError(t, b.lab.Client.StorageV1().VolumeAttachments().Delete(t.Context(), volume, metav1.DeleteOptions{}))

	require.NoError(t, draining.result())
}

func TestVolumesOfStayingPodsAndOtherNodesDoNotHoldTheDrain(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	volume := b.volume("data-db-0", b.node, b.spare)
	b.statefulSet("db", 1, []corev1.PersistentVolumeClaim{claim("data")})
	b.attach(volume, b.node)
	b.attach(b.volume("other", b.spare), b.spare)

	b.assertNothingToDo(policy.Eviction{SkipPods: []policy.PodSelection{{Selector: "app=db"}}}, "db-0")
}

func TestBoundClaimsAreThoseThatNoOtherNodeCanReach(t *testing.T) {
	t.Parallel()
	b := newBed(t, 1)
	b.volume("data-db-0", b.node)
	b.volume("data-db-1", b.node)
	b.volume("data-db-2", b.node, b.spare)
	b.statefulSet("db", 3, []corev1.PersistentVolumeClaim{claim("data")})
	b.volume("never-claimed", b.node)
	b.volume("scratch-data", b.node)
	b.barePod("scratch", mounting(corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{
		VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: claim("").Spec},
	}}))
	b.eventually("the ephemeral claim to be bound", func() bool {
		ephemeral, err := b.lab.Client.CoreV1().PersistentVolumeClaims(b.namespace).Get(t.Context(), "scratch-data", metav1.GetOptions{})
		return err == nil && ephemeral.Status.Phase == corev1.ClaimBound
	})
	drainer := b.drainer(policy.Eviction{})

	assert.Equal(t, []string{b.expand("NS/data-db-0"), b.expand("NS/data-db-1")}, drainer.BoundClaims(b.liveNode(b.node)))
	assert.Empty(t, drainer.BoundClaims(b.liveNode(b.spare)))
}

func TestAPodOnANodeBoundVolumeCountsAgainstItsBudgetUntilItIsBack(t *testing.T) {
	t.Parallel()
	b := newBed(t, 2)
	b.boundStatefulSet("db")
	drainer, fewestReady := b.drainer(policy.Eviction{}), b.observe()

	require.NoError(t, b.startDrain(drainer, b.node).result())
	second := b.startDrain(drainer, b.nodes[1])
	second.waitsFor("PodDisruptionBudget NS/db, which allows 0 disruptions (maxUnavailable 1, 1 of 2 healthy) and blocks NS/db-1")
	b.eventually("the view to show the replacement", func() bool {
		pod, err := b.view.Pods.Pods(b.namespace).Get("db-0")
		return err == nil && pod.Spec.NodeName == ""
	})
	node := b.liveNode(b.node)
	returning := b.start(func(ctx context.Context) error { return drainer.AwaitReturn(ctx, node) })
	returning.waitsFor("NS/db-0 to be scheduled back beside a node-bound volume")

	b.setCordon(b.node, false)

	require.NoError(t, returning.result())
	require.NoError(t, second.result())
	assert.Equal(t, []string{"db-0"}, b.podsOn(b.node))
	assert.Equal(t, 1, fewestReady())
}

func TestTwoNodesWithNodeBoundPodsDoNotWaitForEachOther(t *testing.T) {
	t.Parallel()
	b := newBed(t, 2)
	b.boundStatefulSet("db")
	b.boundStatefulSet("queue")
	drainer := b.drainer(policy.Eviction{})

	drained := make(chan string, len(b.nodes))
	for _, node := range b.nodes {
		b.start(func(ctx context.Context) error {
			assert.NoError(t, drainer.Drain(ctx, node))
			drained <- node
			return nil
		})
	}

	for range b.nodes {
		node := <-drained
		assert.Empty(t, b.podsOn(node))
		b.setCordon(node, false)
	}
}

// boundStatefulSet ties one pod to each of two nodes, under maxUnavailable 1.
func (b *bed) boundStatefulSet(app string) {
	b.t.Helper()
	for i, node := range b.nodes {
		b.volume(fmt.Sprintf("data-%s-%d", app, i), node)
	}
	b.statefulSet(app, 2, []corev1.PersistentVolumeClaim{claim("data")}, lingering)
	b.budget(app, maxUnavailable(app, "1"), 2)
}

func claim(name string) corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}
}

// volume reserves a volume for a claim, within reach of the given nodes, and returns its name.
func (b *bed) volume(claimName string, nodes ...string) string {
	b.t.Helper()
	wanted := claim(claimName).Spec
	volume, err := b.lab.Client.CoreV1().PersistentVolumes().Create(b.t.Context(), &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: b.namespace + "-" + claimName},
		Spec: corev1.PersistentVolumeSpec{
			AccessModes:            wanted.AccessModes,
			Capacity:               wanted.Resources.Requests,
			ClaimRef:               &corev1.ObjectReference{Namespace: b.namespace, Name: claimName},
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
				MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: nodes}},
			}}}},
		},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	return volume.Name
}

// attach plays a storage driver. The attachment has the volume's name.
func (b *bed) attach(volume, node string) {
	b.t.Helper()
	attachments := b.lab.Client.StorageV1().VolumeAttachments()
	attachment, err := attachments.Create(b.t.Context(), &storagev1.VolumeAttachment{
		ObjectMeta: metav1.ObjectMeta{Name: volume},
		Spec: storagev1.VolumeAttachmentSpec{
			Attacher: "csi.example.com",
			NodeName: node,
			Source:   storagev1.VolumeAttachmentSource{PersistentVolumeName: &volume},
		},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
	attachment.Status.Attached = true
	_, err = attachments.UpdateStatus(b.t.Context(), attachment, metav1.UpdateOptions{})
	require.NoError(b.t, err)
}
