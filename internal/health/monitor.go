package health

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Monitor waits for a set of targets to be well. It is safe for concurrent use.
type Monitor struct {
	spec    Spec
	targets []target
}

type target struct {
	name    string
	check   Check
	timeout time.Duration
}

// outcome is the result of one probe.
type outcome struct {
	target string
	err    error
}

// NewMonitor validates spec and gathers what its checks need. It probes nothing.
func NewMonitor(spec Spec, dependencies Dependencies) (*Monitor, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	monitor := &Monitor{spec: spec}
	for _, name := range slices.Sorted(maps.Keys(spec.Checks)) {
		_, settings, err := spec.Checks[name].kind()
		if err != nil {
			return nil, err
		}
		timeout := spec.Timeout.Or(defaultTimeout)
		if command, ok := settings.(*Command); ok {
			settings, timeout = command.limitedTo(timeout)
		}
		check, err := settings.newCheck(dependencies)
		if err != nil {
			return nil, fmt.Errorf("health check %s: %w", name, err)
		}
		monitor.targets = append(monitor.targets, target{name: name, check: check, timeout: timeout})
	}
	return monitor, nil
}

// Await returns once every target is online, has been for stableFor, and passed
// its latest probe. Each call starts with every target offline. It gives up at
// the Spec's deadline or when ctx ends, with a *step.Failure that wraps the
// context's error.
func (m *Monitor) Await(ctx context.Context, stableFor time.Duration) error {
	return m.await(ctx, stableFor, false)
}

// AwaitWithNoLapse is Await for something on trial: once all targets are online, it fails as soon as one goes offline.
func (m *Monitor) AwaitWithNoLapse(ctx context.Context, stableFor time.Duration) error {
	return m.await(ctx, stableFor, true)
}

// Soak is AwaitWithNoLapse, with the deadline counted apart from stableFor.
func (m *Monitor) Soak(ctx context.Context, stableFor time.Duration) error {
	longer := *m
	if longer.spec.Deadline > 0 {
		longer.spec.Deadline += step.Duration(stableFor)
	}
	return longer.AwaitWithNoLapse(ctx, stableFor)
}

func (m *Monitor) await(ctx context.Context, stableFor time.Duration, failOnLapse bool) error {
	if m.spec.Deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(m.spec.Deadline))
		defer cancel()
	}
	var watchers sync.WaitGroup
	defer watchers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	outcomes := make(chan outcome)
	board := newBoard(m.spec, stableFor)
	for _, t := range m.targets {
		board.add(t.name)
		watchers.Go(func() { t.watch(ctx, m.spec.interval(), outcomes) })
	}

	start := time.Now()
	for {
		select {
		case <-ctx.Done():
			return m.gaveUp(context.Cause(ctx), time.Since(start), board)
		case o := <-outcomes:
			wasOnline := board.allOnline()
			board.record(o.target, o.err, time.Now())
			if failOnLapse && wasOnline && !board.allOnline() {
				return m.gaveUp(context.DeadlineExceeded, time.Since(start), board)
			}
			if board.done() {
				return nil
			}
			if o.err != nil || board.allOnline() {
				progress.Waiting(ctx, board.waitingFor())
			}
		}
	}
}

func (m *Monitor) gaveUp(reason error, waited time.Duration, board *board) error {
	failure := &step.Failure{
		Summary: "Health checks did not pass",
		Cause:   &unwell{reason: reason, text: fmt.Sprintf("After %s:\n%s", waited.Round(time.Second), board.explain())},
		Remedy:  "Mend what fails, then apply again.",
	}
	if !errors.Is(reason, context.DeadlineExceeded) {
		failure.Summary, failure.Remedy = "The wait for health checks was stopped", "Apply again to carry on."
	} else if m.spec.Deadline > 0 {
		failure.Remedy += fmt.Sprintf(" health.deadline allows %s.", time.Duration(m.spec.Deadline))
	}
	return failure
}

// unwell words the state of the targets, and unwraps to why the wait ended.
type unwell struct {
	reason error
	text   string
}

func (u *unwell) Error() string { return u.text }

func (u *unwell) Unwrap() error { return u.reason }

func (t target) watch(ctx context.Context, interval time.Duration, outcomes chan<- outcome) {
	for {
		err := t.probe(ctx)
		// A probe that the end of the wait cut short says nothing of its target.
		if deadline, ok := ctx.Deadline(); ctx.Err() != nil || ok && !time.Now().Before(deadline) {
			return
		}
		select {
		case outcomes <- outcome{target: t.name, err: err}:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return
		}
	}
}

// probe does not rely on the check to honour its context. A kubeconfig's exec
// plugin, for one, does not.
func (t target) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	answer := make(chan error, 1)
	go func() { answer <- t.check.Probe(ctx) }()
	select {
	case err := <-answer:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return fmt.Errorf("no answer within %s", t.timeout)
}
