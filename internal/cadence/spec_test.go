package cadence

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBadInputNamesTheAttributeAndTheCause(t *testing.T) {
	releases := func(given ...Release) func(*Spec) { return func(s *Spec) { s.Releases = given } }
	bundled := func(b Bundle) func(*Spec) { return func(s *Spec) { s.Bundles = map[string]Bundle{"b": b} } }
	document := func(text string) func(*Spec) { return func(s *Spec) { s.EndOfLifeJSON = &text } }
	for _, c := range []struct {
		want   string
		change func(*Spec)
	}{
		{`product: it is empty`, func(s *Spec) { s.Product = " " }},
		{`product: "k8s" has no built-in calendar; these have one: kubernetes, openstack, ovn`, func(s *Spec) { s.Product = "k8s" }},
		{`current_version: "1.40" is no known release of kubernetes; the nearest are 1.34, 1.35, 1.36`, func(s *Spec) { s.CurrentVersion = "1.40" }},
		{"current_version: \"1.3\" is no known release of kubernetes; the nearest are 1.16, 1.17, 1.18.\nIf you mean 1.30", func(s *Spec) { s.CurrentVersion = "1.3" }},
		{`current_version: "carcal" is no known release of openstack; the nearest are caracal,`, func(s *Spec) { s.Product, s.CurrentVersion = "openstack", "Carcal" }},
		{`current_version: it has 129 bytes, and the limit is 128`, func(s *Spec) { s.CurrentVersion = strings.Repeat("1", 129) }},
		{`as_of: "2025-02-30" is not a date`, func(s *Spec) { s.AsOf = "2025-02-30" }},
		{`as_of: "01/03/2025" is not a date`, func(s *Spec) { s.AsOf = "01/03/2025" }},
		{`as_of: the year 1 is not from 1970 to 2999`, func(s *Spec) { s.AsOf = "0001-01-01" }},
		{`policy: min_age_months (4) is more than max_age_months (3)`, func(s *Spec) { s.Policy.MinAgeMonths = new(int64(4)) }},
		{`policy.releases_behind: -1 is not from 0 to 100`, func(s *Spec) { s.Policy.ReleasesBehind = new(int64(-1)) }},
		{`hop_rule: "any" is not sequential,`, func(s *Spec) { s.HopRule = "any" }},
		{`releases: it has 2001 releases`, releases(make([]Release, MaxReleases+1)...)},
		{`releases: the calendar of kubernetes lacks 1.37, between 1.36 and 1.38`, releases(Release{Version: "1.38", Date: "2026-12-01"})},
		{`releases[0].date: 1.37 is new to the calendar`, releases(Release{Version: "1.37"})},
		{`releases[0].version: "1" names no series`, releases(Release{Version: "1"})},
		{`releases[0].version: "latest" is not in the calendar`, releases(Release{Version: "latest"})},
		{`releases[1].version: releases[0] already describes 1.31`, releases(Release{Version: "1.31"}, Release{Version: "v1.31.2"})},
		{`releases[0].available_on: 2024-01-01 is before the release of 1.31`, releases(Release{Version: "1.31", AvailableOn: "2024-01-01"})},
		{`bundles.b: it needs a product and a version, or an end_of_life`, bundled(Bundle{Product: "ovn"})},
		{`bundles.b.product: "ceph" has no built-in calendar`, bundled(Bundle{Product: "ceph", Version: "18"})},
		{`bundles.b.version: "24.06" is no known release of ovn; the nearest are 24.03, 24.09`, bundled(Bundle{Product: "ovn", Version: "24.06"})},
		{`bundles: it has 201 bundles`, func(s *Spec) {
			s.Bundles = map[string]Bundle{}
			for i := range MaxBundles + 1 {
				s.Bundles[strconv.Itoa(i)] = Bundle{}
			}
		}},
		{`endoflife_json: it is empty`, document("")},
		{`endoflife_json: it starts with "kubernetes.json"`, document("kubernetes.json")},
		{`endoflife_json: it is not JSON`, document(`[{"cycle":`)},
		{`endoflife_json: it is not a product from endoflife.date`, document(`{"message":"Not found"}`)},
		{`endoflife_json: it is not a product from endoflife.date`, document(`["go","python"]`)},
		{`endoflife_json: release 1.37: it has no releaseDate`, document(`[{"cycle":"1.37"}]`)},
		{`endoflife_json: release 1.31: its end of life: "soon" is not a date`, document(`[{"cycle":"1.31","eol":"soon"}]`)},
		{`endoflife_json: release 1.31: its long-term support: "no" is not a date`, document(`[{"cycle":"1.31","lts":"no"}]`)},
		{`endoflife_json: release 1.31 appears twice`, document(`[{"cycle":"1.31"},{"cycle":1.31}]`)},
		{`endoflife_json: it has 4194305 bytes, and the limit is 4 MiB`, document(strings.Repeat(" ", maxJSONBytes+1))},
	} {
		spec := Spec{Product: "kubernetes", CurrentVersion: "1.31", AsOf: "2027-06-01"}
		c.change(&spec)
		_, _, err := Assess(spec, today)
		assert.ErrorContains(t, err, "Invalid "+c.want)
	}
}

func TestBuiltInCalendarsAreInOrderAndWhole(t *testing.T) {
	for name, p := range products {
		c, err := Spec{Product: name}.calendar()
		require.NoError(t, err)
		require.NoError(t, c.checkGaps(c.releases))
		for i, r := range c.releases {
			assert.Equal(t, r.date.After(p.knownUntil), r.planned, r.label)
			assert.True(t, i == 0 || r.date.After(c.releases[i-1].date), r.label)
			assert.NoError(t, r.notBefore("end_of_life", r.end.date))
		}
	}
}
