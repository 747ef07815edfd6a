package nodeconfig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	maxEntryBytes = 16 << 10
	// maxArgumentBytes leaves the system half of the 2,048 bytes that x86 and arm64 allow.
	maxArgumentBytes = 1024
	maxVFs           = 1024

	unsizedCount        = "hugepages"
	kernelPackagePrefix = "package "
	// kubeletPatches holds a claim that is no part of the kubelet's digest, since a new directory alone changes no node.
	kubeletPatches Kind = "kubelet_patches"
)

// These keep every entry one plain word to a shell, to GRUB and to modprobe.
var (
	packageForm   = regexp.MustCompile(`^[A-Za-z0-9][\w.+:~=^-]*$`)
	releaseForm   = regexp.MustCompile(`^[0-9][\w.+~-]*$`)
	argumentForm  = regexp.MustCompile(`^\w[\w.-]*(=[\w.,:=/+@!^%-]*)?$`)
	nameForm      = regexp.MustCompile(`^\w[\w-]*$`)
	parameterForm = regexp.MustCompile(`^[\w.,:=/+@-]+$`)
	sysctlForm    = regexp.MustCompile(`^\w[\w-]*([./][\w@:-]+)+$`)
	sysctlValue   = regexp.MustCompile(`^[\w .,:=/+@%|-]+$`)
	revisionForm  = regexp.MustCompile(`^\w[\w .,:/+-]{0,63}$`)
	directoryForm = regexp.MustCompile(`^/[^\x00-\x1f]*$`)
	interfaceForm = regexp.MustCompile(`^\w[\w.-]{0,14}$`)
)

// repeatable are the kernel arguments whose values add up.
var repeatable = []string{"console", "memmap", "modprobe.blacklist", "module_blacklist", "rd.driver.blacklist", "rd.driver.pre", "pci"}

// KernelSpec is the kernel that a node must boot.
type KernelSpec struct {
	Version  string   `json:"version"`
	Packages []string `json:"packages,omitempty"`
}

// KubeletSpec is the kubelet that a node must run.
type KubeletSpec struct {
	Version string `json:"version"`
	Patches string `json:"patches,omitempty"`
}

// SystemUpdates asks for the updates that are pending when a node first meets the revision.
type SystemUpdates struct {
	Revision string `json:"revision"`
}

// Module is a kernel module that must be loaded.
type Module struct {
	Parameters map[string]string `json:"parameters,omitempty"`
}

// Device is the virtual functions of a network interface.
type Device struct {
	VFs    int    `json:"vfs"`
	Driver string `json:"driver,omitempty"`
}

// declarations gathers the built-in requirements of all network functions.
type declarations struct {
	// claims holds each thing that can have only one value, by kind and key.
	claims map[Kind]map[string]claim
	// lists holds the entries whose order, and not their key, matters.
	lists    map[Kind][]string
	kubelet  *kubeversion.Release
	problems []error
}

type claim struct{ value, path string }

// accept returns text without the space around it, if that has the form.
func (d *declarations) accept(path, text string, form *regexp.Regexp, example string) string {
	text = strings.TrimSpace(text)
	if !form.MatchString(text) {
		d.problems = append(d.problems, step.Invalid(path, fmt.Errorf("%.80q is not %s", text, example)))
	}
	return text
}

// claim reports whether the key is new. A second value for it is a conflict.
func (d *declarations) claim(kind Kind, key, value, path string) bool {
	earlier, taken := d.claims[kind][key]
	if !taken {
		d.claims[kind][key] = claim{value, path}
	} else if earlier.value != value {
		d.problems = append(d.problems, &step.Failure{
			Summary:   "Conflicting requirements",
			Attribute: path,
			Cause:     fmt.Errorf("for %s, %s wants %q and %s wants %q", key, earlier.path, earlier.value, path, value),
			Remedy:    "Make them agree, or give the network functions separate pools.",
		})
	}
	return !taken
}

