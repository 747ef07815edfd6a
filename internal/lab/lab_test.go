package lab_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, 2*time.Minute, 50*time.Millisecond, what)
}

func shell(t *testing.T, command string, env ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", command)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestClientCertificate(t *testing.T) {
	t.Parallel()
	cluster := lab.Shared(t)
	client, err := kubernetes.NewForConfig(&rest.Config{Host: cluster.Host, TLSClientConfig: rest.TLSClientConfig{
		CAData: []byte(cluster.CAPEM), CertData: []byte(cluster.ClientCertPEM), KeyData: []byte(cluster.ClientKeyPEM),
	}})
	require.NoError(t, err)
	_, err = client.CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err)
}

func TestAPIServerThatCannotStartIsQuoted(t *testing.T) {
	t.Parallel()
	_, err := toolchain.Path(t.Context(), "kube-apiserver")
	lab.Require(t, err)
	_, err = lab.Start(t.Context(), lab.Options{APIServerFlags: []string{"--no-such-flag"}})
	require.ErrorContains(t, err, "kube-apiserver.log: ended with exit status 1")
	require.ErrorContains(t, err, "unknown flag: --no-such-flag")
}

func TestShellCommandsDriveANode(t *testing.T) {
	t.Parallel()
	cluster := lab.Shared(t)
	node := cluster.NewPool(t, lab.PoolSpec{Size: 1}).Nodes()[0]
	status := func() corev1.NodeStatus {
		live, err := cluster.Client.CoreV1().Nodes().Get(t.Context(), node.Name, metav1.GetOptions{})
		assert.NoError(t, err)
		return live.Status
	}
	firstBoot := status().NodeInfo.BootID

	shell(t, "echo 6.2 > "+cluster.ShellPath(lab.FileNextKernel), "UPGRADE_NODE="+node.Name)
	shell(t, "echo example.com/vf=8 > "+cluster.ShellPath(lab.FileAllocatable), "UPGRADE_NODE="+node.Name)
	eventually(t, "allocatable", func() bool { vfs := status().Allocatable["example.com/vf"]; return vfs.Value() == 8 })
	assert.Equal(t, lab.DefaultKernel, status().NodeInfo.KernelVersion)

	shell(t, cluster.RebootCommand(), "UPGRADE_NODE="+node.Name)
	eventually(t, "a new boot ID", func() bool { return status().NodeInfo.BootID != firstBoot })
	assert.Equal(t, "6.2", status().NodeInfo.KernelVersion)
	assert.Equal(t, 2, node.Boots())
}

func TestCloudCommandsAreIdempotent(t *testing.T) {
	t.Parallel()
	cluster := lab.Shared(t)
	pool := cluster.NewPool(t, lab.PoolSpec{Size: 1})
	for range 2 {
		shell(t, pool.SetSizeCommand(), "UPGRADE_SIZE=3")
		require.Len(t, pool.Nodes(), 3)
	}
	doomed := pool.Nodes()[1].Name
	for range 2 {
		shell(t, pool.RemoveNodeCommand(), "UPGRADE_NODE="+doomed)
		require.Len(t, pool.Nodes(), 2)
	}
	_, err := cluster.Client.CoreV1().Nodes().Get(t.Context(), doomed, metav1.GetOptions{})
	assert.True(t, apierrors.IsNotFound(err), "got %v", err)
}

func TestAnnotationsTuneAPod(t *testing.T) {
	t.Parallel()
	cluster := lab.Shared(t)
	node := cluster.NewPool(t, lab.PoolSpec{Size: 1}).Nodes()[0]
	pods := cluster.Client.CoreV1().Pods(cluster.NewNamespace(t))
	_, err := pods.Create(t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "app", Annotations: map[string]string{lab.TerminateAfter: "1h"}},
		Spec:       corev1.PodSpec{NodeName: node.Name, Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	annotate := func(key, value string) {
		patch := `{"metadata":{"annotations":{"` + key + `":"` + value + `"}}}`
		_, err := pods.Patch(t.Context(), "app", types.MergePatchType, []byte(patch), metav1.PatchOptions{})
		require.NoError(t, err)
	}
	becomes := func(what string, condition func(*corev1.Pod) bool) {
		eventually(t, what, func() bool {
			pod, err := pods.Get(t.Context(), "app", metav1.GetOptions{})
			return err == nil && condition(pod)
		})
	}

	becomes("ready", lab.PodReady)
	annotate(lab.NeverReady, "true")
	becomes("unready", func(pod *corev1.Pod) bool { return !lab.PodReady(pod) })
	annotate(lab.CrashLoop, "true")
	becomes("crashing", func(pod *corev1.Pod) bool { return pod.Status.ContainerStatuses[0].State.Waiting != nil })
	annotate(lab.CrashLoop, "false")
	annotate(lab.NeverReady, "false")
	becomes("ready again", lab.PodReady)

	require.NoError(t, pods.Delete(t.Context(), "app", metav1.DeleteOptions{}))
	becomes("terminating", func(pod *corev1.Pod) bool { return !pod.Status.ContainerStatuses[0].Ready })
	annotate(lab.TerminateAfter, "0s")
	eventually(t, "gone", func() bool {
		_, err := pods.Get(t.Context(), "app", metav1.GetOptions{})
		return apierrors.IsNotFound(err)
	})
}

func TestObserverSeesAnOutage(t *testing.T) {
	t.Parallel()
	cluster := lab.Shared(t)
	namespace, pool := cluster.NewNamespace(t), cluster.NewPool(t, lab.PoolSpec{Size: 1, Spares: 1})
	helm, err := toolchain.Path(t.Context(), "helm")
	require.NoError(t, err)
	output, err := exec.CommandContext(t.Context(), helm, "install", "upf", filepath.Join("..", "..", "examples", "charts", "upf"),
		"--kubeconfig", cluster.Kubeconfig, "--namespace", namespace, "--wait", "--set", "replicas=2",
		"--set-json", `nodeSelector={"`+lab.PoolLabel+`":"`+pool.Name+`"}`).CombinedOutput()
	require.NoError(t, err, "%s", output)

	observer, err := cluster.Observe(t.Context(), lab.Subject{NodeSelector: pool.Selector, Namespace: namespace})
	require.NoError(t, err)
	require.NoError(t, pool.Nodes()[1].Reboot(t.Context()))
	seen, err := observer.Report(t.Context())
	require.NoError(t, err)
	assert.Equal(t, lab.Observation{FewestReadyPods: 2, FewestAvailableNodes: 1, MostNodes: 2}, seen, "the spare is empty")
	require.NoError(t, cluster.NewPool(t, lab.PoolSpec{Size: 1}).Nodes()[0].Reboot(t.Context()))
	assert.Equal(t, map[string]int{pool.Nodes()[1].Name: 1}, observer.Reboots(), "another pool's do not count")

	require.NoError(t, pool.Nodes()[0].PowerOff(t.Context()))
	eventually(t, "no ready pods", func() bool {
		seen, err = observer.Report(t.Context())
		return err == nil && seen.FewestReadyPods == 0
	})
	assert.Zero(t, seen.FewestAvailableNodes)
	assert.Len(t, seen.UndrainedReboots, 2)
	require.NoError(t, pool.Nodes()[0].PowerOn(t.Context()))
}
