package roster_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// history is what befalls a pool while it is rolled.
type history struct {
	Size, MaxUnavailable int
	Events               []event
}

type event struct {
	// After is the number of seconds since the last event.
	After  int
	Kind   string
	Node   string
	Number int
}

var histories = rapid.Custom(func(t *rapid.T) history {
	size := rapid.IntRange(2, 7).Draw(t, "size")
	events := rapid.Custom(func(t *rapid.T) event {
		return event{
			After:  rapid.IntRange(0, 5).Draw(t, "after"),
			Kind:   rapid.SampledFrom([]string{"death", "cordon", "kill", "revert", "window", "health", "limit", "exclusion"}).Draw(t, "kind"),
			Node:   fmt.Sprint("w", rapid.IntRange(0, size-1).Draw(t, "node")),
			Number: rapid.IntRange(1, 3).Draw(t, "number"),
		}
	})
	return history{Size: size, MaxUnavailable: rapid.IntRange(1, 3).Draw(t, "max_unavailable"), Events: rapid.SliceOfN(events, 5, 40).Draw(t, "events")}
})

// befall makes an event happen, or ends the fault that an earlier one began.
func (w *world) befall(e event, kill func()) {
	switch m := w.machines[e.Node]; e.Kind {
	case "death":
		m.dead = !m.dead
	case "cordon":
		cordonByHand(m, !m.node.Spec.Unschedulable)
	case "kill":
		kill()
	case "revert":
		w.declared.version = e.Number
		kill()
	case "window":
		w.closed = !w.closed
	case "health":
		w.sick = !w.sick
	case "limit":
		w.declared.maxUnavailable = e.Number
	case "exclusion":
		w.declared.excluded = e.Node
	}
}

func cordonByHand(m *machine, cordoned bool) {
	mark(func(node *record.Node) {
		if !node.Hold.Cordon {
			node.Spec.Unschedulable = cordoned
		}
	})(m.node)
}

func (h history) inPlace() *world {
	return newWorld(h.Size, declaration{version: 2, maxUnavailable: h.MaxUnavailable})
}

// live applies again and again until the history is over, then mends every fault, and applies once more.
func (h history) live(ctx context.Context, w *world, step func(context.Context, *world) error) error {
	faults, over := context.WithCancel(ctx)
	defer over()
	kill := func() {}
	go func() {
		defer over()
		for _, e := range h.Events {
			// The nanosecond keeps events off the instants at which a roll acts, so the seed alone orders them.
			<-time.After(time.Duration(e.After)*time.Second + 1)
			w.do(func() { w.befall(e, kill) })
		}
	}()
	for faults.Err() == nil {
		<-time.After(time.Second + time.Millisecond)
		running, stop := context.WithCancel(faults)
		w.do(func() { kill = stop })
		_ = step(running, w) // Any apply may fail while faults go on.
		stop()
	}
	<-time.After(time.Minute)
	w.do(func() {
		w.closed, w.sick, w.declared.excluded = false, false, ""
		for _, m := range w.machines {
			m.dead = false
			cordonByHand(m, false)
		}
	})
	return step(ctx, w)
}

func TestPropertyEveryDisruptionPassesTheGate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := histories.Draw(t, "history")
		rapid.SyncTest(t, func(t *rapid.T) {
			w := h.inPlace()
			err := h.live(t.Context(), w, drain)

			require.Empty(t, w.broken)
			require.NoError(t, err, "the roll finishes once the faults stop")
			assert.Empty(t, w.record.Units)
			for name, m := range w.machines {
				assert.Equal(t, w.declared.version, m.version, name)
				assert.True(t, m.available(), name)
			}
		})
	})
}

func TestThePropertyFailsWithoutTheGate(t *testing.T) {
	eachBreaksItsRule(t, history.inPlace, drain, map[string]func(*rollout.Roll){
		"was taken below the floor":      func(roll *rollout.Roll) { roll.Floor = 0 },
		"was disturbed outside a window": func(roll *rollout.Roll) { roll.CheckWindow = nil },
		"was changed again": func(roll *rollout.Roll) {
			work := roll.Work
			roll.Work = func(ctx context.Context, unit rollout.Unit) error { return work(ctx, rollout.Unit{Name: unit.Name}) }
		},
	})
}

// eachBreaksItsRule looks for a history in which a roll that has been tampered with does.
func eachBreaksItsRule(t *testing.T, start func(history) *world, step func(context.Context, *world) error, tampers map[string]func(*rollout.Roll)) {
	t.Helper()
	for rule, tamper := range tampers {
		var broken string
		for seed := 0; seed < 100 && !strings.Contains(broken, rule); seed++ {
			h := histories.Example(seed)
			synctest.Test(t, func(t *testing.T) {
				w := start(h)
				w.tamper = tamper
				_ = h.live(t.Context(), w, step) // Only what it broke counts.
				broken = strings.Join(w.broken, "\n")
			})
		}
		assert.Contains(t, broken, rule)
	}
}
