package controlplane

import (
	"embed"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/installer"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
)

// questionTimeout bounds a script that only reads.
const questionTimeout = time.Minute

//go:embed scripts
var scripts embed.FS

func script(name string, env map[string]string, timeout time.Duration, arguments ...string) host.Command {
	frame, _ := scripts.ReadFile("scripts/frame.sh")
	body, _ := scripts.ReadFile("scripts/" + name + ".sh") // Each is there, as the tests show.
	return host.Command{Script: "set -- " + shellescape.QuoteCommand(arguments) + "\n" + string(frame) + string(body), Env: env, Timeout: timeout}
}

// installation installs the kubeadm of the first release, once it has downloaded that of each.
func installation(hops []kubeversion.Release) host.Command {
	lines := []string{installer.Script, installer.Kubernetes, `KIND="the built-in installation"
find_family
[ "$family" != other ] && is_installed kubeadm || [ -e /var/lib/dpkg/info/kubeadm.list ] || refuse "kubeadm is not from apt or dnf: set commands.install"`}
	for _, hop := range hops {
		lines = append(lines, "fetch_kubernetes "+hop.String()+" kubeadm")
	}
	return host.Command{Script: strings.Join(append(lines, "install_kubernetes "+hops[0].String()+" kubeadm"), "\n"), Timeout: builtinTimeout}
}
