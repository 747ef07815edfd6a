package health

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// board is the state machine of one wait. It reads no clock.
type board struct {
	successCount, failureCount int
	stableFor                  time.Duration

	standings []*standing
	// since is when the last target came online, and zero while any is offline.
	since time.Time
}

// standing is what the probes of one target have shown.
type standing struct {
	name   string
	online bool
	// passes and failures count probes in a row, so one of them is zero.
	passes, failures int
	// lapses counts the times that it went from online to offline.
	lapses    int
	lastError error
	probedAt  time.Time
}

func newBoard(spec Spec, stableFor time.Duration) *board {
	return &board{successCount: spec.successCount(), failureCount: spec.failureCount(), stableFor: stableFor}
}

func (b *board) add(name string) { b.standings = append(b.standings, &standing{name: name}) }

// record takes the result of a probe.
func (b *board) record(name string, err error, now time.Time) {
	s := b.standings[slices.IndexFunc(b.standings, func(s *standing) bool { return s.name == name })]
	s.probedAt = now
	if err == nil {
		s.passes, s.failures = s.passes+1, 0
		s.online = s.online || s.passes >= b.successCount
	} else {
		s.passes, s.failures, s.lastError = 0, s.failures+1, err
		if s.online && s.failures >= b.failureCount {
			s.online, s.lapses = false, s.lapses+1
		}
	}

	if slices.ContainsFunc(b.standings, func(s *standing) bool { return !s.online }) {
		b.since = time.Time{}
	} else if b.since.IsZero() {
		b.since = now
	}
}

func (b *board) allOnline() bool { return !b.since.IsZero() }

// done wants evidence from the end of the stable period for every target, so
// that one whose probe hangs cannot pass on an old result.
func (b *board) done() bool {
	if b.since.IsZero() {
		return false
	}
	return !slices.ContainsFunc(b.standings, func(s *standing) bool {
		return s.failures > 0 || b.stableFor > 0 && s.probedAt.Sub(b.since) < b.stableFor
	})
}

// waitingFor is one line that follows "waiting for".
func (b *board) waitingFor() string {
	var names []string
	var cause string
	for _, s := range b.standings {
		if !s.online || s.failures > 0 {
			names = append(names, s.name)
		}
		if s.failures > 0 && cause == "" {
			cause = fmt.Sprintf(" (%s: %.120s)", s.name, strings.Join(strings.Fields(s.lastError.Error()), " "))
		}
	}
	if len(names) == 0 {
		return fmt.Sprintf("health checks to stay online for %s", b.stableFor)
	}
	return "health of " + step.Names(names) + cause
}

// explain has a line for each target that is or was in trouble.
func (b *board) explain() string {
	var lines []string
	for _, s := range b.standings {
		if state := s.describe(b.successCount); state != "" {
			lines = append(lines, s.name+" "+state)
		}
	}
	if !b.since.IsZero() {
		lines = append(lines, fmt.Sprintf("All checks were online at the end, but had not shown that they stay so for %s.", b.stableFor))
	}
	return strings.Join(lines, "\n")
}

func (s *standing) describe(successCount int) string {
	switch {
	case s.probedAt.IsZero():
		return "is offline: its first probe has not ended"
	case !s.online && s.failures > 0:
		return fmt.Sprintf("is offline: %v", s.lastError)
	case !s.online && s.lastError != nil:
		return fmt.Sprintf("is offline, with %d of %d passes in a row; it last failed with: %v", s.passes, successCount, s.lastError)
	case !s.online:
		return fmt.Sprintf("is offline, with %d of %d passes in a row", s.passes, successCount)
	case s.failures > 0:
		return fmt.Sprintf("failed its latest probe: %v", s.lastError)
	case s.lapses > 0:
		return fmt.Sprintf("went offline %s; it last failed with: %v", step.Count(s.lapses, "time"), s.lastError)
	default:
		return ""
	}
}
