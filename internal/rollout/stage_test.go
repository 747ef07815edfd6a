package rollout_test

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// stage runs a roll in a synctest bubble, and ends each unit's work when told to.
type stage struct {
	rollout.Roll
	t      *testing.T
	cancel context.CancelFunc
	ended  chan error

	mutex   sync.Mutex
	now     []rollout.Unit
	working map[string]chan error
	lines   []string
}

func onStage(t *testing.T, batch int, waiting []string, play func(*testing.T, *stage)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &stage{t: t, ended: make(chan error, 1), working: map[string]chan error{}}
		s.Roll = rollout.Roll{
			Look: s.look, Noun: "host", BatchSize: batch, Patience: time.Minute,
			Work: func(ctx context.Context, unit rollout.Unit) error { return s.work(ctx, unit.Name) },
		}
		s.set(serving, waiting...)
		play(t, s)
	})
}

// The states in which a test puts units.
var (
	serving     = rollout.Unit{Progress: rollout.Behind, CarriesLoad: true, Available: true}
	halfChanged = rollout.Unit{Progress: rollout.Begun}
	halfDrained = rollout.Unit{Progress: rollout.Begun, CarriesLoad: true}
	reverted    = rollout.Unit{Progress: rollout.Begun, CarriesLoad: true, Available: true}
	onTrial     = rollout.Unit{Progress: rollout.OnTrial, CarriesLoad: true, Available: true}
	upgraded    = rollout.Unit{Progress: rollout.Done, CarriesLoad: true, Available: true}
	dead        = rollout.Unit{Progress: rollout.Done, CarriesLoad: true}
)

func inState(state rollout.Unit, names ...string) (units []rollout.Unit) {
	for _, state.Name = range names {
		units = append(units, state)
	}
	return units
}

// set adds units, or changes what the next look finds of them.
func (s *stage) set(state rollout.Unit, names ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, unit := range inState(state, names...) {
		if i := slices.IndexFunc(s.now, func(other rollout.Unit) bool { return other.Name == unit.Name }); i >= 0 {
			s.now[i] = unit
		} else {
			s.now = append(s.now, unit)
		}
	}
}

func (s *stage) look(context.Context, []string) ([]rollout.Unit, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.now), nil
}

func (s *stage) work(ctx context.Context, unit string) error {
	outcome := make(chan error)
	s.mutex.Lock()
	s.working[unit] = outcome
	s.mutex.Unlock()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *stage) start() {
	ctx, cancel := context.WithCancel(s.t.Context())
	s.t.Cleanup(cancel)
	s.cancel, s.Units = cancel, slices.Clone(s.now)
	ctx = progress.WithHandlers(ctx, progress.Handler(func(_ context.Context, event progress.Event) { s.note(event.String()) }))
	go func() { s.ended <- s.Run(ctx) }()
	synctest.Wait()
}

func (s *stage) note(line string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.lines = append(s.lines, line)
}

// end makes a unit's work return, and lets the roll react.
func (s *stage) end(unit string, err error) {
	s.t.Helper()
	require.Contains(s.t, s.working, unit)
	outcome := s.working[unit]
	delete(s.working, unit)
	outcome <- err
	synctest.Wait()
}

func (s *stage) assertWorking(units ...string) {
	s.t.Helper()
	synctest.Wait()
	assert.Equal(s.t, units, slices.Sorted(maps.Keys(s.working)))
}

func (s *stage) result() error {
	s.t.Helper()
	synctest.Wait()
	require.NotEmpty(s.t, s.ended, "the roll is still running")
	return <-s.ended
}
