package site

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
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

// SystemPath is the PATH of a machine, and of its containers.
const SystemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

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

// MachineSpec describes a machine. Its /usr/local/sbin/init gets the name and the role, and the machine boots again whenever that ends.
type MachineSpec struct {
	Name, Role string
	// Index gives it its addresses, and is from 0 to 255.
	Index int
	// Layers are the directories of its root, the uppermost first.
	Layers []string
	// Tools is a directory that it sees at /opt/kubernetes.
	Tools string
}

// Machine is a tree of processes with its own root and network. Its directory
// and its network last across reboots.
type Machine struct {
	// Dir holds its /var.
	Dir     string
	Network *namespace.Network

	site *Site
	env  []string
	// terminated keeps it from booting again.
	terminated atomic.Bool

	mu    sync.Mutex
	init  *daemon.Daemon
	boots int
	// crash is why the machine is down for good.
	crash error
}

// StartMachine returns as the machine begins to boot.
func (s *Site) StartMachine(spec MachineSpec) (m *Machine, err error) {
	id := spec.Role + "-" + spec.Name
	cgroups, addresses := s.cgroups.child(id), addressesOf(spec.Index)
	m = &Machine{Dir: filepath.Join(s.Dir, id), site: s, env: []string{
		"PATH=" + SystemPath,
		"CGROUPS=" + strings.Join(cgroups.dirs(), " "),
		"HIERARCHIES=" + strings.Join(cgroups.hierarchies(), " "),
		"LAYERS=" + strings.Join(spec.Layers, ":"),
		"TOOLS=" + spec.Tools,
		"MACHINE_NAME=" + spec.Name,
		"MACHINE_ROLE=" + spec.Role,
		"MACHINE_IP=" + addresses.machine,
		"POD_RANGE=" + addresses.podRange,
		"LAB_RANGE=" + labRange,
	}}
	if m.Network, err = namespace.NewNetwork(s.Lifetime); err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(m.Dir, 0o755), cgroups.create(), attach(s.Router, m.Network, spec.Index)); err != nil {
		return nil, fmt.Errorf("building machine %s: %w", id, err)
	}
	if err := m.boot(s.Lifetime); err != nil {
		return nil, err
	}
	s.running.Go(func() {
		err := m.bootAfterEachShutdown(s.Lifetime)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.crash = fmt.Errorf("machine %s is down: %w", id, err)
	})
	return m, nil
}

// Forward returns a loopback address on the host that leads to a port of the machine's own loopback.
func (m *Machine) Forward(port int) (string, error) {
	return namespace.Forward(m.site.Lifetime, func(net.Conn) (net.Conn, error) {
		return m.Network.Dial(m.site.Lifetime, "tcp", fmt.Sprint("127.0.0.1:", port))
	})
}

// CutPower ends all its processes, and it boots again.
func (m *Machine) CutPower() {
	running, _, _ := m.state()
	running.Stop()
}

// Terminate cuts its power for good.
func (m *Machine) Terminate() {
	m.terminated.Store(true)
	m.CutPower()
}

// Boots counts the boots that have begun: it is 1 until the first reboot.
func (m *Machine) Boots() int {
	_, boots, _ := m.state()
	return boots
}

// Crash is why the machine is down for good, or nil.
func (m *Machine) Crash() error {
	_, _, crash := m.state()
	return crash
}

func (m *Machine) boot(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "sh", "-ec", enterScript, "enter", bootScript)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = m.Dir, m.env, []*os.File{m.Network.File}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC,
	}
	started, err := daemon.Start(cmd, filepath.Join(m.Dir, "console.log"))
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
func (m *Machine) bootAfterEachShutdown(ctx context.Context) error {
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

func (m *Machine) state() (init *daemon.Daemon, boots int, crash error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.init, m.boots, m.crash
}

// Logs quotes the end of the console's log, and of those of some services.
func (m *Machine) Logs(services ...string) string {
	var text strings.Builder
	text.WriteString("console.log:\n" + daemon.Tail(filepath.Join(m.Dir, "console.log")))
	for _, service := range services {
		text.WriteString("\n" + service + ".log:\n" + daemon.Tail(filepath.Join(m.Dir, "var", "log", service+".log")))
	}
	return text.String()
}

// UnpackLayer copies an embedded directory named rootfs into dir.
func UnpackLayer(dir string, rootfs fs.FS) error {
	if err := os.CopyFS(dir, rootfs); err != nil {
		return err
	}
	// Embedded files have no modes.
	programs, err := fs.Glob(rootfs, "rootfs/usr/local/sbin/*")
	for _, program := range programs {
		err = errors.Join(err, os.Chmod(filepath.Join(dir, program), 0o755))
	}
	return err
}
