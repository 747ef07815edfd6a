package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	december = `"system_updates": {"revision": "2026-12"}`
	january  = `"system_updates": {"revision": "2027-01"}`
)

// family is how an administrator works with one package manager.
type family struct {
	osRelease, install, hold, pinned string
	// library is a package whose update makes the system ask for a reboot.
	library string
}

func eachFamily(t *testing.T, test func(*testing.T, *jail, family)) {
	t.Helper()
	t.Parallel()
	for name, f := range map[string]family{
		"apt": {debianRelease, "apt-get update && apt-get install --yes ", "apt-mark hold ", "ptp=1", "libc6"},
		"dnf": {rockyRelease, "dnf install --assumeyes ", "dnf versionlock add ", "ptp-1", "glibc"},
	} {
		t.Run(name, func(t *testing.T) { test(t, newSystem(t, f.osRelease), f) })
	}
}

func TestUpdatesAreThoseOfTheFirstLookAndSpareWhatIsHeld(t *testing.T) {
	eachFamily(t, func(t *testing.T, j *jail, f family) {
		const names = "held kubeadm kubelet kubernetes-node ptp ssl tzdata"
		j.sh("publish $(printf '%s=1 ' " + names + ") && " + f.install + names + " && " + f.hold + "held")
		j.sh("publish held=2 kubeadm=2 kubelet=2 kubernetes-node=2 ptp=2 ssl=2+zlib zlib=1")
		pin := `, "packages": ["` + f.pinned + `"]`
		j.sh(j.change(december + pin).Run)
		_ = j.lacks(december+pin, "has updates to install")

		j.sh("publish ssl=3 tzdata=2")
		assert.False(t, j.apply(december+pin))
		const installed = "held:1 kubeadm:1 kubelet:1 ptp:1 ssl:2 tzdata:1 zlib:1\n1"
		assert.Equal(t, installed, j.sh(versions+"; cat /usr/bin/kubelet"))

		j.sh("touch /run/reboot-required")
		j.has(december + pin)
		assert.False(t, j.apply(december+pin))
		assert.Equal(t, installed, j.sh(versions+"; cat /usr/bin/kubelet"))

		j.reboot()
		assert.False(t, j.apply(january))
		assert.False(t, j.apply(""))
		assert.Equal(t, "held:1 kubeadm:1 kubelet:1 ptp:2 ssl:3 tzdata:2 zlib:1", j.sh(versions+"; "+ourFiles))
	})
}

func TestUpdatesDisturbANodeOnlyForAPackageOrAReboot(t *testing.T) {
	eachFamily(t, func(t *testing.T, j *jail, f family) {
		j.sh("publish kubelet=1 " + f.library + "=1 && " + f.install + "kubelet " + f.library + " && publish kubelet=2")
		j.reboot()
		j.has(december)

		j.sh("publish " + f.library + "=2")
		j.has(december)
		assert.True(t, j.apply(january))
		_ = j.lacks(january, "has yet to reboot")
		_ = j.lacks(`"system_updates": {"revision": "with nothing to install"}`, "reboot")
		j.reboot()
		j.has(january)
	})
}

func TestIndexesThatCannotBeRefreshedAreAnError(t *testing.T) {
	eachFamily(t, func(_ *testing.T, j *jail, _ family) {
		// Both would carry on without this source by default. The jail has no network.
		j.write("etc/apt/sources.list.d/down.list", "deb [trusted=yes] http://127.0.0.1:1 ./\n")
		j.write("etc/apt/apt.conf.d/lab", "Acquire::Retries 0;\n")
		j.write("etc/yum.repos.d/down.repo", "[down]\nbaseurl=file:///absent\nskip_if_unavailable=1\n")
		j.sh("publish ssl=1")
		j.refuses(december, "the package indexes cannot be refreshed")

		j.sh("rm /etc/apt/sources.list.d/down.list /etc/yum.repos.d/down.repo")
		j.has(december)
	})
}

