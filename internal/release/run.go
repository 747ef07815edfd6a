package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/release/chart"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// target is all that a run needs beyond the Spec.
type target struct {
	chart *chart.Chart
	crds  helm.CRDs
	// definitions are the objects of crds.
	definitions manifest.Objects
	marks       marks
	// monitor is nil without health checks, and until a revision is to be made.
	monitor *health.Monitor
}

// Run implements step.Step. It passes the guard and takes the lease only when something is to be changed.
func (s *Step) Run(ctx context.Context) error {
	ctx = progress.WithUnit(ctx, s.unit())
	wanted, err := s.target(ctx)
	if s.warnings = nil; err != nil {
		s.warnings, err = s.withoutRepository(ctx, err)
		return err
	}
	current, err := s.confirm(ctx, wanted)
	if err != nil {
		return err
	}
	if err := s.refusal(current); err != nil {
		return err
	}
	if !current.makesRevision() {
		behind, err := s.helm.CRDsBehind(ctx, wanted.crds)
		if err != nil {
			return s.crdFailure(err)
		}
		if !behind {
			return errors.Join(s.converge(ctx, wanted, current), s.sweepLease(ctx))
		}
	}

	if wanted.monitor, err = s.monitor(); err != nil {
		return err
	}
	if s.spec.PostRenderer != nil {
		// Its failure must come before the CRDs change. Any other waits for them.
		_, err := s.render(ctx, wanted, current.history)
		if failure, ok := errors.AsType[*step.Failure](err); ok {
			return failure
		}
	}
	createNamespace, err := s.needsNamespace(ctx)
	if err != nil {
		return err
	}
	return s.guard(ctx, s.unit(), func(ctx context.Context) error {
		if createNamespace {
			if err := s.createNamespace(ctx); err != nil {
				return err
			}
		}
		return s.exclusively(ctx, func(ctx context.Context) error { return s.change(ctx, wanted) })
	})
}

func (s *Step) target(ctx context.Context) (target, error) {
	source, err := s.loadChart(ctx)
	if err != nil {
		return target{}, err
	}
	wanted := target{chart: source, definitions: manifest.Objects{}}
	if policy := s.spec.CRDs.normal(); policy != SkipCRDs {
		wanted.crds.Upgrade = policy == CreateAndUpgradeCRDs
		if wanted.crds.Files, err = source.CRDs(s.values.all()); err != nil {
			return target{}, s.crdFailure(err)
		}
	}
	for _, file := range slices.Backward(wanted.crds.Files) {
		maps.Copy(wanted.definitions, manifest.Read(string(file.File.Data), s.spec.Namespace))
	}
	wanted.marks, err = s.marksFor(source.Digest)
	return wanted, err
}

// exclusively does work under the release's lease, and mirrors its progress into Events on that lease.
func (s *Step) exclusively(ctx context.Context, work func(context.Context) error) error {
	lease := corev1.ObjectReference{
		APIVersion: "coordination.k8s.io/v1", Kind: "Lease", Namespace: s.spec.Namespace, Name: s.leaseName(),
	}
	ctx, flush := s.cluster.WithEvents(ctx, func(string) corev1.ObjectReference { return lease })
	defer flush()
	return s.cluster.WithLease(ctx, lease.Namespace, lease.Name, work)
}

func (s *Step) leaseName() string { return "upgrade-release-" + s.spec.Name }

// sweepLease removes that of an apply that was killed just as it finished.
func (s *Step) sweepLease(ctx context.Context) error {
	if left, err := s.cluster.HasLease(ctx, s.spec.Namespace, s.leaseName()); !left {
		return err
	}
	return s.exclusively(ctx, func(context.Context) error { return nil })
}

// change observes again, since the lease's last holder may have moved the release.
func (s *Step) change(ctx context.Context, wanted target) error {
	current, err := s.confirm(ctx, wanted)
	if err != nil {
		return err
	}
	if err := s.refusal(current); err != nil {
		return err
	}
	if len(wanted.crds.Files) > 0 {
		progress.Phase(ctx, "applying CRDs")
		if err := s.helm.ApplyCRDs(ctx, wanted.crds, s.patience(ctx)); err != nil {
			return s.crdFailure(err)
		}
	}
	return s.converge(ctx, wanted, current)
}

// converge takes the one action for the release's status.
func (s *Step) converge(ctx context.Context, wanted target, current state) error {
	switch current.status {
	case statusCurrent:
		progress.Rest(ctx, current.reason)
		return nil
	case statusAdoptable:
		return s.adopt(ctx, wanted, current.history.Latest())
	case statusAbsent:
		return s.install(ctx, wanted, current.history)
	case statusOutdated, statusUnconfirmed:
		return s.upgrade(ctx, wanted, current.history)
	case statusInterrupted:
		return s.recover(ctx, wanted, current.history)
	default:
		return s.refusal(current)
	}
}

// adopt needs no lease: a revision's content never changes, so its marks stay true whoever else is at work.
func (s *Step) adopt(ctx context.Context, wanted target, latest *helm.Revision) error {
	found, _ := marksOf(latest)
	wanted.marks.adopted = found.adopted || found.chart == ""
	if err := s.helm.Relabel(ctx, latest, wanted.marks.label); err != nil {
		return fmt.Errorf("labelling revision %d of %s: %w", latest.Version, s.unit(), err)
	}
	progress.Rest(ctx, fmt.Sprintf("adopted revision %d", latest.Version))
	return nil
}

func (s *Step) recover(ctx context.Context, wanted target, history helm.History) error {
	latest := history.Latest()
	progress.Phase(ctx, fmt.Sprintf("recovering revision %d from %s", latest.Version, latest.Info.Status))
	if err := s.helm.MarkFailed(ctx, history); err != nil {
		return fmt.Errorf("marking revision %d of %s as failed: %w", latest.Version, s.unit(), err)
	}
	current, err := s.confirm(ctx, wanted)
	if err != nil {
		return err
	}
	return s.converge(ctx, wanted, current)
}

func (s *Step) crdFailure(err error) error {
	return &step.Failure{
		Summary: "The CRDs of " + s.unit() + " cannot be applied",
		Cause:   s.secrets.error(err),
		Remedy:  `The release is unchanged. Correct the cause, or set crds = "skip" if they are managed elsewhere, then apply again.`,
	}
}

// needsNamespace tells whether the namespace is to be created, and refuses a missing one otherwise.
func (s *Step) needsNamespace(ctx context.Context) (bool, error) {
	err := kube.Retry(ctx, func() error {
		_, err := s.cluster.CoreV1().Namespaces().Get(ctx, s.spec.Namespace, metav1.GetOptions{})
		return err
	})
	switch {
	case err == nil, apierrors.IsForbidden(err): // A user who is confined to a namespace often cannot read it.
		return false, nil
	case !apierrors.IsNotFound(err):
		return false, fmt.Errorf("reading namespace %s: %w", s.spec.Namespace, err)
	case s.spec.CreateNamespace:
		return true, nil
	}
	return false, &step.Failure{
		Summary:   "Release " + s.spec.ID() + " cannot be installed",
		Cause:     errors.New("namespace " + s.spec.Namespace + " does not exist"),
		Remedy:    "Create it or set create_namespace, then apply again.",
		Attribute: "namespace",
	}
}

func (s *Step) createNamespace(ctx context.Context) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.spec.Namespace}}
	err := kube.Retry(ctx, func() error {
		_, err := s.cluster.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
		return err
	})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("creating namespace %s: %w", s.spec.Namespace, err)
	}
	return nil
}
