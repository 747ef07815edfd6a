package chart

import (
	"encoding/json"
	"strings"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
)

// LacksSubcharts reports whether a revision, which stores none, was made from a chart that had some.
func LacksSubcharts(stored *chartv2.Chart, manifest string) bool {
	return len(stored.Metadata.Dependencies) > 0 || strings.Contains(manifest, "# Source: "+stored.Name()+"/charts/")
}

// Stored is the chart that a revision holds.
func Stored(stored *chartv2.Chart) (*Chart, error) {
	encoded, err := json.Marshal(stored)
	return &Chart{Name: stored.Name(), Version: stored.Metadata.Version, loaded: stored, encoded: encoded}, err
}

// HasOwnFilesOf reports whether the chart is a stored one, as far as a revision with these values would store it.
func (c *Chart) HasOwnFilesOf(stored *chartv2.Chart, values Values) (bool, error) {
	digest, err := Digest(stored)
	if err != nil || digest == c.Digest || !c.HasSubcharts() {
		return digest == c.Digest, err
	}
	enabled, err := c.enabled(values)
	if err != nil {
		return false, err
	}
	enabled.SetDependencies()
	own, err := Digest(enabled)
	return own == digest, err
}
