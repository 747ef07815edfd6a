package report

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// The limits keep a report of thousands of units below the 1 MiB of a GitHub job summary.
	mostRows     = 500
	mostWaits    = 10
	longestText  = 300
	longestError = 4000
)

// interval is a span with its end.
type interval struct {
	span
	end time.Time
}

func (i interval) length() time.Duration { return i.end.Sub(i.start) }

// row is a unit of a step, or a step that has none.
type row struct {
	step, unit string
	intervals  []interval
}

func (r row) name() string { return cmp.Or(r.unit, r.step) }

func rowsOf(steps []*Step, now time.Time) (rows []row) {
	for _, s := range steps {
		for _, u := range s.units {
			if u.name == "" && len(s.units) > 1 && !slices.ContainsFunc(u.spans, func(sp span) bool { return sp.waitingFor != "" }) {
				continue
			}
			r := row{step: s.name, unit: u.name}
			for i, sp := range u.spans {
				end := cmp.Or(s.ended, now)
				if i+1 < len(u.spans) {
					end = u.spans[i+1].start
				} else if next, ok := s.firstEventAfter(sp.start); ok && u.name == "" {
					// The step's own work gives way to that of its units.
					end = next
				}
				if !sp.atRest {
					r.intervals = append(r.intervals, interval{sp, end})
				}
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func (s *Step) firstEventAfter(moment time.Time) (first time.Time, ok bool) {
	for _, u := range s.units {
		if start := u.spans[0].start; start.After(moment) && (!ok || start.Before(first)) {
			first, ok = start, true
		}
	}
	return first, ok
}

func render(steps []*Step, now time.Time) []byte {
	var page bytes.Buffer
	started, rows := steps[0].started, rowsOf(steps, now)
	some := func(outcome string) bool {
		return slices.ContainsFunc(steps, func(s *Step) bool { return s.outcome == outcome })
	}
	outcome := "every step that ran succeeded"
	switch {
	case some("failed"):
		outcome = "a step failed"
	case some(""):
		outcome = "a step has not ended"
	case some("paused"):
		outcome = "paused"
	}
	fmt.Fprintf(&page, "## Upgrade: %s\n\nIt began at %s, and took %s.\n\n", outcome, started.UTC().Format("2006-01-02 15:04:05 UTC"), brief(now.Sub(started)))
	writeSteps(&page, steps, now)
	writeChanges(&page, steps)
	writeWaits(&page, rows)
	writeTimeline(&page, byUnit(rows), started, now)
	return page.Bytes()
}

func writeSteps(page *bytes.Buffer, steps []*Step, now time.Time) {
	page.WriteString("| Step | Outcome | Took | Of |\n|---|---|--:|---|\n")
	var problems strings.Builder
	for _, s := range steps {
		outcome := map[string]string{"": "⏳ running, or killed", "succeeded": "✅ ", "paused": "⏸️ ", "failed": "❌ "}[s.outcome] + s.outcome
		for _, finding := range s.findings {
			fmt.Fprintf(&problems, "\n**%s**: %s.\n", text(s.name), text(finding))
		}
		if s.problem != "" {
			fmt.Fprintf(&problems, "\n**%s**\n\n    %s\n", text(s.name), strings.ReplaceAll(fmt.Sprintf("%.*s", longestError, newlines.Replace(s.problem)), "\n", "\n    "))
		}
		fmt.Fprintf(page, "| %s | %s | %s | %s |\n", text(s.name), outcome, brief(cmp.Or(s.ended, now).Sub(s.started)), text(s.subject))
	}
	page.WriteString(problems.String())
}

// writeChanges gives one line to the units of a step that went through the same phases.
func writeChanges(page *bytes.Buffer, steps []*Step) {
	var lines []string
	for _, s := range steps {
		units := map[string][]string{}
		for _, u := range s.units {
			var phases []string
			for _, sp := range u.spans {
				if sp.waitingFor == "" && !slices.Contains(phases, sp.phase) {
					phases = append(phases, sp.phase)
				}
			}
			if course := strings.Join(phases, " → "); course != "" && (u.name != "" || len(s.units) == 1) {
				units[course] = append(units[course], u.name)
			}
		}
		for _, course := range slices.Sorted(maps.Keys(units)) {
			lines = append(lines, fmt.Sprintf("| %s | %s | %s |\n", text(s.name), text(step.Names(units[course])), text(course)))
		}
	}
	if len(lines) > 0 {
		page.WriteString("\n### What changed\n\n| Step | Units | Course |\n|---|---|---|\n" + strings.Join(lines[:min(len(lines), mostRows)], ""))
	}
}

// writeWaits adds up a unit's waits within a phase, and names the longest of them.
func writeWaits(page *bytes.Buffer, rows []row) {
	type wait struct {
		name    string
		longest interval
		total   time.Duration
	}
	var waits []wait
	for _, r := range rows {
		first := len(waits)
		for _, i := range r.intervals {
			if i.waitingFor == "" {
				continue
			}
			if len(waits) == first || waits[len(waits)-1].longest.phase != i.phase {
				waits = append(waits, wait{name: r.name(), longest: i})
			}
			w := &waits[len(waits)-1]
			if w.total += i.length(); i.length() > w.longest.length() {
				w.longest = i
			}
		}
	}
	if len(waits) == 0 {
		return
	}
	slices.SortStableFunc(waits, func(a, b wait) int { return cmp.Compare(b.total, a.total) })
	page.WriteString("\n### The longest waits\n\n| Unit | While | Mostly for | Took |\n|---|---|---|--:|\n")
	for _, w := range waits[:min(len(waits), mostWaits)] {
		fmt.Fprintf(page, "| %s | %s | %s | %s |\n", text(w.name), text(w.longest.phase), text(w.longest.waitingFor), brief(w.total))
	}
}

var (
	markup   = regexp.MustCompile("[\\\\`*\\[\\]<>|&~$]|\\b_|_\\b")
	newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// text makes any words safe on one line of a table.
func text(words string) string {
	return markup.ReplaceAllString(fmt.Sprintf("%.*s", longestText, strings.Join(strings.Fields(words), " ")), `\$0`)
}

func brief(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
