package cadence

import (
	"errors"
	"fmt"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	defaultMinAge = 1
	defaultMaxAge = 3
	maxAgeMonths  = 120
	maxBehind     = 100
)

// Policy says when a release should be taken. Nil is the default.
type Policy struct {
	MinAgeMonths   *int64 `json:"min_age_months"`
	MaxAgeMonths   *int64 `json:"max_age_months"`
	ReleasesBehind *int64 `json:"releases_behind"`
	LTSOnly        bool   `json:"lts_only"`
}

type policy struct {
	minAge, maxAge, behind int
	ltsOnly                bool
}

func (p Policy) resolve() (policy, error) {
	minAge, minErr := count("policy.min_age_months", p.MinAgeMonths, defaultMinAge, maxAgeMonths)
	maxAge, maxErr := count("policy.max_age_months", p.MaxAgeMonths, defaultMaxAge, maxAgeMonths)
	behind, behindErr := count("policy.releases_behind", p.ReleasesBehind, 0, maxBehind)
	err := errors.Join(minErr, maxErr, behindErr)
	if err == nil && minAge > maxAge {
		err = invalid("policy", fmt.Errorf("min_age_months (%d) is more than max_age_months (%d)", minAge, maxAge),
			fmt.Sprintf("Set both; they default to %d and %d.", defaultMinAge, defaultMaxAge))
	}
	return policy{minAge, maxAge, behind, p.LTSOnly}, err
}

func count(attribute string, given *int64, fallback int, limit int64) (int, error) {
	if given == nil {
		return fallback, nil
	}
	if *given < 0 || *given > limit {
		return 0, step.Invalid(attribute, fmt.Errorf("%d is not from 0 to %d", *given, limit))
	}
	return int(*given), nil
}

// window includes both of its days. It is zero while the release that it runs from is not in the calendar, and for one that the policy passes over.
type window struct {
	opens, closes time.Time
	// planned says that the built-in date that it runs from was a plan.
	planned bool
	// from is the day on which the release that it runs from can be had.
	from time.Time
}

func (w window) known() bool { return !w.opens.IsZero() }

func (p policy) takes(r release) bool { return r.lts || !p.ltsOnly }

func (p policy) windows(releases []release) []window {
	var taken []int
	for i, r := range releases {
		if p.takes(r) {
			taken = append(taken, i)
		}
	}
	windows := make([]window, len(releases))
	for n := range len(taken) - p.behind {
		i, anchor := taken[n], releases[taken[n+p.behind]]
		// However far behind the policy stays, a release cannot be taken before it is packaged.
		start := later(anchor.start(), releases[i].availableOn)
		windows[i] = window{addMonths(start, p.minAge), addMonths(start, p.maxAge), anchor.planned && start.Equal(anchor.date), anchor.start()}
	}
	return windows
}
