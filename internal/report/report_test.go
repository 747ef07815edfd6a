package report_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/report"
)

// pageAfter runs an apply on a clock that moves only when it sleeps.
func pageAfter(t *testing.T, apply func(*testing.T, *report.Report)) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.md")
	synctest.Test(t, func(t *testing.T) { apply(t, report.New(path)) })
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// written is the page of an apply with one step.
func written(t *testing.T, work func(unit func(name string) func(phase, waitingFor string, lasts time.Duration)) error) (page string) {
	t.Helper()
	return pageAfter(t, func(t *testing.T, run *report.Report) {
		step, err := run.Start("nodepool_drain", "")
		require.NoError(t, err)
		require.NoError(t, step.End(work(func(name string) func(string, string, time.Duration) {
			ctx := progress.WithUnit(progress.WithHandlers(t.Context(), step.Handler()), name)
			return func(phase, waitingFor string, lasts time.Duration) {
				if phase == "done" {
					progress.Rest(ctx, phase)
					return
				}
				progress.Phase(ctx, phase)
				progress.Waiting(ctx, waitingFor)
				time.Sleep(lasts)
			}
		})))
	})
}

func TestReportSaysWhatChangedWhatWasWaitedForAndWhen(t *testing.T) {
	page := written(t, func(unit func(string) func(string, string, time.Duration)) error {
		for _, name := range []string{"w1", "w2"} {
			enter := unit(name)
			enter("draining", "budget core/upf", 10*time.Second)
			enter("rebooting", "", 20*time.Second)
			enter("done", "", 0)
		}
		return nil
	})

	assert.Contains(t, page, "## Upgrade: every step that ran succeeded")
	assert.Contains(t, page, "| nodepool_drain | w1, w2 | draining → rebooting → done |")
	assert.Contains(t, page, "| w2 | draining | budget core/upf | 10s |")
	assert.Contains(t, page, "🟦 rebooting · 🟧 draining")
	assert.Contains(t, page, "| w1 | "+strings.Repeat("🟧", 5)+strings.Repeat("🟦", 10)+strings.Repeat("⬜", 15)+" |")
	assert.Contains(t, page, "| w2 | "+strings.Repeat("⬜", 15)+strings.Repeat("🟧", 5)+strings.Repeat("🟦", 10)+" |")
}

func TestAUnitHasOneTimelineAcrossStepsInTheOrderOfTheRoll(t *testing.T) {
	page := pageAfter(t, func(t *testing.T, run *report.Report) {
		visit := func(name, phase string, lasts time.Duration, units ...string) {
			step, err := run.Start(name, "")
			require.NoError(t, err)
			for _, unit := range units {
				ctx := progress.WithUnit(progress.WithHandlers(t.Context(), step.Handler()), unit)
				progress.Phase(ctx, phase)
				time.Sleep(lasts)
				progress.Rest(ctx, "done")
			}
			require.NoError(t, step.End(nil))
		}
		visit("nodepool_surge", "inspecting", time.Second, "w1", "w2")
		visit("nodepool_drain", "rebooting", 14*time.Second, "w2", "w1")
	})

	rebooting, idle := strings.Repeat("🟦", 14), strings.Repeat("⬜", 14)
	_, timelines, _ := strings.Cut(page, "| Unit | |\n|---|---|\n")
	assert.Equal(t, "| w2 | ⬜🟧"+rebooting+idle+" |\n| w1 | 🟧⬜"+idle+rebooting+" |\n", timelines)
}

func TestTextStaysText(t *testing.T) {
	page := written(t, func(unit func(string) func(string, string, time.Duration)) error {
		unit("a|b\n<img src=x>")("running *x*", "[link](y)", time.Second)
		return errors.New("exit 1\r# heading\n```")
	})

	assert.Contains(t, page, "## Upgrade: a step failed")
	assert.Contains(t, page, `| a\|b \<img src=x\> | running \*x\* | \[link\](y) |`)
	assert.Contains(t, page, "\n    exit 1\n    # heading\n    ```\n")
}

func TestThousandsOfUnitsFitAJobPage(t *testing.T) {
	page := written(t, func(unit func(string) func(string, string, time.Duration)) error {
		for i := range 5000 {
			enter := unit(fmt.Sprint("node", i))
			enter(fmt.Sprint("running ", i), "", time.Millisecond)
			enter("done", "", 0)
		}
		return nil
	})

	assert.Less(t, len(page), 1<<20)
	assert.Contains(t, page, "Another 4500 are left out.")
}

func TestAStepThatNeverEndsIsShownSo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.md")
	synctest.Test(t, func(t *testing.T) {
		step, err := report.New(path).Start("ovn_central", "")
		require.NoError(t, err)
		time.Sleep(time.Minute)
		progress.Phase(progress.WithUnit(progress.WithHandlers(t.Context(), step.Handler()), "db1"), "installing")
	})
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(content), "| ovn_central | ⏳ running, or killed |")
	assert.Contains(t, string(content), "| db1 | installing |")

	_, err = report.New(filepath.Join(path, "below a file")).Start("ovn_central", "")
	require.Error(t, err)
}

func TestAFindingFollowsTheSteps(t *testing.T) {
	page := pageAfter(t, func(t *testing.T, run *report.Report) {
		step, err := run.Start("ovn_chassis", "")
		require.NoError(t, err)
		progress.Finding(progress.WithHandlers(t.Context(), step.Handler()), "the longest freeze was 9s, on hv2")
		require.NoError(t, step.End(nil))
	})
	assert.Contains(t, page, "|\n\n**ovn_chassis**: the longest freeze was 9s, on hv2.\n")
}
