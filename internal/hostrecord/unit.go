package hostrecord

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

const (
	markFormat = 1
	// leaseHosts is how many of the first hosts keep a rollout's lease.
	leaseHosts = 3
	// rejoined is the Attempt of a host that is back in service, and has only health still to pass.
	rejoined = "rejoined"
)

// Mark is kept on a host from before it leaves until it is back in service.
type Mark struct {
	// Ran is the version that the host is known to have reached.
	Ran string `json:"ran"`
	// Attempt names the jobs, so that a later apply picks up their results. It is empty when there is no mark.
	Attempt string `json:"attempt"`
	// Hop is the version that the host is being taken to, in a rollout that passes through several.
	Hop string `json:"hop,omitempty"`
}

// Unit is one host's way through a rollout, from leaving to rejoining.
type Unit struct {
	host.Named
	Mark Mark
	// Left is set from when this run takes the host in hand until it has rejoined.
	Left bool

	rollout string
	record  Record[Mark]
}

// NewUnit reads nothing yet. rollout can be part of a file's name.
func NewUnit(rollout string, h host.Named) *Unit {
	// Hosts may share a home directory.
	name := fmt.Sprintf("rollout-%s-%.8x", rollout, sha256.Sum256([]byte(h.Name)))
	return &Unit{Named: h, rollout: rollout, record: Record[Mark]{Replicas: []host.Named{h}, Name: name, Format: markFormat, last: new([]string)}}
}

// RolloutLease keeps one writer on the hosts of a rollout.
func RolloutLease(rollout string, hosts []host.Named) lease.Store {
	return Record[Mark]{Replicas: hosts[:min(len(hosts), leaseHosts)], Name: "rollout-" + rollout}.Lease()
}

// InFlight reports whether the host has a mark.
func (u *Unit) InFlight() bool { return u.Mark.Attempt != "" }

// HasRejoined reports whether only health is still to pass.
func (u *Unit) HasRejoined() bool { return u.Mark.Attempt == rejoined }

// Load reads the mark.
func (u *Unit) Load(ctx context.Context) (err error) {
	u.Mark, err = u.record.Load(ctx)
	return err
}

// Save writes the mark.
func (u *Unit) Save(ctx context.Context) error {
	return u.record.Edit(ctx, func(m *Mark) { *m = u.Mark })
}

// BeginAttempt makes every command run afresh.
func (u *Unit) BeginAttempt(ctx context.Context) error {
	u.Mark.Attempt = rand.Text()
	return u.Save(ctx)
}

// NoteRejoined ends the attempt, and keeps the mark.
func (u *Unit) NoteRejoined(ctx context.Context) error {
	u.Mark.Attempt = rejoined
	return u.Save(ctx)
}

// Finish removes the mark.
func (u *Unit) Finish(ctx context.Context) error {
	err := u.record.Delete(ctx)
	if err == nil {
		u.Mark = Mark{}
	}
	return err
}

// Perform runs a command to its end, whatever becomes of the connection, and never beside another of the unit's.
func (u *Unit) Perform(ctx context.Context, name string, command host.Command) error {
	return u.complete(ctx, name, rand.Text(), command)
}

// PerformOnce is Perform for a command that is not repeated once it has succeeded in this attempt.
func (u *Unit) PerformOnce(ctx context.Context, name string, command host.Command) error {
	return u.complete(ctx, name, u.Mark.Attempt, command)
}

func (u *Unit) complete(ctx context.Context, name, attempt string, command host.Command) error {
	return host.Complete(ctx, u, host.Job{Lock: u.lock(), ID: fmt.Sprintf("%s of %s on %s, %s", name, u.rollout, u.Name, attempt), Command: command})
}

// AwaitEarlierJob returns once no command of an earlier apply is at work on the host.
func (u *Unit) AwaitEarlierJob(ctx context.Context, patience time.Duration) error {
	progress.Phase(ctx, "resuming")
	return host.AwaitIdle(ctx, u, u.lock(), patience)
}

func (u *Unit) lock() string { return "rollout " + u.rollout + " " + u.Name }
