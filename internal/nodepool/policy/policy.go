// Package policy holds all that a user declares of a node pool, and the `nodepool` string that carries it between steps.
package policy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

const (
	newestFormat   = 2
	maxPolicyBytes = 1 << 20

	defaultNodeTimeout = 20 * time.Minute
)

// Policy says which nodes, what they must be, and how they may be disrupted.
// A new field must be left out when empty, so that old strings stay the same.
type Policy struct {
	Name            string            `json:"name"`
	RecordNamespace string            `json:"record_namespace"`
	NodeSelector    map[string]string `json:"node_selector"`
	Selector        string            `json:"selector,omitempty"`
	Exclude         map[string]string `json:"exclude,omitempty"`

	MaxSurge       string          `json:"max_surge"`
	MaxUnavailable string          `json:"max_unavailable"`
	TopologyKey    string          `json:"topology_key,omitempty"`
	NodeTimeout    step.Duration   `json:"node_timeout,omitzero"`
	Eviction       Eviction        `json:"eviction,omitzero"`
	Health         *health.Spec    `json:"health,omitempty"`
	Windows        window.Schedule `json:"maintenance_windows,omitempty"`
	rollout.Staging

	Scaler       *Scaler                           `json:"scaler,omitempty"`
	NodeAccess   *Access                           `json:"node_access,omitempty"`
	Commands     Commands                          `json:"commands,omitzero"`
	Requirements map[string]nodeconfig.Requirement `json:"infra_requirements,omitempty"`
}

// Commands surround the disruption of a node.
type Commands struct {
	Leave  *host.Spec `json:"leave,omitempty"`
	Reboot *host.Spec `json:"reboot,omitempty"`
	Rejoin *host.Spec `json:"rejoin,omitempty"`
}

// ByName has nil for a command that is not set.
func (c Commands) ByName() map[string]*host.Spec {
	return map[string]*host.Spec{"leave": c.Leave, "reboot": c.Reboot, "rejoin": c.Rejoin}
}

type storedPolicy struct {
	Format int `json:"format"`
	Policy
}

// Encode validates the policy, and returns the `nodepool` string.
func (p Policy) Encode() (string, error) {
	p = p.normalised()
	if err := p.validate(); err != nil {
		return "", err
	}
	encoded, err := json.Marshal(storedPolicy{Format: p.format(), Policy: p})
	if len(encoded) > maxPolicyBytes {
		return "", step.Invalid("infra_requirements", fmt.Errorf(
			"the pool's policy has %d bytes, and the limit is %d: install long scripts on the nodes and call them", len(encoded), maxPolicyBytes))
	}
	return string(encoded), err
}

// format is the lowest that can hold the policy, so that an unchanged configuration keeps its string.
func (p Policy) format() int {
	patches := slices.ContainsFunc(slices.Collect(maps.Values(p.Requirements)), func(r nodeconfig.Requirement) bool {
		return r.Updates != nil || r.Kubelet != nil
	})
	if p.Selector != "" || p.Eviction.RestartSingleReplicas || patches || len(p.Waves) > 0 {
		return 2
	}
	return 1
}

// Decode reads a `nodepool` string.
func Decode(encoded string) (Policy, error) {
	if len(encoded) > maxPolicyBytes {
		return Policy{}, step.Invalid("nodepool", fmt.Errorf("it has %d bytes, and the limit is %d", len(encoded), maxPolicyBytes))
	}
	stored, err := step.DecodeStored[storedPolicy]("nodepool", []byte(encoded), newestFormat)
	if err != nil {
		return Policy{}, err
	}
	return stored.Policy, stored.validate()
}

// ID names the pool within its cluster, as NAMESPACE/NAME.
func (p Policy) ID() string {
	p = p.normalised()
	return p.RecordNamespace + "/" + p.Name
}

// Subject is the pool's name in its one spelling.
func (p Policy) Subject() string { return objectName(p.Name) }

// normalised fills in defaults, and gives one spelling to what has several.
func (p Policy) normalised() Policy {
	p.Name = objectName(p.Name)
	p.RecordNamespace = cmp.Or(objectName(p.RecordNamespace), metav1.NamespaceSystem)
	p.Selector, p.TopologyKey = canonicalSelector(p.Selector), strings.TrimSpace(p.TopologyKey)

	exclude := map[string]string{}
	for name, reason := range p.Exclude {
		// max settles two spellings of one name the same way every time.
		exclude[objectName(name)] = max(exclude[objectName(name)], strings.TrimSpace(reason))
	}
	requirements := map[string]nodeconfig.Requirement{}
	for name, requirement := range p.Requirements {
		requirements[name] = requirement.Clean()
	}
	p.Exclude, p.Requirements, p.Staging = exclude, requirements, p.Clean()

	p.MaxSurge = canonicalAmount(cmp.Or(p.MaxSurge, "0"))
	if surge, _ := rollout.ParseAmount(p.MaxSurge); surge.IsNone() {
		p.MaxUnavailable = canonicalAmount(cmp.Or(p.MaxUnavailable, "1"))
	} else {
		p.MaxUnavailable = canonicalAmount(cmp.Or(p.MaxUnavailable, "0"))
	}
	return p
}

// objectName ignores letter case, since Kubernetes allows only lower case in a name.
func objectName(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// canonicalAmount leaves a bad amount for validate to report.
func canonicalAmount(text string) string {
	if amount, err := rollout.ParseAmount(text); err == nil {
		return amount.String()
	}
	return text
}

// Limits gives max_surge and max_unavailable of a valid policy as counts.
func (p Policy) Limits(size int) (surge, unavailable int) {
	maxSurge, _ := rollout.ParseAmount(p.MaxSurge)
	maxUnavailable, _ := rollout.ParseAmount(p.MaxUnavailable)
	return maxSurge.RoundedUp(size), maxUnavailable.RoundedDown(size)
}

func (p Policy) Excludes(node string) bool {
	_, excluded := p.Exclude[node]
	return excluded
}

// NodeWait is node_timeout, or its default.
func (p Policy) NodeWait() time.Duration { return p.NodeTimeout.Or(defaultNodeTimeout) }

// ScalerKind is empty without a scaler.
func (p Policy) ScalerKind() string {
	if p.Scaler == nil {
		return ""
	}
	return p.Scaler.Kind()
}

// Deployment is nil unless the pool is a MachineDeployment.
func (p Policy) Deployment() *MachineDeployment {
	if p.Scaler == nil || p.Scaler.ClusterAPI == nil {
		return nil
	}
	return new(p.Scaler.ClusterAPI.ref())
}
