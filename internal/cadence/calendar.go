package cadence

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// freshMonths is how long the user's data counts as complete after its newest
// date. Each built-in product releases about this often, or more.
const freshMonths = 6

// calendar is the releases of one product, oldest first once sorted.
type calendar struct {
	name string
	// builtIn is nil for a product that only the user describes.
	builtIn  *product
	rule     hopRule
	releases []release
	// reach is the newest date of which the user's data shows knowledge.
	reach time.Time
	// snapshot says that the user's data tells when it was taken, and so can be seen to age.
	snapshot bool
	// sourceName is the product that endoflife_json names, if the user calls it something else.
	sourceName string
}

type release struct {
	// label is the number where there is one, and otherwise the name.
	label       string
	number      number
	name        string
	date        time.Time
	availableOn time.Time
	end         endOfLife
	lts         bool
	planned     bool
}

func (r release) start() time.Time { return cmp.Or(r.availableOn, r.date) }

type endOfLife struct {
	date time.Time
	// past says that it has come, for a source that gives no date.
	past bool
}

func (e endOfLife) reachedBy(day time.Time) bool {
	if e.date.IsZero() {
		return e.past
	}
	return !day.Before(e.date)
}

// identify gives a release with only its label, number and name, from a folded version and name.
func (c *calendar) identify(version, name string) (release, error) {
	n, digits := parseNumber(version)
	switch {
	case n == nil:
		return release{label: version, name: version}, nil
	case c.builtIn == nil:
		return release{label: digits, number: n, name: name}, nil
	case len(n) < 2:
		return release{}, fmt.Errorf("%q names no series of %s, which takes two numbers", version, c.name)
	default:
		return release{label: c.builtIn.label(n), number: n[:2], name: name}, nil
	}
}

// entry finds the release that id describes, or adds it with no date. The pointer is good until the next call.
func (c *calendar) entry(id release) (*release, error) {
	i := slices.IndexFunc(c.releases, func(r release) bool { return r.number.same(id.number) })
	if i < 0 && id.name != "" {
		i = slices.IndexFunc(c.releases, func(r release) bool {
			return r.name == id.name && (r.number == nil || id.number == nil)
		})
	}
	if i >= 0 {
		r := &c.releases[i]
		r.name = cmp.Or(id.name, r.name)
		if r.number == nil && id.number != nil {
			r.label, r.number = id.label, id.number
		}
		return r, nil
	}
	if c.builtIn != nil {
		if id.number == nil {
			return nil, fmt.Errorf("%q is not in the calendar of %s, and a new release needs its number; the nearest are %s",
				id.label, c.name, c.nearest(id.label))
		}
		id.lts = c.builtIn.isLTS(id.number)
	}
	c.releases = append(c.releases, id)
	return &c.releases[len(c.releases)-1], nil
}

// redate gives a release the user's date.
func (c *calendar) redate(r *release, date time.Time) {
	if !date.IsZero() {
		r.date, r.planned = date, false
		c.reach = later(c.reach, date)
	}
}

// sort places names by date, and keeps numbers in their own order whatever their dates, unless the product was renumbered.
func (c *calendar) sort() {
	slices.SortStableFunc(c.releases, func(a, b release) int { return cmp.Or(a.date.Compare(b.date), cmp.Compare(a.label, b.label)) })
	byNumber := slices.DeleteFunc(slices.Clone(c.releases), func(r release) bool { return r.number == nil })
	slices.SortFunc(byNumber, func(a, b release) int { return slices.Compare(a.number, b.number) })
	if c.builtIn == nil {
		byNumber = byEra(byNumber)
	}
	for i, r := range c.releases {
		if r.number != nil {
			c.releases[i], byNumber = byNumber[0], byNumber[1:]
		}
	}
}

// staleOn gives the last day that the calendar knows, and whether day is too late to trust it.
func (c *calendar) staleOn(day time.Time) (time.Time, bool) {
	switch {
	case c.builtIn == nil:
		return c.reach, c.snapshot && day.After(addMonths(c.reach, freshMonths))
	case c.reach.After(c.builtIn.knownUntil):
		return c.reach, day.After(addMonths(c.reach, freshMonths))
	default:
		return c.builtIn.knownUntil, day.After(c.builtIn.knownUntil)
	}
}

func (c *calendar) warnings(day time.Time, remedy string) []step.Warning {
	known, stale := c.staleOn(day)
	if !stale {
		return nil
	}
	return []step.Warning{{
		Summary: "The calendar of " + c.name + " may be out of date",
		Detail: fmt.Sprintf("It is known up to %s, and as_of is %s. Releases may be missing, and planned dates may have moved.\n%s",
			known.Format(time.DateOnly), day.Format(time.DateOnly), remedy),
	}}
}
