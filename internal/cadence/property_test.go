package cadence

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const seeds = 200

// specs gives products whose releases are numbered from 0, and run the first.
var specs = rapid.Custom(func(t *rapid.T) Spec {
	minAge := rapid.Int64Range(0, 6).Draw(t, "min")
	spec := Spec{
		Product: "app", CurrentVersion: "0",
		HopRule: string(rapid.SampledFrom([]hopRule{sequential, throughLTS, ltsToLTS, direct}).Draw(t, "rule")),
		Policy:  Policy{&minAge, new(minAge + rapid.Int64Range(0, 6).Draw(t, "length")), new(rapid.Int64Range(0, 2).Draw(t, "behind")), false},
	}
	date := today.AddDate(-3, 0, 0)
	for i := range rapid.IntRange(1, 12).Draw(t, "releases") {
		date = date.AddDate(0, 0, rapid.IntRange(0, 200).Draw(t, "gap"))
		spec.Releases = append(spec.Releases, Release{
			Version: strconv.Itoa(i), Date: date.Format(time.DateOnly), LTS: new(rapid.Bool().Draw(t, "lts")),
			AvailableOn: date.AddDate(0, 0, rapid.IntRange(0, 300).Draw(t, "lag")).Format(time.DateOnly),
		})
	}
	return spec
})

func supported(spec Spec, from, to int) bool {
	skipsLTS := slices.ContainsFunc(spec.Releases[from+1:to], func(r Release) bool { return *r.LTS })
	return to == from+1 || map[hopRule]bool{
		direct:     true,
		throughLTS: !skipsLTS,
		ltsToLTS:   !skipsLTS && *spec.Releases[from].LTS && *spec.Releases[to].LTS,
	}[hopRule(spec.HopRule)]
}

func TestThePathIsSupportedAndNoneIsShorter(t *testing.T) {
	for seed := range seeds {
		spec := specs.Example(seed)
		report := assess(t, spec)
		at := 0
		for _, hop := range report.UpgradePath {
			to, err := strconv.Atoi(hop)
			require.NoError(t, err)
			require.True(t, supported(spec, at, to), "seed %d", seed)
			at = to
		}
		if report.TargetVersion != nil {
			require.Equal(t, *report.TargetVersion, strconv.Itoa(at), "seed %d", seed)
		}
		fewest := make([]int, at+1)
		for to := 1; to <= at; to++ {
			fewest[to] = to
			for from := range to {
				if supported(spec, from, to) {
					fewest[to] = min(fewest[to], fewest[from]+1)
				}
			}
		}
		require.Len(t, report.UpgradePath, fewest[at], "seed %d", seed)
	}
}

func TestTheNextVersionBecomesTheTargetWhenItsWindowOpens(t *testing.T) {
	for seed := range seeds {
		spec := specs.Example(seed)
		spec.AsOf = "2023-01-01"
		if before := assess(t, spec); before.NextWindowOpens != nil {
			spec.AsOf = *before.NextWindowOpens
			require.Equal(t, before.NextVersion, assess(t, spec).TargetVersion, "seed %d", seed)
		}
	}
}

func TestTheOrderOfReleasesChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range seeds {
		spec := specs.Example(seed)
		want := assess(t, spec)
		random.Shuffle(len(spec.Releases), func(i, j int) { spec.Releases[i], spec.Releases[j] = spec.Releases[j], spec.Releases[i] })
		require.Equal(t, want, assess(t, spec), "seed %d", seed)
	}
}
