package release

import (
	"errors"
	"fmt"
	"strings"
	"time"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Defaults of a Spec.
const (
	DefaultMaxHistory          = 10
	DefaultReadyTimeout        = 5 * time.Minute
	DefaultRecoverPendingAfter = time.Hour
)

// Spec is the release that should exist. Its json tags are the names of attributes.
type Spec struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`

	chart.Source
	// ChartDigest is the content that the chart must have, when that is known.
	ChartDigest string `json:"-"`

	Values []string          `json:"values"`
	Set    map[string]string `json:"set"`
	// SecretValues is absent when observing and destroying.
	SecretValues        []string `json:"values_wo"`
	SecretValuesVersion string   `json:"values_wo_version"`

	PostRenderer *host.Spec `json:"post_renderer"`

	WaitForJobs bool          `json:"wait_for_jobs"`
	Health      *health.Spec  `json:"health"`
	StableFor   step.Duration `json:"stable_for"`

	CRDs                CRDPolicy     `json:"crds"`
	CreateNamespace     bool          `json:"create_namespace"`
	ForceConflicts      bool          `json:"force_conflicts"`
	MaxHistory          *int          `json:"max_history"`
	ReadyTimeout        step.Duration `json:"ready_timeout"`
	RecoverPendingAfter step.Duration `json:"recover_pending_after"`
	RollbackOnFailure   *bool         `json:"rollback_on_failure"`
	UninstallOnDestroy  bool          `json:"uninstall_on_destroy"`
}

// CRDPolicy says what is done with the files in a chart's crds/ directories. Empty means CreateCRDs.
type CRDPolicy string

// The policies. None deletes a definition.
const (
	SkipCRDs             CRDPolicy = "skip"
	CreateCRDs           CRDPolicy = "create"
	CreateAndUpgradeCRDs CRDPolicy = "create_and_upgrade"
)

// normal forgives another letter case, and hyphens for underscores.
func (p CRDPolicy) normal() CRDPolicy {
	if p == "" {
		return CreateCRDs
	}
	return CRDPolicy(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(string(p))), "-", "_"))
}

// Validate checks what it can without files, the environment or the network.
func (s Spec) Validate() error {
	_, valuesErr := s.values()
	return errors.Join(s.validateIdentity(), s.Source.Validate(), valuesErr, s.validatePolicy(), s.validateTrial())
}

func (s Spec) validateIdentity() error {
	if chartutil.ValidateReleaseName(s.Name) != nil {
		return step.Invalid("name", fmt.Errorf(
			"%.60q is not a release name: use at most 53 lower-case letters, digits, hyphens and dots", s.Name))
	}
	if len(validation.IsDNS1123Label(s.Namespace)) > 0 {
		return step.Invalid("namespace", fmt.Errorf(
			"%.70q is not a namespace's name: use at most 63 lower-case letters, digits and hyphens", s.Namespace))
	}
	return nil
}

func (s Spec) validatePolicy() error {
	var problems []error
	switch s.CRDs.normal() {
	case SkipCRDs, CreateCRDs, CreateAndUpgradeCRDs:
	default:
		problems = append(problems, step.Invalid("crds",
			fmt.Errorf("%.40q is not %q, %q or %q", s.CRDs, SkipCRDs, CreateCRDs, CreateAndUpgradeCRDs)))
	}
	if s.PostRenderer != nil {
		problems = append(problems, s.PostRenderer.Validate("post_renderer"))
	}
	if s.maxHistory() < 0 {
		problems = append(problems, step.Invalid("max_history", errors.New("it is negative: use 0 for no limit")))
	}
	if len(s.SecretValues) > 0 && s.SecretValuesVersion == "" {
		problems = append(problems, step.Invalid("values_wo_version",
			errors.New("it is required with values_wo, whose changes Terraform cannot see")))
	}
	return errors.Join(problems...)
}

// ID is NAMESPACE/NAME.
func (s Spec) ID() string { return s.Namespace + "/" + s.Name }

// ParseID is the reverse of Spec.ID. It sets nothing else.
func ParseID(id string) (Spec, error) {
	namespace, name, found := strings.Cut(strings.TrimSpace(id), "/")
	if !found {
		return Spec{}, fmt.Errorf(`%.120q is not NAMESPACE/NAME, such as "core/upf"`, id)
	}
	spec := Spec{Name: name, Namespace: namespace}
	return spec, spec.validateIdentity()
}

func (s Spec) maxHistory() int {
	if s.MaxHistory == nil {
		return DefaultMaxHistory
	}
	return *s.MaxHistory
}

func (s Spec) rollsBack() bool { return s.RollbackOnFailure == nil || *s.RollbackOnFailure }
