package release

import (
	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
)

// Flux's helm-controller writes these labels into every object of the manifests that it
// stores. They name its HelmRelease, which may be in another namespace or cluster.
const (
	fluxNameLabel      = "helm.toolkit.fluxcd.io/name"
	fluxNamespaceLabel = "helm.toolkit.fluxcd.io/namespace"
)

// fluxOwner is the HelmRelease, as NAMESPACE/NAME, that one of the objects names. It is empty when none does.
func fluxOwner(objects manifest.Objects) string {
	for _, object := range objects {
		if labels := object.GetLabels(); labels[fluxNameLabel] != "" {
			return labels[fluxNamespaceLabel] + "/" + labels[fluxNameLabel]
		}
	}
	return ""
}

// refuseFluxObjects is for an install. Flux can store a release outside its namespace, where it looks as if it were not installed.
func (s *Step) refuseFluxObjects(wanted manifest.Objects, live map[manifest.Key]helm.Live) error {
	if owner := fluxOwner(existing(wanted, live)); owner != "" {
		return s.refusal(state{status: statusFlux, reason: "its objects are managed by Flux's HelmRelease " + owner})
	}
	return nil
}

// existing leaves out CustomResourceDefinitions, which nothing here deletes.
func existing(wanted manifest.Objects, live map[manifest.Key]helm.Live) manifest.Objects {
	found := manifest.Objects{}
	for key := range wanted {
		if live[key].Object != nil && !key.IsCRD() {
			found[key] = live[key].Object
		}
	}
	return found
}