func declare(requirements map[string]Requirement) *declarations {
	d := &declarations{claims: map[Kind]map[string]claim{kubeletPatches: {}}, lists: map[Kind][]string{}}
	for _, kind := range kinds {
		d.claims[kind] = map[string]claim{}
	}
	for _, function := range slices.Sorted(maps.Keys(requirements)) {
		path, r := "infra_requirements."+function+".", requirements[function]
		d.addPackages(Packages, "", path+"packages", r.Packages)
		if r.Updates != nil {
			at := path + "system_updates.revision"
			d.claim(Updates, "revision", d.accept(at, r.Updates.Revision, revisionForm, `a name of up to 64 letters, digits and plain signs, such as "2026-12"`), at)
		}
		if r.Kernel != nil {
			release := d.accept(path+"kernel.version", strings.TrimLeft(strings.TrimSpace(r.Kernel.Version), "vV"), releaseForm,
				`a release as "uname -r" prints it, such as "6.1.0-40-rt-amd64"`)
			d.claim(Kernel, "release", release, path+"kernel.version")
			d.addPackages(Kernel, kernelPackagePrefix, path+"kernel.packages", r.Kernel.Packages)
		}
		if r.Kubelet != nil {
			d.addKubelet(path+"kubelet.version", r.Kubelet.Version)
			if at := path + "kubelet.patches"; strings.TrimSpace(r.Kubelet.Patches) != "" {
				d.claim(kubeletPatches, "the directory", d.accept(at, r.Kubelet.Patches, directoryForm, "an absolute path on the nodes"), at)
			}
		}
		d.addArguments(path+"kernel_args", r.KernelArgs)
		d.addModules(path+"kernel_modules.", r.Modules)
		for _, key := range slices.Sorted(maps.Keys(r.Sysctls)) {
			at := path + "sysctls." + key
			value := d.accept(at, strings.Join(strings.Fields(r.Sysctls[key]), " "), sysctlValue, "a value of letters, digits and plain punctuation")
			d.claim(Sysctls, dotted(d.accept(at, key, sysctlForm, `a key such as "net.core.rmem_max"`)), value, at)
		}
		d.addDevices(path+"sriov.", r.SRIOV)
	}
	return d
}

// kernel is the release that must run, if one must.
func (d *declarations) kernel() string { return d.claims[Kernel]["release"].value }

func (d *declarations) kernelPackages() (packages []string) {
	for _, entry := range d.entries(Kernel) {
		if name, ok := strings.CutPrefix(entry, kernelPackagePrefix); ok {
			packages = append(packages, name)
		}
	}
	return packages
}

// dotted gives a key that was written as a path its other spelling, in which the two signs change places.
func dotted(key string) string {
	if i := strings.IndexAny(key, "./"); i < 0 || key[i] == '.' {
		return key
	}
	return strings.NewReplacer("/", ".", ".", "/").Replace(key)
}

func (d *declarations) addPackages(kind Kind, prefix, path string, packages []string) {
	for _, text := range packages {
		text = d.accept(path, text, packageForm, `a package, such as "linuxptp" or "linuxptp=3.1.1-4"`)
		if name, pinned, _ := strings.Cut(text, "="); pinned != "" {
			d.claim(Packages, name, pinned, path)
		}
		d.lists[kind] = append(d.lists[kind], prefix+text)
	}
}

func (d *declarations) addKubelet(path, text string) {
	release, err := kubeversion.ParseExact(text)
	if err != nil {
		d.problems = append(d.problems, step.Invalid(path, err))
	} else if d.claim(Kubelet, "version", release.String(), path) {
		d.kubelet = &release
	}
}

