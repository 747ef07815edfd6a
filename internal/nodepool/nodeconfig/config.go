package nodeconfig

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Config is what every node of a pool must be.
type Config struct {
	// Changes are in the order in which they are made.
	Changes     []Change
	allocatable corev1.ResourceList
	// kernel is the release that must run, if one must.
	kernel   string
	kubelet  *kubeversion.Release
	warnings []step.Warning
}

// Warnings describes the requirements that something else on a node may undo.
func (c Config) Warnings() []step.Warning { return slices.Clone(c.warnings) }

// Allocatable is the least that a node must offer. It must not be changed.
func (c Config) Allocatable() corev1.ResourceList { return c.allocatable }

// Kubelet is the release that must run, or nil.
func (c Config) Kubelet() *kubeversion.Release { return c.kubelet }

// Kinds lists the built-in changes that are wanted.
func (c Config) Kinds() (wanted []Kind) {
	for _, change := range c.Changes {
		if change.entries != "" {
			wanted = append(wanted, change.Kind)
		}
	}
	return wanted
}

// After is the Config for a node on which some kinds were written earlier. It starts by withdrawing those that are not wanted.
func (c Config) After(written []Kind) Config {
	wanted := c.Kinds()
	for _, kind := range kinds {
		if kind != Kubelet && slices.Contains(written, kind) && !slices.Contains(wanted, kind) {
			c.Changes = slices.Concat([]Change{declare(nil).builtin(kind)}, c.Changes)
		}
	}
	return c
}

// Digests returns the digest of every change.
func (c Config) Digests() []string {
	digests := make([]string, len(c.Changes))
	for i, change := range c.Changes {
		digests[i] = change.Digest()
	}
	return digests
}

// Unproven returns the changes whose digests are not among the given ones, and the kernel or the kubelet if the Node
// shows another. A kubelet that is reporting needs no digest.
func (c Config) Unproven(node *corev1.Node, proven []string) []Change {
	return slices.DeleteFunc(slices.Clone(c.Changes), func(change Change) bool {
		noted := slices.Contains(proven, change.Digest())
		if change.Kind == Kubelet {
			return c.hasKubelet(node) && (noted || kube.NodeReady(node))
		}
		return noted && (change.Kind != Kernel || c.hasKernel(node))
	})
}

func (c Config) hasKubelet(node *corev1.Node) bool {
	if c.kubelet == nil {
		return true
	}
	running, err := kubeversion.Parse(node.Status.NodeInfo.KubeletVersion)
	return err == nil && running == *c.kubelet
}

func (c Config) hasKernel(node *corev1.Node) bool {
	return c.kernel == "" || node.Status.NodeInfo.KernelVersion == c.kernel
}

// Shortfalls describes each resource of which the Node offers too little, and a kernel or a kubelet that differs.
func (c Config) Shortfalls(node *corev1.Node) []string {
	var shortfalls []string
	if !c.hasKernel(node) {
		shortfalls = append(shortfalls, fmt.Sprintf("kernel %s, want %s", node.Status.NodeInfo.KernelVersion, c.kernel))
	}
	if !c.hasKubelet(node) {
		shortfalls = append(shortfalls, fmt.Sprintf("kubelet %s, want %s", node.Status.NodeInfo.KubeletVersion, c.kubelet))
	}
	for _, name := range slices.Sorted(maps.Keys(c.allocatable)) {
		if found, wanted := node.Status.Allocatable[name], c.allocatable[name]; found.Cmp(wanted) < 0 {
			shortfalls = append(shortfalls, fmt.Sprintf("allocatable %s %s, want %s", name, &found, &wanted))
		}
	}
	return shortfalls
}

// Change is one thing to do to a node.
type Change struct {
	// Name is for people: "script du.tuned".
	Name string
	Script
	// Kind is empty for a script of the user's. A built-in change asks for its reboot as it runs.
	Kind      Kind
	entries   string
	variables string
	// digest spares the hashing for every node, at every look at the pool.
	digest string
}

// Describe is the name, with the version for a kind that has one.
func (c Change) Describe() string {
	if first, _, _ := strings.Cut(c.entries, "\n"); first != "" && slices.Contains([]Kind{Kernel, Kubelet, Updates}, c.Kind) {
		_, version, _ := strings.Cut(first, " ")
		return c.Name + " " + version
	}
	return c.Name
}

// Digest stands for the change in a node's proof, so it must never be computed
// differently. A new name or timeout leaves it the same, and disrupts no node.
func (c Change) Digest() string {
	if c.digest != "" {
		return c.digest
	}
	if c.Kind != "" {
		// The scripts may be mended in a later release, which must not roll every pool.
		return fmt.Sprintf("%s:%.8x", c.Kind, sha256.Sum256([]byte(c.entries)))
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %t", c.Run, c.Check, c.Reboot))
	return fmt.Sprintf("%x", sum[:8])
}

// Supersedes reports whether a digest is that of a built-in change whose files this one replaces.
func (c Change) Supersedes(digest string) bool {
	return c.Kind != "" && strings.HasPrefix(digest, string(c.Kind)+":")
}

// MayReboot reports whether the change can call for a reboot.
func (c Change) MayReboot() bool {
	if c.Kind == Sysctls {
		return slices.ContainsFunc(strings.Fields(c.entries), func(word string) bool { return slices.Contains(readAtKubeletStart, word) })
	}
	return c.Reboot || c.Kind != "" && c.Kind != Packages && c.Kind != Kubelet
}

// Command makes the change.
func (c Change) Command(env map[string]string) host.Command {
	return host.Spec{Run: c.Run, Timeout: c.Timeout}.Command(env)
}
