package rollout

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// leastPause keeps looks from filling a core where things change all the time.
const leastPause = 10 * time.Millisecond

// scheduler is one run of a Roll. Only the goroutine of run touches its fields, halted aside.
type scheduler struct {
	Roll
	tally *progress.Tally
	// resuming means that an earlier run left units, which may be why health fails.
	resuming bool
	prepared bool

	// seen is the last look, and waiting is as of then.
	seen    map[string]Unit
	waiting []Unit
	// inFlight are as they were when admitted.
	inFlight []Unit
	failed   []string
	finished int
	stall    *stall

	fetches     map[string]fetch
	openFetches map[string]context.CancelFunc

	failures []error
	outcomes chan outcome
	// halted is set the moment a unit fails, which may be long before its outcome.
	halted atomic.Bool
}

func (s *scheduler) run(ctx context.Context) {
	err := s.Stages.open(ctx)
	if err == nil {
		err = s.proceed(ctx)
	}
	if err != nil {
		s.halted.Store(true)
		s.failures = append(s.failures, err)
	}
	s.abandonFetches()
	for len(s.inFlight)+len(s.openFetches) > 0 {
		s.record(ctx, <-s.outcomes)
	}
	if len(s.failures) == 0 {
		s.failures = append(s.failures, s.Stages.advance(ctx))
	}
}

// proceed starts units until none waits or something fails.
func (s *scheduler) proceed(ctx context.Context) error {
	defer s.endStall()
	for len(s.waiting) > 0 && !s.halted.Load() {
		if err := ctx.Err(); err != nil {
			if len(s.inFlight) == 0 {
				return fmt.Errorf("stopped before %s: %w", s.waiting[0].Name, err)
			}
			s.record(ctx, <-s.outcomes)
			continue
		}
		if s.isAtRest() {
			if err := s.Stages.advance(ctx); err != nil {
				return err
			}
		}
		var changed <-chan struct{}
		if s.Changed != nil {
			changed = s.Changed()
		}
		obstacle, err := s.admit(ctx)
		if err != nil || len(s.waiting) == 0 || s.halted.Load() {
			return err
		}
		switch {
		case len(s.inFlight) > 0:
			s.endStall()
			s.await(ctx, changed, nil)
		case s.isAtRest() && s.waveIsFull():
			// The last look has found the rest of the wave done.
		case obstacle == "" && len(s.openFetches) > 0:
			s.endStall()
			s.await(ctx, changed, nil)
		default:
			if err := s.stand(ctx, obstacle, changed); err != nil {
				return err
			}
		}
	}
	return nil
}

// isAtRest reports whether a wave could end now.
func (s *scheduler) isAtRest() bool {
	return len(s.inFlight) == 0 && !slices.ContainsFunc(s.waiting, isOutsideWaves)
}

// stall is a time in which nothing is in flight, and nothing may start.
type stall struct {
	since  time.Time
	report func(obstacle string)
	end    func()
}

// stand waits a moment for an obstacle to go, and fails once Patience is used up.
func (s *scheduler) stand(ctx context.Context, obstacle string, changed <-chan struct{}) error {
	next := s.waiting[0]
	if s.stall == nil {
		// There is no sense in waiting for room, only to pause then.
		if err := s.checkWindow(ctx, next.NeedsWindow()); err != nil {
			return err
		}
		wait, end := context.WithCancel(progress.WithUnit(progress.WithTally(ctx, s.tally), next.Name))
		s.stall = &stall{since: time.Now(), report: func(obstacle string) { progress.Waiting(wait, obstacle) }, end: end}
	}
	left := s.Patience - time.Since(s.stall.since)
	if left <= 0 {
		return &step.Failure{
			Summary: "Cannot start " + next.Name,
			Cause:   fmt.Errorf("gave up after %s waiting for %s", s.Patience, obstacle),
			Remedy:  "Bring back what is unavailable, or name it in `exclude`, then apply again.",
		}
	}
	s.stall.report(obstacle)
	s.await(ctx, changed, time.After(min(left, time.Second)))
	return nil
}

func (s *scheduler) endStall() {
	if s.stall != nil {
		s.stall.end()
		s.stall = nil
	}
}

// await returns when something may have changed, with every outcome that is ready recorded.
func (s *scheduler) await(ctx context.Context, changed <-chan struct{}, timeout <-chan time.Time) {
	select {
	case result := <-s.outcomes:
		s.record(ctx, result)
	case <-changed:
		time.Sleep(leastPause)
	case <-timeout:
	case <-ctx.Done():
	}
	for {
		select {
		case result := <-s.outcomes:
			s.record(ctx, result)
		default:
			return
		}
	}
}

