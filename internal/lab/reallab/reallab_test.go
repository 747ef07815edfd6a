package reallab_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

func TestRealNodes(t *testing.T) {
	bed := reallab.New(t, reallab.NodeSpec{Name: "worker"}, reallab.NodeSpec{Name: "spare", Cordoned: true})
	spare := bed.Nodes[1]
	installChart(t, bed)
	traffic, err := bed.StartTraffic(t.Context(), "default", "upf")
	require.NoError(t, err)

	t.Run("a node is sealed off from the host", func(t *testing.T) {
		facts := map[string]string{
			"no default route":      `routes=$(busybox ip route) && [[ $routes != *default* ]]`,
			"no disk":               `[ -z "$(find /dev -type b)" ]`,
			"no host sysctls":       `[ ! -w /proc/sys/vm/swappiness ]`,
			"no right to reboot(2)": `setpriv --dump | grep 'bounding set' | grep -v sys_boot`,
		}
		for fact, check := range facts {
			output, err := spare.Run(t.Context(), check)
			assert.NoError(t, err, "%s: %s", fact, output)
		}
	})
	t.Run("a privileged pod reboots its node", func(t *testing.T) {
		expectReboot(t, spare, func() { runOnNode(t, bed, spare, "uname -n >/etc/mark && reboot") })
	})
	t.Run("ssh reboots a node, whose disk is its own and lasts", func(t *testing.T) {
		expectReboot(t, spare, func() {
			output, err := spare.Run(t.Context(), "flock /run/lock-test setsid timeout 60 systemctl reboot")
			require.NoError(t, err, output)
		})
		mark, err := spare.Run(t.Context(), "cat /etc/mark")
		require.NoError(t, err, mark)
		assert.Equal(t, "spare\n", mark)
		assert.NoFileExists(t, "/etc/mark")
		assert.Equal(t, 1, bed.Nodes[0].Boots())
	})
	t.Run("the host reaches the Service and the kubelet", func(t *testing.T) {
		url, err := bed.ForwardService("default", "upf")
		require.NoError(t, err)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/version", nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		assert.Equal(t, http.StatusOK, response.StatusCode)

		health, err := bed.Cluster.Client.CoreV1().RESTClient().Get().AbsPath("/api/v1/nodes/worker/proxy/healthz").DoRaw(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "ok", string(health))
	})
	t.Run("no request fails while the workload is left alone", func(t *testing.T) {
		require.Eventually(t, func() bool { return traffic.Report().Sent >= 100 }, time.Minute, 100*time.Millisecond)
		report := traffic.Stop()
		t.Logf("%+v", report)
		assert.Equal(t, reallab.TrafficReport{Sent: report.Sent, Dials: report.Dials, Versions: map[string]int{"1": report.Sent}}, report)
	})
	t.Run("requests fail when all nodes reboot at once", func(t *testing.T) {
		traffic, err := bed.StartTraffic(t.Context(), "default", "upf")
		require.NoError(t, err)
		require.NoError(t, bed.Reboot(t.Context(), bed.Nodes...))
		report := traffic.Stop()
		t.Logf("%d of %d failed", report.Failed, report.Sent)
		assert.Positive(t, report.Failed)

		recovered, err := bed.StartTraffic(t.Context(), "default", "upf")
		require.NoError(t, err, "the workload comes back")
		recovered.Stop()
	})
}

func installChart(t *testing.T, bed *reallab.Lab) {
	t.Helper()
	helm, err := toolchain.Path(t.Context(), "helm")
	require.NoError(t, err)
	output, err := exec.CommandContext(t.Context(), helm, "install", "upf", filepath.Join("..", "..", "..", "examples", "charts", "upf"),
		"--kubeconfig", bed.Cluster.Kubeconfig, "--wait", "--set", "replicas=2").CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func expectReboot(t *testing.T, node *reallab.Node, trigger func()) {
	t.Helper()
	boots := node.Boots()
	bootID, err := node.BootID(t.Context())
	require.NoError(t, err)
	trigger()
	require.NoError(t, node.AwaitBoot(t.Context(), bootID))
	assert.Equal(t, boots+1, node.Boots())
}

func runOnNode(t *testing.T, bed *reallab.Lab, node *reallab.Node, script string) {
	t.Helper()
	_, err := bed.Cluster.Client.CoreV1().Pods("default").Create(t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "node-shell"},
		Spec: corev1.PodSpec{
			NodeName: node.Name, HostPID: true, RestartPolicy: corev1.RestartPolicyNever,
			Containers: []corev1.Container{{
				Name: "shell", Image: reallab.BusyboxImage,
				Command:         []string{"nsenter", "-t", "1", "-m", "-u", "-i", "-n", "-p", "--", "sh", "-c", script},
				SecurityContext: &corev1.SecurityContext{Privileged: new(true)},
			}},
		},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
}
