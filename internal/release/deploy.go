package release

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Shares of the step's remaining time that an action may spend waiting.
const (
	// shareBeforeRollback leaves as much again for the rollback.
	shareBeforeRollback = 0.45
	// shareOfLastAction leaves time to record a failure.
	shareOfLastAction = 0.9
)

// patience shares out the time that remains beside what is reserved.
func patience(ctx context.Context, each, reserved time.Duration, share float64) helm.Patience {
	limits := helm.Patience{Each: each}
	if deadline, ok := ctx.Deadline(); ok {
		limits.Until = time.Now().Add(time.Duration(float64(time.Until(deadline)-reserved) * share))
	}
	return limits
}

// patience is for going forward.
func (s *Step) patience(ctx context.Context) helm.Patience {
	share := shareOfLastAction
	if s.spec.rollsBack() {
		share = shareBeforeRollback
	}
	return patience(ctx, s.spec.ReadyTimeout.Or(DefaultReadyTimeout), time.Duration(s.spec.StableFor), share)
}

// patienceToUndo is for rolling back and uninstalling, which a short ready_timeout should not cut off.
func (s *Step) patienceToUndo(ctx context.Context) helm.Patience {
	return patience(ctx, max(time.Duration(s.spec.ReadyTimeout), DefaultReadyTimeout), 0, shareOfLastAction)
}

func (s *Step) helmChange(patience helm.Patience, with marks) helm.Change {
	return helm.Change{Patience: patience, MaxHistory: s.spec.maxHistory(), ForceConflicts: s.spec.ForceConflicts, Label: with.label}
}

// forward is the change that makes a new revision.
func (s *Step) forward(ctx context.Context, wanted target) helm.Change {
	change := s.helmChange(s.patience(ctx), wanted.marks)
	change.WaitForJobs, change.Trial = s.spec.WaitForJobs, s.trial(wanted.monitor, change.Patience)
	return change
}

// install runs the chart's install hooks again after a failed install, which an upgrade would not.
func (s *Step) install(ctx context.Context, wanted target, before helm.History) error {
	const verb = "installed"
	rendered, err := s.render(ctx, wanted, before)
	if err != nil {
		return s.failed(ctx, verb, err, before, nil)
	}
	takesOver, err := s.findExisting(ctx, rendered)
	if err != nil {
		return err
	}
	progress.Phase(ctx, fmt.Sprintf("installing %s %s", wanted.chart.Name, wanted.chart.Version))
	if err := s.helm.Install(ctx, wanted.chart, s.values.all(), s.forward(ctx, wanted)); err != nil {
		if len(before) > 0 || takesOver {
			// Uninstalling would remove what this run did not make.
			return s.failed(ctx, verb, err, before, nil)
		}
		return s.failed(ctx, verb, err, before, s.undoInstall)
	}
	return s.finish(ctx, before)
}

// findExisting tells whether an install would take over objects that exist, and refuses those of Flux.
func (s *Step) findExisting(ctx context.Context, rendered *helm.Revision) (bool, error) {
	wanted := s.objectsOf(rendered)
	live, err := s.helm.Read(ctx, wanted)
	for key, found := range live {
		if !key.IsCRD() {
			err = cmp.Or(err, found.Err)
		}
	}
	if err != nil {
		return false, fmt.Errorf("looking for the objects of %s: %w", s.unit(), s.secrets.error(err))
	}
	return len(existing(wanted, live)) > 0, s.refuseFluxObjects(wanted, live)
}

func (s *Step) upgrade(ctx context.Context, wanted target, before helm.History) error {
	doing, done := "upgrading", "upgraded"
	if stored := before.Base().Chart.Metadata; stored.Name == wanted.chart.Name && isDowngrade(stored.Version, wanted.chart.Version) {
		doing, done = "downgrading", "downgraded"
	}
	progress.Phase(ctx, fmt.Sprintf("%s to %s %s", doing, wanted.chart.Name, wanted.chart.Version))
	var back undo
	if good := before.Deployed(); good != nil {
		ran, err := s.helm.Replicas(ctx, good)
		if err != nil {
			return s.failed(ctx, done, err, before, nil)
		}
		back = func(ctx context.Context, before helm.History) (string, error) { return s.rollBack(ctx, before, ran) }
	}
	if err := s.helm.Upgrade(ctx, before.Latest(), wanted.chart, s.values.all(), s.forward(ctx, wanted)); err != nil {
		return s.failed(ctx, done, err, before, back)
	}
	return s.finish(ctx, before)
}

