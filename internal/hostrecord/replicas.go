// Package hostrecord keeps a record and a lease on hosts. Each host has a whole
// copy, so that either outlives a host that is later excluded.
package hostrecord

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/poll"
)

// patience is how long a host that drops connections is tried.
const patience = 5 * time.Second

// errChanged means that another writer came between a read and a swap.
var errChanged = errors.New("another apply changed it meanwhile")

// copyOf is one host's copy of a text: a host.File or a host.SharedFile.
type copyOf interface {
	Read(ctx context.Context) (string, error)
	Swap(ctx context.Context, old, text string) (string, error)
}

// file is the copies of one text. Writers list the replicas in the same order.
type file struct {
	replicas []host.Named
	name     string
	// shared means that name is the directory of a host.SharedFile.
	shared bool
}

func (f file) copyOn(i int) copyOf {
	if f.shared {
		return host.SharedFile{Host: f.replicas[i], Dir: f.name}
	}
	return host.File{Host: f.replicas[i], Name: f.name}
}

func (f file) read(ctx context.Context) ([]string, error) {
	copies := make([]string, len(f.replicas))
	return copies, errors.Join(f.each(ctx, func(i int, replica copyOf) (err error) {
		copies[i], err = replica.Read(ctx)
		return err
	})...)
}

// swap goes host by host, so that the first decides between two writers.
func (f file) swap(ctx context.Context, old []string, text string) error {
	for i := range f.replicas {
		var current string
		if err := f.on(ctx, i, func(replica copyOf) (err error) {
			current, err = replica.Swap(ctx, old[i], text)
			return err
		}); err != nil {
			return err
		}
		if current != text {
			return errChanged
		}
	}
	return nil
}

// each works on all copies at once, and gives an error or nil for each.
func (f file) each(ctx context.Context, work func(i int, replica copyOf) error) []error {
	return parallel.Map(f.replicas, func(h host.Named) error {
		i := slices.IndexFunc(f.replicas, func(other host.Named) bool { return other.Name == h.Name })
		return f.on(ctx, i, func(replica copyOf) error { return work(i, replica) })
	})
}

// on repeats work on one copy while the connection is at fault.
func (f file) on(ctx context.Context, i int, work func(copyOf) error) error {
	var err error
	giveUp := time.Now().Add(patience)
	// When ctx ends, the connection's fault says more than the cause.
	_ = poll.Until(ctx, 500*time.Millisecond, func() (bool, error) {
		err = work(f.copyOn(i))
		return err == nil || host.IsPermanent(err) || time.Now().After(giveUp), nil
	})
	if err != nil {
		return fmt.Errorf("record %s on %s: %w", f.name, f.replicas[i].Name, err)
	}
	return nil
}