func TestANewerKernelCallsForARebootUnlessOneIsPinned(t *testing.T) {
	for name, c := range map[string]struct{ osRelease, first, next string }{
		"apt": {
			debianRelease, "publish linux-image-5.14=1 linux-image-amd64=1+linux-image-5.14 && apt-get update && apt-get install --yes linux-image-amd64",
			"publish linux-image-5.14=2 linux-image-5.15=1 linux-image-amd64=2+linux-image-5.15",
		},
		"dnf": {rockyRelease, "publish kernel=5.14 && dnf install --assumeyes kernel", "publish kernel=5.15"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newSystem(t, c.osRelease)
			j.sh(c.first + " && " + c.next)
			j.reboot()
			absent, err := j.change(december+`, "kernel": {"version": "5.14"}`).Inspect(t.Context(), j, nil)
			require.NoError(t, err)
			require.NoError(t, absent, "the pinned kernel has updates")

			assert.True(t, j.apply(january))
			assert.Equal(t, "/boot/vmlinuz-5.14 /boot/vmlinuz-5.15", j.sh("echo /boot/vmlinuz*"))
		})
	}
}

func TestKernelsAreComparedByTheirNumbers(t *testing.T) {
	j := newSystem(t, debianRelease)
	j.sh("publish ssl=1; rm /boot/vmlinuz*; cd /boot; touch vmlinuz-0-rescue-9f vmlinuz-5.14.0-427.el9.x86_64 vmlinuz-5.14.0-427.13.1.el9_4.x86_64")
	j.write("proc/sys/kernel/osrelease", "5.14.0-427.13.1.el9_4.x86_64\n")
	j.has(december)
	j.write("proc/sys/kernel/osrelease", "5.14.0-427.el9.x86_64\n")
	_ = j.lacks(january, "the kernel 5.14.0-427.13.1 is installed")
}

func TestAKernelThatIsReplacedUnderItsReleaseCallsForAReboot(t *testing.T) {
	j := newSystem(t, debianRelease)
	j.sh("publish linux-image-5.14=1 && apt-get update && apt-get install --yes linux-image-5.14 && publish linux-image-5.14=2")
	assert.True(t, j.apply(december))
}

func TestUpdatesKeepToTheSystemsOwnPins(t *testing.T) {
	j := newSystem(t, debianRelease)
	j.write("etc/apt/preferences", "Package: ptp\nPin: version 1\nPin-Priority: 1001\n\nPackage: kubelet\nPin: version 2\nPin-Priority: 1001\n")
	j.write("etc/apt/preferences.d/ssl", "Package: ssl\nPin: version 1\nPin-Priority: 1001\n")
	j.sh("publish ptp=1 ssl=1 kubelet=1 && apt-get update && apt-get install --yes ptp ssl kubelet && publish ptp=2 ssl=2 kubelet=2")
	j.has(december)
}

func TestAnUpdateThatWasCutShortIsFinished(t *testing.T) {
	j := newSystem(t, debianRelease)
	j.sh("publish ssl=1 && apt-get update && apt-get install --yes ssl && publish ssl=2+zlib zlib=1")
	_ = j.lacks(december, "apt has updates to install")
	j.sh("dpkg --unpack /repository/ssl_2_all.deb")
	j.converge(december)
	assert.Equal(t, "ssl:2 zlib:1", j.sh("dpkg --audit; "+versions))
}

func TestUpdatesAreDownloadedBeforeTheDrain(t *testing.T) {
	eachFamily(t, func(t *testing.T, j *jail, f family) {
		j.sh("publish ssl=1 && " + f.install + "ssl && publish ssl=2")
		j.sh("sed -i 's|file:/*repository|http://127.0.0.1:8000|' /etc/apt/sources.list /etc/yum.repos.d/lab.repo")
		// The server, and the loopback that it brings up in the jail's own network, last only as long as the preparation.
		j.write("serve.py", `import fcntl, functools, http.server, socket, socketserver, struct, subprocess, sys, threading
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
server = socketserver.TCPServer(("127.0.0.1", 8000), functools.partial(http.server.SimpleHTTPRequestHandler, directory="/repository"))
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call(["sh", "/download"]))
`)
		download, _ := j.change(december).Download()
		j.write("download", download.Run)
		assert.Equal(t, "ssl:1", j.sh("python3 /serve.py >&2 && { "+versions+"; }"))
		j.sh(j.change(december).Run)
		assert.Equal(t, "ssl:2", j.sh(versions))
	})
}
