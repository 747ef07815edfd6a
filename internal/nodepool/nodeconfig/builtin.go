package nodeconfig

import (
	"embed"
	"errors"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"terraform.local/terraform-provider-upgrade/internal/installer"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Kind is a requirement that needs no script of the user's. Nodes store these names.
type Kind string

// The kinds, in the order in which they are made.
const (
	Packages   Kind = "packages"
	Updates    Kind = "system_updates"
	Kernel     Kind = "kernel"
	KernelArgs Kind = "kernel_args"
	Modules    Kind = "kernel_modules"
	Sysctls    Kind = "sysctls"
	SRIOV      Kind = "sriov"
	Kubelet    Kind = "kubelet"
)

var kinds = []Kind{Packages, Updates, Kernel, KernelArgs, Modules, Sysctls, SRIOV, Kubelet}

const (
	// builtinTimeout allows for a kernel's download and its initramfs.
	builtinTimeout = 30 * time.Minute
	// transientExitCode is that of a check that finds the change, and not what would make it last.
	transientExitCode = 4
	// lackingExitCode is that of a check that does not find the change. No failing command gives it.
	lackingExitCode = 5

	// RebootRequested exits with 0 if a built-in change has asked for a reboot since the node booted.
	RebootRequested = "[ -e /run/terraform-provider-upgrade.reboot ]"
)

// ErrTransient is why a node lacks a built-in change that is in force. [Change.Adopt] mends that.
var ErrTransient = errors.New("it would not outlast a reboot")

//go:embed scripts
var scripts embed.FS

// builtin is the change that gives a node exactly the declared entries of a kind. With none, it withdraws the kind.
func (d *declarations) builtin(kind Kind) Change {
	entries := d.entries(kind)
	c := Change{Name: string(kind), Kind: kind, entries: strings.Join(entries, "\n"), variables: d.variables(kind)}
	if len(entries) == 0 {
		c.Name = "the removal of " + c.Name
	}
	c.digest = c.Digest()
	c.Script = Script{Run: c.script("apply"), Check: c.script("check"), Timeout: step.Duration(builtinTimeout)}
	return c
}

// variables assigns what a kind's script must know besides its entries. They are no part of its digest.
func (d *declarations) variables(kind Kind) string {
	assign := func(name string, words ...string) string {
		return name + "=" + shellescape.Quote(strings.Join(words, " ")) + "\n"
	}
	switch kind {
	case Updates:
		return assign("KERNEL", d.kernel()) + assign("PACKAGES", slices.Concat(d.entries(Packages), d.kernelPackages())...)
	case Kubelet:
		return assign("PATCHES", d.claims[kubeletPatches]["the directory"].value)
	case KernelArgs:
		return assign("REPEATABLE", repeatable...)
	case Sysctls:
		return assign("RESET", d.contested(kubeletSysctls)...) + assign("READ_AT_START", readAtKubeletStart...)
	default:
		return ""
	}
}

func (c Change) script(verb string) string {
	var text strings.Builder
	text.WriteString("KIND=" + string(c.Kind) + " VERB=" + verb + " WANTED=" + shellescape.Quote(c.entries) + "\n")
	text.WriteString(c.variables)
	text.WriteString(installer.Script)
	if c.Kind == Kubelet {
		text.WriteString(installer.Kubernetes)
	}
	for _, name := range []string{"frame", string(c.Kind)} {
		part, _ := scripts.ReadFile("scripts/" + name + ".sh") // Every kind has one, as its tests show.
		text.Write(part)
	}
	return text.String() + "main\n"
}

// Adopt makes a built-in change that is in force last across reboots. That disrupts nothing.
func (c Change) Adopt() Change {
	c.Name, c.Run = "the adoption of "+c.Name, c.script("adopt")
	return c
}

// Download is the part of the change that can be made before the drain, if it has one. It refuses a node on which the rest would fail.
func (c Change) Download() (Change, bool) {
	if c.entries == "" {
		return c, false
	}
	c.Name, c.Run = "the preparation of "+c.Name, c.script("download")
	return c, true
}
