package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGrubbyGetsBackTheArgumentsThatOursDisplaced(t *testing.T) {
	j := newJail(t)
	const twoSizes = `"kernel_args": ["hugepagesz=1G", "hugepages=16", "hugepagesz=2M", "hugepages=512"]`
	assert.True(t, j.apply(twoSizes))
	assert.Equal(t, "ro quiet hugepagesz=1G hugepages=16 hugepagesz=2M hugepages=512", j.sh("cat /boot/args"))
	absent, err := j.inspect(twoSizes)
	require.NoError(t, err)
	require.ErrorContains(t, absent, `found "ro hugepages=4 quiet"`)

	j.reboot()
	absent, err = j.inspect(twoSizes)
	require.NoError(t, err)
	require.NoError(t, absent)
	assert.False(t, j.apply(twoSizes), "a second run")

	assert.True(t, j.apply(""))
	assert.Equal(t, "ro quiet hugepages=4", j.sh("cat /boot/args; "+ourFiles))
}

func TestGrubbyKeepsTheSystemsArgumentsThatAddUp(t *testing.T) {
	j := newJail(t)
	const own = "ro console=tty0 console=ttyS0 rd.driver.blacklist=nouveau"
	j.write("boot/args", own+"\n")
	j.reboot()
	j.converge(`"kernel_args": ["console=ttyS1", "rd.driver.blacklist=iavf"]`)
	assert.Equal(t, own+" console=ttyS1 rd.driver.blacklist=iavf", j.sh("cat /proc/cmdline"))

	j.converge(`"kernel_args": ["console=ttyS0", "console=ttyS2"]`)
	assert.Equal(t, "ro console=tty0 rd.driver.blacklist=nouveau console=ttyS0 console=ttyS2", j.sh("cat /proc/cmdline"))

	j.apply("")
	assert.Equal(t, "ro rd.driver.blacklist=nouveau console=tty0 console=ttyS0", j.sh("cat /boot/args; "+ourFiles))
}

func TestGrubbyGetsBackAConsoleThatAnEarlierReleaseDropped(t *testing.T) {
	j := newJail(t)
	const header = "# Written by terraform-provider-upgrade, format 1.\n"
	j.write("etc/terraform-provider-upgrade/kernel_args", header+"console=ttyS1\n")
	j.write("etc/terraform-provider-upgrade/displaced_args", header+"console=tty0\n")
	j.write("boot/args", "ro console=ttyS1\n")
	j.converge(`"kernel_args": ["console=ttyS1", "nosmt"]`)
	assert.Equal(t, "ro console=tty0 console=ttyS1 nosmt", j.sh("cat /proc/cmdline"))
}

func TestWhatRunsAndIsNotTheBootDefaultIsNotProven(t *testing.T) {
	for name, c := range map[string]struct{ fields, drift, reason string }{
		"the kernel":  {`"kernel": {"version": "5.14"}`, "grubby --set-default /boot/vmlinuz-6.1", "the default kernel is /boot/vmlinuz-6.1"},
		"an argument": {`"kernel_args": ["quiet"]`, "echo ro >/boot/args", "the default boot entry lacks quiet"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJail(t)
			j.converge(c.fields)
			j.sh(c.drift)
			absent := j.lacks(c.fields, c.reason)
			require.ErrorIs(t, absent, ErrTransient)

			j.sh(j.change(c.fields).Adopt().Run)
			j.has(c.fields)
			assert.False(t, j.isRebootRequested())
		})
	}
}

func TestTheKernelIsNotProvenWhileGRUBBootsAnother(t *testing.T) {
	j := newJail(t)
	j.write("etc/os-release", "ID=debian\n")
	j.write("usr/bin/update-grub", `#!/bin/sh
		GRUB_DEFAULT=0
		for file in /etc/default/grub.d/*.cfg; do [ ! -e "$file" ] || . "$file"; done
		mkdir -p /boot/grub
		printf '%s\n' "   set default=\"$GRUB_DEFAULT\"" "submenu 'gnulinux-advanced-1' {" "menuentry 'gnulinux-5.14-advanced-1' {" >/boot/grub/grub.cfg`)
	const pinned = `"kernel": {"version": "5.14"}`
	j.converge(pinned)
	j.converge(pinned)
	assert.Contains(t, j.sh("cat /boot/grub/grub.cfg"), `default="gnulinux-advanced-1>gnulinux-5.14-advanced-1"`, "after a second run")
	j.sh("echo GRUB_DEFAULT=0 >/etc/default/grub.d/zzz.cfg; update-grub")
	require.ErrorIs(t, j.lacks(pinned, "the default entry of /boot/grub/grub.cfg is not that of 5.14"), ErrTransient)
}

func TestArgumentsThatTunedSetsToo(t *testing.T) {
	j := newJail(t)
	const tuned = "skew_tick=1 isolcpus=2-7 hugepagesz=1G hugepages=4"
	j.write("etc/tuned/bootcmdline", "# A comment.\nTUNED_BOOT_CMDLINE=\""+tuned+"\"\nTUNED_BOOT_INITRD_ADD=\"\"\n")
	j.write("boot/loader/entries/5.14.conf", "options ro $tuned_params\n")
	j.refuses(`"kernel_args": ["isolcpus=2-3"]`, "the profile of tuned sets isolcpus=2-7")

	j.write("boot/tuned_params", tuned)
	j.reboot()
	j.refuses(`"kernel_args": ["hugepagesz=1G", "hugepages=8"]`, "hugepagesz=1G hugepages=4")
	j.converge(`"kernel_args": ["isolcpus=2-7", "hugepagesz=1G", "hugepages=4", "nosmt"]`)
	assert.Equal(t, "ro quiet isolcpus=2-7 hugepagesz=1G hugepages=4 nosmt "+tuned, j.sh("cat /proc/cmdline"))

	j.converge(`"kernel_args": ["nosmt"]`)
	assert.Equal(t, "ro quiet hugepages=4 nosmt", j.sh("cat /boot/args"))
}

