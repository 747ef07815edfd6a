package rollout_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

var errClosed = errors.New("the window is closed")

func TestARefusedRollDoesNotWaitForHealth(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a"}, func(t *testing.T, s *stage) {
		s.CheckWindow = func(context.Context) error { return errClosed }
		s.Health = func(ctx context.Context) error { return s.work(ctx, "health") }
		s.start()
		assert.Equal(t, errors.Join(errClosed), s.result())
		s.assertWorking()
	})
}

func TestARefusalIsReportedOnceAndWorkInFlightFinishes(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a", "b", "c", "d", "e"}, func(t *testing.T, s *stage) {
		var refusal error
		s.CheckWindow = func(context.Context) error { return refusal }
		s.start()
		s.end("a", nil)
		s.assertWorking("b", "c")
		refusal = errClosed
		s.end("b", nil)
		s.assertWorking("c")
		assert.Empty(t, s.ended)
		refusal = nil
		s.end("c", nil)

		assert.Equal(t, errors.Join(errClosed), s.result())
		s.assertWorking()
	})
}

func TestOutsideAWindowOnlyWorkThatDisturbsNoLoadResumes(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a"}, func(t *testing.T, s *stage) {
		s.set(halfDrained, "loaded")
		s.set(halfChanged, "empty")
		s.set(onTrial, "tried")
		s.CheckWindow = func(context.Context) error { return errClosed }
		require.NoError(t, rollout.Roll{Units: s.now, CheckWindow: s.CheckWindow}.CheckStart(t.Context()))
		require.ErrorIs(t, rollout.Roll{Units: s.now[:2], CheckWindow: s.CheckWindow}.CheckStart(t.Context()), errClosed)
		s.start()
		s.assertWorking("empty", "tried")
		s.end("empty", nil)
		s.end("tried", nil)
		require.ErrorIs(t, s.result(), errClosed)
		s.assertWorking()
	})
}

func TestAnAvailableUnitWaitsForRoomAboveTheFloor(t *testing.T) {
	t.Parallel()
	for name, state := range map[string]rollout.Unit{"a first try": serving, "a revert": reverted} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onStage(t, 1, nil, func(t *testing.T, s *stage) {
				s.Floor = 2
				s.set(state, "a")
				s.set(upgraded, "b")
				s.set(dead, "c")
				s.start()
				s.assertWorking()
				assert.Equal(t, []string{"[0/1] a: starting, waiting for more than 2 hosts to be available (out of service: c)"}, s.lines)

				s.set(upgraded, "c")
				<-time.After(time.Second)
				s.assertWorking("a")
			})
		})
	}
}

func TestAUnitThatDiesDuringTheRollCounts(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a", "b", "c"}, func(t *testing.T, s *stage) {
		s.Floor = 2
		s.start()
		s.set(dead, "c")
		s.end("a", nil)
		require.ErrorContains(t, <-s.ended, "Cannot start b: gave up after 1m0s waiting for more than 2 hosts to be available (out of service: c)")
	})
}

func TestAWithdrawalPassesTheGate(t *testing.T) {
	t.Parallel()
	for refusal, arrange := range map[string]func(*stage){
		"more than 2 hosts to be available (out of service: c)": func(s *stage) { s.set(dead, "c") },
		"an open maintenance window":                            func(s *stage) { s.CheckWindow = func(context.Context) error { return errClosed } },
	} {
		onStage(t, 1, []string{"b", "c"}, func(t *testing.T, s *stage) {
			s.Floor = 2
			s.set(onTrial, "a")
			s.Health = func(context.Context) error { return errUnhealthy }
			s.Withdraw = func(context.Context, string) error { return errBroken }
			arrange(s)
			s.start()
			s.end("a", nil)
			require.EqualError(t, step.Failures(s.result(), "")[0].Cause, "a stays in service, since it cannot be taken out: that needs "+refusal)
		})
	}
}

func TestAFailureWhileTheClockIsReadStopsThatUnit(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a", "b", "c"}, func(t *testing.T, s *stage) {
		s.CheckWindow = func(ctx context.Context) error { return s.work(ctx, "clock") }
		s.start()
		for _, next := range []string{"clock", "clock", "a", "clock"} {
			s.end(next, nil)
		}
		s.assertWorking("b", "clock")
		s.end("b", errBroken)
		s.end("clock", nil)
		s.assertWorking()
		require.ErrorIs(t, s.result(), errBroken)
	})
}
