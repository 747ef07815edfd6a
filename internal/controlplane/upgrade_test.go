package controlplane_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/kubeadmlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/manual"
)

const longestGap = 10 * time.Second

var plan = []string{"plan"}

func TestTheSmallestClusterGoesToTheNextMinor(t *testing.T) {
	b := newBed(t, kubeadmlab.Smallest)
	first := b.ControlPlane[0]
	b.fails([]string{"plan", "-var=target_version=1.33.1"}, "Cannot downgrade Kubernetes", "cp1 runs 1.33.4")
	b.fails([]string{"plan", "-var=target_version=1.35.0"}, "cannot skip a minor", "passes through 1.34")
	b.fails(applying("-var=target_version=1.35.0", `-var=via=["1.34.3"]`, onlyControlPlane), "Host cp1 cannot be upgraded", "Version '1.35.0-*' for 'kubeadm' was not found")
	assert.Equal(t, "v1.33.4", b.on(first, "kubeadm version --output short"), "nothing is installed until every hop is downloaded")

	b.set(`backup_dir = "/run/full"`)
	b.on(first, "mkdir /run/full && mount -t tmpfs -o size=1m tmpfs /run/full")
	b.fails(applying(), "Host cp1 cannot save a snapshot of etcd", "has 1 MiB free")
	b.runs(kubeadmlab.V133, " on ")

	// Like kubeadm, this puts back a component that does not start, whose log the kubelet then removes.
	b.set(`kubeadm = null`, `commands = { upgrade = { run = <<-END
		cd /etc/kubernetes
		cp -p manifests/kube-scheduler.yaml .
		sed -i "s/^    - kube-scheduler$/&\n    - --not-in-$UPGRADE_TARGET_VERSION-$UPGRADE_FIRST_HOST/" manifests/kube-scheduler.yaml
		until [ -e "$(echo /var/log/pods/*scheduler*/*/2.log)" ]; do sleep 1; done
		mv kube-scheduler.yaml manifests/
		exit 1
		END
	} }`)
	b.fails(applying(), "commands.upgrade: exit status 1", "The log of kube-scheduler ends:", "unknown flag: --not-in-1.34.3-true",
		"Still held: the upgrade of cp1 is not finished")

	b.set()
	require.NoError(t, b.AwaitReady(t.Context()))
	stop := b.watch()
	b.succeeds(applying(), "The control plane will be upgraded to 1.34.3, on 1 host", "The API will be down", "renews the certificates")
	report := stop()
	assert.Zero(t, report.Requests.Failed, report.Requests.FirstFailures)
	assert.Zero(t, report.LostWrites)
	assert.Equal(t, map[string]int{"cp1": 1, "w1": 1, "w2": 1}, report.Cordons)
	assert.Equal(t, "700\n600", b.on(first, "cd /var/backups/etcd/before-1.34.3-* && stat -c %a . snapshot.db"))
	b.isUpgraded()
}

func TestSlowTwoMinorsInOneApplyWithNoOutage(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, twoHops)
	b.set(`hosts = { for name, host in var.hosts : name => host if name != "cp2" }`)
	b.fails(plan, "has a host that is not listed", "an API server runs on cp2")
	b.fails([]string{"plan", "-var=via=[]"}, "cannot skip a minor", "passes through 1.33")
	b.set()
	b.fails([]string{"plan", "-var=target_version=1.36.0", `-var=via=["1.33.4", "1.34.3", "1.35.0"]`}, "Kubernetes 1.36 would strand 5 kubelets")
	output, err := b.terraform(plan...)
	require.NoError(t, err, output)
	manual.Guide(t, "kubernetes").Commands[0].AssertPrinted(t, output)

	stop, started := b.watch(), time.Now()
	b.succeeds(applying(), "will be upgraded to 1.33.4, then 1.34.3, on 3 hosts", "Order: cp1, cp2, cp3, one at a time")
	t.Log("the apply took", time.Since(started).Round(time.Second))
	report := stop()
	assert.Zero(t, report.Requests.Failed, report.Requests.FirstFailures)
	assert.Zero(t, report.LostWrites)
	assert.LessOrEqual(t, report.LongestGap, longestGap)
	assert.Equal(t, map[string]int{"cp1": 1, "cp2": 1, "cp3": 1, "w1": 1, "w2": 1}, report.Cordons)
	assert.Len(t, strings.Fields(b.on(b.ControlPlane[0], "ls /var/backups/etcd/before-*/snapshot.db")), 2)
	b.isUpgraded()
}

func TestSlowKubeadmOnAllHostsAtOnceIsAnOutage(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, kubeadmlab.Spec{ControlPlane: 3, Workers: 2, Releases: oneHop})
	stop := b.watch()
	failures, err := b.UpgradeAtOnce(t.Context(), kubeadmlab.V134)
	require.NoError(t, err)
	t.Log("kubeadm's failures:", failures)
	assert.Greater(t, stop().LongestGap, longestGap)
}

// BenchmarkRunbook is the peer of TestSlowTwoMinorsInOneApplyWithNoOutage.
func BenchmarkRunbook(b *testing.B) {
	cluster := newBed(b, twoHops)
	stop := cluster.watch()
	for b.Loop() {
		require.NoError(b, cluster.UpgradeByRunbook(b.Context()))
	}
	stop()
	cluster.runs(kubeadmlab.V134, " on ")
}
