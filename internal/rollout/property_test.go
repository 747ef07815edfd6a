package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// drawnUnit is how a unit behaves. Two units of a zone may not be in flight together.
type drawnUnit struct {
	takes   time.Duration
	zone    int
	barred  bool
	failsIn string
}

// referee plays the units of a roll, and notes each rule that the scheduler breaks.
type referee struct {
	roll             rollout.Roll
	units            map[string]drawnUnit
	refuseAt         int
	resumed, waiting []string

	mutex                       sync.Mutex
	started, inFlight, finished []string
	permits                     int
	failures                    []error
	firstFailure                time.Time
	broken                      []string
}

func drawReferee(t *rapid.T) *referee {
	r := &referee{units: map[string]drawnUnit{}}
	resumed, troubled := rapid.IntRange(0, 3).Draw(t, "resumed"), rapid.Bool().Draw(t, "troubled")
	r.roll = rollout.Roll{
		BatchSize: rapid.IntRange(1, 4).Draw(t, "batch"), Patience: time.Minute,
		Choose: rollout.FirstAdmitted(r.admit), CheckWindow: r.permit, Work: r.work, Finish: r.finish,
		Look: func(context.Context, []string) ([]rollout.Unit, error) { return r.roll.Units, nil },
	}
	for i := range resumed + rapid.IntRange(0, 10).Draw(t, "waiting") {
		// Each unit has a bit of its own, so no two end at one instant, and the seed alone orders them.
		unit := drawnUnit{takes: time.Duration(rapid.IntRange(1, 9).Draw(t, "seconds"))*time.Second + 1<<i, zone: rapid.IntRange(0, 7).Draw(t, "zone")}
		if troubled {
			trouble := rapid.SampledFrom([]string{"", "", "", "", "", "", "", "", "work", "finish", "admit"}).Draw(t, "trouble")
			unit.failsIn, unit.barred = trouble, trouble == "admit"
		}
		name := fmt.Sprint("u", i)
		r.units[name] = unit
		if i < resumed {
			r.resumed = append(r.resumed, name)
		} else {
			r.waiting = append(r.waiting, name)
		}
	}
	r.roll.Units = slices.Concat(inState(halfChanged, r.resumed...), inState(serving, r.waiting...))
	if troubled {
		r.refuseAt = rapid.IntRange(0, 20).Draw(t, "refuseAt")
	}
	return r
}

func (r *referee) admit(name string, inFlight []string) string {
	if r.units[name].barred || slices.ContainsFunc(inFlight, func(other string) bool { return r.units[other].zone == r.units[name].zone }) {
		return "its zone"
	}
	return ""
}

func (r *referee) permit(context.Context) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.permits++; r.permits == r.refuseAt {
		return r.fail("permit")
	}
	return nil
}

func (r *referee) fail(what string) error {
	if len(r.failures) == 0 {
		r.firstFailure = time.Now()
	}
	r.failures = append(r.failures, errors.New(what))
	return r.failures[len(r.failures)-1]
}

func (r *referee) start(name string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	waited := slices.Contains(r.waiting, name)
	for rule, broken := range map[string]bool{
		"twice":                   slices.Contains(r.started, name),
		"beyond the batch":        waited && len(r.inFlight) >= r.roll.BatchSize,
		"beside the canary":       waited && len(r.finished) == 0 && len(r.started) > 0,
		"before a resumed unit":   waited && slices.ContainsFunc(r.resumed, func(unit string) bool { return !slices.Contains(r.finished, unit) }),
		"though not admitted":     waited && r.admit(name, r.inFlight) != "",
		"after a failure":         len(r.failures) > 0 && time.Now().After(r.firstFailure),
		"with no permit":          waited && len(r.started)-len(r.resumed) >= r.granted(),
		"after a refused request": r.refuseAt > 0 && r.permits > r.refuseAt,
	} {
		if broken {
			r.broken = append(r.broken, name+" started "+rule)
		}
	}
	r.started, r.inFlight = append(r.started, name), append(r.inFlight, name)
}

// granted leaves out the permit that precedes the first preparation, which starts no unit.
func (r *referee) granted() int {
	granted := r.permits
	if r.refuseAt > 0 {
		granted = min(granted, r.refuseAt-1)
	}
	return granted - 1
}

func (r *referee) work(ctx context.Context, unit rollout.Unit) error {
	name := unit.Name
	r.start(name)
	time.Sleep(r.units[name].takes)
	if r.units[name].failsIn == "work" {
		return r.finish(ctx, name)
	}
	return nil
}

func (r *referee) finish(_ context.Context, name string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.inFlight = slices.DeleteFunc(r.inFlight, func(other string) bool { return other == name })
	if unit := r.units[name]; unit.failsIn != "" && !unit.barred {
		return r.fail(name)
	}
	r.finished = append(r.finished, name)
	return nil
}

// A roll that never returns, or leaves a goroutine behind, is a deadlock to synctest.
func TestPropertyARollKeepsItsRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			r := drawReferee(t)
			err := r.roll.Run(t.Context())

			require.Empty(t, r.broken)
			require.Empty(t, r.inFlight, "work in flight finishes")
			require.Subset(t, r.started, r.resumed)
			for _, failure := range r.failures {
				require.ErrorIs(t, err, failure)
			}
			if len(r.failures) > 0 {
				return
			}
			admissible := slices.DeleteFunc(slices.Collect(maps.Keys(r.units)), func(name string) bool {
				return r.units[name].barred && slices.Contains(r.waiting, name)
			})
			assert.ElementsMatch(t, admissible, r.finished)
			assert.Equal(t, len(admissible) < len(r.units), err != nil, err)
		})
	})
}

func TestPropertyNothingStartsAfterFailedHealthOrCancellation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			r := drawReferee(t)
			// No unit ends on a half second.
			after := time.Duration(rapid.IntRange(0, 20).Draw(t, "after"))*time.Second + time.Second/2
			turns := time.Now().Add(after)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if rapid.Bool().Draw(t, "cancelled") {
				defer time.AfterFunc(after, cancel).Stop()
			} else {
				r.roll.Health = func(context.Context) error {
					if time.Now().After(turns) {
						return assert.AnError
					}
					return nil
				}
				// A slow withdrawal delays the unit's outcome, which must not delay the halt.
				r.roll.Withdraw = func(context.Context, string) error { time.Sleep(time.Minute); return nil }
			}
			r.roll.Work = func(ctx context.Context, unit rollout.Unit) error {
				assert.True(t, time.Now().Before(turns), "%s started late", unit.Name)
				return r.work(ctx, unit)
			}
			err := r.roll.Run(ctx)
			assert.Equal(t, len(r.finished) < len(r.units), err != nil, err)
		})
	})
}
