// Package vmlab is a Kubernetes cluster whose one node is a Debian virtual machine
// under QEMU's emulation, with real kernels, GRUB and an SR-IOV network card.
//
// Building its image needs root. The machine reaches only the API server.
package vmlab

import (
	"archive/tar"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const (
	// NodeName is that of the machine, and Interface that of its card, which has 7 virtual functions at most.
	NodeName  = "vm"
	Interface = "pf0"
	// SparePackage is one that its apt offers, and that is not installed.
	SparePackage = "tree"

	apiServer = "10.0.2.100:6443"
	patience  = 15 * time.Minute
)

var (
	//go:embed image.sh
	imageScript string
	//go:embed rootfs
	rootfs embed.FS
)

// Lab is the running cluster.
type Lab struct {
	Cluster *lab.Cluster
	// GenericKernel runs at first. RealtimeKernel is in the package "linux-image-" and its release.
	GenericKernel, RealtimeKernel string

	login      sshd.Login
	sshAddress string
	qemu       *daemon.Daemon
}

// New returns once the node is Ready. The lab stops when the test ends.
func New(t testing.TB) *Lab {
	t.Helper()
	if os.Geteuid() != 0 {
		lab.Require(t, errors.New("the virtual machine's image needs root"))
	}
	image, err := toolchain.BuiltRoot(t.Context(), "vm", imageScript)
	lab.Require(t, err)
	release := func(name string) string {
		text, err := os.ReadFile(filepath.Join(image, name))
		require.NoError(t, err)
		return strings.TrimSpace(string(text))
	}
	l := &Lab{Cluster: lab.Private(t), GenericKernel: release("generic"), RealtimeKernel: release("rt")}
	require.NoError(t, l.furnish(t.Context(), image))
	lab.Require(t, l.powerOn(t.Context(), image))
	t.Cleanup(l.qemu.Stop)
	lab.Require(t, l.awaitBoot(t.Context(), ""))
	return l
}

func (l *Lab) path(name string) string { return filepath.Join(l.Cluster.Dir, name) }

// furnish writes the second disk.
func (l *Lab) furnish(ctx context.Context, image string) (err error) {
	root := l.path("rootfs")
	kubeletPath, pathErr := toolchain.Path(ctx, "kubelet")
	kubelet, readErr := os.ReadFile(kubeletPath)
	kubeconfig, err := clientcmd.LoadFromFile(l.Cluster.Kubeconfig)
	if err := errors.Join(pathErr, readErr, err, os.CopyFS(l.Cluster.Dir, rootfs), os.Mkdir(filepath.Join(root, "opt"), 0o755)); err != nil {
		return err
	}
	for _, cluster := range kubeconfig.Clusters {
		cluster.Server, cluster.TLSServerName = "https://"+apiServer, "localhost"
	}
	l.login, err = sshd.InstallKeys(filepath.Join(root, "etc/ssh"))
	if err := errors.Join(
		err,
		clientcmd.WriteToFile(*kubeconfig, filepath.Join(root, "etc/kubernetes/kubeconfig")),
		os.WriteFile(filepath.Join(root, "opt/kubelet"), kubelet, 0o755),
		reallab.WriteImages(ctx, filepath.Join(root, "images.tar"), filepath.Join(image, "busybox")),
	); err != nil {
		return err
	}
	disk, err := os.Create(l.path("furniture.tar"))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(disk)
	return errors.Join(archive.AddFS(os.DirFS(root)), archive.Close(), disk.Close())
}

func (l *Lab) powerOn(ctx context.Context, image string) error {
	port, err := lab.FreePort()
	if err != nil {
		return err
	}
	l.sshAddress = fmt.Sprintf("127.0.0.1:%d", port)
	// QEMU runs this for each connection.
	forward := filepath.Join(image, "busybox") + " nc " + strings.Replace(strings.TrimPrefix(l.Cluster.Host, "https://"), ":", " ", 1)
	usr := filepath.Join(image, "qemu/usr")
	libraries := filepath.Join(usr, "lib/x86_64-linux-gnu")
	cmd := exec.CommandContext(ctx, filepath.Join(libraries, "ld-linux-x86-64.so.2"), "--library-path", libraries,
		filepath.Join(usr, "bin/qemu-system-x86_64"), "-L", filepath.Join(usr, "share/qemu"), "-L", filepath.Join(usr, "share/seabios"),
		"-accel", "tcg,thread=multi", "-M", "q35", "-cpu", "qemu64,+pdpe1gb", "-smp", "2", "-m", "4096",
		"-nodefaults", "-display", "none", "-serial", "stdio",
		"-device", "intel-iommu,intremap=on",
		"-drive", "if=virtio,format=raw,snapshot=on,file="+filepath.Join(image, "disk.img"),
		"-drive", "if=virtio,format=raw,readonly=on,file="+l.path("furniture.tar"),
		"-netdev", fmt.Sprintf("user,id=uplink,restrict=on,hostfwd=tcp:%s-10.0.2.15:22,guestfwd=tcp:%s-cmd:%s", l.sshAddress, apiServer, forward),
		"-device", "virtio-net-pci,netdev=uplink,romfile=",
		"-device", "pcie-root-port,id=slot1,slot=1", "-netdev", "hubport,id=nowhere,hubid=1", "-device", "igb,bus=slot1,netdev=nowhere,romfile=",
	)
	cmd.Env = []string{"QEMU_MODULE_DIR=" + filepath.Join(libraries, "qemu"), "TMPDIR=" + l.Cluster.Dir}
	l.qemu, err = daemon.Start(cmd, l.path("qemu.log"))
	return err
}

func (l *Lab) awaitBoot(ctx context.Context, oldBootID string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return l.qemu.Await(ctx, func(ctx context.Context) error {
		node, err := l.Cluster.Client.CoreV1().Nodes().Get(ctx, NodeName, metav1.GetOptions{})
		if err == nil && (node.Status.NodeInfo.BootID == oldBootID || !lab.NodeUp(node)) {
			err = errors.New("the node has not come up")
		}
		return err
	})
}

// Run runs a shell command on the machine over SSH, and returns all its output without the space around it.
func (l *Lab) Run(ctx context.Context, command string) (string, error) {
	output, err := l.login.Run(ctx, l.sshAddress, command)
	return strings.TrimSpace(output), err
}

// Reboot returns once the node is Ready again.
func (l *Lab) Reboot(ctx context.Context) error {
	bootID, err := l.Run(ctx, "cat /proc/sys/kernel/random/boot_id; systemd-run --quiet --on-active=1 systemctl reboot")
	if err != nil {
		return err
	}
	return l.awaitBoot(ctx, bootID)
}
