package nodeconfig

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	debianRelease = "ID=debian\n"
	rockyRelease  = "ID=rocky\nID_LIKE=\"rhel centos fedora\"\nVERSION_ID=9\n"

	ourFiles = "find /etc /var -path '*terraform-provider-upgrade*'"
)

// jail is a root directory with plain files for /proc and /sys, and a stand-in for grubby.
// Real kernels and GRUB are tested on a virtual machine.
type jail struct {
	t    *testing.T
	root string
	// enter is the command that runs a script in the jail.
	enter []string
	// written is what a node's mark would say.
	written []Kind
}

// newJail has only BusyBox, and says that it is of the RHEL family.
func newJail(t *testing.T) *jail {
	t.Helper()
	t.Parallel()
	debian, err := toolchain.DebianRoot(t.Context(), "busybox-static")
	lab.Require(t, err)
	lab.Require(t, exec.CommandContext(t.Context(), "unshare", "--map-root-user", "true").Run())
	busybox, err := os.ReadFile(filepath.Join(debian, "bin/busybox"))
	require.NoError(t, err)

	j := &jail{t: t, root: t.TempDir()}
	// BusyBox would prefer its own uname.
	j.enter = []string{"--map-root-user", "--root", j.root, "/bin/sh", "-c", `uname() { /usr/local/bin/uname "$@"; }; eval "$0"`}
	j.write("bin/sh", string(busybox))
	j.write("proc/self/exe", string(busybox))
	j.furnish(rockyRelease)
	return j
}

// newSystem has the real apt, dpkg, dnf, rpm, kmod and procps, an empty package database and
// repository, and no network. It can load no module, since it lacks the capability.
func newSystem(t *testing.T, osRelease string) *jail {
	t.Helper()
	t.Parallel()
	if os.Geteuid() != 0 {
		lab.Require(t, errors.New("a jail with real package managers needs root"))
	}
	debian, err := toolchain.DebianRoot(t.Context(), "apt", "apt-utils", "bash", "coreutils", "createrepo-c", "dash", "diffutils", "dnf",
		"dnf-plugins-core", "findutils", "grep", "gzip", "kmod", "libc-bin", "mawk", "procps", "rpm", "sed", "util-linux")
	lab.Require(t, err)

	dir := t.TempDir()
	j := &jail{t: t, root: filepath.Join(dir, "upper")}
	j.enter = []string{"--mount", "--net", "--pid", "--kill-child", "--wd", dir, "sh", "-ec", `mkdir -p root work
		mount -t overlay -o "lowerdir=$0,upperdir=upper,workdir=work" overlay root
		for device in null urandom; do touch root/dev/$device; mount --bind /dev/$device root/dev/$device; done
		exec env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
			setpriv --bounding-set=-sys_boot,-sys_module,-sys_admin chroot root sh -c "$1"`, debian}
	j.furnish(osRelease)
	for name, content := range map[string]string{
		"etc/passwd": "root:x:0:0::/root:/bin/sh\n", "etc/group": "root:x:0:\n", "var/lib/dpkg/status": "",
		"etc/dpkg/dpkg.cfg.d/lab":    "force-unsafe-io\n",
		"etc/apt/sources.list":       "deb [trusted=yes] file:/repository ./\n",
		"etc/yum.repos.d/lab.repo":   "[lab]\nname=lab\nbaseurl=file:///repository\ngpgcheck=0\nskip_if_unavailable=1\n",
		"etc/dnf/plugins/local.conf": "[main]\nenabled=0\n",
		"etc/dnf/vars/releasever":    "9\n",
	} {
		j.write(name, content)
	}
	j.sh("ln -s mawk /usr/bin/awk; mkdir -p /var/lib/dpkg/updates /var/log/apt; chmod 1777 /tmp")
	if osRelease != debianRelease {
		j.sh("ln -sf bash /bin/sh")
	}
	return j
}

