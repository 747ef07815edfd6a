package reallab

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

const (
	roleNode   = "node"
	roleClient = "client"
	systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
)

// enterScript joins the cgroups before it makes them the root of a cgroup
// namespace. Descriptor 3 is the network namespace, and $1 is bootScript.
// The last boot's cgroups are removed, as each would delay kubelet by seconds.
const enterScript = `for dir in $CGROUPS; do
	find "$dir" -mindepth 1 -type d -delete || true
	echo 0 >"$dir/cgroup.procs"
done
exec nsenter --net=/proc/self/fd/3 unshare --cgroup sh -c "exec 3<&-; $1"`

//go:embed boot.sh
var bootScript string

// machine is a tree of processes with its own root and network. Its directory
// and its network last across reboots.
type machine struct {
	dir       string
	addresses addresses
	network   *namespace.Network
	env       []string
	// terminated keeps it from booting again.
	terminated atomic.Bool

	mu    sync.Mutex
	init  *daemon.Daemon
	boots int
	// crash is why the machine is down for good.
	crash error
}

func (l *Lab) startMachine(name, role string, index int) (m *machine, err error) {
	id := role + "-" + name
	cgroups := l.cgroups.child(id)
	m = &machine{dir: filepath.Join(l.dir, id), addresses: addressesOf(index)}
	m.env = []string{
		"PATH=" + systemPath,
		"CGROUPS=" + strings.Join(cgroups.dirs(), " "),
		"HIERARCHIES=" + strings.Join(cgroups.hierarchies(), " "),
		"LAYERS=" + strings.Join(l.system.layers, ":"),
		"TOOLS=" + l.system.tools,
		"MACHINE_NAME=" + name,
		"MACHINE_ROLE=" + role,
		"MACHINE_IP=" + m.addresses.machine,
		"POD_RANGE=" + m.addresses.podRange,
		"LAB_RANGE=" + labRange,
	}
	if m.network, err = namespace.NewNetwork(l.lifetime); err != nil {
		return nil, err
	}
	if err := errors.Join(
		os.MkdirAll(m.dir, 0o755),
		cgroups.create(),
		attach(l.router, m.network, index),
		l.forwardAPIServer(m.network),
	); err != nil {
		return nil, fmt.Errorf("building machine %s: %w", id, err)
	}
	if err := m.boot(l.lifetime); err != nil {
		return nil, err
	}
	l.background.Go(func() {
		err := m.bootAfterEachShutdown(l.lifetime)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.crash = fmt.Errorf("machine %s is down: %w", id, err)
	})
	return m, nil
}

func (m *machine) boot(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "sh", "-ec", enterScript, "enter", bootScript)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = m.dir, m.env, []*os.File{m.network.File}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC,
	}
	started, err := daemon.Start(cmd, filepath.Join(m.dir, "console.log"))
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.init = started
	m.boots++
	return nil
}

// bootAfterEachShutdown returns once ctx has ended the machine, or a boot has failed.
func (m *machine) bootAfterEachShutdown(ctx context.Context) error {
	for {
		running, _, _ := m.state()
		if err := running.Wait(); err != nil || m.terminated.Load() {
			return cmp.Or(err, errors.New("it was terminated"))
		}
		if err := m.boot(ctx); err != nil {
			return err
		}
	}
}

func (m *machine) state() (init *daemon.Daemon, boots int, crash error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.init, m.boots, m.crash
}

// logs quotes the end of the console's log, and of those of some services.
func (m *machine) logs(services ...string) string {
	var text strings.Builder
	text.WriteString("console.log:\n" + daemon.Tail(filepath.Join(m.dir, "console.log")))
	for _, service := range services {
		text.WriteString("\n" + service + ".log:\n" + daemon.Tail(filepath.Join(m.dir, "var", "log", service+".log")))
	}
	return text.String()
}
