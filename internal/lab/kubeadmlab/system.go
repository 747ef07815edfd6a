package kubeadmlab

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"terraform.local/terraform-provider-upgrade/internal/lab/reallab"
	"terraform.local/terraform-provider-upgrade/internal/lab/site"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// The releases that a lab can have packages and images for.
const (
	V132 = "1.32.3"
	V133 = "1.33.4"
	V134 = "1.34.3"
)

// etcdTag is the same for every release, and is the version in Debian 13.
const etcdTag = "3.5.16-0"

//go:embed image.sh
var imageScript string

//go:embed rootfs
var rootfs embed.FS

func buildImage(ctx context.Context, releases []string) (string, error) {
	var programs []string
	for _, release := range releases {
		bin, err := toolchain.Extra(ctx, "kubernetes-server="+release, "kubernetes-node="+release, "kubernetes-client="+release)
		if err != nil {
			return "", err
		}
		programs = append(programs, release+"="+bin)
	}
	return toolchain.BuiltRoot(ctx, "kubeadm", fmt.Sprintf("RELEASES=%s ETCD_TAG=%s\n%s", shellescape.Quote(strings.Join(programs, " ")), etcdTag, imageScript))
}

// installSystem makes the layer that holds the lab's own files, and returns what every machine boots.
func (l *Lab) installSystem(ctx context.Context) (system site.MachineSpec, err error) {
	image, err := buildImage(ctx, l.spec.Releases)
	if err != nil {
		return system, err
	}
	layer := filepath.Join(l.site.Dir, "rootfs")
	if err := site.UnpackLayer(l.site.Dir, rootfs); err != nil {
		return system, err
	}
	if l.SSH, err = sshd.InstallKeys(filepath.Join(layer, "etc/ssh")); err != nil {
		return system, err
	}
	return site.MachineSpec{Layers: []string{layer, filepath.Join(image, "root")}, Tools: filepath.Join(image, "tools")}, errors.Join(
		os.WriteFile(filepath.Join(layer, "etc/load-balancer"), []byte(site.Address(balancerIndex)), 0o644),
		reallab.WriteImages(ctx, filepath.Join(layer, "images.tar"), filepath.Join(image, "root/usr/bin/busybox")),
	)
}
