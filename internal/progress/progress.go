// Package progress reports what long work is doing, as slog records. The
// context carries the handlers and the unit that is being worked on.
package progress

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Keys of a record's attributes. Its message is the phase.
const (
	KeyStep       = "step"
	KeySubject    = "subject"
	KeyUnit       = "unit"
	KeyDone       = "done"
	KeyTotal      = "total"
	KeyWaitingFor = "waiting_for"
	// KeyAtRest is true when nothing is being done to the unit.
	KeyAtRest = "at_rest"
	// KeyFinding is true when the phase is a figure that the step has measured.
	KeyFinding = "finding"
	// KeySecondsLeft is the estimated time until all units are done.
	KeySecondsLeft = "seconds_left"
	// KeyTimeoutSeconds is the time until the current wait gives up.
	KeyTimeoutSeconds = "timeout_seconds"
	// KeyOutcome is only in a step's last record. KeyApproval is the ID that would end its pause.
	KeyOutcome  = "outcome"
	KeyApproval = "approval"
)

type scopeKey struct{}

type scope struct {
	handlers []slog.Handler
	step     string
	subject  string
	unit     string
	tally    *Tally
	latest   *latest
}

// latest is what a unit last reported.
type latest struct {
	sync.Mutex
	phase string
	// waits has the latest words of each wait in the phase.
	waits map[context.Context]*string
}

func scopeOf(ctx context.Context) scope {
	if s, ok := ctx.Value(scopeKey{}).(scope); ok {
		return s
	}
	return scope{latest: &latest{}}
}

// WithHandlers sends the events of the returned context to more handlers.
func WithHandlers(ctx context.Context, handlers ...slog.Handler) context.Context {
	s := scopeOf(ctx)
	s.handlers = slices.Concat(s.handlers, handlers)
	return context.WithValue(ctx, scopeKey{}, s)
}

// WithStep names the step that events belong to, and its pool or service if it has one.
func WithStep(ctx context.Context, name, subject string) context.Context {
	s := scopeOf(ctx)
	s.step, s.subject, s.latest = name, subject, &latest{}
	return context.WithValue(ctx, scopeKey{}, s)
}

// WithUnit names the node, host or release that events belong to.
func WithUnit(ctx context.Context, name string) context.Context {
	s := scopeOf(ctx)
	s.unit, s.latest = name, &latest{}
	return context.WithValue(ctx, scopeKey{}, s)
}

// WithTally adds a count of finished units to events.
func WithTally(ctx context.Context, tally *Tally) context.Context {
	s := scopeOf(ctx)
	s.tally = tally
	return context.WithValue(ctx, scopeKey{}, s)
}

// Phase reports that work has entered a phase, such as "draining".
func Phase(ctx context.Context, phase string) { enter(ctx, phase) }

// Rest reports a state that work has reached, such as "done", in which no time is spent.
func Rest(ctx context.Context, state string) { enter(ctx, state, slog.Bool(KeyAtRest, true)) }

// Finding reports a figure that belongs in a summary of the run.
func Finding(ctx context.Context, words string) {
	enter(ctx, words, slog.Bool(KeyAtRest, true), slog.Bool(KeyFinding, true))
}

func enter(ctx context.Context, phase string, extra ...slog.Attr) {
	s := scopeOf(ctx)
	s.latest.Lock()
	defer s.latest.Unlock()
	s.latest.phase, s.latest.waits = phase, nil
	s.emit(ctx, phase, extra...)
}

// End reports how a step has ended: "succeeded", "paused" or "failed".
func End(ctx context.Context, err error) {
	outcome := step.Outcome(err)
	attrs := []slog.Attr{slog.Bool(KeyAtRest, true), slog.String(KeyOutcome, outcome)}
	for _, failure := range step.Failures(err, "") {
		if failure.Kind == step.KindApproval {
			attrs = append(attrs, slog.String(KeyApproval, failure.Objects[0]))
		}
	}
	enter(ctx, outcome, attrs...)
}

func (s scope) emit(ctx context.Context, phase string, extra ...slog.Attr) {
	attrs := []slog.Attr{slog.String(KeyStep, s.step)}
	if s.subject != "" {
		attrs = append(attrs, slog.String(KeySubject, s.subject))
	}
	if s.unit != "" {
		attrs = append(attrs, slog.String(KeyUnit, s.unit))
	}
	if s.tally != nil {
		attrs = append(attrs, s.tally.attrs()...)
	}
	slog.New(slog.NewMultiHandler(s.handlers...)).LogAttrs(ctx, slog.LevelInfo, phase, append(attrs, extra...)...)
}

func seconds(key string, d time.Duration) slog.Attr {
	return slog.Int64(key, int64(d.Round(time.Second)/time.Second))
}
