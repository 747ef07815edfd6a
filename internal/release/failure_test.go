package release_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestFailedUpgradeIsRolledBack(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.breakPods()
	b.write("templates/extra.yaml", configMap("extra", nil))
	err := b.run()
	requireFailure(t, err, "", "It was rolled back to revision 1")
	require.ErrorContains(t, err, "Deployment")
	assert.Equal(t, []string{"1 superseded", "2 failed", "3 deployed"}, b.history())
	assert.Equal(t, "lab.invalid/upf:1", b.image())
	assert.False(t, b.hasConfigMap("extra"))
	assert.Equal(t, "revision 3 has other values", b.pending())

	b.mendPods()
	b.remove("templates/extra.yaml")
	assert.Empty(t, b.pending(), "a reverted configuration matches the rollback")
	b.apply()
	assert.Len(t, b.history(), 3)
}

func TestFailedReleaseIsPendingAndARevertRepairsIt(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.breakPods()
	b.write("templates/extra.yaml", configMap("extra", nil))
	b.write("templates/kept.yaml", configMap("kept", map[string]string{"helm.sh/resource-policy": "keep"}))
	b.spec.RollbackOnFailure = new(false)
	requireFailure(t, b.run(), "", "Still held: revision 2 is failed")
	require.True(t, b.hasConfigMap("extra"))

	b.mendPods()
	b.remove("templates/extra.yaml")
	b.remove("templates/kept.yaml")
	assert.Equal(t, "revision 2 is failed", b.pending())
	b.apply()
	assert.Equal(t, "lab.invalid/upf:1", b.image())
	assert.False(t, b.hasConfigMap("extra"), "only the failed revision had it")
	assert.True(t, b.hasConfigMap("kept"))
}

func TestTemplateErrorMakesNoRevision(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.write("templates/extra.yaml", `{{ required "give a site" .Values.site }}`)
	err := b.run()
	requireFailure(t, err, "", "give a site")
	require.ErrorContains(t, err, "made no revision")
	assert.Equal(t, []string{"1 deployed"}, b.history())
}

func TestFailedFirstInstallIsUninstalled(t *testing.T) {
	b := newBed(t, nil)
	b.breakPods()
	requireFailure(t, b.run(), "", "It was uninstalled")
	assert.Empty(t, b.history())
	assert.False(t, b.hasDeployment())

	b.mendPods()
	b.apply()
	assert.Equal(t, []string{"1 deployed"}, b.history())
}

func TestFailedInstallKeepsWhatWasThereAndIsRetriedAsAnInstall(t *testing.T) {
	b := newBed(t, map[string]string{
		"templates/data.yaml": configMap("data", nil),
		"templates/hook.yaml": configMap("installed", map[string]string{"helm.sh/hook": "post-install"}),
	})
	_, err := b.cluster.CoreV1().ConfigMaps(b.spec.Namespace).Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name:        "data",
		Labels:      map[string]string{"app.kubernetes.io/managed-by": "Helm"},
		Annotations: map[string]string{"meta.helm.sh/release-name": "upf", "meta.helm.sh/release-namespace": b.spec.Namespace},
	}}, metav1.CreateOptions{})
	require.NoError(t, err)

	b.breakPods()
	requireFailure(t, b.run(), "", "Still held: revision 1 is failed")
	assert.True(t, b.hasConfigMap("data"))
	assert.False(t, b.hasConfigMap("installed"))

	b.mendPods()
	b.apply()
	assert.Equal(t, []string{"1 failed", "2 deployed"}, b.history())
	assert.True(t, b.hasConfigMap("installed"))
	assert.Empty(t, b.pending())
}

func TestWaitingEndsInTimeForTheRollback(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.breakPods()
	b.spec.ReadyTimeout = step.Duration(time.Hour)
	ctx, cancel := context.WithTimeout(b.context(), 40*time.Second)
	defer cancel()
	err := b.step().Run(ctx)
	requireFailure(t, err, "", "It was rolled back to revision 1")
	require.ErrorContains(t, err, "waiting for Deployment upf (")
}

func TestInterruptedUpgradeIsRecovered(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.interrupt()
	assert.Equal(t, []string{"1 deployed", "2 pending-upgrade"}, b.history())
	assert.Equal(t, "lab.invalid/upf:broken", b.image(), "cancellation does not roll back")
	assert.Equal(t, "revision 2 is pending-upgrade", b.pending())

	b.apply()
	assert.Equal(t, []string{"1 superseded", "2 failed", "3 deployed"}, b.history())
	assert.Equal(t, "lab.invalid/upf:1", b.image())
	assert.EqualValues(t, 3, b.guarded.Load())
}

func TestInterruptedInstallIsRecovered(t *testing.T) {
	b := newBed(t, nil)
	b.interrupt()
	assert.Equal(t, "revision 1 is pending-install", b.pending())
	b.apply()
	assert.Equal(t, []string{"1 failed", "2 deployed"}, b.history())
}

func TestInterruptedRollbackIsRecovered(t *testing.T) {
	const endlessHook = `
apiVersion: v1
kind: Pod
metadata: {name: endless, annotations: {helm.sh/hook: pre-rollback}}
spec: {containers: [{name: main, image: lab.invalid/hook}]}`
	b := newBed(t, map[string]string{"templates/hook.yaml": endlessHook})
	b.apply()
	b.breakPods()
	built := b.step()
	ctx, cancel := context.WithCancel(b.context())
	result := make(chan error, 1)
	go func() { result <- built.Run(ctx) }()
	b.eventually(func() bool { return strings.Contains(b.progress.String(), "waiting for hook Pod endless") })
	cancel()
	require.Error(t, <-result)

	b.mendPods()
	assert.Equal(t, "revision 3 is pending-rollback", b.pending())
	b.apply()
	assert.Equal(t, []string{"1 superseded", "2 failed", "3 failed", "4 deployed"}, b.history())
}

func TestLiveHolderIsRefusedAndALostLeaseStopsAllWrites(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	cancel, result := b.stall()
	defer cancel()

	var err error
	b.cluster, err = kube.Connect(b.lab.Config, lease.DefaultDuration)
	require.NoError(t, err)
	requireFailure(t, b.run(), "", "Another apply is running")

	_, err = b.cluster.CoordinationV1().Leases(b.spec.Namespace).Patch(t.Context(), "upgrade-release-upf", types.MergePatchType,
		[]byte(`{"spec":{"holderIdentity":"another"}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	requireFailure(t, <-result, "", "Lost Lease")
	assert.Equal(t, []string{"1 deployed", "2 pending-upgrade"}, b.history())
}

func TestPendingRevisionOfSomeoneElseIsRecoveredOnlyWhenOld(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	// This revision inherits our labels.
	cli := b.helmCommand("upgrade", "upf", b.spec.Chart, "--set", "replicas=1,image.tag=broken", "--wait", "--timeout", "1h")
	require.NoError(t, cli.Start())
	b.eventually(func() bool { return slices.Contains(b.history(), "2 pending-upgrade") })
	require.NoError(t, cli.Process.Kill())
	require.Error(t, cli.Wait())

	requireFailure(t, b.run(), "", "older than recover_pending_after (1h0m0s)")
	assert.EqualValues(t, 1, b.guarded.Load())
	assert.Contains(t, b.warnings(), "cannot be changed yet: revision 2 is pending-upgrade, started outside Terraform")

	b.spec.RecoverPendingAfter = step.Duration(time.Second)
	b.eventually(func() bool { return strings.HasSuffix(b.pending(), "over 1s ago") })
	b.apply()
	assert.Equal(t, []string{"1 superseded", "2 failed", "3 deployed"}, b.history())
}
