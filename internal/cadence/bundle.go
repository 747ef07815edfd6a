package cadence

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const ownEndOfLife = "Or give the bundle its own end_of_life."

// Bundle is a product that ships inside another, and is upgraded only with it.
type Bundle struct {
	Product   string `json:"product"`
	Version   string `json:"version"`
	EndOfLife string `json:"end_of_life"`
}

type bundle struct {
	name string
	end  endOfLife
	// calendar is nil when the bundle gave its own date.
	calendar *calendar
}

// resolveBundles gives the bundles by name. One of the outer product shares its calendar.
func resolveBundles(given map[string]Bundle, outer *calendar) ([]bundle, error) {
	if len(given) > MaxBundles {
		return nil, step.Invalid("bundles", fmt.Errorf("it has %d bundles, and the limit is %d", len(given), MaxBundles))
	}
	var bundles []bundle
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		b, err := given[name].resolve(name, outer)
		bundles, problems = append(bundles, b), append(problems, err)
	}
	return bundles, errors.Join(problems...)
}

func (b Bundle) resolve(name string, outer *calendar) (bundle, error) {
	if _, err := word(name); err != nil {
		return bundle{}, step.Invalid("bundles", fmt.Errorf("the name %.60q: %w", name, err))
	}
	attribute := "bundles." + name
	if b.EndOfLife != "" {
		date, err := optionalDate(attribute+".end_of_life", b.EndOfLife)
		return bundle{name: name, end: endOfLife{date: date}}, err
	}
	if b.Product == "" || b.Version == "" {
		return bundle{}, step.Invalid(attribute, errors.New("it needs a product and a version, or an end_of_life"))
	}
	product, err := word(b.Product)
	if err != nil {
		return bundle{}, step.Invalid(attribute+".product", err)
	}
	c := outer
	if product != outer.name {
		if c, err = newCalendar(product); err != nil {
			return bundle{}, err
		}
	}
	if len(c.releases) == 0 {
		return bundle{}, noCalendar(attribute+".product", product, "Name one of them. "+ownEndOfLife)
	}
	i, err := c.find(attribute+".version", b.Version, "Correct the version. "+ownEndOfLife)
	return bundle{name: name, end: c.releases[i].end, calendar: c}, err
}
