package nodepool_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
)

// updatesVariables are those of testdata/updates.
type updatesVariables struct {
	Kubeconfig string            `json:"kubeconfig"`
	Namespace  string            `json:"namespace"`
	Node       string            `json:"node"`
	Login      map[string]string `json:"login"`
	Revision   string            `json:"revision"`
}

func publishPatch(version string) string { return ovnlab.PublishScript("patch-me", version) }

// A Debian host stands behind a simulated node.
func TestMonthlyUpdates(t *testing.T) {
	t.Parallel()
	debian, cluster := ovnlab.New(t, ovnlab.Spec{Central: 1, Chassis: 1}), lab.Shared(t)
	machine, node := debian.Central[0], cluster.NewPool(t, lab.PoolSpec{Size: 1}).Nodes()[0]
	on := func(command string) string {
		output, err := machine.Run(t.Context(), command)
		require.NoError(t, err, output)
		return strings.TrimSpace(output)
	}
	bootID, err := os.ReadFile(filepath.Join(node.Dir, lab.FileBootID))
	require.NoError(t, err)
	on("mount -t tmpfs tmpfs /proc/sys/kernel/random && echo " + strings.TrimSpace(string(bootID)) + " >/proc/sys/kernel/random/boot_id")
	on(publishPatch("1") + " && dpkg --install package.deb && touch /root/journal && " +
		"echo 'deb [trusted=yes] file:/srv/repository ./' >/etc/apt/sources.list")

	variables := updatesVariables{Kubeconfig: cluster.Kubeconfig, Namespace: cluster.NewNamespace(t), Node: node.Name, Login: map[string]string{
		"address": machine.SSHAddress, "user": debian.SSH.User, "private_key": debian.SSH.PrivateKeyPEM, "host_key": debian.SSH.HostKey,
	}}
	apply := func(revision, before, want string) resource.TestStep {
		variables.Revision = revision
		return resource.TestStep{
			ConfigDirectory: config.StaticDirectory("testdata/updates"), ConfigVariables: acctest.Variables(t, variables),
			PreConfig: func() { on(before) },
			PostApplyFunc: func() {
				assert.Equal(t, want, on("echo $(dpkg-query --show --showformat='${Version}' patch-me) $(cat /root/journal)"), revision)
			},
		}
	}
	invalid := apply("2026-12; reboot", "true", "")
	invalid.ExpectError = acctest.Says("Invalid infra_requirements.os.system_updates.revision")
	unreachable := apply("2027-02", "mv /srv/repository /srv/away", "")
	unreachable.ExpectError = acctest.Says("Cannot use system_updates on node "+node.Name, "the package indexes cannot be refreshed")

	dropped := apply("2027-03", "true", "")
	dropped.ExpectError, dropped.PostApplyFunc = acctest.Says("Node "+node.Name+" cannot be prepared", "cannot be downloaded"), nil
	dropped.PreConfig = func() { on(publishPatch("3") + " && rm package.deb") }

	var watcher sync.WaitGroup
	t.Cleanup(watcher.Wait)
	rebooting := apply("2027-02", "true", "2 drained drained rebooted")
	rebooting.PreConfig = func() {
		on("mv /srv/away /srv/repository && touch /run/reboot-required")
		watcher.Go(func() {
			for t.Context().Err() == nil {
				if _, err := machine.Run(t.Context(), "grep -q rebooted /root/journal"); err == nil {
					assert.NoError(t, node.Reboot(t.Context()))
					return
				}
				<-time.After(200 * time.Millisecond)
			}
		})
	}

	acctest.Run(t, resource.TestCase{Steps: []resource.TestStep{
		invalid,
		apply("2026-12", "true", "1"),
		apply("2026-12", publishPatch("2"), "1"),
		apply("2027-01", "true", "2 drained"),
		unreachable,
		rebooting,
		dropped,
	}})
	assert.Equal(t, 2, node.Boots())
	assert.Empty(t, cluster.Kubectl(t, "get", "node", node.Name, "--output=jsonpath={.spec.unschedulable}"), "a failed download cordons nothing")
}
