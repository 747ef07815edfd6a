package health

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// scripted passes at "+", fails at "-", and at "h" hangs with no regard for
// its context. The script repeats.
type scripted struct {
	script  string
	probes  atomic.Int64
	release <-chan struct{}
}

func (s *scripted) Probe(context.Context) error {
	switch s.script[int(s.probes.Add(1)-1)%len(s.script)] {
	case '-':
		return errors.New("refused")
	case 'h':
		<-s.release
	}
	return nil
}

// scriptedMonitor probes targets a, b… every second, for at most 90.5 seconds.
func scriptedMonitor(t *testing.T, scripts ...string) *Monitor {
	monitor := &Monitor{spec: Spec{Interval: step.Duration(time.Second), Deadline: step.Duration(90500 * time.Millisecond)}}
	for i, script := range scripts {
		check := &scripted{script: script, release: t.Context().Done()}
		monitor.targets = append(monitor.targets, target{name: string(rune('a' + i)), check: check, timeout: 5 * time.Second})
	}
	return monitor
}

func thenWell(script string) string { return script + strings.Repeat("+", 100) }

func TestAwaitPasses(t *testing.T) {
	for name, c := range map[string]struct {
		scripts         []string
		stableFor, want int
	}{
		"after three passes":                   {[]string{"+"}, 0, 2},
		"only passes in a row count":           {[]string{thenWell("++-++-")}, 0, 8},
		"when the last target does":            {[]string{"+", thenWell("----")}, 0, 6},
		"after the stable period":              {[]string{"+", "+"}, 10, 12},
		"one failure keeps the period":         {[]string{thenWell("+++-+-")}, 10, 12},
		"two failures restart it":              {[]string{"+", thenWell("+++++--")}, 10, 19},
		"not on a failed latest probe":         {[]string{thenWell("++++-")}, 2, 5},
		"a hung probe fails":                   {[]string{thenWell("++h")}, 0, 10},
		"not on a result from before a hang":   {[]string{"+", thenWell("+++h")}, 2, 9},
		"a hung target holds up no other ones": {[]string{thenWell("h"), thenWell("------")}, 0, 8},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				require.NoError(t, scriptedMonitor(t, c.scripts...).Await(t.Context(), time.Duration(c.stableFor)*time.Second))
				assert.Equal(t, time.Duration(c.want)*time.Second, time.Since(start))
			})
		})
	}
}

func TestAwaitNamesEachTargetInTrouble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := scriptedMonitor(t, "+", "-", "h", "++-", "--++++++++++++++++++++++++++++++++++++++++").Await(t.Context(), time.Minute)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.True(t, step.IsFailure(err))
		assert.Equal(t, `Health checks did not pass: After 1m31s:
b is offline: refused
c is offline: no answer within 5s
d is offline, with 1 of 3 passes in a row; it last failed with: refused
e went offline 2 times; it last failed with: refused
Mend what fails, then apply again. health.deadline allows 1m30.5s.`, err.Error())
	})
}

func TestAwaitStopsOnCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		err := scriptedMonitor(t, "h").Await(ctx, 0)
		require.ErrorIs(t, err, context.Canceled)
		assert.ErrorContains(t, err, "was stopped: After 1s:\na is offline: its first probe has not ended")
	})
}

func TestEachAwaitStartsOffline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		monitor := scriptedMonitor(t, "+")
		var waits sync.WaitGroup
		for range 3 {
			waits.Go(func() {
				start := time.Now()
				if assert.NoError(t, monitor.Await(t.Context(), 0)) {
					assert.Equal(t, 2*time.Second, time.Since(start))
				}
			})
			time.Sleep(1500 * time.Millisecond)
		}
		waits.Wait()
	})
}

func TestAwaitReportsWhatItSeesAndThenOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		ctx := progress.WithHandlers(t.Context(), slog.NewTextHandler(&log, nil))
		require.NoError(t, scriptedMonitor(t, thenWell("-----")).Await(ctx, time.Minute))
		assert.Contains(t, log.String(), "health of a (a: refused)")
		assert.Contains(t, log.String(), "health checks to stay online for 1m0s")
		assert.Equal(t, 2, strings.Count(log.String(), "\n"))
	})
}

// Whatever came before, a target is online exactly when its last run of
// successCount passes ended later than its last run of failureCount failures.
func TestBoardAgreesWithTheHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := Spec{SuccessCount: rapid.IntRange(1, 4).Draw(t, "passes"), FailureCount: rapid.IntRange(1, 4).Draw(t, "failures")}
		board := newBoard(spec, 0)
		board.add("a")
		probes := rapid.StringMatching(`[+-]{1,40}`).Draw(t, "probes")
		for i, probe := range probes {
			history := probes[:i+1]
			board.record("a", map[rune]error{'-': assert.AnError}[probe], time.Unix(int64(len(history)), 0))
			online := strings.LastIndex(history, strings.Repeat("+", spec.SuccessCount)) >
				strings.LastIndex(history, strings.Repeat("-", spec.FailureCount))
			require.Equal(t, online && probe == '+', board.done(), history)
		}
	})
}
