package cadence

import (
	"fmt"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Status says how the current version stands against the target.
type Status string

// The statuses, from best to worst.
const (
	Current Status = "current"
	Due     Status = "due"
	Overdue Status = "overdue"
)

// Report answers a Spec. Nil is unknown, and dates are written as "2025-05-15".
type Report struct {
	Status        Status   `json:"status"`
	CurrentSeries string   `json:"current_series"`
	TargetVersion *string  `json:"target_version"`
	TargetPlanned *bool    `json:"target_planned"`
	UpgradePath   []string `json:"upgrade_path"`
	WindowOpens   *string  `json:"window_opens"`
	WindowCloses  *string  `json:"window_closes"`
	DueBy         *string  `json:"due_by"`

	NextVersion       *string `json:"next_version"`
	NextWindowOpens   *string `json:"next_window_opens"`
	NextWindowCloses  *string `json:"next_window_closes"`
	NextWindowPlanned *bool   `json:"next_window_planned"`

	EndOfLife        *string  `json:"end_of_life"`
	ExpiredProducts  []string `json:"expired_products"`
	ExpiringProducts []string `json:"expiring_products"`
}

// Assess answers a Spec for its as_of, or else for the day that now falls on in UTC.
func Assess(spec Spec, now time.Time) (Report, []step.Warning, error) {
	q, err := spec.resolve(now)
	if err != nil {
		return Report{}, nil, err
	}
	releases := q.calendar.releases
	windows := q.policy.windows(releases)
	target := newestOpened(windows, q.asOf)
	reached := max(q.current, target)
	span := releases[q.current : reached+1]
	if err := q.calendar.checkGaps(span); err != nil {
		return Report{}, nil, err
	}

	dueBy := firstClose(windows[q.current+1 : reached+1])
	report := Report{
		Status:          statusOn(q.asOf, dueBy),
		CurrentSeries:   releases[q.current].label,
		UpgradePath:     q.rule.path(span),
		DueBy:           dateOrNull(dueBy),
		EndOfLife:       dateOrNull(releases[q.current].end.date),
		ExpiredProducts: q.expired(),
	}
	if target >= 0 {
		report.TargetVersion, report.TargetPlanned = &releases[target].label, &releases[target].planned
		report.WindowOpens, report.WindowCloses = dateOrNull(windows[target].opens), dateOrNull(windows[target].closes)
	}
	if ahead := slices.IndexFunc(releases[reached+1:], q.policy.takes); ahead >= 0 {
		next := reached + 1 + ahead
		next += firstToOpen(windows[next:])
		report.NextVersion = &releases[next].label
		if w := windows[next]; w.known() {
			report.NextWindowOpens, report.NextWindowCloses = dateOrNull(w.opens), dateOrNull(w.closes)
			report.NextWindowPlanned = new(w.planned || w.from.After(q.asOf))
			report.ExpiringProducts = q.bundlesEndedBy(w.opens.AddDate(0, 0, -1))
		}
	}
	warnings := q.warnings()
	if target > q.current && releases[target].planned {
		warnings = append(warnings, step.Warning{
			Summary: fmt.Sprintf("%s %s is known only as planned", q.calendar.name, releases[target].label),
			Detail:  "It is the target by its planned date, " + releases[target].date.Format(time.DateOnly) + ". Check that it is out, and give its date in `releases`.",
		})
	}
	return report, warnings, nil
}

// newestOpened is -1 when no window has opened.
func newestOpened(windows []window, day time.Time) int {
	for i, w := range slices.Backward(windows) {
		if w.known() && !w.opens.After(day) {
			return i
		}
	}
	return -1
}

// firstToOpen prefers the newer of two that open together, as that one becomes the target.
func firstToOpen(windows []window) int {
	first := 0
	for i, w := range windows {
		if w.known() && !w.opens.After(windows[first].opens) {
			first = i
		}
	}
	return first
}

func firstClose(windows []window) time.Time {
	if windows = slices.DeleteFunc(slices.Clone(windows), func(w window) bool { return !w.known() }); len(windows) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(windows, func(a, b window) int { return a.closes.Compare(b.closes) }).closes
}

func statusOn(day, dueBy time.Time) Status {
	switch {
	case dueBy.IsZero():
		return Current
	case day.After(dueBy):
		return Overdue
	default:
		return Due
	}
}

func (q question) expired() []string {
	names := q.bundlesEndedBy(q.asOf)
	if q.calendar.releases[q.current].end.reachedBy(q.asOf) {
		names = append(names, q.calendar.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (q question) bundlesEndedBy(day time.Time) []string {
	names := []string{}
	for _, b := range q.bundles {
		if b.end.reachedBy(day) {
			names = append(names, b.name)
		}
	}
	return names
}

// warnings has at most one for each calendar that was used.
func (q question) warnings() []step.Warning {
	var remedy string
	switch builtIn := q.calendar.builtIn; {
	case builtIn == nil:
		remedy = "Download endoflife_json again."
	case builtIn.atEndOfLifeDate:
		remedy = "Give newer releases or endoflife_json, or update the provider."
	default:
		remedy = "Give newer releases, or update the provider."
	}
	warnings := q.calendar.warnings(q.asOf, remedy)
	if other := q.calendar.sourceName; other != "" {
		warnings = append(warnings, step.Warning{
			Summary: "endoflife_json is of " + other + ", and product is " + q.calendar.name,
			Detail:  "Check that it is the right file. To end this warning, set product to " + other + ".",
		})
	}
	seen := map[string]bool{q.calendar.name: true}
	for _, b := range q.bundles {
		if b.calendar != nil && !seen[b.calendar.name] {
			seen[b.calendar.name] = true
			warnings = append(warnings, b.calendar.warnings(q.asOf, "Give each bundle of it an end_of_life, or update the provider.")...)
		}
	}
	return warnings
}
