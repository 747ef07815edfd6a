package release

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/release/common"

	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// status is how a live release stands to its Spec. Each has one action, in Step.converge.
type status int

const (
	// statusCurrent needs nothing.
	statusCurrent status = iota
	// statusAbsent has never served, or was uninstalled. It is installed.
	statusAbsent
	// statusOutdated is known to differ, or failed last time. It is upgraded.
	statusOutdated
	// statusUnconfirmed is deployed, but only the chart and the secrets can tell whether it
	// differs. Step.confirm turns it into statusOutdated or statusAdoptable.
	statusUnconfirmed
	// statusAdoptable differs in its marks alone. It is relabelled.
	statusAdoptable
	// statusInterrupted is pending, with nobody at work once the lease is ours. It is marked failed.
	statusInterrupted
	// statusBusy is pending or uninstalling, and someone else may be at work. It is refused.
	statusBusy
	// statusFlux belongs to Flux. It is refused.
	statusFlux
)

// state is one observation of a release.
type state struct {
	status status
	// reason says why it is not current, in words that follow "release core/upf:".
	reason  string
	history helm.History
}

// makesRevision is for a state that has been confirmed.
func (s state) makesRevision() bool { return s.status != statusCurrent && s.status != statusAdoptable }

// classify observes the release. It needs neither the chart nor the write-only values.
// An empty chartDigest stands for any chart of the right version.
func (s *Step) classify(ctx context.Context, chartDigest string) (state, error) {
	history, err := s.helm.History(ctx)
	if err != nil {
		return state{}, fmt.Errorf("reading release %s: %w", s.spec.ID(), err)
	}
	is := func(status status, format string, args ...any) (state, error) {
		return state{status: status, reason: fmt.Sprintf(format, args...), history: history}, nil
	}

	latest := history.Latest()
	if latest == nil || latest.Info.Status == common.StatusUninstalled {
		return is(statusAbsent, "not installed")
	}
	if err := checkFormat(latest); err != nil {
		return state{}, err
	}
	if owner := fluxOwner(s.objectsOf(latest)); owner != "" {
		return is(statusFlux, "managed by Flux's HelmRelease %s", owner)
	}
	wanted, err := s.marksFor(chartDigest)
	if err != nil {
		return state{}, err
	}
	found, ours := marksOf(latest)
	standing := fmt.Sprintf("revision %d is %s", latest.Version, latest.Info.Status)

	switch {
	case latest.Info.Status == common.StatusUninstalling:
		return is(statusBusy, "%s", standing)
	case latest.Info.Status.IsPending() && ours:
		return is(statusInterrupted, "%s", standing)
	case latest.Info.Status.IsPending():
		age, err := s.helm.Age(ctx, latest)
		if err != nil {
			return state{}, fmt.Errorf("reading the age of release %s: %w", s.spec.ID(), err)
		}
		if age < s.patienceWithOthers() {
			return is(statusBusy, "%s, started outside Terraform", standing)
		}
		return is(statusInterrupted, "%s, started outside Terraform over %s ago", standing, s.patienceWithOthers())
	case !history.EverServed():
		return is(statusAbsent, "%s", standing)
	case latest.Info.Status != common.StatusDeployed:
		return is(statusOutdated, "%s", standing)
	case !s.spec.Accepts(latest.Chart.Metadata.Version):
		return is(statusOutdated, "chart version %s, want %s", latest.Chart.Metadata.Version, strings.TrimSpace(s.spec.Version))
	case !ours || found.chart == "":
		return is(statusUnconfirmed, "revision %d was made outside Terraform", latest.Version)
	case wanted.chart != "" && found.chart != wanted.chart:
		return is(statusOutdated, "revision %d has other chart files", latest.Version)
	case found.values != wanted.values:
		return is(statusOutdated, "revision %d has other values", latest.Version)
	case found.renderer != wanted.renderer:
		return is(statusUnconfirmed, "revision %d has another post_renderer", latest.Version)
	case found.secrets != wanted.secrets:
		return is(statusUnconfirmed, "revision %d has another values_wo_version", latest.Version)
	default:
		return is(statusCurrent, "revision %d is up to date", latest.Version)
	}
}

func (s *Step) patienceWithOthers() time.Duration {
	return s.spec.RecoverPendingAfter.Or(DefaultRecoverPendingAfter)
}

// refusal is the error for a release that must be left alone, and nil for any other.
func (s *Step) refusal(current state) error {
	var remedy string
	switch {
	case current.status == statusFlux:
		remedy = fluxRemedy
	case current.status != statusBusy:
		return nil
	case current.history.Latest().Info.Status == common.StatusUninstalling:
		remedy = fmt.Sprintf("Let the uninstall finish, or finish it with `helm uninstall -n %s %s`, then apply again.",
			s.spec.Namespace, s.spec.Name)
	default:
		remedy = fmt.Sprintf("Let that finish, then apply again. If it was killed, run `helm rollback`, or apply once the "+
			"revision is older than recover_pending_after (%s).", s.patienceWithOthers())
	}
	return &step.Failure{Summary: "Release " + s.spec.ID() + " cannot be changed", Cause: errors.New(current.reason), Remedy: remedy}
}

const fluxRemedy = "Flux would undo any change. Change the HelmRelease, and gate on it with a kubernetes_resource check. " +
	"To take the release over, suspend and delete the HelmRelease, then run `helm upgrade` once, which drops Flux's labels."