// finish removes what the failed attempts before a good revision left behind.
func (s *Step) finish(ctx context.Context, before helm.History) error {
	after, err := s.helm.History(ctx)
	if err != nil {
		return fmt.Errorf("reading %s: %w", s.unit(), err)
	}
	deployed := after.Deployed()
	if deployed == nil || deployed != after.Latest() {
		return fmt.Errorf("%s became ready, but is not recorded as deployed: apply again", s.unit())
	}
	if err := s.prune(ctx, before, deployed); err != nil {
		return &step.Failure{
			Summary: "Release " + s.spec.ID() + " is deployed, but objects of its failed revisions are left",
			Cause:   err,
			Remedy:  "Delete them by hand, then apply again.",
		}
	}
	progress.Rest(ctx, fmt.Sprintf("deployed revision %d", deployed.Version))
	return nil
}

func (s *Step) prune(ctx context.Context, before helm.History, kept *helm.Revision) error {
	unfinished := before.Unfinished()
	return s.alsoHiding(unfinished...).secrets.error(s.helm.Prune(ctx, unfinished, kept.Manifest))
}

// undo reverses a failed revision, and says what it did in words that follow "It was".
type undo func(ctx context.Context, before helm.History) (string, error)

// failed undoes a failed action where it may, and words the failure.
func (s *Step) failed(ctx context.Context, verb string, cause error, before helm.History, undo undo) error {
	failure := &step.Failure{Summary: "Release " + s.spec.ID() + " cannot be " + verb, Cause: s.secrets.error(cause)}
	const retry = "Correct the cause, then apply again."

	after, err := s.helm.History(ctx)
	switch {
	case ctx.Err() != nil:
		failure.Summary = "Release " + s.spec.ID() + " was interrupted"
		failure.Cause = context.Cause(ctx)
		failure.Remedy = "Nothing was rolled back, and the release may be pending. Apply again to carry on."
	case err != nil:
		failure.Remedy = fmt.Sprintf("Nothing was rolled back, since the release cannot be read: %s. %s", err, retry)
	case !isOurAttempt(after.Latest(), before):
		failure.Remedy = "This apply made no revision. " + retry
	case undo == nil || !s.spec.rollsBack():
		failure.Remedy = retry
		failure.Held = []string{fmt.Sprintf("revision %d is %s, and its objects are in place", after.Latest().Version, after.Latest().Info.Status)}
	default:
		done, err := undo(ctx, before)
		if err != nil {
			failure.Remedy = fmt.Sprintf("Nor could it be %s: %s\n%s", done, err, retry)
			failure.Held = []string{fmt.Sprintf("objects of the failed revision %d may be in place", after.Latest().Version)}
		} else {
			failure.Remedy = fmt.Sprintf("It was %s. %s", done, retry)
		}
	}
	return failure
}

// isOurAttempt is false when the action failed before it stored a revision, or lost a race with the helm CLI.
func isOurAttempt(latest *helm.Revision, before helm.History) bool {
	if latest == nil || (len(before) > 0 && latest.Version <= before.Latest().Version) {
		return false
	}
	_, ours := marksOf(latest)
	return ours
}

func (s *Step) rollBack(ctx context.Context, before helm.History, ran helm.Replicas) (string, error) {
	good := before.Deployed()
	done := fmt.Sprintf("rolled back to revision %d", good.Version)
	progress.Phase(ctx, fmt.Sprintf("rolling back to revision %d", good.Version))

	hiding := s.alsoHiding(good)
	carried, _ := marksOf(good)
	if err := hiding.helm.Rollback(ctx, good, ran, s.helmChange(s.patienceToUndo(ctx), carried)); err != nil {
		return done, hiding.secrets.error(err)
	}
	progress.Rest(ctx, done)
	return done, s.prune(ctx, before, good)
}

func (s *Step) undoInstall(ctx context.Context, _ helm.History) (string, error) {
	progress.Phase(ctx, "uninstalling the failed install")
	return "uninstalled", s.secrets.error(s.helm.Uninstall(ctx, s.patienceToUndo(ctx)))
}
