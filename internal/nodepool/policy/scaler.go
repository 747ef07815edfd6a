package policy

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Scaler is the scaler attribute. Exactly one field is set.
type Scaler struct {
	Standby    *Standby        `json:"standby,omitempty"`
	Command    *ScalerCommands `json:"command,omitempty"`
	ClusterAPI *ClusterAPI     `json:"cluster_api,omitempty"`
}

// Validate names attributes from `scaler` down.
func (s Scaler) Validate() error {
	set := slices.DeleteFunc([]bool{s.Standby != nil, s.Command != nil, s.ClusterAPI != nil}, func(isSet bool) bool { return !isSet })
	switch {
	case len(set) != 1:
		return step.Invalid("scaler", errors.New("set exactly one of standby, command and cluster_api"))
	case s.Standby != nil:
		return s.Standby.validate()
	case s.ClusterAPI != nil:
		return s.ClusterAPI.validate()
	default:
		return s.Command.validate()
	}
}

// Kind is the name of the field that is set.
func (s Scaler) Kind() string {
	switch {
	case s.Standby != nil:
		return "standby"
	case s.ClusterAPI != nil:
		return "cluster_api"
	default:
		return "command"
	}
}

// Standby lends the pool its own cordoned spare nodes.
type Standby struct {
	NodeSelector map[string]string `json:"node_selector"`
}

func (s *Standby) validate() error {
	return kube.ValidateSelector("scaler.standby.node_selector", s.NodeSelector)
}

// Selects reports whether a node of the pool is meant as a spare.
func (s *Standby) Selects(node *corev1.Node) bool {
	return labels.SelectorFromSet(s.NodeSelector).Matches(labels.Set(node.Labels))
}

// ScalerCommands scale through the user's commands, which run beside Terraform.
type ScalerCommands struct {
	SetSize    host.Spec `json:"set_size"`
	RemoveNode host.Spec `json:"remove_node"`
}

func (c ScalerCommands) validate() error {
	return errors.Join(c.SetSize.Validate("scaler.command.set_size"), c.RemoveNode.Validate("scaler.command.remove_node"))
}

// ClusterAPI is the scaler.cluster_api attribute.
type ClusterAPI struct {
	Namespace         string `json:"namespace"`
	MachineDeployment string `json:"machine_deployment"`
	WriteStrategy     bool   `json:"write_strategy,omitempty"`
}

// MachineDeployment names a MachineDeployment in the management cluster.
type MachineDeployment struct {
	Namespace string `json:"namespace"`
	Name      string `json:"machine_deployment"`
}

func (m MachineDeployment) String() string { return "MachineDeployment " + m.Namespace + "/" + m.Name }

func (s ClusterAPI) ref() MachineDeployment {
	return MachineDeployment{Namespace: s.Namespace, Name: s.MachineDeployment}
}

func (s ClusterAPI) validate() error {
	var problems []error
	if len(validation.IsDNS1123Label(s.Namespace)) > 0 {
		problems = append(problems, step.Invalid("scaler.cluster_api.namespace", fmt.Errorf("%q cannot be the name of a namespace", s.Namespace)))
	}
	if len(validation.IsDNS1123Subdomain(s.MachineDeployment)) > 0 {
		problems = append(problems, step.Invalid("scaler.cluster_api.machine_deployment", fmt.Errorf("%q cannot be the name of a MachineDeployment", s.MachineDeployment)))
	}
	return errors.Join(problems...)
}
