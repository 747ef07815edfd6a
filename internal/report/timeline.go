package report

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// The picture is made of characters, since a job page shows no image that a job has made.
const (
	columns = 30
	idle    = "⬜"
	other   = "⬛"
)

// colours lack red, which would pass for a fault.
var colours = []string{"🟦", "🟧", "🟩", "🟪", "🟨", "🟫"}

// activity is the first word of a phase, which leaves out the names of scripts and versions.
func (i interval) activity() string {
	word, _, _ := strings.Cut(i.phase, " ")
	return word
}

// byUnit joins what all steps did to a unit. The order is that of each unit's
// longest work, since a roll begins with a short look at all of them.
func byUnit(rows []row) (joined []row) {
	position := map[string]int{}
	for _, r := range rows {
		if i, seen := position[r.unit]; seen && r.unit != "" {
			joined[i].intervals = slices.Concat(joined[i].intervals, r.intervals)
		} else if len(r.intervals) > 0 {
			position[r.unit], joined = len(joined), append(joined, r)
		}
	}
	slices.SortStableFunc(joined, func(a, b row) int { return a.longest().start.Compare(b.longest().start) })
	return joined
}

func (r row) longest() interval {
	return slices.MaxFunc(r.intervals, func(a, b interval) int { return cmp.Compare(a.length(), b.length()) })
}

func writeTimeline(page *bytes.Buffer, rows []row, started, now time.Time) {
	if len(rows) == 0 {
		return
	}
	spent := map[string]time.Duration{}
	for _, r := range rows {
		for _, i := range r.intervals {
			spent[i.activity()] += i.length()
		}
	}
	width, colourOf, legend := now.Sub(started)/columns, map[string]string{}, ""
	for i, activity := range longestFirst(spent)[:min(len(spent), len(colours))] {
		colourOf[activity], legend = colours[i], legend+colours[i]+" "+text(activity)+" · "
	}
	fmt.Fprintf(page, "\n### Timeline\n\n%s%s other. Each square is %s.\n\n| Unit | |\n|---|---|\n", legend, other, brief(width))
	for _, r := range rows[:min(len(rows), mostRows)] {
		var bar strings.Builder
		for column := range columns {
			from := started.Add(time.Duration(column) * width)
			if activity, busy := r.mostlyDoing(from, from.Add(width)); busy {
				bar.WriteString(cmp.Or(colourOf[activity], other))
			} else {
				bar.WriteString(idle)
			}
		}
		fmt.Fprintf(page, "| %s | %s |\n", text(r.name()), &bar)
	}
	if len(rows) > mostRows {
		fmt.Fprintf(page, "\nAnother %d are left out.\n", len(rows)-mostRows)
	}
}

func (r row) mostlyDoing(from, to time.Time) (activity string, busy bool) {
	spent := map[string]time.Duration{}
	for _, i := range r.intervals {
		if overlap := min(i.end.Sub(from), to.Sub(i.start), i.length(), to.Sub(from)); overlap > 0 {
			spent[i.activity()] += overlap
		}
	}
	if len(spent) == 0 {
		return "", false
	}
	return longestFirst(spent)[0], true
}

func longestFirst(spent map[string]time.Duration) []string {
	return slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return cmp.Or(cmp.Compare(spent[b], spent[a]), strings.Compare(a, b)) })
}
