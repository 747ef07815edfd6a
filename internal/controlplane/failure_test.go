package controlplane_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/kubeadmlab"
)

func TestSlowKillsAtEachPhaseResume(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, kubeadmlab.Spec{ControlPlane: 3, Workers: 2, Releases: oneHop})
	require.NoError(t, os.WriteFile(b.file("provider_override.tf"), []byte(`provider "upgrade" { lease_duration = "20s" }`), 0o644))
	stop := b.watch()
	// The first host runs "apply", the last ends the hop, and a worker runs kubeadm for its kubelet.
	killedAt := map[event]bool{}
	for kills := 0; ; kills++ {
		killed, output, err := b.applyUntil(applying(), func(e event) bool {
			ours := e.Step == "kubernetes_control_plane" && (e.Unit == "cp1" || e.Unit == "cp3" && e.Phase == "running kubeadm") || e.Unit == "w1"
			// A resumed hop saves another snapshot, whose name is in the phase.
			atRest := strings.HasPrefix(e.Phase, "saved ") || slices.Contains([]string{"prepared", "inspecting", "outdated", "done"}, e.Phase)
			isNew := ours && !killedAt[e] && !atRest
			killedAt[e] = true
			if isNew {
				t.Log("killed at", e)
			}
			return isNew
		})
		if !killed {
			require.NoError(t, err, output)
			t.Log(kills, "kills")
			break
		}
		if kills%2 == 0 {
			require.NoError(t, os.RemoveAll(b.file("terraform.tfstate")))
		}
	}
	for _, phase := range []string{"installing kubeadm", "saving etcd", "leaving", "running kubeadm", "checking its components", "rejoining"} {
		assert.True(t, killedAt[event{"kubernetes_control_plane", "cp1", phase}], phase)
	}
	report := stop()
	assert.Zero(t, report.Requests.Failed, report.Requests.FirstFailures)
	assert.Zero(t, report.LostWrites)
	assert.Equal(t, map[string]int{"cp1": 1, "cp2": 1, "cp3": 1, "w1": 1, "w2": 1}, report.Cordons)
	b.isUpgraded()
}

func (b *bed) write(name string) error {
	_, err := b.Client.CoreV1().ConfigMaps("default").Create(b.t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	return err
}

func (b *bed) has(name string) bool {
	_, err := b.Client.CoreV1().ConfigMaps("default").Get(b.t.Context(), name, metav1.GetOptions{})
	require.True(b.t, err == nil || apierrors.IsNotFound(err), err)
	return err == nil
}

// restore follows the guide.
func (b *bed) restore() {
	backup := b.on(b.ControlPlane[0], "ls -d /var/backups/etcd/before-* | head -n 1")
	var members []string
	for _, h := range b.ControlPlane {
		members = append(members, fmt.Sprintf("%s=https://%s:2380", h.Name, h.Address))
		require.NoError(b.t, h.CopyFrom(b.ControlPlane[0], backup+"/snapshot.db"))
	}
	for _, name := range []string{"prepare", "stop", "start"} {
		script, err := os.ReadFile("../../examples/kubernetes-restore/" + name + ".sh")
		require.NoError(b.t, err)
		for _, h := range b.ControlPlane {
			b.on(h, fmt.Sprintf("BACKUP=%s MEMBERS=%s sh -c %s", backup, strings.Join(members, ","), shellescape.Quote(string(script))))
		}
	}
	require.NoError(b.t, b.AwaitReady(b.t.Context()))
}

func TestSlowAFailedHostIsQuotedAndTheSnapshotRestores(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, kubeadmlab.Spec{ControlPlane: 3, Workers: 1, Releases: oneHop})
	require.NoError(t, b.write("before"))
	for _, h := range b.ControlPlane {
		b.on(h, "mkdir '/etc/my patches'")
	}
	b.on(b.ControlPlane[1], `echo '[{"op": "add", "path": "/spec/containers/0/command/-", "value": "--gone-in-this-release"}]' >'/etc/my patches/kube-scheduler+json.json'`)
	b.set(`kubeadm = { patches = "/etc/my patches", `+ignoredChecks+` }`, `host_timeout = "90s"`)
	b.fails(applying(), "Host cp2 cannot be upgraded", "The log of kube-scheduler ends:", "unknown flag: --gone-in-this-release", "Still held: cp2 is out of service")
	b.runs(kubeadmlab.V134, "kube-apiserver on cp1")
	b.runs(kubeadmlab.V133, "on cp3")
	require.NoError(t, b.write("after"))
	b.fails([]string{"plan", "-var=target_version=1.33.4"}, "Cannot downgrade Kubernetes", "restore of etcd")

	b.restore()
	assert.True(t, b.has("before"))
	assert.False(t, b.has("after"))
	b.succeeds(applying("-var=target_version=1.33.4"))
	b.runs(kubeadmlab.V133, " on ")
	b.succeeds([]string{"plan", "-var=target_version=1.33.4", "-detailed-exitcode"})
}

