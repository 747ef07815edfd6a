package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// systemctlStandIn runs whichever kubelet is installed. The real one, and kubeadm, are tested with the control plane.
const systemctlStandIn = `#!/bin/sh
case $1 in
show) echo 1 ;;
restart) printf '#!/bin/sh\necho Kubernetes v%s\n' "$(cut -d - -f 1 /opt/kubelet)" >/proc/1/exe && chmod +x /proc/1/exe ;;
esac`

// newKubeletSystem has a kubelet of 1.33.4, and a mirror of two more minors.
func newKubeletSystem(t *testing.T, osRelease, layout, source, sourceText, install string) *jail {
	t.Helper()
	j := newSystem(t, osRelease)
	j.write("usr/local/bin/systemctl", systemctlStandIn)
	j.write(source, sourceText)
	j.sh(`set -e; mkdir -p /var/lib/kubelet ` + layout + `; touch /var/lib/kubelet/config.yaml
		for release in 1.33.4 1.34.3 1.35.0; do
			version=$release; ! grep -q debian /etc/os-release || version=$release-1.1
			publish kubelet=$version kubectl=$version
			mv /repository ` + layout + `/v${release%.*}
		done
		publish other=1
		` + install + `
		systemctl restart kubelet`)
	return j
}

func TestAKubeletComesFromItsMinorsSourceAndStaysHeld(t *testing.T) {
	const aptInstall = "apt-get update; apt-get install --yes kubelet kubectl; apt-mark hold kubelet"
	for name, c := range map[string]struct{ osRelease, layout, source, text, install, holds, wantHolds string }{
		"a list": {
			debianRelease, "/core:/stable:", "etc/apt/sources.list.d/k.list",
			"# deb file:/core:/stable:/v1.34/ /\ndeb [trusted=yes] file:/core:/stable:/v1.33/ /", aptInstall, "apt-mark showhold", "kubelet",
		},
		"deb822 and a mirror without colons": {
			debianRelease, "/mirror/core/stable", "etc/apt/sources.list.d/k.sources",
			"Types: deb\nURIs: file:/mirror/core/stable/v1.33/\nSuites: /\nTrusted: yes", aptInstall, "apt-mark showhold", "kubelet",
		},
		"dnf": {
			rockyRelease, "/core:/stable:", "etc/yum.repos.d/k.repo",
			"[kubernetes]\nname=k\nbaseurl=file:///core:/stable:/v1.33/\ngpgcheck=0\nexclude=kubelet kubectl",
			"dnf install --assumeyes --disableexcludes kubernetes kubelet kubectl", "grep exclude /etc/yum.repos.d/k.repo", "exclude=kubelet kubectl",
		},
	} {
		t.Run(name, func(t *testing.T) {
			j := newKubeletSystem(t, c.osRelease, c.layout, c.source, c.text, c.install)
			const newer, older = `"kubelet": {"version": "v1.34.3"}`, `"kubelet": {"version": "1.33.4"}`
			_ = j.lacks(newer, "wanted kubelet 1.34.3 to run, found 1.33.4")

			missing, _ := j.change(`"kubelet": {"version": "1.34.30"}`).Download()
			result, err := j.Run(t.Context(), missing.Command(nil))
			require.NoError(t, err)
			require.ErrorContains(t, result.Err(), "1.34.30")
			assert.Equal(t, c.text, j.sh("cat /"+c.source), "a download changes no source")

			assert.False(t, j.apply(newer), "it asks for no reboot")
			j.has(newer)
			assert.Equal(t, "1.34.3", j.sh("cut -d - -f 1 /opt/kubectl"))
			assert.Equal(t, c.wantHolds, j.sh(c.holds))

			j.converge(older)
			assert.Equal(t, c.text, j.sh("cat /"+c.source))
			assert.Equal(t, c.wantHolds, j.sh(c.holds))
			assert.Empty(t, j.config("").After(j.written).Changes, "there is nothing to withdraw")
		})
	}
}

func TestWhatWouldStopAKubeletOf135IsRefusedOrRemoved(t *testing.T) {
	j := newKubeletSystem(t, debianRelease, "/core:/stable:", "etc/apt/sources.list.d/k.list", "deb [trusted=yes] file:/core:/stable:/v1.33/ /",
		"apt-get update; apt-get install --yes kubelet")
	const wanted, flags = `"kubelet": {"version": "1.35.0"}`, "var/lib/kubelet/kubeadm-flags.env"
	j.refuses(wanted, "does not start on cgroup v1")
	j.write("var/lib/kubelet/config.yaml", "failCgroupV1: false\n")
	j.write("etc/default/kubelet", "KUBELET_EXTRA_ARGS=--pod-infra-container-image=pause\n")
	j.refuses(wanted, "does not start with --pod-infra-container-image")

	j.write("etc/default/kubelet", "")
	j.write("etc/kubernetes/manifests/kube-apiserver.yaml", "")
	j.write(flags, `KUBELET_KUBEADM_ARGS="--node-ip=10.0.0.1 --pod-infra-container-image=pause:3.10"`)
	j.converge(wanted)
	assert.Equal(t, `KUBELET_KUBEADM_ARGS="--node-ip=10.0.0.1"`, j.sh("cat /"+flags))
}
