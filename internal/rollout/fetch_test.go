package rollout_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// fetching makes each unit's fetch a piece of work named "+unit".
func (s *stage) fetching() {
	s.Fetch = func(ctx context.Context, unit string) error { return s.work(ctx, "+"+unit) }
	s.start()
}

func TestFetchesRunAheadAndLeaveTheOrderAlone(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a", "b", "c", "d"}, func(_ *testing.T, s *stage) {
		s.fetching()
		s.assertWorking("+a", "+b")
		s.end("+b", nil)
		s.assertWorking("+a")
		s.end("+a", nil)
		s.assertWorking("+c", "a")
		s.end("a", nil)
		s.assertWorking("+c", "+d", "b")
	})
}

func TestAUnitPassesTheGateAfterItsFetch(t *testing.T) {
	t.Parallel()
	t.Run("the floor", func(t *testing.T) {
		onStage(t, 1, []string{"a"}, func(_ *testing.T, s *stage) {
			s.set(upgraded, "b")
			s.Floor = 1
			s.fetching()
			s.set(dead, "b")
			s.end("+a", nil)
			s.assertWorking()
		})
	})
	t.Run("the window", func(t *testing.T) {
		onStage(t, 1, []string{"a"}, func(t *testing.T, s *stage) {
			var closed error
			s.CheckWindow = func(context.Context) error { return closed }
			s.fetching()
			closed = errBroken
			s.end("+a", nil)
			require.ErrorIs(t, s.result(), errBroken)
			s.assertWorking()
		})
	})
}

func TestAFailedFetchStopsTheRollAtItsUnitsTurn(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a", "b", "c"}, func(t *testing.T, s *stage) {
		s.fetching()
		s.end("+b", errBroken)
		s.end("+a", nil)
		s.assertWorking("+c", "a")
		s.end("a", nil)
		require.ErrorIs(t, s.result(), errBroken, "it does not wait for the fetch of c")
		assert.NotContains(t, s.working, "b")
	})
}

func TestTheFetchOfAUnitThatIsGoneCountsForNothing(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a", "failed", "endless"}, func(t *testing.T, s *stage) {
		s.fetching()
		s.end("+failed", errBroken)
		s.end("+a", nil)
		s.set(dead, "failed", "endless")
		s.end("a", nil)
		require.NoError(t, s.result())
	})
}

func TestNothingIsFetchedPastAPauseOrForAUnitThatResumes(t *testing.T) {
	t.Parallel()
	onStage(t, 3, []string{"a", "b", "c"}, func(_ *testing.T, s *stage) {
		s.set(halfChanged, "x")
		s.Stages = rollout.Stages{Total: 4, Goal: "2", From: "1", Save: func(context.Context, rollout.WaveRecord) error { return nil }}
		s.Stages.Waves, s.Stages.PauseAfter = []rollout.Wave{wave("first", "2", 0)}, "first"
		s.fetching()
		s.assertWorking("x")
		s.end("x", nil)
		s.assertWorking("+a")
	})
}
