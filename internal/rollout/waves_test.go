package rollout_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// fleet is a domain whose units each run a version, and that keeps only what a real one would between applies.
type fleet struct {
	staging rollout.Staging
	batch   int
	record  rollout.WaveRecord
	// breaks has the next work or soak fail, after so many have passed. It is negative for none.
	breaks int

	mutex    sync.Mutex
	versions []string
	// story has a "." for each unit that was changed, and the length of each soak that began.
	story strings.Builder
}

func newFleet(size int, pauseAfter string, waves ...rollout.Wave) *fleet {
	return &fleet{staging: rollout.Staging{Waves: waves, PauseAfter: pauseAfter}, batch: 3, breaks: -1, versions: slices.Repeat([]string{"a"}, size)}
}

func wave(name, size string, soak time.Duration) rollout.Wave {
	return rollout.Wave{Name: name, Size: size, StableFor: step.Duration(soak)}
}

func (f *fleet) note(event string, done func()) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.breaks--; f.breaks == -1 {
		return errBroken
	}
	f.story.WriteString(event)
	done()
	return nil
}

func (f *fleet) at(version string) int {
	return len(slices.DeleteFunc(slices.Clone(f.versions), func(other string) bool { return other != version }))
}

func (f *fleet) stages(target string) *rollout.Stages {
	return &rollout.Stages{
		Staging: f.staging.Clean(), Goal: rollout.GoalOf(target), From: rollout.GoalOf(f.versions[len(f.versions)-1]), Noun: "host", Total: len(f.versions), Reached: f.at(target), Record: f.record,
		Save: func(_ context.Context, record rollout.WaveRecord) error {
			f.record = record
			return nil
		},
		Soak: func(_ context.Context, soak time.Duration) error {
			return f.note(fmt.Sprint("[", soak, "]"), func() {})
		},
	}
}

// apply returns its story, which ends with the ID to approve if it paused.
func (f *fleet) apply(ctx context.Context, target string) string {
	look := func(context.Context, []string) (units []rollout.Unit, _ error) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		for i, version := range f.versions {
			units = append(units, inState(map[bool]rollout.Unit{true: upgraded, false: serving}[version == target], string(rune('A'+i)))...)
		}
		return units, nil
	}
	roll := rollout.Roll{Look: look, BatchSize: f.batch, Patience: time.Minute, Stages: *f.stages(target), Work: func(_ context.Context, unit rollout.Unit) error {
		return f.note(".", func() { f.versions[unit.Name[0]-'A'] = target })
	}}
	roll.Units, _ = look(ctx, nil)
	f.story.Reset()
	err := roll.CheckStart(ctx)
	if err == nil {
		err = roll.Run(ctx)
	}
	if err == nil {
		err = f.stages(target).Close(ctx)
	}
	if outcome := step.Outcome(err); outcome != "succeeded" {
		f.story.WriteString(" " + outcome + " " + idIn(fmt.Sprint(err)))
	}
	return strings.TrimSpace(f.story.String())
}

func idIn(text string) string {
	return strings.Trim(strings.TrimPrefix(regexp.MustCompile(`approved = ".*"`).FindString(text), "approved = "), `"`)
}

func TestAPauseHoldsForOneWaveAndOneTarget(t *testing.T) {
	t.Parallel()
	ctx, f := t.Context(), newFleet(8, " Canary", wave("canary", "1", time.Second), wave("same", "10%", time.Hour), wave("half", "50%", time.Minute))
	assert.Empty(t, f.apply(ctx, "a"))

	plan := f.stages("b").Preview()
	id := idIn(plan)
	assert.Equal(t, "Wave canary ends at 1 of 8 hosts, and health must then hold for 1s.\n"+
		"The apply will pause after wave canary, with 1 of 8 hosts at the target. To go on past it, put this beside pause_after, and apply:\n"+
		`  approved = "`+id+`"`, plan)
	assert.Equal(t, ".[1s] paused "+id, f.apply(ctx, "b"))
	assert.Equal(t, "paused "+id, f.apply(ctx, "b"))

	f.staging.Approved = " " + strings.ToUpper(id)
	assert.Equal(t, "Wave half ends at 4 of 8 hosts, and health must then hold for 1m0s.", f.stages("b").Preview())
	assert.Equal(t, "...[1m0s]....", f.apply(ctx, "b"))

	f.versions = append(f.versions, slices.Repeat([]string{"new"}, 12)...)
	f.staging.Approved = ""
	assert.Equal(t, strings.Repeat(".", 12), f.apply(ctx, "b"), "units that join later")

	f.staging.Approved = id
	assert.Contains(t, f.stages("c").Preview(), "`approved` is for another wave or target")
	assert.Regexp(t, `^\.\[1s\] paused canary-[0-9a-f]{6}$`, f.apply(ctx, "c"))
}

