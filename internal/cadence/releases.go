package cadence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Release adds a release to a calendar, or changes the fields that it sets of one that is there.
type Release struct {
	Version     string `json:"version"`
	Name        string `json:"name"`
	Date        string `json:"date"`
	AvailableOn string `json:"available_on"`
	EndOfLife   string `json:"end_of_life"`
	LTS         *bool  `json:"lts"`
}

func (c *calendar) mergeReleases(releases []Release) error {
	if len(releases) > MaxReleases {
		return step.Invalid("releases", fmt.Errorf("it has %d releases, and the limit is %d", len(releases), MaxReleases))
	}
	seen := map[string]string{}
	for i, given := range releases {
		attribute := fmt.Sprintf("releases[%d]", i)
		r, err := c.entryFor(attribute, given)
		if err != nil {
			return err
		}
		if first, repeated := seen[r.label]; repeated {
			return step.Invalid(attribute+".version", fmt.Errorf("%s already describes %s", first, r.label))
		}
		seen[r.label] = attribute
		if err := c.apply(attribute, given, r); err != nil {
			return err
		}
	}
	return nil
}

func (c *calendar) entryFor(attribute string, given Release) (*release, error) {
	version, err := word(given.Version)
	if err != nil {
		return nil, step.Invalid(attribute+".version", err)
	}
	var name string
	if given.Name != "" {
		if name, err = word(given.Name); err != nil {
			return nil, step.Invalid(attribute+".name", err)
		}
	}
	// A label from endoflife_json, such as "11-24h2", may look like a number with a suffix.
	if i := slices.IndexFunc(c.releases, func(r release) bool { return r.number == nil && r.label == version }); i >= 0 {
		return &c.releases[i], nil
	}
	id, err := c.identify(version, name)
	if err != nil {
		return nil, step.Invalid(attribute+".version", err)
	}
	r, err := c.entry(id)
	if err != nil {
		return nil, step.Invalid(attribute+".version", err)
	}
	return r, nil
}

func (c *calendar) apply(attribute string, given Release, r *release) error {
	date, dateErr := optionalDate(attribute+".date", given.Date)
	availableOn, availableErr := optionalDate(attribute+".available_on", given.AvailableOn)
	end, endErr := optionalDate(attribute+".end_of_life", given.EndOfLife)
	if err := errors.Join(dateErr, availableErr, endErr); err != nil {
		return err
	}
	c.redate(r, date)
	r.availableOn, r.end.date = availableOn, cmp.Or(end, r.end.date)
	if given.LTS != nil {
		r.lts = *given.LTS
	}
	if r.date.IsZero() {
		return step.Invalid(attribute+".date", fmt.Errorf("%s is new to the calendar of %s, so it needs a date", r.label, c.name))
	}
	return errors.Join(r.notBefore(attribute+".available_on", availableOn), r.notBefore(attribute+".end_of_life", end))
}

func (r release) notBefore(attribute string, day time.Time) error {
	if day.IsZero() || !day.Before(r.date) {
		return nil
	}
	return step.Invalid(attribute, fmt.Errorf("%s is before the release of %s on %s",
		day.Format(time.DateOnly), r.label, r.date.Format(time.DateOnly)))
}
