// Package cadence says when an upgrade is due, from a release calendar and a policy.
package cadence

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	maxTextBytes = 128
	maxJSONBytes = 4 << 20
	MaxReleases  = 2000
	MaxBundles   = 200
)

// Spec is a question about one product, as the user wrote it.
type Spec struct {
	Product        string            `json:"product"`
	CurrentVersion string            `json:"current_version"`
	Policy         Policy            `json:"policy"`
	AsOf           string            `json:"as_of"`
	HopRule        string            `json:"hop_rule"`
	Releases       []Release         `json:"releases"`
	EndOfLifeJSON  *string           `json:"endoflife_json"`
	Bundles        map[string]Bundle `json:"bundles"`
}

// Validate reports the bad input that is bad on any day.
func (s Spec) Validate() error {
	_, err := s.resolve(time.Time{})
	return err
}

// question is a Spec that has been read and checked.
type question struct {
	calendar *calendar
	// current is an index into the calendar's releases.
	current int
	policy  policy
	rule    hopRule
	asOf    time.Time
	bundles []bundle
}

func (s Spec) resolve(now time.Time) (question, error) {
	var q question
	var calendarErr, policyErr, dateErr error
	q.calendar, calendarErr = s.calendar()
	q.policy, policyErr = s.Policy.resolve()
	q.asOf, dateErr = optionalDate("as_of", s.AsOf)
	if err := errors.Join(calendarErr, policyErr, dateErr); err != nil {
		return q, err
	}
	if !slices.ContainsFunc(q.calendar.releases, q.policy.takes) {
		return q, invalid("policy.lts_only", fmt.Errorf("the calendar of %s has no LTS release", q.calendar.name), "Mark them with `lts` in releases, or leave it out.")
	}
	if q.asOf.IsZero() {
		q.asOf = midnight(now.UTC())
	}

	var currentErr, ruleErr, bundlesErr error
	q.current, currentErr = q.calendar.find("current_version", s.CurrentVersion, "If it is missing from the calendar, add it to releases.")
	q.rule, ruleErr = parseHopRule(s.HopRule, q.calendar.rule)
	q.bundles, bundlesErr = resolveBundles(s.Bundles, q.calendar)
	return q, errors.Join(currentErr, ruleErr, bundlesErr)
}

// calendar lays endoflife_json over what is built in, and releases over both.
func (s Spec) calendar() (*calendar, error) {
	name, err := word(s.Product)
	if err != nil {
		return nil, step.Invalid("product", err)
	}
	c, err := newCalendar(name)
	if err != nil {
		return nil, err
	}
	if s.EndOfLifeJSON != nil {
		if err := c.mergeEndOfLife(*s.EndOfLifeJSON); err != nil {
			return nil, step.Invalid("endoflife_json", err)
		}
	}
	if err := c.mergeReleases(s.Releases); err != nil {
		return nil, err
	}
	if len(c.releases) == 0 {
		return nil, noCalendar("product", name, "Give releases or endoflife_json for any other product.")
	}
	c.sort()
	return c, nil
}

// word is a name or a version without the case and the spacing that it was typed with.
func word(text string) (string, error) {
	if len(text) > maxTextBytes {
		return "", fmt.Errorf("it has %d bytes, and the limit is %d", len(text), maxTextBytes)
	}
	folded := fold(text)
	if folded == "" {
		return "", errors.New("it is empty")
	}
	return folded, nil
}

func fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, byteOrderMark, "")), " "))
}

func invalid(attribute string, cause error, remedy string) error {
	return &step.Failure{Summary: "Invalid " + attribute, Cause: cause, Remedy: remedy, Attribute: attribute}
}
