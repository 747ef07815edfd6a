package cadence

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var today = time.Date(2025, time.May, 15, 12, 0, 0, 0, time.UTC)

func assess(t *testing.T, spec Spec) Report {
	t.Helper()
	report, _, err := Assess(spec, today)
	require.NoError(t, err)
	return report
}

func TestCaracalIsOverdueAndItsKubernetesHasExpired(t *testing.T) {
	assert.Equal(t, Report{
		Status: Overdue, CurrentSeries: "2024.1", TargetVersion: new("2025.1"), TargetPlanned: new(false), UpgradePath: []string{"2025.1"},
		WindowOpens: new("2025-05-02"), WindowCloses: new("2025-07-02"), DueBy: new("2025-01-02"),
		NextVersion: new("2025.2"), NextWindowOpens: new("2025-11-01"), NextWindowCloses: new("2026-01-01"), NextWindowPlanned: new(true),
		ExpiredProducts: []string{"magnum"}, ExpiringProducts: []string{"ceph", "magnum"},
	}, assess(t, Spec{Product: "openstack", CurrentVersion: "caracal", Bundles: map[string]Bundle{
		"magnum": {Product: "kubernetes", Version: "1.27"},
		"ceph":   {EndOfLife: "2025-10-31"},
		"vendor": {Product: "kubernetes", Version: "1.27", EndOfLife: "2025-11-01"},
		"ovn":    {Product: " OVN", Version: "24.3"},
	}}))
}

func TestAWindowIncludesBothOfItsDays(t *testing.T) {
	for day, want := range map[string]Status{"2025-05-22": Current, "2025-05-23": Due, "2025-07-23": Due, "2025-07-24": Overdue} {
		assert.Equal(t, want, assess(t, Spec{Product: "kubernetes", CurrentVersion: "1.32", AsOf: day}).Status, day)
	}
}

func TestAWindowStopsAtTheEndOfAMonth(t *testing.T) {
	report := assess(t, Spec{Product: "app", CurrentVersion: "1", Releases: []Release{{Version: "1", Date: "2024-01-31"}}})
	assert.Equal(t, new("2024-02-29"), report.WindowOpens)
	assert.Equal(t, new("2024-04-30"), report.WindowCloses)
}

func TestTodayIsTheDayInUTC(t *testing.T) {
	evening := time.Date(2025, time.May, 22, 20, 0, 0, 0, time.FixedZone("", -8*60*60))
	report, _, err := Assess(Spec{Product: "kubernetes", CurrentVersion: "1.32"}, evening)
	require.NoError(t, err)
	assert.Equal(t, Due, report.Status)
}

func TestReleasesBehindRunsFromALaterRelease(t *testing.T) {
	spec := Spec{Product: "kubernetes", CurrentVersion: "1.31", AsOf: "2025-06-01", Policy: Policy{ReleasesBehind: new(int64(1))}}
	report := assess(t, spec)
	assert.Equal(t, Due, report.Status)
	assert.Equal(t, new("1.32"), report.TargetVersion)
	assert.Equal(t, new("2025-05-23"), report.WindowOpens)

	spec.AsOf = "2026-08-01"
	report = assess(t, spec)
	assert.Equal(t, new("1.36"), report.NextVersion)
	assert.Nil(t, report.NextWindowOpens)
	assert.Nil(t, report.ExpiringProducts)
}

func TestAWindowRunsFromAvailableOn(t *testing.T) {
	report := assess(t, Spec{Product: "openstack", CurrentVersion: "2024.2", Releases: []Release{{Version: "Epoxy", AvailableOn: "2025-06-10"}}})
	assert.Equal(t, Current, report.Status)
	assert.Equal(t, new("2025.1"), report.NextVersion)
	assert.Equal(t, new("2025-07-10"), report.NextWindowOpens)
}

func TestBeforeAnyWindowThereIsNoTarget(t *testing.T) {
	report := assess(t, Spec{Product: "ovn", CurrentVersion: "22.03", AsOf: "2022-03-12"})
	assert.Equal(t, Current, report.Status)
	assert.Nil(t, report.TargetVersion)
	assert.Equal(t, []string{}, report.UpgradePath)
}

func TestTheProductItselfExpires(t *testing.T) {
	assert.Empty(t, assess(t, Spec{Product: "kubernetes", CurrentVersion: "1.29", AsOf: "2025-02-27"}).ExpiredProducts)
	assert.Equal(t, []string{"kubernetes"}, assess(t, Spec{Product: "kubernetes", CurrentVersion: "1.29", AsOf: "2025-02-28"}).ExpiredProducts)
	assert.Equal(t, []string{"openstack"}, assess(t, Spec{Product: "openstack", CurrentVersion: "austin"}).ExpiredProducts)
}

func TestEachProductHopsByItsRule(t *testing.T) {
	for _, c := range []struct {
		product, from, day string
		want               []string
	}{
		{"openstack", "xena", "2025-12-01", []string{"yoga", "zed", "2023.1", "2024.1", "2025.1", "2025.2"}},
		{"openstack", "bobcat", "2025-05-15", []string{"2024.1", "2025.1"}},
		{"kubernetes", "1.29", "2025-05-15", []string{"1.30", "1.31", "1.32"}},
		{"ovn", "22.06", "2025-12-01", []string{"24.03", "25.09"}},
		{"ovn", "22.03", "2026-11-01", []string{"24.03", "26.03", "26.09"}},
	} {
		assert.Equal(t, c.want, assess(t, Spec{Product: c.product, CurrentVersion: c.from, AsOf: c.day}).UpgradePath)
	}
}

