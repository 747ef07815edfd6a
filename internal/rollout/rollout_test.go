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

var (
	errBroken    = errors.New("it broke")
	errUnhealthy = errors.New("upf is offline")
)

func TestACanaryGoesAloneAndThenTheBatchSlides(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a", "b", "c", "d"}, func(t *testing.T, s *stage) {
		s.start()
		s.assertWorking("a")
		s.end("a", nil)
		s.assertWorking("b", "c")
		s.end("c", nil)
		s.assertWorking("b", "d")
		s.end("d", nil)
		s.end("b", nil)

		require.NoError(t, s.result())
		assert.Equal(t, []string{"[1/4] a: done", "[2/4] c: done", "[3/4] d: done", "[4/4] b: done"}, s.lines)
		assert.Equal(t, inState(serving, "a", "b", "c", "d"), s.Units, "the caller's slice is left alone")
	})
}

func TestWithNoCanaryTheWholeBatchStartsInTheChosenOrder(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a", "b", "c"}, func(_ *testing.T, s *stage) {
		s.NoCanary = true
		s.Choose = func(waiting, _ []string) (string, string) { return waiting[len(waiting)-1], "" }
		s.start()
		s.assertWorking("b", "c")
	})
}

func TestABatchOfZeroStillMoves(t *testing.T) {
	t.Parallel()
	onStage(t, 0, []string{"a", "b", "c"}, func(_ *testing.T, s *stage) {
		s.start()
		s.end("a", nil)
		s.assertWorking("b")
	})
}

func TestAnEmptyRollChecksNothing(t *testing.T) {
	t.Parallel()
	onStage(t, 1, nil, func(t *testing.T, s *stage) {
		s.Health = func(context.Context) error { return errUnhealthy }
		s.start()
		require.NoError(t, s.result())
	})
}

func TestUnitsThatAreOutOfServiceResumeTogetherAndAllFinishFirst(t *testing.T) {
	t.Parallel()
	onStage(t, 3, []string{"a", "b"}, func(_ *testing.T, s *stage) {
		health := errUnhealthy
		s.set(halfChanged, "x", "y")
		s.Health = func(context.Context) error { return health }
		s.Choose = rollout.FirstAdmitted(func(unit string, _ []string) string {
			if unit == "x" || unit == "y" {
				return "the floor"
			}
			return ""
		})
		s.start()
		s.assertWorking("x", "y")
		health = nil
		s.end("x", nil)
		s.assertWorking("y")
		s.end("y", nil)
		s.assertWorking("a", "b")
	})
}

func TestAChoiceSeesWhatIsInFlightAndLetsOthersPass(t *testing.T) {
	t.Parallel()
	onStage(t, 3, []string{"canary", "east-1", "west-1", "east-2"}, func(_ *testing.T, s *stage) {
		s.Choose = rollout.FirstAdmitted(func(unit string, inFlight []string) string {
			if len(inFlight) > 0 && inFlight[0][:4] != unit[:4] {
				return "another zone"
			}
			return ""
		})
		s.start()
		s.end("canary", nil)
		s.assertWorking("east-1", "east-2")
		s.end("east-1", nil)
		s.assertWorking("east-2")
		s.end("east-2", nil)
		s.assertWorking("west-1")
	})
}

func TestAHeldUnitIsReportedAndStartsAfterAChange(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a"}, func(t *testing.T, s *stage) {
		obstacle, changed := "w9 to be Ready", make(chan struct{}, 1)
		s.Health = func(context.Context) error { return nil }
		s.Choose = rollout.FirstAdmitted(func(string, []string) string { return obstacle })
		s.Changed = func() <-chan struct{} { return changed }
		change := func() {
			changed <- struct{}{}
			// The bubble's clock passes the pause that follows a change.
			time.Sleep(time.Second)
		}
		s.start()
		change()
		s.assertWorking()
		assert.Equal(t, []string{"[0/1] a: starting, waiting for w9 to be Ready"}, s.lines)

		obstacle = ""
		change()
		s.assertWorking("a")
	})
}

func TestPatienceCountsFromTheLastFinishedUnit(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a", "b"}, func(t *testing.T, s *stage) {
		s.Choose = rollout.FirstAdmitted(func(unit string, _ []string) string { return map[string]string{"b": "w9 to be Ready"}[unit] })
		s.Changed = func() <-chan struct{} {
			changed := make(chan struct{})
			time.AfterFunc(7*time.Second, func() { close(changed) })
			return changed
		}
		s.start()
		<-time.After(time.Hour)
		s.end("a", nil)
		finished := time.Now()

		require.EqualError(t, <-s.ended, "Cannot start b: gave up after 1m0s waiting for w9 to be Ready.\n"+
			"Bring back what is unavailable, or name it in `exclude`, then apply again.")
		assert.Equal(t, s.Patience, time.Since(finished))
	})
}

