package roster_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// replacing is one run of the replace step, in which a node's version is its image, and the limit is min_nodes too.
type replacing struct {
	*apply
	spec policy.Replacement
}

// replace is the step of a world whose nodes have three images, as far as it has nodes.
func replace(ctx context.Context, w *world) error {
	r := replacing{apply: w.begin()}
	r.spec = policy.Replacement{Keep: policy.Keep{OSImage: fmt.Sprint(r.version)}, MinNodes: r.maxUnavailable}
	for {
		pool, err := w.roster(r.target)
		if err != nil {
			return err
		}
		now := pool.Replacing(r.spec)
		for _, node := range now.Returning() {
			w.do(func() {
				mark(func(node *record.Node) { node.Uncordon(); node.Hold.Retired = false })(w.machines[node.Name].node)
				delete(w.record.Units, node.Name)
			})
		}
		if len(now.Old) == 0 {
			return nil
		}
		if err := r.roll(now).Run(ctx); err != nil {
			return err
		}
	}
}

func (r replacing) roll(now roster.Replacement) rollout.Roll {
	old := now.Old.ByName()
	roll := now.Pool.Schedule(
		func(now *roster.Roster) []rollout.Unit { return now.Replacing(r.spec).Retirements(old, r.hasPods) },
		func() (*roster.Roster, error) { return r.roster(r.target) },
	)
	now.Limit(&roll)
	roll.CheckWindow, roll.Health, roll.Work = r.failsWhile(&r.closed), r.failsWhile(&r.sick), r.empty
	roll.Finish = func(_ context.Context, name string) error {
		r.do(func() {
			mark((*record.Node).Retire)(r.machines[name].node)
			delete(r.record.Units, name)
		})
		return nil
	}
	if r.tamper != nil {
		r.tamper(&roll)
	}
	return roll
}

func (r replacing) empty(ctx context.Context, unit rollout.Unit) error {
	m := r.machines[unit.Name]
	r.do(func() {
		serving := 0
		for name, other := range r.machines {
			if other.available() && r.spec.Keep.Matches(other.node) && name != r.excluded {
				serving++
			}
		}
		r.judge(m, m.hasPods && serving < r.spec.MinNodes, "was emptied below the floor")
		r.judge(m, m.hasPods && r.closed, "was emptied outside a window")
		r.judge(m, r.spec.Keep.Matches(m.node) || unit.Name == r.excluded, "was emptied, and was to stay")
		r.record.EditUnit(m.node, func(u *record.Unit) { u.Retiring = true })
		mark((*record.Node).Cordon)(m.node)
	})
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(2 * time.Second):
	}
	var err error
	r.do(func() {
		if m.hasPods = m.dead; m.dead {
			err = errors.New(unit.Name + " does not answer")
		}
	})
	return err
}

// withGroups makes it a history of three groups of three nodes.
func (h history) withGroups() *world {
	w := newWorld(9, declaration{version: 2, maxUnavailable: h.MaxUnavailable})
	for name, m := range w.machines {
		m.node.Status.NodeInfo.OSImage = fmt.Sprint(1 + int(name[1]-'0')%3)
	}
	return w
}

func TestPropertyAReplacementPassesTheGate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := histories.Draw(t, "history")
		rapid.SyncTest(t, func(t *rapid.T) {
			w := h.withGroups()
			err := h.live(t.Context(), w, replace)

			require.Empty(t, w.broken)
			require.NoError(t, err, "the replacement finishes once the faults stop")
			assert.Empty(t, w.record.Units)
			for name, m := range w.machines {
				kept := m.node.Status.NodeInfo.OSImage == fmt.Sprint(w.declared.version)
				assert.Equal(t, kept, m.available(), name)
			}
		})
	})
}

func TestTheReplacementsPropertyFailsWithoutTheGate(t *testing.T) {
	eachBreaksItsRule(t, history.withGroups, replace, map[string]func(*rollout.Roll){
		"was emptied below the floor":  func(roll *rollout.Roll) { roll.Floor = 0 },
		"was emptied outside a window": func(roll *rollout.Roll) { roll.CheckWindow = nil },
	})
}
