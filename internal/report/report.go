// Package report keeps a Markdown summary of an apply, from its progress events.
package report

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const refreshPause = 30 * time.Second

// Report is safe for concurrent use.
type Report struct {
	path string

	mutex   sync.Mutex
	steps   []*Step
	written time.Time
}

// New writes nothing until a step starts, so that a plan leaves the last report alone.
func New(path string) *Report { return &Report{path: path} }

// Step is one run of a resource.
type Step struct {
	report        *Report
	name, subject string
	// ended is zero while it runs.
	started, ended time.Time
	// outcome is as step.Outcome gives it, or empty while it runs.
	outcome, problem string
	units            []*unit
	findings         []string
}

// unit has no name if it stands for the step's own work.
type unit struct {
	name  string
	spans []span
}

// span lasts until the unit's next, or else until the step ends.
type span struct {
	start             time.Time
	phase, waitingFor string
	atRest            bool
}

// Start writes the file, so that a path that cannot be written fails before anything is changed.
func (r *Report) Start(name, subject string) (*Step, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := &Step{report: r, name: name, subject: subject, started: time.Now()}
	r.steps = append(r.steps, s)
	return s, r.write()
}

// Handler takes the step's events.
func (s *Step) Handler() slog.Handler {
	return progress.Handler(func(_ context.Context, event progress.Event) {
		s.report.mutex.Lock()
		defer s.report.mutex.Unlock()
		s.add(event)
		// A killed run leaves what it had done. End reports a file that cannot be written.
		if event.Time.Sub(s.report.written) >= refreshPause {
			_ = s.report.write()
		}
	})
}

func (s *Step) add(event progress.Event) {
	if event.Finding {
		s.findings = append(s.findings, event.Phase)
		return
	}
	i := slices.IndexFunc(s.units, func(u *unit) bool { return u.name == event.Unit })
	if i < 0 {
		i, s.units = len(s.units), append(s.units, &unit{name: event.Unit})
	}
	s.units[i].spans = append(s.units[i].spans, span{event.Time, event.Phase, event.WaitingFor, event.AtRest})
}

// End writes the file again. The problem is nil for a success.
func (s *Step) End(problem error) error {
	s.report.mutex.Lock()
	defer s.report.mutex.Unlock()
	s.ended, s.outcome = time.Now(), step.Outcome(problem)
	if problem != nil {
		s.problem = problem.Error()
	}
	return s.report.write()
}

func (r *Report) write() error {
	r.written = time.Now()
	return os.WriteFile(r.path, render(r.steps, r.written), 0o600)
}
