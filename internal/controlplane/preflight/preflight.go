// Package preflight finds what stands between any cluster and a version of Kubernetes. It only reads.
package preflight

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// newestKnown is the last minor whose removals and rules are all here. It is that of k8s.io/api.
const newestKnown = 37

// Result is a preflight as data. No list in it is nil.
type Result struct {
	step.Findings
	// Path has each minor after the cluster's own, up to the target's.
	Path []string `json:"path"`
}

// survey is one preflight. Its checks add to warnings and blockers, and return only what kept them from looking.
type survey struct {
	cluster *kube.Cluster
	// from is the oldest API server's release.
	from, to kubeversion.Release
	pods     kubeversion.Pods

	warnings []step.Warning
	blockers []error
}

// Run fails only if it cannot tell. A target with no patch stands for any release of its minor.
func Run(ctx context.Context, cluster *kube.Cluster, target string) (Result, error) {
	s, err := look(ctx, cluster, target)
	if err != nil {
		return Result{}, err
	}
	result := Result{Path: []string{}}
	for minor := s.from.Minor + 1; minor <= s.to.Minor; minor++ {
		result.Path = append(result.Path, kubeversion.Series(minor))
	}
	result.Findings, err = step.NewFindings(s.warnings, errors.Join(s.blockers...), "")
	return result, err
}

// ForControlPlane is Run for a step that upgrades no kubelet, and so only warns of what would stop one. Its error holds the blockers.
func ForControlPlane(ctx context.Context, cluster *kube.Cluster, target kubeversion.Release) ([]step.Warning, error) {
	s, err := look(ctx, cluster, target.String())
	if err != nil {
		return nil, err
	}
	for _, blocker := range step.Failures(errors.Join(s.blockers...), "") {
		if blocker.Kind == kindRuntime {
			s.warn(blocker.Kind, blocker.Summary, blocker.Detail(), blocker.Objects)
		} else {
			err = errors.Join(err, blocker)
		}
	}
	return s.warnings, err
}

func look(ctx context.Context, cluster *kube.Cluster, target string) (*survey, error) {
	to, err := kubeversion.Parse(target)
	if err != nil {
		return nil, step.Invalid("target_version", err)
	}
	answered, err := cluster.ServerRelease(ctx)
	if err != nil {
		return nil, err
	}
	s := &survey{cluster: cluster, to: to}
	s.pods, err = cluster.ControlPlanePods(ctx)
	if err := s.excuse(err, "each API server's version, and etcd's", "list pods in kube-system"); err != nil {
		return nil, err
	}
	servers := s.pods.Servers(answered)
	_, s.from = servers.Oldest()
	if name, newest := servers.Newest(); to.Minor < newest.Minor || kubeversion.NamesPatch(target) && to.Before(newest) {
		s.blockers = append(s.blockers, Downgrade(name, newest, target))
		return s, nil
	}
	if to.Minor > newestKnown {
		s.warn("unknown_version", "Kubernetes "+kubeversion.Series(to.Minor)+" is newer than this provider's data",
			"It knows the removals and rules up to "+kubeversion.Series(newestKnown)+", and only plans beyond that. Read the release notes, or use a newer provider.", nil)
	}
	if err := s.checkNodes(ctx); err != nil || s.from.Minor == to.Minor {
		return s, err
	}
	return s, errors.Join(s.checkEtcd(ctx), s.checkRequests(ctx), s.checkWriters(ctx), s.checkReleases(ctx))
}

// Downgrade is the refusal of a target that is older than what something runs.
func Downgrade(what string, runs kubeversion.Release, target string) error {
	return &step.Failure{
		Kind: "downgrade", Summary: "Cannot downgrade Kubernetes", Attribute: "target_version",
		Cause: fmt.Errorf("%s runs %s, and target_version is %s", what, runs, target),
		Remedy: "Correct target_version, and keep it in quotes: Terraform reads a bare 1.30 as 1.3. " +
			"The only way back is a restore of etcd, as in the guide.",
	}
}

func (s *survey) warn(kind, summary, detail string, objects []string) {
	s.warnings = append(s.warnings, step.Warning{Kind: kind, Summary: summary, Detail: detail, Objects: objects})
}

// excuse turns a refusal to read into a warning, and returns any other error.
func (s *survey) excuse(err error, subject, permission string) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	s.warn(kindUnchecked, "Cannot check "+subject, "The provider's identity may not "+permission+".", []string{permission})
	return nil
}

// crosses reports whether the way to the target enters a minor.
func (s *survey) crosses(minor int) bool { return s.from.Minor < minor && minor <= s.to.Minor }

// The kinds that several checks give.
const (
	kindUnchecked  = "unchecked"
	kindRuntime    = "runtime"
	kindRemovedAPI = "removed_api"
)
