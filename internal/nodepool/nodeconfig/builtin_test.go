package nodeconfig

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// jail is a root directory with BusyBox, plain files for /proc, and stand-ins for
// Red Hat's tools. The Debian family is tested on a virtual machine.
type jail struct {
	t    *testing.T
	root string
	// written is what a node's mark would say.
	written []Kind
}

func newJail(t *testing.T) *jail {
	t.Helper()
	t.Parallel()
	debian, err := toolchain.DebianRoot(t.Context(), "busybox-static")
	lab.Require(t, err)
	lab.Require(t, exec.CommandContext(t.Context(), "unshare", "--map-root-user", "true").Run())
	busybox, err := os.ReadFile(filepath.Join(debian, "bin/busybox"))
	require.NoError(t, err)

	j := &jail{t: t, root: t.TempDir()}
	for _, tool := range []string{"dnf", "rpm", "grubby"} {
		script, err := os.ReadFile("testdata/rhel/" + tool)
		require.NoError(t, err)
		j.write("usr/bin/"+tool, string(script))
	}
	for name, content := range map[string]string{
		"bin/sh": string(busybox), "proc/self/exe": string(busybox), "dev/null": "", "run/.keep": "", "tmp/.keep": "",
		"etc/os-release": "ID=rocky\nID_LIKE=\"rhel centos fedora\"\n", "proc/sys/vm/swappiness": "60\n",
		"boot/vmlinuz-5.14": "", "boot/default": "/boot/vmlinuz-5.14\n",
		"boot/args": "ro hugepages=4 quiet\n", "proc/cmdline": "ro hugepages=4 quiet\n",
	} {
		j.write(name, content)
	}
	return j
}

func (j *jail) write(name, content string) {
	path := filepath.Join(j.root, name)
	require.NoError(j.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(j.t, os.WriteFile(path, []byte(content), 0o755))
}

// Run implements host.Host.
func (j *jail) Run(ctx context.Context, command host.Command) (host.Result, error) {
	var stdout, stderr bytes.Buffer
	// BusyBox would prefer its own rpm.
	script := `rpm() { /usr/bin/rpm "$@"; }; ` + command.Script
	cmd := exec.CommandContext(ctx, "unshare", "--map-root-user", "--root", j.root, "/bin/sh", "-c", script)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return host.Result{}, err
	}
	return host.Result{ExitCode: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}, nil
}

func (j *jail) sh(script string) string {
	j.t.Helper()
	result, err := j.Run(j.t.Context(), host.Command{Script: script})
	require.NoError(j.t, err)
	require.NoError(j.t, result.Err())
	return strings.TrimSpace(result.Stdout)
}

// apply makes the changes for one function's fields, and reports whether they ask for a reboot.
func (j *jail) apply(fields string) bool {
	j.t.Helper()
	config := merged(j.t, `"upf": {`+fields+`}`)
	for _, change := range config.After(j.written).Changes {
		if download, ok := change.Download(); ok {
			j.sh(download.Run)
		}
		j.sh(change.Run)
	}
	j.written = config.Kinds()
	return j.sh("if "+RebootRequested+"; then echo yes; fi") == "yes"
}

func (j *jail) reboot() { j.sh("cp /boot/args /proc/cmdline; rm -f /run/*.reboot") }

func (j *jail) inspect(fields string) (absent, err error) {
	return merged(j.t, `"upf": {`+fields+`}`).Changes[0].Inspect(j.t.Context(), j, map[string]string{"UPGRADE_NODE": "w3"})
}

const ourFiles = "find /etc -path '*terraform-provider-upgrade*'"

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

func TestGrubbyBootsTheWantedKernelUntilItIsWithdrawn(t *testing.T) {
	j := newJail(t)
	const lower = `"kernel": {"version": "4.18-rt", "packages": ["kernel-4.18-rt"]}`
	assert.True(t, j.apply(lower))
	assert.Equal(t, "/boot/vmlinuz-4.18-rt", j.sh("cat /boot/default"))
	absent, err := j.inspect(lower)
	require.NoError(t, err)
	require.ErrorContains(t, absent, "wanted the kernel 4.18-rt, found "+j.sh("uname -r"))

	j.reboot()
	assert.False(t, j.apply(""))
	assert.Equal(t, "/boot/vmlinuz-5.14", j.sh("cat /boot/default; "+ourFiles))
}

func TestSysctlsAndPackagesNeedNoReboot(t *testing.T) {
	j := newJail(t)
	assert.False(t, j.apply(`"sysctls": {"vm.swappiness": "10"}, "packages": ["tuned"]`))
	assert.False(t, j.apply(`"sysctls": {"vm.swappiness": "20"}`))
	assert.Equal(t, "20\nvm.swappiness = 20", j.sh("echo $(sysctl -n vm.swappiness); sed 1d /etc/sysctl.d/*"))
	assert.False(t, j.apply(""))
	assert.Equal(t, "60\ntuned", j.sh("echo $(sysctl -n vm.swappiness); cat /installed; "+ourFiles))
}

func TestWhatNoDrainWouldMendIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ file, content, cause string }{
		"another system": {"etc/os-release", "ID=flatcar\nID_LIKE=coreos\n", `This system is "flatcar coreos": use scripts instead`},
		"an image":       {"run/ostree-booted", "", "use scripts instead"},
		"a later format": {"etc/terraform-provider-upgrade/sysctls", "# Written by terraform-provider-upgrade, format 2.\n", "does not know"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJail(t)
			j.write(c.file, c.content)
			_, err := j.inspect(`"sysctls": {"vm.swappiness": "10"}`)
			assert.True(t, step.IsFailure(err))
			require.ErrorContains(t, err, "Cannot use sysctls on node w3")
			assert.ErrorContains(t, err, c.cause)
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
	j.write("usr/bin/apt-get", "")
	j.write("usr/bin/update-grub", "#!/bin/sh\n")
	j.apply(`"kernel_args": ["hugepages=512", "rcu.x=1", "console=ttyS0"]`)
	assert.Equal(t, "console=tty0 rcuax=0 | quiet hugepages=512 rcu.x=1 console=ttyS0", j.sh(`
		GRUB_CMDLINE_LINUX="hugepagesz=1G hugepages=8 console=tty0 rcuax=0" GRUB_CMDLINE_LINUX_DEFAULT="quiet rcu.x"
		. /etc/default/grub.d/*.cfg; echo $GRUB_CMDLINE_LINUX "|" $GRUB_CMDLINE_LINUX_DEFAULT`))
}