func TestSysctlsNeedNoReboot(t *testing.T) {
	j := newJail(t)
	assert.False(t, j.apply(`"sysctls": {"vm.swappiness": "10"}`))
	assert.False(t, j.apply(`"sysctls": {"vm.swappiness": "20"}`))
	assert.Equal(t, "20\nvm.swappiness = 20", j.sh("echo $(sysctl -n vm.swappiness); sed 1d /etc/sysctl.d/*"))
	assert.False(t, j.apply(""))
	assert.Equal(t, "60", j.sh("echo $(sysctl -n vm.swappiness); "+ourFiles))
}

func TestAChangeOfHugePagesRebootsSoThatTheKubeletSeesIt(t *testing.T) {
	j := newJail(t)
	j.write("proc/sys/vm/nr_hugepages", "0\n")
	const pages = `"sysctls": {"vm.nr_hugepages": "512"}`
	assert.True(t, j.change(pages).MayReboot())
	assert.False(t, j.change(`"sysctls": {"vm.swappiness": "10"}`).MayReboot())
	assert.True(t, j.apply(pages))
	j.reboot()
	assert.False(t, j.apply(`"sysctls": {"vm.nr_hugepages": "512", "vm.swappiness": "10"}`))
	assert.True(t, j.apply(""))
}

func TestASysctlThatTheKubeletResetsIsRefused(t *testing.T) {
	j := newJail(t)
	j.write("proc/sys/vm/overcommit_memory", "1\n")
	j.refuses(`"sysctls": {"vm/overcommit_memory": "2"}`, "the kubelet resets vm.overcommit_memory")
	j.converge(`"sysctls": {"vm.overcommit_memory": "1"}`)
}

func TestWhatNoDrainWouldMendIsRefused(t *testing.T) {
	const sysctls, arguments = `"sysctls": {"vm.swappiness": "10"}`, `"kernel_args": ["nosmt"]`
	for name, c := range map[string]struct{ fields, system, cause string }{
		"another system":            {arguments, "echo ID=flatcar ID_LIKE=coreos >/etc/os-release", `This system is "flatcar coreos": use scripts instead`},
		"an image":                  {arguments, "touch /run/ostree-booted", "use scripts instead"},
		"no installer":              {`"system_updates": {"revision": "1"}`, "true", "system_updates needs dnf, which is not installed"},
		"no systemd":                {sysctls, "echo ID=alpine >/etc/os-release", "sysctls needs systemd"},
		"a fresh /etc at each boot": {sysctls, "echo ID=cos >/etc/os-release; mkdir -p /run/systemd/system", "an /etc that keeps its files"},
		"a later format":            {sysctls, "cd /etc; mkdir terraform-provider-upgrade; echo '# Format 2.' >terraform-provider-upgrade/sysctls", "does not know"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJail(t)
			j.sh(c.system)
			j.refuses(c.fields, c.cause)
		})
	}
}

func TestARefusedKindCanBeWithdrawn(t *testing.T) {
	j := newJail(t)
	j.write("etc/os-release", "ID=flatcar\n")
	j.written = []Kind{Sysctls, KernelArgs}
	assert.False(t, j.apply(""))
}

func TestAnEmptySysctlIsSetAndRestored(t *testing.T) {
	j := newJail(t)
	j.write("proc/sys/net/ipv4/ip_local_reserved_ports", "\n")
	assert.False(t, j.apply(`"sysctls": {"net.ipv4.ip_local_reserved_ports": "2152"}`))
	assert.Equal(t, "2152", j.sh("sysctl -n net.ipv4.ip_local_reserved_ports"))
	assert.False(t, j.apply(""))
	assert.Empty(t, j.sh("cat /proc/sys/net/ipv4/ip_local_reserved_ports"))
}

func TestAnArgumentWithARivalIsNotInForce(t *testing.T) {
	j := newJail(t)
	const wanted = `"kernel_args": ["hugepagesz=1G", "hugepages=16", "console=ttyS0"]`
	j.write("proc/cmdline", "hugepagesz=1G hugepages=8 hugepagesz=1G hugepages=16 console=ttyS0\n")
	absent, err := j.inspect(wanted)
	require.NoError(t, err)
	require.ErrorContains(t, absent, "wanted the kernel arguments")

	j.write("proc/cmdline", "console=tty0 hugepagesz=1G hugepages=16 console=ttyS0\n")
	absent, err = j.inspect(wanted)
	require.NoError(t, err)
	require.ErrorIs(t, absent, ErrTransient)
}

func TestGRUBsDropInDisplacesRivals(t *testing.T) {
	j := newJail(t)
	j.write("etc/os-release", "ID=debian\n")
	j.write("usr/bin/update-grub", "#!/bin/sh\n")
	j.apply(`"kernel_args": ["hugepages=512", "rcu.x=1", "console=ttyS0"]`)
	assert.Equal(t, "console=tty0 rcuax=0 | quiet hugepages=512 rcu.x=1 console=ttyS0", j.sh(`
		GRUB_CMDLINE_LINUX="hugepagesz=1G hugepages=8 console=tty0 rcuax=0" GRUB_CMDLINE_LINUX_DEFAULT="quiet rcu.x"
		. /etc/default/grub.d/*.cfg; echo $GRUB_CMDLINE_LINUX "|" $GRUB_CMDLINE_LINUX_DEFAULT`))
}
