package reallab

import (
	"context"
	"embed"
	"errors"
	"os"
	"path/filepath"

	"terraform.local/terraform-provider-upgrade/internal/lab/site"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// packages are all that a node has. There is no systemd, and nothing of the host's.
var packages = []string{
	"base-files", "bash", "dash", "coreutils", "diffutils", "findutils", "grep", "mawk", "sed", "mount", "util-linux", "procps",
	"busybox-static", "openssh-server", "containerd", "runc", "containernetworking-plugins", "iptables", "conntrack",
}

//go:embed rootfs
var rootfs embed.FS

// system is the read-only part of every machine's root.
type system struct {
	// layers are directories, the uppermost first.
	layers []string
	// tools holds kubelet and kube-proxy.
	tools string
}

func (l *Lab) installSystem(ctx context.Context) error {
	debian, err := toolchain.DebianRoot(ctx, packages...)
	if err != nil {
		return err
	}
	kubelet, err := toolchain.Path(ctx, "kubelet")
	if err != nil {
		return err
	}
	layer := filepath.Join(l.site.Dir, "rootfs")
	l.system = system{layers: []string{layer, debian}, tools: filepath.Dir(kubelet)}

	if err := site.UnpackLayer(l.site.Dir, rootfs); err != nil {
		return err
	}
	if l.SSH, err = sshd.InstallKeys(filepath.Join(layer, "etc/ssh")); err != nil {
		return err
	}
	return errors.Join(
		os.Link(l.Cluster.Kubeconfig, filepath.Join(layer, "etc/kubernetes/kubeconfig")),
		WriteImages(ctx, filepath.Join(layer, "images.tar"), filepath.Join(debian, "bin/busybox")),
	)
}
