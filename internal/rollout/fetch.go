package rollout

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// batchesAhead is how far fetches run ahead of the units in flight. With two, a fetch may take
// twice as long as a unit's work and hold nothing up, and a mirror never sees the whole fleet at once.
const batchesAhead = 2

// fetch is one unit's call of Fetch. Its error stops the roll only at the unit's turn, since the unit may be gone by then.
type fetch struct {
	ended bool
	err   error
}

func (s *scheduler) needsFetch(unit Unit) bool {
	state := s.fetches[unit.Name]
	return s.Fetch != nil && unit.Progress == Behind && (!state.ended || state.err != nil)
}

// beforeFirstFetch returns the units up to the first that needs one, so that a quick fetch does not change the order.
func (s *scheduler) beforeFirstFetch(units []Unit) []Unit {
	if first := slices.IndexFunc(units, s.needsFetch); first >= 0 {
		return units[:first]
	}
	return units
}

// fetchAhead begins the fetches of the next units. It does not reach past the present wave, or into a closed window.
func (s *scheduler) fetchAhead(ctx context.Context) {
	if s.Fetch == nil || !s.prepared {
		return
	}
	next, room := where(s.waiting, isBehind), s.roomInWave()
	for _, unit := range next[:min(len(next), batchesAhead*max(s.BatchSize, 1))] {
		if !unit.Extra {
			room--
		}
		if room < 0 {
			return
		}
		if _, begun := s.fetches[unit.Name]; !begun && s.checkWindow(ctx, unit.NeedsWindow()) == nil {
			s.beginFetch(ctx, unit)
		}
	}
}

func (s *scheduler) beginFetch(ctx context.Context, unit Unit) {
	s.fetches[unit.Name] = fetch{}
	ctx, abandon := context.WithCancel(progress.WithUnit(progress.WithTally(ctx, s.tally), unit.Name))
	s.openFetches[unit.Name] = abandon
	go func() {
		defer abandon()
		err := s.Fetch(ctx, unit.Name)
		if err == nil {
			progress.Rest(ctx, "prepared")
		} else {
			progress.Rest(ctx, "not prepared")
		}
		s.outcomes <- outcome{unit: unit, err: err, ofFetch: true}
	}()
}

func (s *scheduler) recordFetch(result outcome) {
	delete(s.openFetches, result.unit.Name)
	s.fetches[result.unit.Name] = fetch{ended: true, err: result.err}
}

// abandonFetches is for when nothing more will start.
func (s *scheduler) abandonFetches() {
	for _, abandon := range s.openFetches {
		abandon()
	}
}