func TestAFailureStopsNewStartsWhileWorkInFlightFinishes(t *testing.T) {
	t.Parallel()
	onStage(t, 3, []string{"a", "b", "c", "d", "e"}, func(t *testing.T, s *stage) {
		second := errors.New("it broke too")
		s.start()
		s.end("a", nil)
		s.end("b", errBroken)
		s.end("c", nil)
		s.assertWorking("d")
		assert.Empty(t, s.ended)
		s.end("d", second)

		assert.Equal(t, errors.Join(errBroken, second), s.result())
		assert.Equal(t, []string{"[1/5] a: done", "[1/5] b: stopped", "[2/5] c: done", "[2/5] d: stopped"}, s.lines)
	})
}

func TestNothingStartsOnAnUnhealthySystem(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a"}, func(t *testing.T, s *stage) {
		s.Health = func(context.Context) error { return errUnhealthy }
		s.start()
		assert.Equal(t, errors.Join(errUnhealthy), s.result())
		s.assertWorking()
	})
}

func TestAUnitIsFinishedOnlyAfterHealthAndBeforeTheNextStarts(t *testing.T) {
	t.Parallel()
	onStage(t, 1, []string{"a", "b"}, func(t *testing.T, s *stage) {
		s.Health = func(ctx context.Context) error { return s.work(ctx, "health") }
		s.Finish = func(ctx context.Context, unit string) error { return s.work(ctx, "finish "+unit) }
		s.start()
		for _, next := range []string{"health", "a", "health", "finish a", "b", "health"} {
			s.assertWorking(next)
			s.end(next, nil)
		}
		s.end("finish b", errBroken)
		require.ErrorIs(t, s.result(), errBroken)
	})
}

func TestFailingHealthWithdrawsTheUnitAndStopsNewStartsAtOnce(t *testing.T) {
	t.Parallel()
	onStage(t, 2, []string{"a", "b", "c", "d"}, func(t *testing.T, s *stage) {
		var health error
		s.Health = func(context.Context) error { return health }
		s.Withdraw = func(ctx context.Context, unit string) error { return s.work(ctx, "withdraw "+unit) }
		s.start()
		s.end("a", nil)
		health = errUnhealthy
		s.end("b", nil)
		health = nil
		s.end("c", nil)
		s.assertWorking("withdraw b")
		s.end("withdraw b", nil)

		failures := step.Failures(s.result(), "Health")
		require.Len(t, failures, 2)
		require.EqualError(t, failures[0], "Health checks fail after b: Mend the cause or revert the configuration, then apply again. It resumes with b.")
		require.ErrorIs(t, failures[1], errUnhealthy)
	})
}

func TestAFailedWithdrawalIsSaid(t *testing.T) {
	t.Parallel()
	onStage(t, 1, nil, func(t *testing.T, s *stage) {
		s.set(halfChanged, "a")
		s.Health = func(context.Context) error { return errUnhealthy }
		s.Withdraw = func(context.Context, string) error { return errBroken }
		s.start()
		s.end("a", nil)

		require.EqualError(t, step.Failures(s.result(), "")[0].Cause, "a could not be taken out of service again: it broke")
	})
}

func TestCancellation(t *testing.T) {
	t.Parallel()
	t.Run("during health withdraws nothing", func(t *testing.T) {
		t.Parallel()
		onStage(t, 1, []string{"b"}, func(t *testing.T, s *stage) {
			s.set(halfChanged, "a")
			s.Health = func(ctx context.Context) error { return s.work(ctx, "health") }
			s.Withdraw = func(context.Context, string) error { return errBroken }
			s.start()
			s.end("a", nil)
			s.cancel()
			assert.Equal(t, errors.Join(context.Canceled), s.result())
		})
	})

	t.Run("is an error even when the unit in flight succeeds", func(t *testing.T) {
		t.Parallel()
		onStage(t, 1, []string{"a", "b"}, func(t *testing.T, s *stage) {
			s.Work = func(ctx context.Context, unit rollout.Unit) error {
				return s.work(context.WithoutCancel(ctx), unit.Name)
			}
			s.start()
			s.cancel()
			s.end("a", nil)
			require.EqualError(t, s.result(), "stopped before b: context canceled")
		})
	})

	t.Run("ends a wait for admission", func(t *testing.T) {
		t.Parallel()
		onStage(t, 1, []string{"a"}, func(t *testing.T, s *stage) {
			s.Choose = rollout.FirstAdmitted(func(string, []string) string { return "the floor" })
			s.start()
			s.cancel()
			require.ErrorIs(t, s.result(), context.Canceled)
		})
	})
}
