// Package rollout schedules work over units, such as nodes or hosts: a canary,
// then a sliding batch, with health after each unit. A domain says what it sees
// of each unit, and the scheduler alone decides what may be disturbed.
package rollout

import (
	"context"
	"errors"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// Progress is what is left to do on a unit.
type Progress int

const (
	// Behind is a unit on which no work has begun.
	Behind Progress = iota
	// Begun is a unit that an earlier run left short of the target.
	Begun
	// OnTrial is at the target, with health still to pass. Work may put it back in service, and must not disturb it.
	OnTrial
	// Done needs nothing, and only counts towards the floor.
	Done
)

// Unit is what a domain sees of a node or a host now.
type Unit struct {
	Name     string
	Progress Progress
	// CarriesLoad means that work on it would disturb something, which takes a maintenance window.
	CarriesLoad bool
	// Available means that it counts towards the floor, so taking it needs room above that.
	Available bool
	// Extra means that it was added for the roll, and that no wave counts it.
	Extra bool
}

// NeedsWindow reports whether the work that is left on the unit waits for a maintenance window.
func (u Unit) NeedsWindow() bool {
	return u.CarriesLoad && (u.Progress == Behind || u.Progress == Begun)
}

// Roll is one pass over a set of units. Optional functions may be nil.
type Roll struct {
	// Units are as they were last seen, in the order in which to take them. Those that are not Behind go first.
	Units []Unit
	// Look says what every unit is now. It may leave out those in flight, which count as
	// unavailable. A waiting unit that is missing or Done is dropped. An error stops the roll.
	Look func(ctx context.Context, inFlight []string) ([]Unit, error)
	// Noun is what messages call a unit.
	Noun string

	// Floor is the fewest available units that the roll may leave.
	Floor int
	// Retires means that the units to work on will not be back, so only those that are Done count towards the floor.
	Retires bool
	// BatchSize is the most units in flight at once.
	BatchSize int
	// NoCanary fills the whole batch at once, for work that tries nothing new.
	NoCanary bool
	// Stages divide the roll into waves. A run works on a copy.
	Stages Stages
	// CheckWindow (optional) fails outside the maintenance windows.
	CheckWindow func(ctx context.Context) error

	// Choose (optional) picks among the units that the floor admits. It follows a Look.
	Choose Choice
	// Changed (optional) returns a channel that closes when Look may answer differently. Without it, a stalled roll looks every second.
	Changed func() <-chan struct{}
	// Patience is how long everything may be held back with nothing in flight.
	Patience time.Duration

	// Prepare (optional) comes once, before the first unit that is Behind, and gets them all.
	Prepare func(ctx context.Context, behind []string) error
	// Fetch (optional) readies a unit that is Behind, and disturbs nothing. It runs a few turns
	// ahead, while the unit serves. The unit passes the gate only after it.
	Fetch func(ctx context.Context, unit string) error
	// Work brings one unit to the target, and into service.
	Work func(ctx context.Context, unit Unit) error
	// Health (optional) must pass before the canary, and after each unit's Work.
	Health func(ctx context.Context) error
	// Finish (optional) follows Health, and ends a unit.
	Finish func(ctx context.Context, unit string) error
	// Diagnose (optional) says more about a unit that has failed, for its error.
	Diagnose func(ctx context.Context, unit string) string
	// Withdraw (optional) takes a unit out of service again when Health fails after it.
	Withdraw func(ctx context.Context, unit string) error
}

// Choice names the unit to start, or else says what the first of them waits for.
type Choice func(admitted, inFlight []string) (unit, waitingFor string)

// FirstAdmitted chooses the first unit that has nothing to wait for.
func FirstAdmitted(obstacle func(unit string, inFlight []string) (waitingFor string)) Choice {
	return func(admitted, inFlight []string) (string, string) {
		if i := slices.IndexFunc(admitted, func(unit string) bool { return obstacle(unit, inFlight) == "" }); i >= 0 {
			return admitted[i], ""
		}
		return "", obstacle(admitted[0], inFlight)
	}
}

// CheckStart fails if the roll would pause before its first unit. It comes before any hold that a domain takes for the roll.
func (r Roll) CheckStart(ctx context.Context) error {
	waiting := r.waiting()
	if !slices.ContainsFunc(waiting, isOutsideWaves) {
		if err := r.Stages.checkPaused(); err != nil {
			return err
		}
	}
	if len(waiting) == 0 || slices.ContainsFunc(waiting, func(unit Unit) bool { return !unit.NeedsWindow() }) {
		return nil
	}
	return r.checkWindow(ctx, true)
}

// Run returns when every unit is done. After a failure nothing new starts,
// work in flight finishes, and the errors of all failed units are joined.
func (r Roll) Run(ctx context.Context) error {
	s := &scheduler{Roll: r, waiting: r.waiting(), outcomes: make(chan outcome)}
	s.fetches, s.openFetches = map[string]fetch{}, map[string]context.CancelFunc{}
	s.tally = progress.NewTally(len(s.waiting))
	s.resuming = slices.ContainsFunc(s.waiting, resumes)
	s.run(ctx)
	return errors.Join(s.failures...)
}

// waiting returns the units that are not Done, in the order in which they start.
func (r Roll) waiting() []Unit {
	return slices.Concat(where(r.Units, resumes), where(r.Units, isBehind))
}

func resumes(unit Unit) bool { return unit.Progress == Begun || unit.Progress == OnTrial }

// isOutsideWaves is true of a unit that no wave holds back: one that is in hand must be finished.
func isOutsideWaves(unit Unit) bool { return unit.Extra || resumes(unit) }

func isBehind(unit Unit) bool { return unit.Progress == Behind }

func where(units []Unit, keep func(Unit) bool) []Unit {
	return slices.DeleteFunc(slices.Clone(units), func(unit Unit) bool { return !keep(unit) })
}

func without(units []Unit, name string) []Unit {
	return where(units, func(unit Unit) bool { return unit.Name != name })
}

func names(units []Unit) []string {
	all := make([]string, len(units))
	for i, unit := range units {
		all[i] = unit.Name
	}
	return all
}