func TestSlowAHostThatDoesNotComeBackStopsTheRoll(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, kubeadmlab.Spec{ControlPlane: 3, Workers: 1, Releases: oneHop})
	b.set(`host_timeout = "45s"`)
	_, output, err := b.applyUntil(applying(), func(e event) bool {
		if e.Unit == "cp1" && e.Phase == "checking its components" {
			b.ControlPlane[0].Terminate()
		}
		return false
	})
	require.Error(t, err)
	b.says(output, []string{"Host cp1 cannot be upgraded", "Still held: cp1 is out of service"})
	b.fails(plan, "Cannot inspect cp1")

	b.set(`host_timeout = "45s"`, `exclude = { cp1 = "It is dead" }`)
	b.fails(applying(onlyControlPlane), "Cannot start cp2", "etcd to be able to spare cp2 (of its 3 members, not healthy: cp1)")
	b.runs(kubeadmlab.V133, "kube-apiserver on cp2")
	b.runs(kubeadmlab.V133, "kube-apiserver on cp3")
	assert.NoError(t, b.write("with-quorum"))
}

func TestSlowAKubeletThatDoesNotStartIsReverted(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, kubeadmlab.Smallest)
	kubelets := func(release string) {
		require.NoError(t, os.WriteFile(b.file("pool.tf"), fmt.Appendf(nil, `module "pool" {
			source       = "../modules/node-pool"
			name         = "workers"
			selector     = "!node-role.kubernetes.io/control-plane"
			node_access  = { ssh = {} }
			node_timeout = "1m"
			requirements = { kubelet = { version = %q } }
		}`, release), 0o644))
		b.succeeds([]string{"init"})
	}
	const onlyPool = "-target=module.pool"
	kubelets("V1.34.3-1.1")
	b.fails(applying(onlyPool), "Pool workers cannot run kubelet 1.34.3", "the API server on cp1 runs 1.33.4")

	b.succeeds(applying(onlyControlPlane))
	// 1.34 has dropped this flag.
	b.on(b.Workers[0], "sed -i 's/$/ --register-schedulable=true/' /etc/default/kubelet && systemctl restart kubelet")
	b.fails(applying(onlyPool), "Node w1 ", "w1 is cordoned")
	b.runs(kubeadmlab.V133, "kubelet on w2")

	kubelets(kubeadmlab.V133)
	b.succeeds(applying(onlyPool))
	require.NoError(t, b.AwaitReady(t.Context()))
	assert.Contains(t, b.on(b.Workers[0], "cat /var/lib/kubelet/kubeadm-flags.env"), "--container-runtime-endpoint", "the kubeadm of 1.34 had removed it")
	assert.Equal(t, "Kubernetes v1.33.4\nactive", b.on(b.Workers[0], "kubelet --version; systemctl is-active kubelet"))
	b.succeeds([]string{"plan", onlyPool, "-detailed-exitcode"})
}