// admit starts what may start, and says what holds back the first of the rest.
func (s *scheduler) admit(ctx context.Context) (obstacle string, err error) {
	if s.batchIsFull() {
		return "", nil
	}
	for err = s.look(ctx); err == nil && len(s.waiting) > 0 && !s.halted.Load(); {
		name, obstacle := s.next()
		if name == "" {
			return obstacle, nil
		}
		unit := s.seen[name]
		if state, begun := s.fetches[name]; begun && s.needsFetch(unit) {
			return "", state.err
		}
		switch err = s.checkWindow(ctx, unit.NeedsWindow()); {
		// A unit may have failed while the clock was being read.
		case err != nil || s.halted.Load():
		case unit.Progress == Behind && !s.prepared:
			err = s.prepare(ctx)
		case s.needsFetch(unit):
			s.beginFetch(ctx, unit)
			s.fetchAhead(ctx)
			return "", nil
		default:
			s.waiting = without(s.waiting, name)
			s.start(ctx, unit, s.do)
			s.fetchAhead(ctx)
		}
	}
	return "", err
}

// batchIsFull keeps the canary alone, and everything behind the units that an earlier run left.
func (s *scheduler) batchIsFull() bool {
	if s.finished == 0 && !s.NoCanary || slices.ContainsFunc(s.inFlight, resumes) || slices.ContainsFunc(s.waiting, resumes) {
		return len(s.inFlight) > 0
	}
	return len(s.inFlight) >= max(s.BatchSize, 1)
}

// waveIsFull reports whether the present wave has all its units, done or in hand.
func (s *scheduler) waveIsFull() bool { return s.roomInWave() <= 0 }

func (s *scheduler) roomInWave() int {
	inHand := where(slices.Concat(s.inFlight, where(s.waiting, resumes)), func(unit Unit) bool { return !unit.Extra })
	return s.Stages.allowed(s.Stages.Record) - s.Stages.Reached - len(inHand)
}

// count adds a unit to those at the target.
func (s *scheduler) count(unit Unit) {
	if !unit.Extra {
		s.Stages.Reached++
	}
}

func (s *scheduler) look(ctx context.Context) error {
	units, err := s.Look(ctx, names(s.inFlight))
	if err != nil {
		return err
	}
	s.seen = make(map[string]Unit, len(units))
	for _, unit := range units {
		s.seen[unit.Name] = unit
	}
	var waiting []Unit
	for _, unit := range s.waiting {
		if now, ok := s.seen[unit.Name]; ok && now.Progress != Done {
			waiting = append(waiting, now)
		} else if s.tally.Finish(); ok {
			s.count(unit)
		}
	}
	s.waiting = waiting
	return nil
}

// next names the unit to start, or else says what the first must wait for.
func (s *scheduler) next() (name, obstacle string) {
	// These take nothing from the floor, and have their place in the batch already. A pause must not keep back one that needs no window.
	held := where(s.waiting, func(unit Unit) bool { return unit.Progress == OnTrial || unit.Progress == Begun && !unit.Available })
	if len(held) > 0 {
		return held[max(slices.IndexFunc(held, func(unit Unit) bool { return !unit.NeedsWindow() }), 0)].Name, ""
	}
	if s.batchIsFull() {
		return "", ""
	}
	obstacle = s.lacksRoom()
	waveIsFull := s.waveIsFull()
	admitted := where(s.waiting, func(unit Unit) bool {
		return (obstacle == "" || !unit.Available) && (!waveIsFull || isOutsideWaves(unit))
	})
	if begun := where(admitted, resumes); len(begun) > 0 {
		admitted = begun
	}
	if len(admitted) == 0 {
		return "", obstacle
	}
	if ready := s.beforeFirstFetch(admitted); len(ready) > 0 && len(ready) < len(admitted) {
		if name, _ := s.choose(ready); name != "" {
			return name, ""
		}
	}
	return s.choose(admitted)
}

func (s *scheduler) choose(admitted []Unit) (name, obstacle string) {
	if s.Choose == nil {
		return admitted[0].Name, ""
	}
	return s.Choose(names(admitted), names(s.inFlight))
}

// prepare comes before the first unit that is Behind, and may take so long that the last look is stale.
func (s *scheduler) prepare(ctx context.Context) error {
	s.prepared = true
	checksHealth := s.Health != nil && !s.resuming
	if s.Prepare == nil && !checksHealth {
		return nil
	}
	if s.Prepare != nil {
		if err := s.Stages.prepare(ctx, names(where(s.waiting, isBehind)), s.Prepare); err != nil {
			return err
		}
	}
	if checksHealth {
		if err := s.awaitHealth(ctx); err != nil {
			return err
		}
	}
	return s.look(ctx)
}
