package release

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Labels on a revision's Secret.
const (
	labelFormat = kube.Prefix + "format"
	// labelRevision repeats the revision's number. Helm copies labels to the revisions
	// that follow, so the others count only where this one is right.
	labelRevision = kube.Prefix + "revision"
	labelChart    = kube.Prefix + "chart"
	labelValues   = kube.Prefix + "values"
	labelSecrets  = kube.Prefix + "values-wo-version"
	labelRenderer = kube.Prefix + "post-renderer"
	labelAdopted  = kube.Prefix + "adopted"

	plainFormat = "1"
	// rendererFormat keeps a release that knows no post-renderer from dropping its edits.
	rendererFormat = "2"
)

// marks records what a revision was made from, so that it can be compared with a Spec without
// the repository or the secrets. Each field is a fingerprint, and none derives from a secret.
type marks struct {
	chart  string
	values string
	// secrets stands for values_wo_version, and is empty without one.
	secrets string
	// renderer stands for the post-renderer's script, and is empty without one.
	renderer string
	// adopted means that someone else rendered the manifest.
	adopted bool
}

func (s *Step) marksFor(chartDigest string) (marks, error) {
	encoded, err := json.Marshal(s.values.public)
	if err != nil {
		return marks{}, step.Invalid("values", err)
	}
	return marks{
		chart: s.fingerprint(chartDigest),
		// JSON alone hides that a template prints 1000000 from YAML as 1e+06, and from `set` in full.
		values:   s.fingerprint(fmt.Sprintf("%s %v", encoded, s.values.public)),
		secrets:  s.fingerprint(s.spec.SecretValuesVersion),
		renderer: s.rendererMark(),
	}, nil
}

func (s *Step) rendererMark() string {
	if s.spec.PostRenderer == nil {
		return ""
	}
	return s.fingerprint(host.CleanScript(s.spec.PostRenderer.Run))
}

// fingerprint fits text in a label, salted with the release's name. It is empty for empty text.
func (s *Step) fingerprint(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%.20x", sha256.Sum256([]byte(s.spec.ID()+"\n"+text)))
}

// label implements helm.Labeller.
func (m marks) label(revision int, labels map[string]string) {
	maps.Copy(labels, map[string]string{
		labelFormat:   plainFormat,
		labelRevision: strconv.Itoa(revision),
		labelChart:    m.chart,
		labelValues:   m.values,
		labelSecrets:  m.secrets,
	})
	delete(labels, labelRenderer)
	delete(labels, labelAdopted)
	if m.renderer != "" {
		labels[labelFormat], labels[labelRenderer] = rendererFormat, m.renderer
	}
	if m.adopted {
		labels[labelAdopted] = "true"
	}
}

// marksOf returns a revision's own marks. A revision with none was neither made nor adopted by this provider.
func marksOf(revision *helm.Revision) (found marks, ours bool) {
	if revision.Labels[labelRevision] != strconv.Itoa(revision.Version) {
		// The release may still hold the write-only values that this label warns of.
		return marks{secrets: revision.Labels[labelSecrets]}, false
	}
	return marks{
		chart:    revision.Labels[labelChart],
		values:   revision.Labels[labelValues],
		secrets:  revision.Labels[labelSecrets],
		renderer: revision.Labels[labelRenderer],
		adopted:  revision.Labels[labelAdopted] != "",
	}, true
}

func checkFormat(revision *helm.Revision) error {
	format, marked := revision.Labels[labelFormat]
	if !marked || format == plainFormat || format == rendererFormat {
		return nil
	}
	return &step.Failure{
		Summary: fmt.Sprintf("Cannot read release %s/%s", revision.Namespace, revision.Name),
		Cause: fmt.Errorf("the labels of revision %d have format %s, and this provider reads formats up to %s",
			revision.Version, format, rendererFormat),
		Remedy: "Use the newer release of the provider that wrote them.",
	}
}
