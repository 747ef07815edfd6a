package evict

import (
	"context"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/component-helpers/storage/ephemeral"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// BoundClaims returns the claims whose volumes can be reached from this node
// and from no other. A claim that lives and dies with its pod is not among them.
func (d *Drainer) BoundClaims(node *corev1.Node) []string {
	return d.claimsOn(func(volume *corev1.PersistentVolume) bool { return d.reachableOnlyFrom(volume, node) })
}

// OnlyCopies returns the claims whose data would be destroyed with a node, if all the doomed ones go.
func (d *Drainer) OnlyCopies(node *corev1.Node, doomed []string) []string {
	return d.claimsOn(func(volume *corev1.PersistentVolume) bool {
		return d.reachableOnlyFrom(volume, node, doomed...) && livesOn(volume, node)
	})
}

// livesOn is false for the volume of a place, such as a zone, which outlives the nodes that are there now.
// Storage drivers name a node under keys of their own, such as openebs.io/nodeid.
func livesOn(volume *corev1.PersistentVolume, node *corev1.Node) bool {
	return volume.Spec.Local != nil || volume.Spec.HostPath != nil ||
		slices.ContainsFunc(volume.Spec.NodeAffinity.Required.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
			return slices.ContainsFunc(slices.Concat(term.MatchExpressions, term.MatchFields), func(rule corev1.NodeSelectorRequirement) bool {
				return slices.Contains(rule.Values, node.Name) || slices.Contains([]string{"hostname", "node", "nodename", "nodeid"}, path.Base(rule.Key))
			})
		})
}

func (d *Drainer) claimsOn(chosen func(*corev1.PersistentVolume) bool) []string {
	var claims []string
	for _, volume := range kube.Listed(d.view.Volumes.List(labels.Everything())) {
		if volume.Spec.ClaimRef == nil || !chosen(volume) {
			continue
		}
		claim, err := d.view.Claims.PersistentVolumeClaims(volume.Spec.ClaimRef.Namespace).Get(volume.Spec.ClaimRef.Name)
		if err != nil || claim.Spec.VolumeName != volume.Name {
			continue
		}
		if owner := metav1.GetControllerOfNoCopy(claim); owner == nil || owner.Kind != "Pod" {
			claims = append(claims, nameOf(claim))
		}
	}
	slices.Sort(claims)
	return claims
}

func (d *Drainer) reachableOnlyFrom(volume *corev1.PersistentVolume, node *corev1.Node, orFrom ...string) bool {
	if volume.Spec.NodeAffinity == nil || volume.Spec.NodeAffinity.Required == nil {
		return false
	}
	affinity, err := nodeaffinity.NewNodeSelector(volume.Spec.NodeAffinity.Required)
	if err != nil || !affinity.Match(node) {
		return false
	}
	return !slices.ContainsFunc(kube.Listed(d.view.Nodes.List(labels.Everything())), func(other *corev1.Node) bool {
		return other.Name != node.Name && affinity.Match(other) && !slices.Contains(orFrom, other.Name)
	})
}

// AwaitReturn waits until the pods that can run nowhere else are back on an
// uncordoned node, before the pods of another drain can take their room.
func (d *Drainer) AwaitReturn(ctx context.Context, node *corev1.Node) error {
	bound := d.BoundClaims(node)
	if len(bound) == 0 {
		return nil
	}
	return d.view.Until(ctx, d.rules.Timeout.Or(defaultTimeout), func(context.Context) (string, error) {
		var absent []string
		for _, pod := range d.view.PodsOn("") {
			usesBound := slices.ContainsFunc(claimsOf(pod), func(claim string) bool {
				return slices.Contains(bound, pod.Namespace+"/"+claim)
			})
			if usesBound && pod.DeletionTimestamp == nil && !finished(pod) {
				absent = append(absent, nameOf(pod))
			}
		}
		if len(absent) == 0 {
			return "", nil
		}
		return step.Names(absent) + " to be scheduled back beside a node-bound volume", nil
	})
}

// attachedVolumes returns the node's attachments that no staying pod uses.
func (d *Drainer) attachedVolumes(node string, staying []*corev1.Pod) []string {
	needed := map[string]bool{}
	for _, pod := range staying {
		for _, name := range claimsOf(pod) {
			if claim, err := d.view.Claims.PersistentVolumeClaims(pod.Namespace).Get(name); err == nil {
				needed[claim.Spec.VolumeName] = true
			}
		}
	}
	var volumes []string
	for _, attachment := range kube.Listed(d.view.Attachments.List(labels.Everything())) {
		volume := ptr.Deref(attachment.Spec.Source.PersistentVolumeName, attachment.Name)
		if attachment.Spec.NodeName == node && attachment.Status.Attached && !needed[volume] {
			volumes = append(volumes, volume)
		}
	}
	return volumes
}

func claimsOf(pod *corev1.Pod) []string {
	var claims []string
	for _, volume := range pod.Spec.Volumes {
		switch {
		case volume.PersistentVolumeClaim != nil:
			claims = append(claims, volume.PersistentVolumeClaim.ClaimName)
		case volume.Ephemeral != nil:
			claims = append(claims, ephemeral.VolumeClaimName(pod, &volume))
		}
	}
	return claims
}
