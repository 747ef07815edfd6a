package policy

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Replacement is what upgrade_nodepool_replace adds to a policy.
type Replacement struct {
	Keep Keep `json:"keep"`
	// MinNodes is 0 for the default.
	MinNodes int `json:"min_nodes"`
}

// Keep says which nodes are current. All that it gives must hold, and an empty one matches no node.
type Keep struct {
	NodeSelector   map[string]string `json:"node_selector"`
	KubeletVersion string            `json:"kubelet_version"`
	OSImage        string            `json:"os_image"`
}

// IsEmpty is also true of a keep that a plan does not know yet.
func (k Keep) IsEmpty() bool { return len(k.NodeSelector) == 0 && !k.readsStatus() }

func (k Keep) readsStatus() bool { return bareVersion(k.KubeletVersion)+plainText(k.OSImage) != "" }

// Matches takes a kubelet version for all that start with it, so "1.34" is also "v1.34.3-eks-1".
func (k Keep) Matches(node *corev1.Node) bool {
	info, version, image := node.Status.NodeInfo, bareVersion(k.KubeletVersion), plainText(k.OSImage)
	rest, begins := strings.CutPrefix(bareVersion(info.KubeletVersion), version)
	return !k.IsEmpty() &&
		labels.SelectorFromSet(k.NodeSelector).Matches(labels.Set(node.Labels)) &&
		(version == "" || begins && (rest == "" || strings.ContainsAny(rest[:1], ".-+"))) &&
		(image == "" || image == plainText(info.OSImage))
}

// Terms are the same for every spelling of one keep.
func (k Keep) Terms() []string {
	return []string{labels.Set(k.NodeSelector).String(), bareVersion(k.KubeletVersion), plainText(k.OSImage)}
}

// Describe says what a node has of all that keep asks about.
func (k Keep) Describe(node *corev1.Node) string {
	var facts []string
	for _, key := range slices.Sorted(maps.Keys(k.NodeSelector)) {
		if value, ok := node.Labels[key]; ok {
			facts = append(facts, key+"="+value)
		} else {
			facts = append(facts, "no label "+key)
		}
	}
	if bareVersion(k.KubeletVersion) != "" {
		facts = append(facts, "kubelet "+node.Status.NodeInfo.KubeletVersion)
	}
	if plainText(k.OSImage) != "" {
		facts = append(facts, fmt.Sprintf("OS image %q", node.Status.NodeInfo.OSImage))
	}
	return strings.Join(facts, ", ")
}

func plainText(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.TrimPrefix(text, "\ufeff")), " "))
}

func bareVersion(text string) string { return strings.TrimPrefix(plainText(text), "v") }

var kubeletVersion = regexp.MustCompile(`^([0-9]+\.[0-9]+(\.[0-9]+([-+][0-9a-z.+-]+)?)?)?$`)

// Validate judges a replacement of the pool with this policy.
func (r Replacement) Validate(pool Policy) error {
	return errors.Join(r.Keep.validate(pool), pool.CheckReplaceable(), r.validateFloor(pool))
}

func (k Keep) validate(pool Policy) error {
	switch {
	case k.IsEmpty():
		return step.Invalid("keep", errors.New("it is empty: set node_selector, kubelet_version or os_image, to say which nodes stay"))
	case !kubeletVersion.MatchString(bareVersion(k.KubeletVersion)):
		return step.Invalid("keep.kubelet_version", fmt.Errorf(`%.80q is not a version such as "1.34" or "1.34.3"`, k.KubeletVersion))
	case len(k.NodeSelector) == 0:
		return nil
	case !k.readsStatus() && pool.Selection().requires(k.NodeSelector):
		return step.Invalid("keep.node_selector", errors.New(
			"the pool's own selector asks for these labels, so no old node would be found and emptied. The strategy must select the old nodes and the new"))
	}
	return kube.ValidateSelector("keep.node_selector", k.NodeSelector)
}

func (r Replacement) validateFloor(pool Policy) error {
	if r.MinNodes > 1 && pool.ReplacesByScaler() {
		return step.Invalid("min_nodes", errors.New("with a scaler, the floor is the pool's size less max_unavailable: leave it out"))
	}
	return nil
}

// ReplacesByScaler reports whether a replacement itself adds the new nodes and removes the old.
func (p Policy) ReplacesByScaler() bool { return p.Scaler != nil && p.Scaler.Command != nil }

// CheckReplaceable refuses a policy under which no replacement could work.
func (p Policy) CheckReplaceable() error {
	var cause string
	switch surge, _ := p.Limits(1); {
	case p.Deployment() != nil:
		cause = "its scaler is cluster_api, which replaces machines by itself: change the MachineDeployment's template instead"
	case !p.ReplacesByScaler():
		return nil
	case surge == 0:
		cause = "its scaler needs max_surge, to add each new node before an old one goes"
	case len(p.Requirements) > 0:
		cause = "it has infra_requirements, which the scaler's new nodes would lack as pods move there: put them in the image"
	default:
		return nil
	}
	return step.Invalid("nodepool", errors.New(cause))
}
