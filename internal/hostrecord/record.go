package hostrecord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Record is a JSON document of some type T, on one or more hosts.
type Record[T any] struct {
	Replicas []host.Named
	// Name is that of a host.File.
	Name string
	// Format is the newest that T can hold.
	Format int

	// last (optional) has the copies as last read or written, which spares a write its read. It is for one goroutine at a time.
	last *[]string
}

// stored is one copy. The one with the highest serial number counts.
type stored[T any] struct {
	Format int `json:"format"`
	Serial int `json:"serial"`
	Body   T   `json:"body"`
}

// Load gives the zero T when no host has the record.
func (r Record[T]) Load(ctx context.Context) (T, error) {
	var newest stored[T]
	copies, err := r.file().read(ctx)
	if err == nil {
		r.remember(copies)
		newest, err = r.newestOf(copies)
	}
	return newest.Body, err
}

func (r Record[T]) newestOf(copies []string) (newest stored[T], err error) {
	for i, text := range copies {
		if text == "" {
			continue
		}
		found, err := step.DecodeStored[stored[T]](fmt.Sprintf("the record %q on %s", r.Name, r.Replicas[i].Name), []byte(text), r.Format)
		if err != nil {
			return stored[T]{}, err
		}
		if found.Serial > newest.Serial {
			newest = found
		}
	}
	return newest, nil
}

// Edit stores a change on every host. After a race with another writer, it calls change again.
func (r Record[T]) Edit(ctx context.Context, change func(*T)) error {
	return r.rewrite(ctx, func(record stored[T]) ([]byte, error) {
		change(&record.Body)
		record.Format, record.Serial = r.Format, record.Serial+1
		return json.Marshal(record)
	})
}

// Delete removes every copy.
func (r Record[T]) Delete(ctx context.Context) error {
	return r.rewrite(ctx, func(stored[T]) ([]byte, error) { return nil, nil })
}

// rewrite replaces the copies with what next makes of the newest, and starts again if they have changed meanwhile.
func (r Record[T]) rewrite(ctx context.Context, next func(stored[T]) ([]byte, error)) error {
	for {
		copies, err := r.recallOrRead(ctx)
		if err != nil {
			return err
		}
		newest, err := r.newestOf(copies)
		if err != nil {
			return err
		}
		text, err := next(newest)
		if err != nil {
			return err
		}
		if err = r.file().swap(ctx, copies, string(text)); err == nil {
			r.remember(slices.Repeat([]string{string(text)}, len(copies)))
		}
		if !errors.Is(err, errChanged) {
			return err
		}
	}
}

func (r Record[T]) remember(copies []string) {
	if r.last != nil {
		*r.last = copies
	}
}

// recallOrRead gives what is remembered only once.
func (r Record[T]) recallOrRead(ctx context.Context) ([]string, error) {
	if r.last == nil || *r.last == nil {
		return r.file().read(ctx)
	}
	defer r.remember(nil)
	return *r.last, nil
}

func (r Record[T]) file() file { return file{replicas: r.Replicas, name: r.Name} }
