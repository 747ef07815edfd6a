// Package lease keeps one writer on a target, through a claim that is renewed and expires.
package lease

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// DefaultDuration is how long a dead holder delays the next apply.
	DefaultDuration = 30 * time.Second

	releaseGrace = 2 * time.Second
)

// Claim is a lease as it is stored.
type Claim struct {
	Holder   string
	Duration time.Duration
	// Revision changes with each renewal. The store sets it.
	Revision string
}

// Store is where one lease is kept. It retries passing faults itself.
type Store interface {
	// Take stores our claim if there is none or it has expired, and returns the claim that then stands.
	Take(ctx context.Context, ours Claim, expired func(Claim) bool) (Claim, error)
	// Renew fails if the claim is no longer ours.
	Renew(ctx context.Context, ours Claim) error
	// Release leaves the claim of another alone.
	Release(ctx context.Context, ours Claim) error
}

// TakenBy is the error of a renewal that finds another holder, or none.
func TakenBy(holder string) error {
	return fmt.Errorf("it is now held by %s", cmp.Or(holder, "nobody"))
}

// Keeper holds the leases of one apply. It is safe for concurrent use.
type Keeper struct {
	duration time.Duration

	mu    sync.Mutex
	turns map[string]chan struct{}
}

// NewKeeper returns a Keeper whose claims last for duration.
func NewKeeper(duration time.Duration) *Keeper {
	return &Keeper{duration: duration, turns: map[string]chan struct{}{}}
}

// With runs work while it holds the lease of that title, and cancels work on
// losing it. It waits for a holder in this process, waits out a dead holder, and
// refuses a live one. Expiry is timed here, so no two clocks need agree.
func (k *Keeper) With(ctx context.Context, title string, store Store, work func(context.Context) error) error {
	machine, _ := os.Hostname()
	held := lease{store: store, title: title, ours: Claim{
		Holder:   fmt.Sprintf("%.64s (pid %d, %s)", machine, os.Getpid(), rand.Text()[:8]),
		Duration: k.duration,
	}}

	turn := k.turn(title)
	waiting, endWait := context.WithCancel(ctx)
	defer endWait()
	if len(turn) > 0 {
		progress.Waiting(waiting, "another step of this apply to release "+title)
	}
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return fmt.Errorf("stopped while waiting for %s: %w", title, context.Cause(ctx))
	}
	endWait()
	if err := held.acquire(ctx); err != nil {
		return err
	}

	workCtx, cancelWork := context.WithCancelCause(ctx)
	defer cancelWork(nil)
	// Renewal outlasts a cancellation, for as long as work takes to return.
	renewCtx, stopRenewing := context.WithCancel(context.WithoutCancel(ctx))
	lost := make(chan error, 1)
	go func() {
		err := held.keep(renewCtx)
		cancelWork(err)
		lost <- err
	}()

	err := work(workCtx)
	stopRenewing()
	cause := <-lost
	if left := held.release(ctx); left != nil && ctx.Err() != nil && err == nil {
		// A step that succeeds is not run again, and nothing else would remove the lease.
		return fmt.Errorf("stopped while releasing %s: %w", title, left)
	}
	if cause != nil && err != nil {
		return errors.Join(cause, err)
	}
	return err
}

func (k *Keeper) turn(title string) chan struct{} {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.turns[title] == nil {
		k.turns[title] = make(chan struct{}, 1)
	}
	return k.turns[title]
}

type lease struct {
	store Store
	title string
	ours  Claim
}

func (l lease) acquire(ctx context.Context) error {
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	var first *Claim
	var expires time.Time
	for {
		current, err := l.store.Take(ctx, l.ours, func(other Claim) bool {
			return first != nil && other.Revision == first.Revision && time.Now().After(expires)
		})
		switch {
		case err != nil:
			return fmt.Errorf("take %s: %w", l.title, err)
		case current.Holder == l.ours.Holder:
			return nil
		case first == nil:
			first, expires = &current, time.Now().Add(current.Duration)
			progress.Waiting(ctx, fmt.Sprintf("%s, last held by %s, to expire", l.title, current.Holder))
		case current.Revision != first.Revision:
			return &step.Failure{
				Summary: "Another apply is running",
				Cause:   fmt.Errorf("%s is held and being renewed by %s", l.title, current.Holder),
				Remedy:  "Let that apply finish, or stop it, then apply again.",
			}
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("stopped while waiting for %s: %w", l.title, context.Cause(ctx))
		case <-time.After(min(time.Second, time.Until(expires))):
		}
	}
}

// keep renews the lease until ctx ends, and returns an error once it is lost.
// It gives up a third of the duration before another process may take over.
func (l lease) keep(ctx context.Context) error {
	renewed := time.Now()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(l.ours.Duration / 10):
		}
		started := time.Now()
		attempt, cancel := context.WithDeadline(ctx, renewed.Add(l.ours.Duration*2/3))
		err := l.store.Renew(attempt, l.ours)
		cancel()
		if err != nil && ctx.Err() == nil {
			return &step.Failure{
				Summary: "Lost " + l.title,
				Cause:   err,
				Remedy:  "The step stopped, because another apply may have taken over. Apply again to carry on.",
			}
		}
		renewed = started
	}
}

// release gets only releaseGrace once ctx has ended. A lease that is left behind expires.
func (l lease) release(ctx context.Context) error {
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(releaseGrace, l.ours.Duration/3))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(releaseGrace, cancel) })()
	return l.store.Release(releasing, l.ours)
}