// addArguments keeps a function's order. Another function that gave the same argument before keeps its place.
func (d *declarations) addArguments(path string, arguments []string) {
	words := strings.Fields(strings.Join(arguments, " "))
	keys, values := make([]string, len(words)), map[string][]string{}
	// A count is of the latest size, and the two are claimed together.
	counted := unsizedCount
	for i := range words {
		words[i] = d.accept(path, words[i], argumentForm, `a kernel argument with no quote or space, such as "intel_iommu=on"`)
		keys[i], _, _ = strings.Cut(strings.ReplaceAll(words[i], "-", "_"), "=")
		switch {
		case keys[i] == "hugepagesz":
			keys[i], counted = words[i], words[i]
		case keys[i] == unsizedCount:
			keys[i] = counted
		case slices.Contains(repeatable, keys[i]):
			keys[i] = words[i]
		}
		values[keys[i]] = append(values[keys[i]], words[i])
	}
	first := map[string]bool{}
	for i, key := range keys {
		if _, claimed := first[key]; !claimed {
			first[key] = d.claim(KernelArgs, key, strings.Join(values[key], " "), path)
		}
		if !first[key] {
			continue
		}
		// A count with no size of its own must not follow another function's size.
		at := slices.IndexFunc(d.lists[KernelArgs], func(word string) bool { return strings.HasPrefix(word, "hugepagesz=") })
		if key != unsizedCount || at < 0 {
			at = len(d.lists[KernelArgs])
		}
		d.lists[KernelArgs] = slices.Insert(d.lists[KernelArgs], at, words[i])
	}
}

func (d *declarations) addModules(path string, modules map[string]Module) {
	for _, written := range slices.Sorted(maps.Keys(modules)) {
		name := strings.ReplaceAll(d.accept(path+written, written, nameForm, `a module, such as "vfio-pci"`), "-", "_")
		d.lists[Modules] = append(d.lists[Modules], name)
		for _, key := range slices.Sorted(maps.Keys(modules[written].Parameters)) {
			at := path + written + ".parameters." + key
			value := d.accept(at, modules[written].Parameters[key], parameterForm, "a value with no quote or space")
			// HCL turns a bool into these words, which the kernel does not print.
			value = cmp.Or(map[string]string{"true": "1", "false": "0", "y": "1", "n": "0"}[strings.ToLower(value)], value)
			d.claim(Modules, name+" "+strings.ReplaceAll(d.accept(at, key, nameForm, "the name of a parameter"), "-", "_"), value, at)
		}
	}
}

func (d *declarations) addDevices(path string, devices map[string]Device) {
	for _, written := range slices.Sorted(maps.Keys(devices)) {
		device, at := devices[written], path+written
		if device.VFs < 0 || device.VFs > maxVFs {
			d.problems = append(d.problems, step.Invalid(at+".vfs", fmt.Errorf("%d is not between 0 and %d", device.VFs, maxVFs)))
		}
		value := strconv.Itoa(device.VFs)
		if device.Driver != "" {
			driver := strings.ToLower(d.accept(at+".driver", device.Driver, nameForm, `a driver, such as "vfio-pci"`))
			value += " " + strings.Replace(driver, "vfio_pci", "vfio-pci", 1)
		}
		d.claim(SRIOV, d.accept(at, written, interfaceForm, `an interface, such as "ens1f0"`), value, at)
	}
}

// entries are what the kind's script gets. They are part of a change's digest, so their form must never change.
func (d *declarations) entries(kind Kind) (entries []string) {
	unique := slices.Compact(slices.Sorted(slices.Values(d.lists[kind])))
	keys := slices.Sorted(maps.Keys(d.claims[kind]))
	switch kind {
	case Packages:
		return unique
	case KernelArgs:
		return d.lists[kind]
	case Modules:
		for _, name := range unique {
			entry := []string{name}
			for _, key := range keys {
				if parameter, own := strings.CutPrefix(key, name+" "); own {
					entry = append(entry, parameter+"="+d.claims[kind][key].value)
				}
			}
			entries = append(entries, strings.Join(entry, " "))
		}
		return entries
	default:
		for _, key := range keys {
			entries = append(entries, key+" "+d.claims[kind][key].value)
		}
		return append(entries, unique...)
	}
}

// changes has one for each kind that is wanted.
func (d *declarations) changes() (changes []Change, err error) {
	for _, kind := range kinds {
		limit := maxEntryBytes
		if kind == KernelArgs {
			limit = maxArgumentBytes
		}
		change := d.builtin(kind)
		if len(change.entries) > limit {
			d.problems = append(d.problems, step.Invalid("infra_requirements",
				fmt.Errorf("its %s come to %d bytes, and the limit is %d", kind, len(change.entries), limit)))
		}
		if change.entries != "" {
			changes = append(changes, change)
		}
	}
	return changes, errors.Join(d.problems...)
}
