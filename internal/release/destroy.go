package release

import (
	"context"
	"slices"

	"helm.sh/helm/v4/pkg/release/common"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Destroy implements step.Destroyer. It leaves the release running unless the Spec asks for an uninstall.
func (s *Step) Destroy(ctx context.Context) ([]step.Warning, error) {
	if !s.spec.UninstallOnDestroy {
		return []step.Warning{s.leftInPlace("Terraform no longer manages it, and uninstall_on_destroy is not set.")}, nil
	}
	ctx = progress.WithUnit(ctx, s.unit())
	current, err := s.classify(ctx, "")
	switch {
	case err != nil || len(current.history) == 0:
		return nil, err
	case current.status == statusFlux:
		return []step.Warning{s.leftInPlace("It is " + current.reason + ".")}, nil
	}
	return nil, s.exclusively(ctx, s.uninstall)
}

func (s *Step) leftInPlace(why string) step.Warning {
	return step.Warning{Summary: "Release " + s.spec.ID() + " is left in place", Detail: why}
}

func (s *Step) uninstall(ctx context.Context) error {
	current, err := s.classify(ctx, "")
	if err != nil || len(current.history) == 0 {
		return err
	}
	// An uninstall that was cut short is safe to repeat.
	if err := s.refusal(current); err != nil && current.history.Latest().Info.Status != common.StatusUninstalling {
		return err
	}
	progress.Phase(ctx, "uninstalling")
	hiding := s.alsoHiding(current.history...)
	// Helm deletes the objects of the latest revision only, which after a failure are not all.
	others := current.history.Unfinished()
	if deployed := current.history.Deployed(); deployed != nil && len(others) > 0 {
		others = append(slices.Clone(others), deployed)
	}
	if err = hiding.helm.Prune(ctx, others, current.history.Latest().Manifest); err == nil {
		err = hiding.helm.Uninstall(ctx, s.patienceToUndo(ctx))
	}
	if err != nil {
		return &step.Failure{
			Summary: "Release " + s.spec.ID() + " cannot be uninstalled",
			Cause:   hiding.secrets.error(err),
			Remedy:  "Correct the cause, then destroy again.",
		}
	}
	progress.Rest(ctx, "uninstalled")
	return nil
}
