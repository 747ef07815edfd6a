package cadence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	apiV1 = `{"schema_version": "1.2.1", "result": {"name": "app", "releases": [
		{"name": "2.0", "codename": null, "releaseDate": "2025-03-01", "isLts": false, "isEol": false, "eolFrom": null},
		{"name": "1.10", "codename": "Big Oak", "releaseDate": "2024-06-01", "isLts": true, "isEol": false, "eolFrom": "2027-06-01"},
		{"name": "1.9", "releaseDate": "2024-01-01", "isEol": true, "eolFrom": "2025-01-01", "latest": {"name": "1.9.4"}},
		{"name": "1.8", "releaseDate": "2023-01-01", "isEol": true, "eolFrom": null}]}}`
	plainArray = `[
		{"cycle": "2.0", "releaseDate": "2025-03-01", "lts": false, "eol": false},
		{"cycle": 1.10, "codename": "Big Oak", "releaseDate": "2024-06-01", "lts": "2024-09-01", "eol": "2027-06-01"},
		{"cycle": "1.9", "releaseDate": "2024-01-01", "eol": "2025-01-01", "latest": "1.9.4"},
		{"cycle": "1.8", "releaseDate": "2023-01-01", "eol": true}]`
)

func TestBothFormatsGiveOneAnswer(t *testing.T) {
	for _, text := range []string{apiV1, plainArray} {
		for _, text := range []string{text, byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")} {
			spec := Spec{Product: "app", CurrentVersion: "v1.8.2", HopRule: "through_lts", EndOfLifeJSON: &text}
			assert.Equal(t, Report{
				Status: Overdue, CurrentSeries: "1.8", TargetVersion: new("2.0"), TargetPlanned: new(false), UpgradePath: []string{"1.10", "2.0"},
				WindowOpens: new("2025-04-01"), WindowCloses: new("2025-06-01"), DueBy: new("2024-04-01"), ExpiredProducts: []string{"app"},
			}, assess(t, spec))
			spec.CurrentVersion = "big  oak"
			assert.Equal(t, new("2027-06-01"), assess(t, spec).EndOfLife)
		}
	}
}

func TestJSONAddsToTheCalendarAndReleasesOverrideIt(t *testing.T) {
	spec := Spec{Product: "openstack", CurrentVersion: "caracal", EndOfLifeJSON: new(`[{"cycle":"2024.1","lts":false,"eol":"2026-01-01"}]`)}
	report := assess(t, spec)
	assert.Equal(t, []string{"2025.1"}, report.UpgradePath)
	assert.Equal(t, new("2026-01-01"), report.EndOfLife)

	spec.Releases = []Release{{Version: "Caracal", EndOfLife: "2029-04-01"}}
	assert.Equal(t, new("2029-04-01"), assess(t, spec).EndOfLife)
}

func TestCyclesThatDifferInASuffixStayApart(t *testing.T) {
	text := `[{"cycle":"11-24H2","releaseDate":"2024-10-01"},{"cycle":"11-23H2","releaseDate":"2023-10-31"}]`
	assert.Equal(t, []string{"11-24h2"}, assess(t, Spec{Product: "os", CurrentVersion: "11-23h2", EndOfLifeJSON: &text}).UpgradePath)
}

func TestWhatMakesACycleLTS(t *testing.T) {
	for field, want := range map[string][]string{
		`"lts": "true"`:  {"2", "3"},
		`"lts": "False"`: {"3"},
		`"isLts": false, "ltsFrom": "2025-10-01"`: {"2", "3"},
	} {
		text := `[{"cycle":1,"releaseDate":"2022-01-01"},{"cycle":2,"releaseDate":"2023-01-01",` + field + `},{"cycle":3,"releaseDate":"2024-01-01"}]`
		assert.Equal(t, want, assess(t, Spec{Product: "app", CurrentVersion: "1", HopRule: "through_lts", EndOfLifeJSON: &text}).UpgradePath, field)
	}
}

func TestAnotherProductsJSONIsRefused(t *testing.T) {
	text := strings.Replace(apiV1, `"app"`, `"go"`, 1)
	_, _, err := Assess(Spec{Product: "Kubernetes", CurrentVersion: "1.32", EndOfLifeJSON: &text}, today)
	require.ErrorContains(t, err, `it is that of "go", and product is kubernetes`)

	_, warnings, err := Assess(Spec{Product: "app", CurrentVersion: "1.9", EndOfLifeJSON: &text}, today)
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(warnings), "endoflife_json is of go, and product is app")
}

func TestRenumberingIsToldFromLateMaintenance(t *testing.T) {
	for name, c := range map[string]struct{ releases, want string }{
		"down":                 {"16.0=2025-01 15.6=2024-06 42.3=2017-07 42.2=2016-11", "42.2 42.3 15.6 16.0"},
		"up and down":          {"15.0=2018-05 42.3=2017-07 42.1=2015-11 13.2=2014-11", "13.2 42.1 42.3 15.0"},
		"from years":           {"2.0=2022-01 1.0=2020-01 2019.1=2019-03 2018.2=2018-09", "2018.2 2019.1 1.0 2.0"},
		"a late old minor":     {"3.1=2009-06 3.0=2008-12 2.7=2010-07 2.6=2008-10", "2.6 2.7 3.0 3.1"},
		"only a late old one":  {"3.1=2009-06 3.0=2008-12 2.7=2010-07", "2.7 3.0 3.1"},
		"a late patch far off": {"11.0.0=2018-09 6.0.45=2019-04", "6.0.45 11.0.0"},
	} {
		spec := Spec{Product: "app", HopRule: "sequential"}
		for release := range strings.FieldsSeq(c.releases) {
			version, month, _ := strings.Cut(release, "=")
			spec.Releases = append(spec.Releases, Release{Version: version, Date: month + "-01"})
		}
		want := strings.Fields(c.want)
		spec.CurrentVersion = want[0]
		assert.Equal(t, want[1:], assess(t, spec).UpgradePath, name)
		spec.CurrentVersion = want[len(want)-1]
		assert.Equal(t, Current, assess(t, spec).Status, name)
	}
}
