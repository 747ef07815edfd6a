package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	sctp        = `"kernel_modules": {"sctp": {}}`
	modulesUnit = "/etc/systemd/system/sysinit.target.wants/terraform-provider-upgrade-modules.service"
)

// withSCTP gives the system a module that is loaded, and that modprobe knows of.
func withSCTP(j *jail) {
	j.write("sys/module/sctp/.keep", "")
	j.write("lib/modules/5.14/modules.builtin", "")
	j.write("usr/local/bin/modprobe", "#!/bin/sh\nexec /sbin/modprobe --set-version 5.14 --dry-run \"$@\"\n")
}

func TestABlacklistedModuleIsLoadedAtEachBoot(t *testing.T) {
	j := newSystem(t, rockyRelease)
	withSCTP(j)
	j.write("etc/modprobe.d/sctp-blacklist.conf", "blacklist sctp\n")
	j.converge(sctp)
	assert.Equal(t, "ExecStart=-/usr/local/bin/modprobe -a sctp", j.sh("grep ExecStart "+modulesUnit))

	// An earlier release wrote no unit.
	j.sh("rm " + modulesUnit)
	require.ErrorIs(t, j.lacks(sctp, "the module sctp is blacklisted"), ErrTransient)
	j.sh("rm /etc/modprobe.d/sctp-blacklist.conf")
	j.has(sctp)

	j.converge(sctp)
	j.apply("")
	assert.Empty(t, j.sh(ourFiles))
}

func TestAModuleThatCannotLoadIsRefused(t *testing.T) {
	j := newSystem(t, rockyRelease)
	withSCTP(j)
	j.write("etc/modprobe.d/hardening.conf", "install sctp /bin/false\n")
	j.refuses(sctp, `modprobe.d forbids the module sctp, with "install sctp /bin/false"`)

	j.write("etc/modprobe.d/hardening.conf", "install sctp /sbin/modprobe --ignore-install sctp || true\n")
	j.write("proc/cmdline", "ro module_blacklist=dccp,sctp\n")
	j.refuses(sctp, "the kernel argument module_blacklist=dccp,sctp forbids the module sctp")

	j.write("proc/cmdline", "ro module_blacklist=sctp_diag\n")
	j.converge(sctp)
}

// withBroadcomCard gives the system a card that forgets each count while its link is down, as bnxt_en does.
func withBroadcomCard(j *jail) {
	j.write("sys/class/net/ens1/device/sriov_totalvfs", "8\n")
	j.write("usr/local/bin/systemctl", "#!/bin/sh\n")
	j.write("usr/local/bin/ip", `#!/bin/sh
		cd /sys/class/net/ens1/device && [ "$*" = "link set dev ens1 up" ] && rm sriov_numvfs && echo 0 >sriov_numvfs`)
	j.sh("ln -s /dev/null /sys/class/net/ens1/device/sriov_numvfs")
}

func TestVirtualFunctionsAreMadeWithTheLinkUp(t *testing.T) {
	j := newSystem(t, debianRelease)
	withBroadcomCard(j)
	const functions = `"sriov": {"ens1": {"vfs": 4}}`
	assert.True(t, j.apply(functions))
	j.sh("sh /etc/terraform-provider-upgrade/sriov.sh")
	j.has(functions)
}

func TestPhotonGetsWhatNeedsOnlySystemd(t *testing.T) {
	j := newSystem(t, "ID=photon\n")
	withSCTP(j)
	withBroadcomCard(j)
	j.write("run/systemd/system/.keep", "")
	const wanted = sctp + `, "sysctls": {"vm.swappiness": "10"}, "sriov": {"ens1": {"vfs": 4}}`
	j.apply(wanted)
	j.sh("sh /etc/terraform-provider-upgrade/sriov.sh")
	j.has(wanted)

	j.refuses(`"packages": ["ptp"]`, `This system is "photon"`)
	j.write("sys/module/sctp/parameters/no_checksums", "N\n")
	j.write("usr/local/bin/lsinitrd", "#!/bin/sh\necho usr/lib/modules/5.14/kernel/net/sctp/sctp.ko.xz\n")
	j.refuses(`"kernel_modules": {"sctp": {"parameters": {"no_checksums": "1"}}}`, "the initramfs holds the module sctp")
}
