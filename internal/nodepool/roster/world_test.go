package roster_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// world is a cluster in memory. It judges each disruption by its own truth, and never by a roster.
type world struct {
	mutex    sync.Mutex
	machines map[string]*machine
	record   record.Record
	closed   bool
	sick     bool
	// declared is the configuration that the next apply will use.
	declared declaration
	// tamper (optional) takes a safeguard from the roll.
	tamper func(*rollout.Roll)

	broken []string
}

type declaration struct {
	version, maxUnavailable int
	excluded                string
}

type machine struct {
	node                   *corev1.Node
	dead, booting, hasPods bool
	// version is 0 while a change is half made.
	version int
}

func (m *machine) available() bool { return !m.dead && !m.booting && !m.node.Spec.Unschedulable }

func newWorld(size int, declared declaration) *world {
	w := &world{machines: map[string]*machine{}, declared: declared}
	for i := range size {
		name := fmt.Sprint("w", i)
		w.machines[name] = &machine{node: newNode(name, proven(1)), hasPods: true, version: 1}
	}
	return w
}

func (w *world) do(change func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change()
}

func (w *world) roster(target *policy.Target) (*roster.Roster, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var nodes []*corev1.Node
	for _, m := range w.machines {
		node := m.node.DeepCopy()
		if m.dead || m.booting {
			notReady(node)
		}
		nodes = append(nodes, node)
	}
	snapshot := w.record
	snapshot.Units = maps.Clone(snapshot.Units)
	return roster.New(target, snapshot, nodes, isSpare)
}

// apply is one run of the drain step.
type apply struct {
	*world
	declaration
	target *policy.Target
	// admitted holds the nodes that this run has begun to change, or found out of service.
	admitted map[string]bool
}

func (w *world) begin() *apply {
	a := &apply{world: w, admitted: map[string]bool{}}
	w.do(func() { a.declaration = w.declared })
	a.target = newTarget(a.version, func(p *policy.Policy) {
		p.MaxUnavailable = fmt.Sprint(a.maxUnavailable)
		if a.excluded != "" {
			p.Exclude = map[string]string{a.excluded: "by choice"}
		}
	})
	return a
}

func (w *world) hasPods(name string) (has bool) {
	w.do(func() { has = w.machines[name].hasPods })
	return has
}

func drain(ctx context.Context, w *world) error {
	a := w.begin()
	for {
		now, err := w.roster(a.target)
		if err != nil || len(now.Work()) == 0 {
			return err
		}
		if err := a.roll(now).Run(ctx); err != nil {
			return err
		}
	}
}

func (a *apply) roll(now *roster.Roster) rollout.Roll {
	a.do(func() {
		a.record.Roll = &record.Roll{Members: map[string]types.UID{}}
		for name, m := range a.machines {
			a.record.Roll.Members[name] = m.node.UID
		}
	})
	roll := now.Schedule(
		func(now *roster.Roster) []rollout.Unit { return now.Updates(a.hasPods) },
		func() (*roster.Roster, error) { return a.roster(a.target) },
	)
	roll.CheckWindow, roll.Health = a.failsWhile(&a.closed), a.failsWhile(&a.sick)
	roll.Work, roll.Withdraw = a.update, a.withdraw
	roll.Finish = func(_ context.Context, name string) error {
		a.do(func() { delete(a.record.Units, name) })
		return nil
	}
	if a.tamper != nil {
		a.tamper(&roll)
	}
	return roll
}

func (w *world) failsWhile(fault *bool) func(context.Context) error {
	return func(context.Context) (err error) {
		w.do(func() {
			if *fault {
				err = errors.New("not now")
			}
		})
		return err
	}
}

// update has the stages of a node's update, and can be killed between any two. Its change has no check.
func (a *apply) update(ctx context.Context, unit rollout.Unit) error {
	m := a.machines[unit.Name]
	a.do(func() { a.admitted[unit.Name] = unit.Progress != rollout.OnTrial || !m.available() })
	var stages []func()
	if unit.Progress != rollout.OnTrial {
		stages = []func(){
			func() {
				a.judge(m, m.version == a.version, "was changed again")
				a.judge(m, a.closed && (m.hasPods || m.available()), "was disturbed outside a window")
				a.record.EditUnit(m.node, func(*record.Unit) {})
				a.cordon(m)
			},
			func() { m.hasPods = false },
			func() {
				a.record.EditUnit(m.node, func(u *record.Unit) { u.Touched = true })
				mark(func(node *record.Node) { node.Member.Proven = nil })(m.node)
				m.version, m.booting = 0, true
				time.AfterFunc(time.Second/2, func() { a.do(func() { m.booting = false }) })
			},
		}
	}
	stages = append(stages, func() {
		m.version = a.version
		mark(func(node *record.Node) { node.MarkProven(a.target); node.Uncordon() })(m.node)
		m.hasPods = m.hasPods || m.available()
	})
	for _, stage := range stages {
		var dead bool
		a.do(func() {
			if dead = m.dead; !dead {
				stage()
			}
		})
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
		if dead {
			return errors.New(unit.Name + " does not answer")
		}
	}
	return nil
}

func (a *apply) withdraw(_ context.Context, name string) error {
	a.do(func() {
		m := a.machines[name]
		a.judge(m, a.closed && m.available() && !a.admitted[name], "was withdrawn outside a window")
		a.cordon(m)
	})
	return nil
}

func (a *apply) cordon(m *machine) {
	lowers := m.available()
	mark((*record.Node).Cordon)(m.node)
	counted := slices.DeleteFunc(slices.Collect(maps.Values(a.machines)), func(m *machine) bool { return m.node.Name == a.excluded })
	down := slices.DeleteFunc(counted, (*machine).available)
	a.judge(m, lowers && len(down) > a.maxUnavailable, "was taken below the floor")
	a.judge(m, m.node.Name == a.excluded, "was taken though excluded")
}

func (w *world) judge(m *machine, broken bool, rule string) {
	if broken {
		w.broken = append(w.broken, m.node.Name+" "+rule)
	}
}
