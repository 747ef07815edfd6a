package rollout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// PausedForApproval is the summary of the error that pause_after causes. Pipelines match it, so it never changes.
const PausedForApproval = step.Paused + " for approval"

// Stages is a roll's place among its waves. The zero value has no waves. It is not safe for concurrent use.
type Stages struct {
	// Staging is clean and valid.
	Staging
	// Goal is from GoalOf. A plan that does not know the target leaves it empty.
	Goal string
	// From (optional) is the goal that the units had before, for a roll that is the first with waves.
	From string
	// Noun is what messages call a unit.
	Noun string
	// Total counts the units that waves divide, and Reached those of them that are at the target and finished.
	Total, Reached int

	Record WaveRecord
	// Save must have stored the record when it returns.
	Save func(context.Context, WaveRecord) error
	// Soak fails unless health holds for so long. It is needed only with a stable_for.
	Soak func(context.Context, time.Duration) error
}

// opened is the record of a roll to the goal that begins, or goes on, now.
func (s *Stages) opened() WaveRecord {
	r := s.Record
	if s.From != s.Goal {
		r.Settled = cmp.Or(r.Settled, s.From)
	}
	switch {
	case s.Goal == "":
		r = WaveRecord{Goal: "unknown"}
	case r.Goal == s.Goal:
		return s.Record
	case s.Goal == r.Settled || s.Goal == r.Earlier || s.Reached >= s.Total:
		return r.settle(s.Goal)
	default:
		r = WaveRecord{Goal: s.Goal, Total: s.Total, Settled: r.Settled, Earlier: r.Earlier}
	}
	for _, wave := range s.Waves {
		if wave.size(s.Total) > s.Reached {
			break
		}
		r.Passed = append(r.Passed, wave.Name)
	}
	return r
}

// isOver reports whether all of a wave's units are at the target.
func (s *Stages) isOver(wave Wave) bool { return s.Reached >= wave.size(s.Total) }

// allowed is how many units may be at the target, or on their way there, before the next soak or pause.
func (s *Stages) allowed(r WaveRecord) int {
	for _, wave := range s.Waves {
		if r.Goal != "" && !slices.Contains(r.Passed, wave.Name) {
			return wave.size(s.Total)
		}
		if r.Goal != "" && s.pausesAfter(wave) {
			return min(s.Reached, wave.size(s.Total))
		}
	}
	return unlimited
}

const unlimited = 1 << 30

func (s *Stages) approval(wave Wave) string {
	return fmt.Sprintf("%s-%.3x", wave.Name, sha256.Sum256([]byte(s.Goal+" "+wave.Name+" "+wave.Size)))
}

func (s *Stages) pausesAfter(wave Wave) bool {
	return wave.Name == s.PauseAfter && s.Approved != s.approval(wave)
}

// soakOf is zero for a wave that has no unit of its own.
func (s *Stages) soakOf(i int) time.Duration {
	if slices.ContainsFunc(s.Waves[:i], func(earlier Wave) bool { return earlier.size(s.Total) >= s.Waves[i].size(s.Total) }) {
		return 0
	}
	return time.Duration(s.Waves[i].StableFor)
}

func (s *Stages) save(ctx context.Context, r WaveRecord) error {
	if reflect.DeepEqual(r, s.Record) {
		return nil
	}
	if err := s.Save(ctx, r); err != nil {
		return fmt.Errorf("record the waves: %w", err)
	}
	s.Record = r
	return nil
}

// open comes before the first unit.
func (s *Stages) open(ctx context.Context) error {
	if len(s.Waves) == 0 {
		return nil
	}
	return s.save(ctx, s.opened())
}

// advance takes an open roll past each wave that is over, through its soak, and up to a pause. Nothing is in flight meanwhile.
func (s *Stages) advance(ctx context.Context) error {
	for i, wave := range s.Waves {
		if s.Record.Goal == "" {
			return nil
		}
		if !slices.Contains(s.Record.Passed, wave.Name) {
			if !s.isOver(wave) {
				return nil
			}
			if err := s.pass(ctx, wave, s.soakOf(i)); err != nil {
				return err
			}
		}
		if s.pausesAfter(wave) {
			return s.pause(wave)
		}
	}
	return nil
}

func (s *Stages) pass(ctx context.Context, wave Wave, soak time.Duration) error {
	// The wave is no unit's, and is not part of whatever the step last reported.
	ctx = progress.WithUnit(ctx, "wave "+wave.Name)
	if soak > 0 {
		progress.Phase(ctx, "soaking for "+soak.String())
		if err := s.Soak(ctx, soak); err != nil {
			return step.OfUnit("Wave", wave.Name, "did not stay healthy for "+soak.String(), err, "Mend the cause or revert the configuration, then apply again.")
		}
	}
	r := s.Record
	r.Passed = append(slices.Clone(r.Passed), wave.Name)
	if err := s.save(ctx, r); err != nil {
		return err
	}
	progress.Rest(ctx, fmt.Sprintf("ended with %s at the target", s.extent(s.Reached)))
	return nil
}

