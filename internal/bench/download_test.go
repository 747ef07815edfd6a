package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
)

// slowMirror makes apt take 10 s over each package.
const slowMirror = `mkfifo /root/reboot && mount -t tmpfs tmpfs /proc/sys/kernel/random
echo 'deb [trusted=yes] copy:/srv/repository ./' >/etc/apt/sources.list
cd /usr/lib/apt/methods && cp copy /srv/copy && cat >copy <<'END'
#!/bin/sh
while IFS= read -r line; do case $line in 'URI: '*.deb) sleep 10 ;; esac; printf '%s\n' "$line"; done | /srv/copy
END`

// BenchmarkDownload has a Debian host behind each simulated node. Its measure is the time for which nodes are out of service.
func BenchmarkDownload(b *testing.B) {
	const size = 4
	debian, c := ovnlab.New(b, ovnlab.Spec{Central: 1, Chassis: size}), newCluster(b, lab.Options{})
	pool, apps := c.NewPool(b, lab.PoolSpec{Size: size, Node: lab.NodeSpec{RebootTime: 5 * time.Second}}), workloads("app", 4, size, 1)
	c.deploy("default", nil, apps)
	on := func(i int, script string) {
		output, err := debian.Chassis[i].Run(b.Context(), "set -e\n"+script)
		require.NoError(b, err, output)
	}
	settings := struct {
		Kubeconfig string                       `json:"kubeconfig"`
		Selector   map[string]string            `json:"selector"`
		Logins     map[string]map[string]string `json:"logins"`
	}{c.kubeconfig, pool.Selector, map[string]map[string]string{}}
	for i, node := range pool.Nodes() {
		on(i, slowMirror)
		settings.Logins[node.Name] = map[string]string{
			"address": debian.Chassis[i].SSHAddress, "user": debian.SSH.User, "private_key": debian.SSH.PrivateKeyPEM, "host_key": debian.SSH.HostKey,
		}
	}
	config, release := configure(b, "download", settings), 0
	medians := compare("download", *runs, contender{"terraform apply", func() sample {
		release++
		var reboots sync.WaitGroup
		for i, node := range pool.Nodes() {
			bootID, err := os.ReadFile(filepath.Join(node.Dir, lab.FileBootID))
			require.NoError(b, err)
			on(i, ovnlab.PublishScript(fmt.Sprint("release-", release), "1")+"\necho >/proc/sys/kernel/random/boot_id "+string(bootID))
			reboots.Go(func() {
				if _, err := debian.Chassis[i].Run(b.Context(), "cat /root/reboot"); err == nil {
					assert.NoError(b, node.Reboot(b.Context()))
				}
			})
		}
		result := c.observed("default", pool.Selector, size-1, apps, func() sample {
			return c.recording("", func() sample { return config.apply(release) })
		})
		reboots.Wait()
		for i := range size {
			on(i, fmt.Sprint("dpkg --status release-", release))
		}
		return result
	}})
	for _, median := range medians {
		cordoned := median.timeline.outOfService()
		fmt.Printf("download       %.1f node-seconds cordoned, %.2fx ours\n", cordoned.Seconds(), float64(cordoned)/float64(medians[0].timeline.outOfService()))
	}
}
