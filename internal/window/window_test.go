package window

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

func at(now time.Time) Clock { return func(context.Context) (time.Time, error) { return now, nil } }

func weekly(days []string, start string, length time.Duration, zone string) Window {
	return Window{Days: days, Start: start, Duration: step.Duration(length), TimeZone: zone}
}

func TestOpenings(t *testing.T) {
	night := weekly([]string{"sat"}, "22:00", 6*time.Hour, "Europe/Berlin")
	early := weekly([]string{"sun"}, "02:30", time.Hour, "Europe/Berlin")
	typed := weekly([]string{" Saturday\r\n"}, " 22:00", 6*time.Hour, "europe/berlin ")
	midnight := weekly([]string{"sun"}, "00:00", time.Hour, "America/Santiago")
	east := weekly([]string{"mon"}, "00:30", time.Hour, "Pacific/Kiritimati")
	dated := Window{Dates: []string{"2027-2-1", "2027-01-05"}, Start: "0:00", Duration: step.Duration(time.Hour), TimeZone: "america/new_york"}
	for name, c := range map[string]struct {
		window    Window
		now, next string
	}{
		"just before":                {night, "2027-01-02T21:59:59+01:00", "Saturday at 2027-01-02T22:00:00+01:00 (Europe/Berlin)"},
		"as it opens":                {night, "2027-01-02T22:00:00+01:00", ""},
		"past midnight":              {night, "2027-01-03T03:59:59+01:00", ""},
		"as it closes":               {night, "2027-01-03T04:00:00+01:00", "2027-01-09T22:00:00+01:00"},
		"a short night":              {night, "2027-03-28T04:59:00+02:00", ""},
		"a long night":               {night, "2027-10-31T03:00:00+01:00", "2027-11-06T22:00:00+01:00"},
		"a start that is skipped":    {early, "2027-03-28T01:59:00+01:00", "2027-03-28T03:00:00+02:00"},
		"a start that repeats":       {early, "2027-10-31T02:30:00+01:00", "2027-11-07T02:30:00+01:00"},
		"a midnight that is skipped": {midnight, "2027-09-04T23:59:00-04:00", "Sunday at 2027-09-05T01:00:00-03:00"},
		"the zone's day, not UTC's":  {east, "2027-01-03T10:45:00Z", ""},
		"as people type it":          {typed, "2027-01-01T00:00:00Z", "2027-01-02T22:00:00+01:00 (Europe/Berlin)"},
		"the earliest date":          {dated, "2027-01-01T00:00:00Z", "2027-01-05T00:00:00-05:00"},
		"after the last date":        {dated, "2027-02-01T06:00:00Z", "Every window is in the past"},
	} {
		t.Run(name, func(t *testing.T) {
			now, err := time.Parse(time.RFC3339, c.now)
			require.NoError(t, err)
			err = Schedule{c.window}.Check(t.Context(), at(now))
			if c.next == "" {
				require.NoError(t, err)
				assert.Empty(t, Schedule{c.window}.Warnings(t.Context(), at(now)))
				return
			}
			require.ErrorContains(t, err, "Paused outside the maintenance windows")
			require.ErrorContains(t, err, c.next)
			assert.Contains(t, Schedule{c.window}.Warnings(t.Context(), at(now))[0].Detail, c.next)
		})
	}
}

func TestAnyWindowWillDo(t *testing.T) {
	schedule := Schedule{weekly([]string{"fri"}, "22:00", time.Hour, "UTC"), weekly([]string{"tue"}, "22:00", time.Hour, "UTC")}
	monday := time.Date(2027, 1, 4, 22, 0, 0, 0, time.UTC)
	require.ErrorContains(t, schedule.Check(t.Context(), at(monday)), "Tuesday at 2027-01-05T22:00:00Z")
	require.NoError(t, schedule.Check(t.Context(), at(monday.Add(day))))
	require.NoError(t, schedule.Check(t.Context(), at(monday.Add(4*day))))
}

func TestAnUnknownTimeIsNotInAWindow(t *testing.T) {
	broken := func(context.Context) (time.Time, error) { return time.Time{}, errors.New("no answer") }
	require.NoError(t, Schedule{}.Check(t.Context(), broken))
	assert.ErrorContains(t, Schedule{weekly([]string{"mon"}, "00:00", 7*day, "utc")}.Check(t.Context(), broken), "no answer")
}

func TestBadWindowsAreNamed(t *testing.T) {
	err := Schedule{
		weekly([]string{"s"}, "24:00", 0, "Local"),
		{Days: []string{"mon"}, Dates: []string{"2027-02-30"}, Start: "10pm", Duration: step.Duration(time.Hour), TimeZone: "+02:00"},
	}.Validate()
	for _, name := range []string{"0].days", "0].start", "0].duration", "0].time_zone", "1]: set either", "1].dates", "1].start", "1].time_zone"} {
		require.ErrorContains(t, err, "Invalid maintenance_windows["+name)
	}
	require.ErrorContains(t, Schedule{weekly([]string{"mon"}, "00:00", day, "localtime")}.Validate(), "time_zone")
	assert.ErrorContains(t, make(Schedule, MaxWindows+1).Validate(), "the limit is 100")
}

// The model walks through time, and opens as the wall clock first reaches the start of a chosen day.
func TestOpeningsAgreeWithAWalkThroughTime(t *testing.T) {
	const tick = 15 * time.Minute
	rapid.Check(t, func(t *rapid.T) {
		ticks := func(name string, least, most int) time.Duration {
			return tick * time.Duration(rapid.IntRange(least, most).Draw(t, name))
		}
		zone, err := parseZone(rapid.SampledFrom([]string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati"}).Draw(t, "zone"))
		require.NoError(t, err)
		r := rule{days: []time.Weekday{time.Weekday(rapid.IntRange(0, 6).Draw(t, "day"))}, start: ticks("start", 0, 95), length: ticks("length", 1, 200), zone: zone}
		now := time.Date(2027, rapid.SampledFrom([]time.Month{3, 8, 9, 10}).Draw(t, "month"), 25, 0, 0, 0, 0, time.UTC).Add(ticks("now", 0, 1500))

		var latest time.Time
		for moment := now.Add(-10 * day); ; moment = moment.Add(tick) {
			_, offset := moment.In(zone).Zone()
			date := moment.Add(time.Duration(offset)*time.Second - r.start).Truncate(day)
			if date.After(latest) && slices.Contains(r.days, date.Weekday()) && now.Before(moment.Add(r.length)) {
				opens, _ := r.opening(now)
				require.Equal(t, moment, opens.UTC())
				return
			}
			if date.After(latest) {
				latest = date
			}
		}
	})
}

func FuzzWindow(f *testing.F) {
	f.Add("sat", "", "22:00", "Europe/Berlin", int64(time.Hour))
	f.Add("", "0001-01-01", "0:00", "utc", int64(maxDuration))
	f.Fuzz(func(t *testing.T, weekday, date, start, zone string, length int64) {
		w := Window{Days: []string{weekday}, Start: start, Duration: step.Duration(length), TimeZone: zone}
		if date != "" {
			w.Days, w.Dates = nil, []string{date}
		}
		if err := (Schedule{w}).Check(t.Context(), at(time.Unix(1.8e9, 0))); err != nil {
			assert.True(t, step.IsFailure(err), err)
		}
	})
}
