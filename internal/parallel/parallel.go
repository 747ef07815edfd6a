// Package parallel does harmless work, such as a read or a download, on many units side by side.
package parallel

import (
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// atOnce bounds the units that are worked on together.
const atOnce = 32

// Map gives the result of work on each unit, in order.
func Map[Unit, Result any](units []Unit, work func(Unit) Result) []Result {
	results := make([]Result, len(units))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, unit := range units {
		group.Go(func() error {
			results[i] = work(unit)
			return nil
		})
	}
	_ = group.Wait() // No call fails.
	return results
}

// Each starts nothing new after a failure, lets the work in hand finish, and joins the first three failures.
func Each[Unit any](units []Unit, work func(Unit) error) error {
	const shown = 3
	var failed atomic.Bool
	failures := slices.DeleteFunc(Map(units, func(unit Unit) error {
		if failed.Load() {
			return nil
		}
		err := work(unit)
		if err != nil {
			failed.Store(true)
		}
		return err
	}), func(err error) bool { return err == nil })
	return errors.Join(failures[:min(len(failures), shown)]...)
}
