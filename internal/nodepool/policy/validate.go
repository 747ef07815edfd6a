package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// validate judges a normalised policy.
func (p Policy) validate() error {
	config, err := nodeconfig.Merge(p.Requirements)
	problems := []error{
		err,
		validateDNSLabel("name", p.Name),
		validateDNSLabel("record_namespace", p.RecordNamespace),
		p.Selection().validate(),
		p.validateExclude(),
		p.validateLimits(),
		p.Eviction.Validate(),
		p.Windows.Validate(),
		p.Check(p.Health != nil),
		p.validateCommands(config),
	}
	if p.TopologyKey != "" && len(validation.IsQualifiedName(p.TopologyKey)) > 0 {
		problems = append(problems, step.Invalid("topology_key", fmt.Errorf("%q cannot be the key of a label", p.TopologyKey)))
	}
	if p.Health != nil {
		problems = append(problems, p.Health.Validate(), p.Health.RefuseOVN("a node pool has no OVN deployment"))
	}
	if p.Scaler != nil {
		problems = append(problems, p.Scaler.Validate())
	} else if surge, err := rollout.ParseAmount(p.MaxSurge); err == nil && !surge.IsNone() {
		problems = append(problems, step.Invalid("max_surge", errors.New("a surge needs a scaler to add the nodes")))
	}
	if p.NodeAccess != nil {
		problems = append(problems, p.NodeAccess.validate())
	}
	return errors.Join(problems...)
}

func validateDNSLabel(attribute, value string) error {
	if len(validation.IsDNS1123Label(value)) == 0 {
		return nil
	}
	return step.Invalid(attribute, fmt.Errorf("%q must be 1 to 63 letters, digits and hyphens, with no hyphen first or last", value))
}

func (p Policy) validateExclude() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(p.Exclude)) {
		switch {
		case len(validation.IsDNS1123Subdomain(name)) > 0:
			problems = append(problems, step.Invalid("exclude", fmt.Errorf("%q cannot be the name of a node", name)))
		case p.Exclude[name] == "":
			problems = append(problems, step.Invalid("exclude."+name, errors.New("give the reason, which every plan will show")))
		}
	}
	return errors.Join(problems...)
}

func (p Policy) validateLimits() error {
	surge, err := rollout.ParseAmount(p.MaxSurge)
	if err != nil {
		return step.Invalid("max_surge", err)
	}
	unavailable, err := rollout.ParseAmount(p.MaxUnavailable)
	switch {
	case err != nil:
		return step.Invalid("max_unavailable", err)
	case surge.IsNone() && unavailable.IsNone():
		return step.Invalid("max_unavailable", errors.New("max_surge and max_unavailable are both zero, so no node could ever be drained"))
	}
	return nil
}

func (p Policy) validateCommands(config nodeconfig.Config) error {
	var problems []error
	commands := p.Commands.ByName()
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		if commands[name] != nil {
			problems = append(problems, commands[name].Validate("commands."+name))
		}
	}
	reboots := slices.ContainsFunc(config.Changes, func(change nodeconfig.Change) bool { return change.Reboot })
	switch {
	case p.NodeAccess == nil && (len(config.Changes) > 0 || p.Commands != Commands{}):
		problems = append(problems, step.Invalid("node_access", errors.New("scripts and commands need it, to say where they run")))
	case config.Kubelet() != nil && p.NodeAccess.SSH == nil:
		problems = append(problems, step.Invalid("node_access",
			errors.New("kubelet needs ssh: a kubelet that does not start would end pod access, and any way back with it")))
	case len(config.Kinds()) > 0 && p.NodeAccess.Local != nil:
		problems = append(problems, NeedsTheNode(config.Changes[0]))
	case reboots && p.NodeAccess.Local != nil && p.Commands.Reboot == nil:
		problems = append(problems, step.Invalid("commands.reboot",
			errors.New("local access needs it: the default would reboot the machine that runs Terraform")))
	}
	return errors.Join(problems...)
}

// NeedsTheNode keeps a built-in change from the machine that runs Terraform.
func NeedsTheNode(change nodeconfig.Change) error {
	return step.Invalid("node_access", fmt.Errorf("%s must run on the node, so it needs pod or ssh", change.Name))
}