func TestARevertDoesNotPauseAndAnotherTryDoes(t *testing.T) {
	t.Parallel()
	for name, recorded := range map[string]bool{"waves from the start": true, "waves that came with the change": false} {
		ctx, f := t.Context(), newFleet(4, "most", wave("most", "75%", time.Second))
		if recorded {
			f.apply(ctx, "a")
		}
		paused := f.apply(ctx, "b")
		assert.Contains(t, paused, "...[1s] paused", name)
		assert.Contains(t, f.stages("a").Preview(), "The waves do not hold", name)
		assert.Equal(t, "...", f.apply(ctx, "a"), name)
		assert.Equal(t, paused, f.apply(ctx, "b"), name)
		assert.Contains(t, f.apply(ctx, "c"), "...[1s] paused", "another target is no revert")
	}

	ctx, f := t.Context(), newFleet(2, "one", wave("one", "1", 0))
	f.staging.Approved = idIn(f.stages("b").Preview())
	assert.Equal(t, "..", f.apply(ctx, "b"))
	assert.Equal(t, "..", f.apply(ctx, "a"), "a finished roll is taken back")
}

func TestTheLastUnitStillSoaksAndPauses(t *testing.T) {
	t.Parallel()
	ctx, f := t.Context(), newFleet(1, "all", wave("all", "5", time.Second))
	f.breaks = 1
	assert.Equal(t, ". failed", f.apply(ctx, "b"))
	id := idIn(f.stages("b").Warnings("it")[0].Detail)
	assert.Equal(t, "[1s] paused "+id, f.apply(ctx, "b"), "the soak starts again")
	f.staging.Approved = id
	assert.Empty(t, f.apply(ctx, "b"))
	assert.False(t, f.stages("b").IsOpen())
}

func TestASkippedWaveKeepsItsPause(t *testing.T) {
	t.Parallel()
	f := newFleet(4, "quarter", wave("canary", "1", 0), wave("quarter", "25%", time.Hour))
	assert.Regexp(t, `^\. paused quarter-`, f.apply(t.Context(), "b"))
}

func TestPropertyNoFailureLetsAUnitPassASoakOrAPause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 12).Draw(t, "size")
		var waves []rollout.Wave
		var want strings.Builder
		pauseAfter, reached, pausesAt := rapid.IntRange(0, 2).Draw(t, "pause"), 0, 0
		for i, count := range rapid.SliceOfN(rapid.IntRange(1, 14), 3, 3).Draw(t, "sizes") {
			waves = append(waves, wave(fmt.Sprint("w", i), fmt.Sprint(count), time.Duration(i+1)*time.Second))
			if count = min(count, size); count > reached {
				fmt.Fprintf(&want, "%s[%ds]", strings.Repeat(".", count-reached), i+1)
				reached = count
			}
			if i == pauseAfter {
				pausesAt = reached
			}
		}
		want.WriteString(strings.Repeat(".", size-reached))
		f := newFleet(size, fmt.Sprint("w", pauseAfter), waves...)
		f.batch = rapid.IntRange(1, 5).Draw(t, "batch")

		var whole strings.Builder
		failures := rapid.SliceOfN(rapid.IntRange(0, 4), 0, 5).Draw(t, "failures")
		for outcome := "start"; outcome != ""; {
			if f.breaks = -1; len(failures) > 0 {
				f.breaks, failures = failures[0], failures[1:]
			}
			var story string
			story, outcome, _ = strings.Cut(regexp.MustCompile(`^(paused|failed)`).ReplaceAllString(f.apply(t.Context(), "b"), " $1"), " ")
			whole.WriteString(story)
			if id, paused := strings.CutPrefix(outcome, "paused "); paused {
				require.Equal(t, pausesAt, f.at("b"))
				f.staging.Approved = id
			}
		}
		require.NotEmpty(t, f.staging.Approved)
		require.Equal(t, want.String(), whole.String())
	})
}

func TestBadWavesNameTheirAttribute(t *testing.T) {
	t.Parallel()
	err := rollout.Staging{PauseAfter: "cannary", Waves: []rollout.Wave{wave("canary", "0", time.Minute), wave("Canary", "half", 0), wave("a b", "1", 0)}}.Check(false)
	for _, phrase := range []string{
		"Invalid waves[0].size: it is zero", "Invalid waves[0].stable_for: there is no `health`", "Invalid waves[1].name: an earlier wave",
		"Invalid waves[1].size", "Invalid waves[2].name", "Invalid pause_after: `waves` has none named \"cannary\". The nearest name is canary.",
	} {
		assert.ErrorContains(t, err, phrase)
	}
}
