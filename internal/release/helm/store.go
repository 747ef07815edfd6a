package helm

import (
	"context"
	"errors"
	"maps"

	"helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
)

// Labeller edits the labels of a new revision, which start as those that it inherits.
type Labeller func(revision int, labels map[string]string)

// store is Helm's storage with three additions. It labels a revision in the write that creates
// it, which the rollback action has no option for. It keeps secrets out of the
// description, which quotes errors and which `helm history` prints. And it can hold back
// an action's success, so that a revision on trial stays pending and the last good one deployed.
type store struct {
	driver.Driver
	scrub func(string) string
	label Labeller

	holding bool
	created *Revision
	held    []*Revision
}

func (s *store) Create(key string, stored release.Releaser) error {
	revision, ok := stored.(*releasev1.Release)
	if ok {
		labels := map[string]string{}
		maps.Copy(labels, revision.Labels)
		s.label(revision.Version, labels)
		revision.Labels = labels
		s.created = revision
	}
	err := s.Driver.Create(key, stored)
	if ok && errors.Is(err, driver.ErrReleaseExists) {
		// The write may be our own, repeated after its reply was lost.
		existing, _ := s.Get(key)
		if existing, same := existing.(*releasev1.Release); same && existing != nil && existing.Info.LastDeployed.Equal(revision.Info.LastDeployed) {
			return nil
		}
	}
	return err
}

func (s *store) Update(key string, stored release.Releaser) error {
	revision, ok := stored.(*releasev1.Release)
	switch {
	case ok && revision.Info.Status == common.StatusFailed:
		revision.Info.Description = s.scrub(revision.Info.Description)
	case ok && s.holding && s.created != nil && !revision.Info.Status.IsPending():
		s.held = append(s.held, revision)
		return nil
	}
	return s.Driver.Update(key, stored)
}

// conclude runs the trial of the revision that an action has made, and records how it ended.
func (s *store) conclude(ctx context.Context, trial func(context.Context) error) error {
	if trial == nil {
		return nil
	}
	s.holding = false
	if err := trial(ctx); err != nil {
		s.created.SetStatus(common.StatusFailed, err.Error())
		return errors.Join(err, s.Update(secretName(s.created), s.created))
	}
	for _, revision := range s.held {
		if err := s.Update(secretName(revision), revision); err != nil {
			return err
		}
	}
	return nil
}
