package progress_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// story reports a roll of three nodes on a simulated clock, and returns its lines.
func story(t *testing.T, format func(*strings.Builder) slog.Handler) []string {
	t.Helper()
	var output strings.Builder
	synctest.Test(t, func(t *testing.T) {
		ctx := progress.WithStep(progress.WithHandlers(t.Context(), format(&output)), "drain", "workers")
		progress.Phase(ctx, "checking health")
		tally := progress.NewTally(3)
		ctx = progress.WithUnit(progress.WithTally(ctx, tally), "w1")
		progress.Phase(ctx, "draining")
		bounded, cancel := context.WithTimeout(ctx, 30*time.Minute)
		defer cancel()
		progress.Waiting(bounded, "core/upf-0 to terminate")
		<-time.After(50 * time.Second)
		tally.Finish()
		progress.Phase(ctx, "done")
	})
	return strings.Split(strings.TrimSuffix(output.String(), "\n"), "\n")
}

// storyStart is when every synctest bubble begins.
var storyStart = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func TestLinesFormat(t *testing.T) {
	t.Parallel()
	at := func(after time.Duration) string {
		return "  " + time.Unix(storyStart.Add(after).Unix(), 0).Format(time.TimeOnly)
	}

	assert.Equal(t, []string{
		at(0) + " drain workers checking health",
		at(0) + " drain workers [0/3] w1: draining",
		at(0) + " drain workers [0/3] w1: draining, waiting for core/upf-0 to terminate (up to 30m0s)",
		at(50*time.Second) + " drain workers [1/3] w1: done; about 1m40s left",
	}, story(t, func(w *strings.Builder) slog.Handler { return progress.Lines(w) }))
}

func TestJSONLinesFormat(t *testing.T) {
	t.Parallel()
	at := func(after time.Duration) string {
		text, err := json.Marshal(time.Unix(storyStart.Add(after).Unix(), 0))
		require.NoError(t, err)
		return `{"time":` + string(text)
	}

	assert.Equal(t, []string{
		at(0) + `,"format":1,"phase":"checking health","step":"drain","subject":"workers"}`,
		at(0) + `,"format":1,"phase":"draining","step":"drain","subject":"workers","unit":"w1","done":0,"total":3}`,
		at(0) + `,"format":1,"phase":"draining","step":"drain","subject":"workers","unit":"w1","done":0,"total":3,"waiting_for":"core/upf-0 to terminate","timeout_seconds":1800}`,
		at(50*time.Second) + `,"format":1,"phase":"done","step":"drain","subject":"workers","unit":"w1","done":1,"total":3,"seconds_left":100}`,
	}, story(t, func(w *strings.Builder) slog.Handler { return progress.JSONLines(w) }))
}

func collect(ctx context.Context) (context.Context, *[]string) {
	var lines []string
	return progress.WithHandlers(ctx, progress.Handler(func(_ context.Context, event progress.Event) {
		lines = append(lines, event.String())
	})), &lines
}

func TestARepeatedWaitIsDroppedForEachUnitAndPhase(t *testing.T) {
	t.Parallel()
	ctx, lines := collect(t.Context())
	w1, w2 := progress.WithUnit(ctx, "w1"), progress.WithUnit(ctx, "w2")

	progress.Waiting(w1, "upf")
	progress.Waiting(w2, "upf")
	progress.Waiting(w1, "upf")
	progress.Phase(w1, "draining")
	progress.Waiting(w1, "upf")
	progress.Waiting(w2, "upf")

	assert.Equal(t, []string{"w1: starting, waiting for upf", "w2: starting, waiting for upf", "w1: draining", "w1: draining, waiting for upf"}, *lines)
}

func TestAWaitRepeatsOnceAMinuteWithWhatItLastSaw(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, lines := collect(t.Context())
		wait, end := context.WithCancel(ctx)
		for left := 20; left > 0; left-- {
			progress.Waiting(wait, fmt.Sprint(left, " pods"))
			<-time.After(7 * time.Second)
		}
		end()
		<-time.After(time.Hour)

		assert.Equal(t, []string{"starting, waiting for 20 pods", "starting, waiting for 12 pods", "starting, waiting for 3 pods"}, *lines)
	})
}

func TestAnAddedHandlerHearsOnlyItsOwnContext(t *testing.T) {
	t.Parallel()
	outer, outerLines := collect(t.Context())
	inner, innerLines := collect(outer)

	progress.Phase(t.Context(), "unheard")
	progress.Phase(outer, "outer")
	progress.Phase(inner, "inner")

	assert.Equal(t, []string{"outer", "inner"}, *outerLines)
	assert.Equal(t, []string{"inner"}, *innerLines)
}

func TestTheEstimateCountsDownAndIsDroppedWhenOverdue(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx, lines := collect(t.Context())
		tally := progress.NewTally(2)
		ctx = progress.WithTally(ctx, tally)
		<-time.After(time.Minute)
		tally.Finish()

		for range 2 {
			<-time.After(40 * time.Second)
			progress.Phase(ctx, "rebooting")
		}

		assert.Equal(t, []string{"[1/2] rebooting; about 20s left", "[1/2] rebooting"}, *lines)
	})
}

func TestQuotedOutputCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	event := progress.Event{Phase: "verifying", WaitingFor: "exit 1:\r\n\x1b[2Jdown\a"}

	assert.Equal(t, "verifying, waiting for exit 1: [2Jdown", event.String())
}
