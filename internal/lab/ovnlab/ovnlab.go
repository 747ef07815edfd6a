// Package ovnlab is an OVN deployment on Debian hosts with real systemd, dpkg
// and sshd. It needs root on Debian or Ubuntu.
//
// Each host is a set of namespaces with a root file system of its own. Their
// networks have no way out: this process carries the SSH connections to them.
package ovnlab

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// The hosts start at OldVersion. Their apt also offers NewVersion, in two builds.
const (
	OldVersion = "23.03.1"
	NewVersion = "25.03.0"

	// patience bounds every wait of the lab's own. It allows for a busy machine.
	patience = 3 * time.Minute
)

var (
	//go:embed image.sh
	imageScript string
	//go:embed rootfs
	rootfs embed.FS

	// switches are the two networks that join the hosts. Tunnels use the second.
	switches = []string{"management", "underlay"}
)

// Spec describes a deployment.
type Spec struct {
	// Central is 1 for standalone databases, and more for raft.
	Central int
	Chassis int
	// Colocated makes each central host a chassis too, besides the others.
	Colocated bool
	// Flows is the least number of OpenFlow flows on each chassis.
	Flows int
}

// Lab is a running deployment.
type Lab struct {
	// Central hosts are named ctl1, ctl2 and so on, and the other chassis hv1, hv2.
	Central, Chassis []*Host
	SSH              sshd.Login

	dir, image, cgroup string
	janitor            *daemon.Janitor
	fabric             *namespace.Network
	hosts              []*Host

	lifetime context.Context
	end      context.CancelFunc
}

// New starts a lab that stops when the test ends. Without one, the test is
// skipped, or fails under CI=true.
func New(t testing.TB, spec Spec) *Lab {
	t.Helper()
	l, err := Start(t.Context(), spec)
	lab.Require(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(l.controllerLogs())
		}
		require.NoError(t, l.Stop())
	})
	return l
}

// Start returns once every chassis has programmed the topology. ctx bounds only
// the start; the lab runs until [Lab.Stop], or until this process ends.
func Start(ctx context.Context, spec Spec) (l *Lab, err error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("OVN hosts need root")
	}
	l = &Lab{}
	if l.image, err = toolchain.BuiltRoot(ctx, "ovn", imageScript); err != nil {
		return nil, err
	}
	parent, err := ownCgroup()
	if err != nil {
		return nil, err
	}
	if l.dir, err = os.MkdirTemp("", "ovnlab-"); err != nil {
		return nil, err
	}
	l.cgroup = filepath.Join(parent, filepath.Base(l.dir))
	const sweep = `rm -rf "$1" && { [ ! -d "$2" ] || find "$2" -type d -delete; }`
	if l.janitor, err = daemon.StartJanitor(sweep, l.dir, l.cgroup); err != nil {
		return nil, errors.Join(err, os.Remove(l.dir))
	}
	l.lifetime, l.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := l.start(ctx, spec); err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return l, nil
}

func (l *Lab) start(ctx context.Context, spec Spec) (err error) {
	if err := os.CopyFS(l.dir, rootfs); err != nil {
		return err
	}
	if l.SSH, err = sshd.InstallKeys(filepath.Join(l.dir, "rootfs/etc/ssh")); err != nil {
		return err
	}
	if l.fabric, err = namespace.NewNetwork(l.lifetime); err != nil {
		return err
	}
	for _, name := range switches {
		bridge := &netlink.Bridge{LinkAttrs: netlink.LinkAttrs{Name: name}}
		if err := l.fabric.Inside(func() error { return errors.Join(netlink.LinkAdd(bridge), netlink.LinkSetUp(bridge)) }); err != nil {
			return fmt.Errorf("making the %s switch: %w", name, err)
		}
	}
	for i := range spec.Central {
		l.Central = append(l.Central, l.addHost(fmt.Sprintf("ctl%d", i+1)))
	}
	if spec.Colocated {
		l.Chassis = slices.Clone(l.Central)
	}
	for i := range spec.Chassis {
		l.Chassis = append(l.Chassis, l.addHost(fmt.Sprintf("hv%d", i+1)))
	}
	if err := onEach(l.hosts, func(h *Host) error { return h.boot(ctx) }); err != nil {
		return err
	}
	if err := l.buildTopology(ctx, spec.Flows); err != nil {
		return fmt.Errorf("%w\n%s", err, l.controllerLogs())
	}
	return nil
}

// controllerLogs quotes the end of ovn-controller's log on each chassis.
func (l *Lab) controllerLogs() string {
	var text strings.Builder
	for _, h := range l.Chassis {
		log, _ := h.Run(l.lifetime, "tail -n 30 /var/log/ovn/ovn-controller.log") // The output says why there is none.
		fmt.Fprintf(&text, "ovn-controller on %s:\n%s\n", h.Name, log)
	}
	return text.String()
}

// Stop ends the lab's processes and removes all that it made.
func (l *Lab) Stop() error {
	l.end()
	for _, h := range l.hosts {
		if h.init != nil {
			h.init.Stop()
		}
	}
	return l.janitor.Sweep()
}

// Dir is a directory that goes with the lab.
func (l *Lab) Dir() string { return l.dir }

// ownCgroup is this process's directory in the cgroup v2 hierarchy.
func ownCgroup() (string, error) {
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return "", err
	}
	_, path, found := strings.Cut("\n"+string(memberships), "\n0::")
	for _, root := range []string{"/sys/fs/cgroup", "/sys/fs/cgroup/unified"} {
		if _, err := os.Stat(filepath.Join(root, "cgroup.controllers")); err == nil && found {
			return filepath.Join(root, strings.TrimSpace(path)), nil
		}
	}
	return "", errors.New("OVN hosts need a cgroup v2 hierarchy, alone or beside v1")
}

func onEach(hosts []*Host, work func(*Host) error) error {
	var group errgroup.Group
	for _, h := range hosts {
		group.Go(func() error { return work(h) })
	}
	return group.Wait()
}

// Eventually repeats a probe until it passes, or gives its last error.
func Eventually(ctx context.Context, probe func(context.Context) error) error {
	var last error
	if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		last = probe(ctx)
		return last == nil, nil
	}); err != nil {
		return errors.Join(err, last)
	}
	return nil
}