func (s *Stages) extent(count int) string {
	return fmt.Sprintf("%d of %s", count, step.Count(s.Total, s.Noun))
}

func (s *Stages) pause(wave Wave) error {
	return &step.Failure{
		Summary: PausedForApproval, Kind: step.KindApproval, Objects: []string{s.approval(wave)},
		Cause:  fmt.Errorf("wave %s has ended, with %s at the target", wave.Name, s.extent(s.Reached)),
		Remedy: "To carry on, " + s.howToApprove(wave),
	}
}

func (s *Stages) howToApprove(wave Wave) string {
	// The indent keeps Terraform from wrapping the line.
	return fmt.Sprintf("put this beside pause_after, and apply:\n  approved = %q", s.approval(wave))
}

// checkPaused fails if the roll stands at a pause.
func (s *Stages) checkPaused() error {
	r := s.opened()
	for _, wave := range s.Waves {
		if r.Goal == "" || !slices.Contains(r.Passed, wave.Name) {
			break
		}
		if s.pausesAfter(wave) {
			return s.pause(wave)
		}
	}
	return nil
}

// Close is for when no unit is left. It sees out a soak or a pause that the last of them brought, and notes that the goal is reached.
func (s *Stages) Close(ctx context.Context) error {
	if len(s.Waves) == 0 {
		return nil
	}
	if s.Reached = s.Total; s.IsOpen() {
		if err := s.advance(ctx); err != nil {
			return err
		}
	}
	return s.save(ctx, s.Record.settle(s.Goal))
}

// Resume sees out a soak that an earlier run still owes, for a domain that has something to do before its roll.
func (s *Stages) Resume(ctx context.Context) error {
	if !s.IsOpen() {
		return nil
	}
	return s.advance(ctx)
}

// StopsAhead reports whether a wave is still to end.
func (s *Stages) StopsAhead() bool { return s.allowed(s.opened()) != unlimited }

// prepare gives work those of the units that it has not had in this roll.
func (s *Stages) prepare(ctx context.Context, units []string, work func(context.Context, []string) error) error {
	if !s.IsOpen() {
		return work(ctx, units)
	}
	r := s.Record
	if units = slices.DeleteFunc(units, func(unit string) bool { return slices.Contains(r.Prepared, unit) }); len(units) == 0 {
		return nil
	}
	if err := work(ctx, units); err != nil {
		return err
	}
	r.Prepared = slices.Concat(r.Prepared, units)
	return s.save(ctx, r)
}

// IsOpen reports whether a roll to the goal has begun, and is not closed.
func (s *Stages) IsOpen() bool {
	return len(s.Waves) > 0 && s.Record.Goal != "" && s.Record.Goal == s.Goal
}

// Preview words the waves that are still to come, and where the apply will stop. It is empty with nothing to say.
func (s *Stages) Preview() string {
	r := s.opened()
	if len(s.Waves) == 0 || r.Goal == "" && s.Reached >= s.Total {
		return ""
	}
	if r.Goal == "" {
		return "The waves do not hold, since this goes back or catches up to a target that was reached before."
	}
	var lines []string
	reached := s.Reached
	for i, wave := range s.Waves {
		if size := wave.size(s.Total); !slices.Contains(r.Passed, wave.Name) && (size > reached || s.soakOf(i) > 0) {
			line := fmt.Sprintf("Wave %s ends at %s", wave.Name, s.extent(size))
			if reached = max(reached, size); s.soakOf(i) > 0 {
				line += ", and health must then hold for " + s.soakOf(i).String()
			}
			lines = append(lines, line+".")
		}
		if !s.pausesAfter(wave) {
			continue
		}
		stop := fmt.Sprintf("The apply will pause after wave %s, with %s at the target. ", wave.Name, s.extent(reached))
		switch {
		case s.Goal == "":
			return strings.Join(append(lines, stop+"It goes on only if `approved` has the ID for this target, which is not known until then."), "\n")
		case s.Approved != "":
			stop += "`approved` is for another wave or target. "
		}
		return strings.Join(append(lines, stop+"To go on past it, "+s.howToApprove(wave)), "\n")
	}
	return strings.Join(lines, "\n")
}

// Warnings are for a plan with no unit left, which may still have a soak or a pause before it.
func (s *Stages) Warnings(subject string) []step.Warning {
	if preview := s.Preview(); s.IsOpen() && preview != "" {
		return []step.Warning{{Kind: "waves", Summary: "The last wave of " + subject + " has not ended", Detail: preview}}
	}
	return nil
}
