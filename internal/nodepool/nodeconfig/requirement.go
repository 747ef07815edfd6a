// Package nodeconfig turns what network functions require of a node into
// changes that can be made, and proved, one at a time.
package nodeconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// maxScriptBytes leaves room for quoting in the 128 KiB that Linux allows
	// one argument, which is how a script reaches a pod.
	maxScriptBytes = 32 << 10
	// maxChanges keeps a node's proof well within the size of an annotation.
	maxChanges = 500
)

// Requirement is what one network function needs of every node.
type Requirement struct {
	Scripts     map[string]Script `json:"scripts,omitempty"`
	Allocatable map[string]string `json:"allocatable,omitempty"`

	Packages   []string          `json:"packages,omitempty"`
	Kernel     *KernelSpec       `json:"kernel,omitempty"`
	KernelArgs []string          `json:"kernel_args,omitempty"`
	Modules    map[string]Module `json:"kernel_modules,omitempty"`
	Sysctls    map[string]string `json:"sysctls,omitempty"`
	SRIOV      map[string]Device `json:"sriov,omitempty"`
	Updates    *SystemUpdates    `json:"system_updates,omitempty"`
	Kubelet    *KubeletSpec      `json:"kubelet,omitempty"`
}

// Script is a change that the user wrote.
type Script struct {
	Run     string        `json:"run"`
	Check   string        `json:"check,omitempty"`
	Reboot  bool          `json:"reboot,omitempty"`
	Timeout step.Duration `json:"timeout,omitzero"`
}

// Clean returns the requirement without what editors add to text.
func (r Requirement) Clean() Requirement {
	if r.Updates != nil {
		r.Updates = &SystemUpdates{Revision: strings.TrimSpace(r.Updates.Revision)}
	}
	if r.Kubelet != nil {
		if release, err := kubeversion.ParseExact(r.Kubelet.Version); err == nil {
			r.Kubelet = &KubeletSpec{Version: release.String(), Patches: strings.TrimSpace(r.Kubelet.Patches)}
		}
	}
	r.Scripts = maps.Clone(r.Scripts)
	for name, script := range r.Scripts {
		script.Run, script.Check = host.CleanScript(script.Run), host.CleanScript(script.Check)
		r.Scripts[name] = script
	}
	return r
}

// Merge joins the requirements of all network functions. Its errors name
// attributes from `infra_requirements` down.
func Merge(requirements map[string]Requirement) (Config, error) {
	declared := declare(requirements)
	builtins, err := declared.changes()
	config := Config{Changes: builtins, allocatable: corev1.ResourceList{}, kernel: declared.kernel(), kubelet: declared.kubelet, warnings: declared.warnings()}
	problems := []error{err}
	for _, function := range slices.Sorted(maps.Keys(requirements)) {
		path, requirement := "infra_requirements."+function, requirements[function].Clean()
		for _, name := range slices.Sorted(maps.Keys(requirement.Scripts)) {
			script := requirement.Scripts[name]
			problems = append(problems, script.validate(path+".scripts."+name))
			config.add(Change{Name: "script " + function + "." + name, Script: script})
		}
		for _, name := range slices.Sorted(maps.Keys(requirement.Allocatable)) {
			if err := config.require(name, requirement.Allocatable[name]); err != nil {
				problems = append(problems, step.Invalid(path+".allocatable."+name, err))
			}
		}
	}
	if len(config.Changes) > maxChanges {
		problems = append(problems, step.Invalid("infra_requirements",
			fmt.Errorf("it has %d scripts, and the limit is %d", len(config.Changes), maxChanges)))
	}
	return config, errors.Join(problems...)
}

func (s Script) validate(path string) error {
	if s.Check == "" {
		return validateText(path+".run", s.Run)
	}
	return errors.Join(validateText(path+".run", s.Run), validateText(path+".check", s.Check))
}

func validateText(attribute, script string) error {
	switch {
	case strings.TrimSpace(script) == "":
		return step.Invalid(attribute, errors.New("the script is empty"))
	case strings.Contains(script, "\x00"):
		return step.Invalid(attribute, errors.New("the script holds a NUL character, which a shell cannot read"))
	case len(script) > maxScriptBytes:
		return step.Invalid(attribute, fmt.Errorf(
			"the script has %d bytes, and the limit is %d: install it on the node and call it", len(script), maxScriptBytes))
	}
	return nil
}

// add skips a change that another network function asks for too.
func (c *Config) add(change Change) {
	change.digest = change.Digest()
	if !slices.ContainsFunc(c.Changes, func(other Change) bool { return other.Digest() == change.Digest() }) {
		c.Changes = append(c.Changes, change)
	}
}

// require keeps the largest amount that is asked of a resource.
func (c *Config) require(name, amount string) error {
	name = strings.TrimSpace(name)
	if len(validation.IsQualifiedName(name)) > 0 {
		return fmt.Errorf(`%q cannot be the name of a resource, such as "hugepages-1Gi" or "example.com/sriov"`, name)
	}
	quantity, err := resource.ParseQuantity(strings.TrimSpace(amount))
	if err != nil || quantity.Sign() < 0 {
		return fmt.Errorf(`%q is not a quantity, such as "8" or "16Gi"`, amount)
	}
	if quantity.Cmp(c.allocatable[corev1.ResourceName(name)]) > 0 {
		c.allocatable[corev1.ResourceName(name)] = quantity
	}
	return nil
}
