package progress

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unicode"
)

// fileFormat is the version of the JSON Lines format.
const fileFormat = 1

// Event is a progress record, decoded.
type Event struct {
	Time       time.Time
	Step       string
	Subject    string
	Unit       string
	Phase      string
	WaitingFor string
	AtRest     bool
	Finding    bool
	Done       int64
	Total      int64
	Left       time.Duration
	Timeout    time.Duration
}

// Source is the step, with its subject.
func (e Event) Source() string { return strings.Join(strings.Fields(e.Step+" "+e.Subject), " ") }

// String is the event on one line, without its time and source.
func (e Event) String() string {
	var line strings.Builder
	if e.Total > 0 {
		fmt.Fprintf(&line, "[%d/%d] ", e.Done, e.Total)
	}
	if e.Unit != "" {
		line.WriteString(e.Unit + ": ")
	}
	line.WriteString(e.Phase)
	if e.WaitingFor != "" {
		line.WriteString(", waiting for " + e.WaitingFor)
	}
	if e.Timeout > 0 {
		fmt.Fprintf(&line, " (up to %s)", e.Timeout)
	}
	if e.Left > 0 {
		fmt.Fprintf(&line, "; about %s left", e.Left)
	}
	// A wait may quote a command's output, which must not drive the terminal.
	return strings.Join(strings.FieldsFunc(line.String(), unicode.IsControl), " ")
}

// Handler is a slog.Handler that passes each record to a function as an Event.
func Handler(handle func(context.Context, Event)) slog.Handler {
	return eventHandler{handle: handle}
}

// Lines writes one line for people for each event.
func Lines(w io.Writer) slog.Handler {
	return Handler(func(_ context.Context, e Event) {
		// A closed terminal is no reason to stop an upgrade.
		_, _ = fmt.Fprintf(w, "  %s %s %s\n", e.Time.Format(time.TimeOnly), e.Source(), e)
	})
}

// JSONLines writes one JSON object for each event.
func JSONLines(w io.Writer) slog.Handler {
	return slog.NewJSONHandler(w, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			switch attr.Key {
			case slog.LevelKey:
				return slog.Int("format", fileFormat)
			case slog.MessageKey:
				attr.Key = "phase"
			}
			return attr
		},
	})
}

type eventHandler struct {
	handle func(context.Context, Event)
	attrs  []slog.Attr
}

func (eventHandler) Enabled(context.Context, slog.Level) bool { return true }

func (h eventHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h eventHandler) WithGroup(string) slog.Handler { return h }

func (h eventHandler) Handle(ctx context.Context, record slog.Record) error {
	event := Event{Time: record.Time, Phase: record.Message}
	record = record.Clone()
	record.AddAttrs(h.attrs...)
	for attr := range record.Attrs {
		switch attr.Key {
		case KeyStep:
			event.Step = attr.Value.String()
		case KeySubject:
			event.Subject = attr.Value.String()
		case KeyUnit:
			event.Unit = attr.Value.String()
		case KeyWaitingFor:
			event.WaitingFor = attr.Value.String()
		case KeyAtRest:
			event.AtRest = attr.Value.Bool()
		case KeyFinding:
			event.Finding = attr.Value.Bool()
		case KeyDone:
			event.Done = attr.Value.Int64()
		case KeyTotal:
			event.Total = attr.Value.Int64()
		case KeySecondsLeft:
			event.Left = time.Duration(attr.Value.Int64()) * time.Second
		case KeyTimeoutSeconds:
			event.Timeout = time.Duration(attr.Value.Int64()) * time.Second
		}
	}
	h.handle(ctx, event)
	return nil
}
