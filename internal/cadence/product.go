package cadence

import (
	"embed"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

//go:embed calendars/*.csv
var calendarFiles embed.FS

// product is how a built-in product numbers its series. Each has two numbers.
type product struct {
	// knownUntil is the day on which its file was taken from the source.
	knownUntil time.Time
	// atEndOfLifeDate means that endoflife.date lists it.
	atEndOfLifeDate bool
	rule            hopRule
	format          string
	isLTS           func(number) bool
	// nextStop is the first later series that a calendar must hold for a path to be sound.
	nextStop func(number) number
}

var products = map[string]*product{
	"kubernetes": {
		knownUntil:      time.Date(2026, time.August, 22, 0, 0, 0, 0, time.UTC),
		atEndOfLifeDate: true,
		rule:            sequential,
		format:          "%d.%d",
		isLTS:           func(number) bool { return false },
		nextStop:        func(n number) number { return number{n[0], n[1] + 1} },
	},
	"openstack": {
		knownUntil:      time.Date(2026, time.August, 21, 0, 0, 0, 0, time.UTC),
		atEndOfLifeDate: true,
		rule:            ltsToLTS,
		format:          "%d.%d",
		isLTS:           func(n number) bool { return n[0] >= 2023 && n[1] == 1 },
		nextStop: func(n number) number {
			if n[1] == 1 {
				return number{n[0], 2}
			}
			return number{n[0] + 1, 1}
		},
	},
	"ovn": {
		knownUntil: time.Date(2026, time.August, 17, 0, 0, 0, 0, time.UTC),
		rule:       throughLTS,
		format:     "%d.%02d",
		isLTS:      func(n number) bool { return n[0] >= 22 && n[0]%2 == 0 && n[1] == 3 },
		nextStop:   func(n number) number { return number{max(n[0]+2-n[0]%2, 22), 3} },
	},
}

func (p *product) label(n number) string { return fmt.Sprintf(p.format, n[0], n[1]) }

// newCalendar gives what is built in for a product, which may be nothing.
func newCalendar(name string) (*calendar, error) {
	c := &calendar{name: name, rule: sequential, builtIn: products[name]}
	if c.builtIn == nil {
		return c, nil
	}
	c.rule = c.builtIn.rule
	file, err := calendarFiles.Open("calendars/" + name + ".csv")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		r, err := c.readRow(row)
		if err != nil {
			return nil, fmt.Errorf("the built-in calendar of %s: %w", name, err)
		}
		c.releases = append(c.releases, r)
	}
	return c, nil
}

// readRow reads version, name, date, end_of_life and planned.
func (c *calendar) readRow(row []string) (release, error) {
	r, err := c.identify(row[0], row[1])
	if err != nil {
		return r, err
	}
	r.lts = r.number != nil && c.builtIn.isLTS(r.number)
	r.planned = row[4] == "yes"
	r.end.past = row[3] == "past"
	if row[3] != "" && !r.end.past {
		if r.end.date, err = parseDate(row[3]); err != nil {
			return r, err
		}
	}
	r.date, err = parseDate(row[2])
	return r, err
}

func noCalendar(attribute, name, remedy string) error {
	names := strings.Join(slices.Sorted(maps.Keys(products)), ", ")
	return invalid(attribute, fmt.Errorf("%q has no built-in calendar; these have one: %s", name, names), remedy)
}
