package nodepool_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// interruptOnce rolls until the condition holds.
func (b *bed) interruptOnce(condition func() bool) {
	ctx, interrupt := context.WithCancel(b.context())
	defer interrupt()
	stopped := make(chan error, 1)
	go func() { stopped <- b.roll(ctx) }()
	require.Eventually(b.t, condition, 2*time.Minute, 50*time.Millisecond)
	interrupt()
	require.ErrorIs(b.t, <-stopped, context.Canceled)
}

// changeRunner forgets the results of the pool's commands, once they have ended.
func (b *bed) changeRunner() {
	names, err := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "terraform-provider-upgrade/jobs/*/name"))
	require.NoError(b.t, err)
	for _, name := range names {
		if id, _ := os.ReadFile(name); strings.Contains(string(id), b.name("1")) || strings.Contains(string(id), b.namespace+"/") {
			job := filepath.Dir(name)
			require.Eventually(b.t, func() bool { return exists(filepath.Join(job, "status")) }, time.Minute, 50*time.Millisecond)
			require.NoError(b.t, os.RemoveAll(job))
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// rebootOnceAwaited has the node go down only after the resumed run has seen it Ready.
func (b *bed) rebootOnceAwaited() {
	var once sync.Once
	b.onEvent = func(event progress.Event) {
		if strings.Contains(event.WaitingFor, "boot") {
			once.Do(func() {
				assert.NoError(b.t, os.WriteFile(filepath.Join(b.nodes.Nodes()[0].Dir, lab.FileReboot), nil, 0o600))
			})
		}
	}
}

// loseRunnerDuring interrupts the first reboot command before it has a result. Then it runs.
func (b *bed) loseRunnerDuring(then string) {
	released := b.journal + ".released"
	b.policy.Commands.Reboot.Run = "if [ -e " + released + " ]; then " + then + "; fi; " +
		b.logging("reboot") + "; until [ -e " + released + " ]; do sleep 0.1; done"
	b.interruptOnce(func() bool { return exists(b.journal) })
	require.NoError(b.t, os.WriteFile(released, nil, 0o600))
	b.changeRunner()
}

func TestAnotherRunnerDoesNotRepeatARebootThatWasSent(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.policy.Commands.Reboot.Run = b.logging("reboot")
	b.interruptOnce(func() bool {
		stored, err := b.lab.Client.CoreV1().ConfigMaps(b.namespace).Get(t.Context(), "upgrade-nodepool-workers", metav1.GetOptions{})
		return err == nil && strings.Contains(stored.Data["record.json"], `"sent":true`)
	})
	b.changeRunner()
	b.rebootOnceAwaited()
	b.converge()
	assert.Equal(t, []string{"reboot 1"}, b.logged())
}

func TestAnotherRunnerWaitsToSeeIfARebootWasSent(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.loseRunnerDuring("true")
	b.rebootOnceAwaited()
	b.converge()
	assert.Equal(t, []string{"reboot 1"}, b.logged())
}

func TestAnotherRunnerSendsARebootThatNeverCame(t *testing.T) {
	b := newBed(t, lab.PoolSpec{Size: 1})
	b.loseRunnerDuring(b.lab.RebootCommand())
	b.policy.NodeTimeout = 2 * soon
	b.converge()
	assert.Equal(t, []string{"reboot 1", "reboot 1"}, b.logged())
	assert.Equal(t, []int{1}, b.reboots())
}

// outlastRebootPod keeps a node down until the provider has given up on the pod of its reboot, to which befall happens.
func outlastRebootPod(t *testing.T, befall func(*bed, *corev1.Pod)) {
	t.Helper()
	b := newBed(t, lab.PoolSpec{Size: 1})
	// A simulated node runs no pod, so local access takes it as far as the reboot.
	b.require(nodeconfig.Requirement{Scripts: map[string]nodeconfig.Script{"unchecked": {Run: "true", Reboot: true}}})
	b.policy.Commands.Reboot.Run = "false"
	b.fails("cannot be rebooted")
	b.policy.NodeAccess = &policy.Access{Pod: &policy.PodAccess{Namespace: b.namespace, Image: "lab.invalid/busybox:1"}}

	node := b.nodes.Nodes()[0]
	b.onEvent = func(event progress.Event) {
		if event.Phase == "rebooting" && event.WaitingFor == "" {
			assert.NoError(t, node.PowerOff(t.Context()))
		}
	}
	stopped := make(chan error, 1)
	go func() { stopped <- b.roll(b.context()) }()
	var pod *corev1.Pod
	awaitPod := func(deleted bool) {
		require.Eventually(t, func() bool {
			pods, err := b.lab.Client.CoreV1().Pods(b.namespace).List(t.Context(), metav1.ListOptions{})
			if err != nil || len(pods.Items) == 0 {
				return false
			}
			pod = &pods.Items[0]
			return deleted == (pod.DeletionTimestamp != nil)
		}, 10*time.Minute, 200*time.Millisecond)
	}
	awaitPod(false)
	befall(b, pod)
	awaitPod(true)
	require.NoError(t, node.PowerOn(t.Context()))
	require.NoError(t, <-stopped)
	assert.False(t, b.node("1").Spec.Unschedulable)
}

func TestRebootOutlastsAPodThatBreaksWhileItsNodeIsDown(t *testing.T) {
	outlastRebootPod(t, func(b *bed, pod *corev1.Pod) {
		b.lab.Kubectl(t, "patch", "pod", pod.Name, "--namespace", pod.Namespace, "--subresource=status", "--type=merge", "--patch",
			`{"status":{"containerStatuses":[{"name":"command","state":{"waiting":{"reason":"CreateContainerError"}}}]}}`)
	})
}

func TestSlowRebootOutlastsAPodThatStaysPending(t *testing.T) {
	lab.Slow(t)
	outlastRebootPod(t, func(*bed, *corev1.Pod) {})
}
