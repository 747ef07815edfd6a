package progress

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// repeatAfter is the time between two events of one wait.
const repeatAfter = time.Minute

// Waiting reports what the current phase waits for, in words that follow "waiting for" and also say what it sees.
// All calls with one context are one wait. It is reported at once, and then once a minute with
// its latest words, until the context ends or the next phase begins. So a loop may call it on every pass.
func Waiting(ctx context.Context, what string) {
	s := scopeOf(ctx)
	s.latest.Lock()
	defer s.latest.Unlock()
	if words := s.latest.waits[ctx]; words != nil {
		*words = what
		return
	}
	if s.latest.waits == nil {
		s.latest.waits = map[context.Context]*string{}
	}
	s.latest.waits[ctx] = &what
	s.repeat(ctx, &what)
}

// repeat is called with the lock held.
func (s scope) repeat(ctx context.Context, words *string) {
	if s.latest.waits[ctx] != words {
		return
	}
	if ctx.Err() != nil {
		delete(s.latest.waits, ctx)
		return
	}
	attrs := []slog.Attr{slog.String(KeyWaitingFor, *words)}
	if deadline, ok := ctx.Deadline(); ok {
		attrs = append(attrs, seconds(KeyTimeoutSeconds, time.Until(deadline)))
	}
	s.emit(ctx, cmp.Or(s.latest.phase, "starting"), attrs...)
	time.AfterFunc(repeatAfter, func() {
		s.latest.Lock()
		defer s.latest.Unlock()
		s.repeat(ctx, words)
	})
}

// Silenced is for work that is too short and too sure to be worth a line.
func Silenced(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, scope{latest: &latest{}})
}