func TestAnAddedReleaseIsSLURPByItsNumber(t *testing.T) {
	report := assess(t, Spec{Product: "openstack", CurrentVersion: "indri", AsOf: "2028-06-01", Releases: []Release{
		{Version: "2028.1", Date: "2028-04-01"}, {Version: "2027.2", Date: "2027-10-01"},
	}})
	assert.Equal(t, []string{"2028.1"}, report.UpgradePath)
}

func TestVersionsAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		product, series string
		typed           []string
	}{
		{" OpenStack ", "2024.1", []string{"Caracal", " CARACAL\r\n", "2024.1 (Caracal)", "2024.1.2"}},
		{"Kubernetes", "1.31", []string{"v1.31.4", "V1.31", "v1.31.4-eks-1", "v1.31.4+k3s1", "1.31.x"}},
		{"OVN", "24.03", []string{"1:24.03.2-0ubuntu1", "24.3", "24.03.2-0ubuntu0.24.04.1~cloud0", "24.03.2-19.el9fdp"}},
	} {
		plain := assess(t, Spec{Product: fold(c.product), CurrentVersion: c.series})
		assert.Equal(t, c.series, plain.CurrentSeries)
		for _, typed := range c.typed {
			assert.Equal(t, plain, assess(t, Spec{Product: c.product, CurrentVersion: typed}), typed)
		}
	}
}

func TestDatesAsPeopleTypeThem(t *testing.T) {
	for _, typed := range []string{" 2025-5-23\n", "2025/05/23", "2025-05-23 00:30:00+02:00", "2025-05-23T00:30:00+0200", "2025-05-23 00:30:00"} {
		assert.Equal(t, Due, assess(t, Spec{Product: "kubernetes", CurrentVersion: "1.32", AsOf: typed}).Status, typed)
	}
}

func TestAStaleCalendarWarns(t *testing.T) {
	added := []Release{{Version: "1.37", Date: "2026-08-26"}}
	saved := `{"generated_at":"2026-01-10T01:00:00Z","result":{"releases":[{"name":"1.36","releaseDate":"2020-01-01"}]}}`
	magnum := Bundle{Product: "kubernetes", Version: "1.36"}
	for name, c := range map[string]struct {
		spec Spec
		want []string
	}{
		"another product's JSON": {Spec{Product: "app", AsOf: "2026-07-10", EndOfLifeJSON: &saved}, nil},
		"the same, grown old":    {Spec{Product: "app", AsOf: "2026-07-11", EndOfLifeJSON: &saved}, []string{"known up to 2026-01-10"}},
		"on its last day":        {Spec{AsOf: "2026-08-22"}, nil},
		"a day later":            {Spec{AsOf: "2026-08-23"}, []string{"known up to 2026-08-22"}},
		"with only a lag":        {Spec{AsOf: "2026-09-01", Releases: []Release{{Version: "1.36", AvailableOn: "2026-10-01"}}}, []string{"2026-08-22"}},
		"extended":               {Spec{AsOf: "2026-12-01", Releases: added, Bundles: map[string]Bundle{"a": magnum}}, nil},
		"extended long ago":      {Spec{AsOf: "2027-02-27", Releases: added}, []string{"known up to 2026-08-26"}},
		"with fresh JSON":        {Spec{AsOf: "2026-12-01", EndOfLifeJSON: new(`{"generated_at":"2026-11-30T01:00:00+00:00","result":{"releases":[{"name":"1.36"}]}}`)}, nil},
		"once for two bundles":   {Spec{Product: "app", AsOf: "2026-12-01", Releases: []Release{{Version: "1.36", Date: "2020-01-01"}}, Bundles: map[string]Bundle{"a": magnum, "b": magnum}}, []string{"each bundle"}},
	} {
		t.Run(name, func(t *testing.T) {
			c.spec.CurrentVersion = "1.36"
			if c.spec.Product == "" {
				c.spec.Product = "kubernetes"
			}
			_, warnings, err := Assess(c.spec, today)
			require.NoError(t, err)
			require.Len(t, warnings, len(c.want))
			for i, want := range c.want {
				assert.Contains(t, warnings[i].Detail, want)
			}
		})
	}
}

func TestLTSOnlyPassesOverTheReleaseBetween(t *testing.T) {
	spec := Spec{Product: "openstack", CurrentVersion: "2025.1", AsOf: "2026-03-01"}
	assert.Equal(t, Overdue, assess(t, spec).Status)
	spec.Policy.LTSOnly = true
	report := assess(t, spec)
	assert.Equal(t, Current, report.Status)
	assert.Equal(t, new("2026.1"), report.NextVersion)

	spec.AsOf = "2026-06-01"
	report = assess(t, spec)
	assert.Equal(t, Due, report.Status)
	assert.Equal(t, []string{"2026.1"}, report.UpgradePath)

	_, _, err := Assess(Spec{Product: "kubernetes", CurrentVersion: "1.32", Policy: spec.Policy}, today)
	require.ErrorContains(t, err, "Invalid policy.lts_only")
}

func TestAPlannedTargetIsMarkedAndAStaleCalendarAdvisesWhatExists(t *testing.T) {
	report, warnings, err := Assess(Spec{Product: "openstack", CurrentVersion: "2026.1", AsOf: "2027-03-15"}, today)
	require.NoError(t, err)
	assert.Equal(t, new(true), report.TargetPlanned)
	assert.Contains(t, fmt.Sprint(warnings), "2026.2 is known only as planned")
	assert.Contains(t, fmt.Sprint(warnings), "endoflife_json")

	_, warnings, err = Assess(Spec{Product: "ovn", CurrentVersion: "26.03", AsOf: "2028-01-01"}, today)
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(warnings), "Give newer releases, or update")
	assert.NotContains(t, fmt.Sprint(warnings), "endoflife_json")
}
