// Package chart finds, downloads and checks Helm charts. It keeps them in memory, and
// neither reads nor writes Helm's or Docker's configuration and caches.
package chart

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Values is a tree of Helm values, whose shape only the chart knows.
type Values = map[string]any

// Chart is an installable chart with all its subcharts.
type Chart struct {
	Name    string
	Version string
	// Digest identifies the content. A directory and its package have the same one.
	Digest string

	loaded *chartv2.Chart
	// encoded stands for the files of a chart that comes from a revision.
	encoded []byte
}

func newChart(loaded *chartv2.Chart) (*Chart, error) {
	if err := checkInstallable(loaded); err != nil {
		return nil, step.Invalid("chart", err)
	}
	digest, err := Digest(loaded)
	if err != nil {
		return nil, step.Invalid("chart", err)
	}
	return &Chart{Name: loaded.Name(), Version: loaded.Metadata.Version, Digest: digest, loaded: loaded}, nil
}

func checkInstallable(c *chartv2.Chart) error {
	if c.Metadata.Type == "library" {
		return fmt.Errorf("%s is a library chart, which cannot be installed", c.Name())
	}
	if api := c.Metadata.APIVersion; api != chartv2.APIVersionV1 && api != chartv2.APIVersionV2 {
		return fmt.Errorf("%s has apiVersion %q, and only v1 and v2 are supported", c.Name(), api)
	}
	var missing []string
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(sub *chartv2.Chart) bool { return sub.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s depends on %s, which its charts/ directory lacks: run `helm dependency build`",
			c.Name(), step.Names(missing))
	}
	return nil
}

// HasSubcharts reports whether other charts are bundled in this one.
func (c *Chart) HasSubcharts() bool { return len(c.loaded.Dependencies()) > 0 }

// LooksAtCluster reports whether the chart's templates may depend on what a cluster has or serves.
// Its other files and the values count too, since `tpl` runs them.
func (c *Chart) LooksAtCluster(values Values) bool {
	var looks func(*chartv2.Chart) bool
	looks = func(c *chartv2.Chart) bool {
		return slices.ContainsFunc(c.Dependencies(), looks) || clusterReference.MatchString(fmt.Sprint(c.Values)) ||
			slices.ContainsFunc(slices.Concat(c.Templates, c.Files), func(file *common.File) bool { return clusterReference.Match(file.Data) })
	}
	return looks(c.loaded) || clusterReference.MatchString(fmt.Sprint(values))
}

var clusterReference = regexp.MustCompile(`\b(lookup|Capabilities)\b`)

// NamesKubernetesVersion reports whether the chart renders only for some versions of Kubernetes.
func (c *Chart) NamesKubernetesVersion() bool { return c.loaded.Metadata.KubeVersion != "" }

// Copy returns the chart in the SDK's form. Every action needs its own, since it edits the chart.
func (c *Chart) Copy() (*chartv2.Chart, error) {
	if c.encoded != nil {
		var copied chartv2.Chart
		return &copied, json.Unmarshal(c.encoded, &copied)
	}
	files := make([]*archive.BufferedFile, len(c.loaded.Raw))
	for i, file := range c.loaded.Raw {
		files[i] = &archive.BufferedFile{Name: file.Name, ModTime: file.ModTime, Data: file.Data}
	}
	return loader.LoadFiles(files)
}

// Check holds values against the schemas of the chart and of the subcharts that they enable.
// The error may quote values.
func (c *Chart) Check(values Values) error {
	enabled, err := c.enabled(values)
	if err != nil {
		return err
	}
	merged, err := util.CoalesceValues(enabled, values)
	if err != nil {
		return err
	}
	if err := util.ValidateAgainstSchema(enabled, merged); err != nil {
		return fmt.Errorf("they break values.schema.json of chart %w", err)
	}
	return nil
}

// CRDs returns the files under crds/ in the chart and in the subcharts that values enable,
// a parent's first.
func (c *Chart) CRDs(values Values) ([]chartv2.CRD, error) {
	enabled, err := c.enabled(values)
	if err != nil {
		return nil, err
	}
	files := enabled.CRDObjects()
	slices.SortStableFunc(files, byDepthThenName)
	return files, nil
}

func byDepthThenName(a, b chartv2.CRD) int {
	const subchart = "/charts/"
	return cmp.Or(
		cmp.Compare(strings.Count(a.Filename, subchart), strings.Count(b.Filename, subchart)),
		cmp.Compare(a.Filename, b.Filename),
	)
}

func (c *Chart) enabled(values Values) (*chartv2.Chart, error) {
	copied, err := c.Copy()
	if err != nil {
		return nil, err
	}
	return copied, chartutil.ProcessDependencies(copied, values)
}