func (j *jail) furnish(osRelease string) {
	for _, tool := range []string{"grubby", "uname", "publish"} {
		script, err := os.ReadFile("testdata/" + tool)
		require.NoError(j.t, err)
		j.write("usr/local/bin/"+tool, string(script))
	}
	for name, content := range map[string]string{
		"dev/null": "", "run/.keep": "", "tmp/.keep": "", "var/.keep": "", "etc/os-release": osRelease,
		"proc/sys/vm/swappiness": "60\n", "proc/sys/kernel/osrelease": "5.14\n", "proc/1/.keep": "",
		"boot/vmlinuz-5.14": "", "boot/default": "/boot/vmlinuz-5.14\n", "boot/tuned_params": "",
		"boot/args": "ro hugepages=4 quiet\n", "proc/cmdline": "ro hugepages=4 quiet\n",
	} {
		j.write(name, content)
	}
}

func (j *jail) write(name, content string) {
	path := filepath.Join(j.root, name)
	require.NoError(j.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(j.t, os.WriteFile(path, []byte(content), 0o755))
}

// Run implements host.Host.
func (j *jail) Run(ctx context.Context, command host.Command) (host.Result, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "unshare", append(j.enter, "export PATH=/usr/local/bin:$PATH; "+command.Script)...)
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

// config is that of one function with these fields.
func (j *jail) config(fields string) Config { return merged(j.t, `"upf": {`+fields+`}`) }

func (j *jail) change(fields string) Change { return j.config(fields).Changes[0] }

// apply makes the changes, and reports whether they ask for a reboot.
func (j *jail) apply(fields string) bool {
	j.t.Helper()
	config := j.config(fields)
	for _, change := range config.After(j.written).Changes {
		if download, ok := change.Download(); ok {
			j.sh(download.Run)
		}
		j.sh(change.Run)
	}
	j.written = config.Kinds()
	return j.isRebootRequested()
}

func (j *jail) isRebootRequested() bool {
	return j.sh("if "+RebootRequested+"; then echo yes; fi") == "yes"
}

// reboot also touches /proc/1, from which dnf takes the time of the boot.
func (j *jail) reboot() {
	j.sh(`echo $(cat /boot/args /boot/tuned_params) >/proc/cmdline; sed 's/.*vmlinuz-//' /boot/default >/proc/sys/kernel/osrelease
		rm -f /run/reboot-required /run/terraform-provider-upgrade.*; touch /proc/1`)
}

// converge makes the changes, reboots if they ask for it, and demands their proof.
func (j *jail) converge(fields string) {
	j.t.Helper()
	if j.apply(fields) {
		j.reboot()
	}
	j.has(fields)
}

// inspect gives the first answer that is not a pass.
func (j *jail) inspect(fields string) (absent, err error) {
	for _, change := range j.config(fields).Changes {
		if absent, err = change.Inspect(j.t.Context(), j, map[string]string{"UPGRADE_NODE": "w3"}); absent != nil || err != nil {
			break
		}
	}
	return absent, err
}

func (j *jail) has(fields string) {
	j.t.Helper()
	absent, err := j.inspect(fields)
	require.NoError(j.t, errors.Join(absent, err))
}

func (j *jail) lacks(fields, reason string) error {
	j.t.Helper()
	absent, err := j.inspect(fields)
	require.NoError(j.t, err)
	require.ErrorContains(j.t, absent, reason)
	return absent
}

// refuses demands that of both the check and the preparation, since either may be all that precedes a drain.
func (j *jail) refuses(fields, cause string) {
	j.t.Helper()
	_, err := j.inspect(fields)
	require.True(j.t, step.IsFailure(err), "want a Failure, got %v", err)
	require.ErrorContains(j.t, err, "Cannot use "+j.change(fields).Name+" on node w3")
	require.ErrorContains(j.t, err, cause)

	download, _ := j.change(fields).Download()
	result, err := j.Run(j.t.Context(), download.Command(nil))
	require.NoError(j.t, err)
	require.ErrorContains(j.t, result.Err(), cause)
}
