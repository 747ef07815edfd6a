package hostrollout

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync/atomic"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

const markFormat = 1

// mark is kept on a host from before it leaves until it is back in service.
type mark struct {
	// Ran is the version that was last seen running.
	Ran string `json:"ran"`
	// Attempt names the jobs, so that a later apply picks up their results. It is empty when there is no mark.
	Attempt string `json:"attempt"`
}

// rejoined is the Attempt of a host that is back in service, and has only health still to pass.
const rejoined = "rejoined"

// unit is a host, as it was last seen.
type unit struct {
	host.Named
	record hostrecord.Record[mark]

	mark mark
	// running is nil when the service is down, and down then says why.
	running *version.Version
	down    error
	// err is set when the host could not be read.
	err error
	// left is set from when this run takes the host in hand until it has rejoined.
	left bool
	// taken is set while this run may have its service down. Other hosts' work reads it.
	taken atomic.Bool
}

func newUnit(rollout string, h host.Named) *unit {
	// Hosts may share a home directory.
	name := fmt.Sprintf("rollout-%s-%.8x", rollout, sha256.Sum256([]byte(h.Name)))
	return &unit{Named: h, record: hostrecord.Record[mark]{Replicas: []host.Named{h}, Name: name, Format: markFormat}}
}

func (u *unit) inFlight() bool { return u.mark.Attempt != "" }

// beginAttempt makes every command run afresh.
func (u *unit) beginAttempt(ctx context.Context) error {
	u.mark.Attempt = rand.Text()
	return u.saveMark(ctx)
}

func (u *unit) saveMark(ctx context.Context) error {
	if u.running != nil {
		u.mark.Ran = u.running.Bare()
	}
	return u.record.Edit(ctx, func(m *mark) { *m = u.mark })
}

func (r *Rollout) inspect(ctx context.Context, u *unit) (err error) {
	if u.mark, err = u.record.Load(ctx); err != nil {
		return err
	}
	return r.askVersion(ctx, u)
}

// askVersion takes a command that fails for a service that is down.
func (r *Rollout) askVersion(ctx context.Context, u *unit) error {
	u.running, u.down = nil, nil
	output, err := host.Output(ctx, u, r.spec.Commands.Version.Command(r.env(u)))
	if _, ran := errors.AsType[*host.ExitError](err); ran {
		u.down = fmt.Errorf("commands.version: %w", err)
		return nil
	}
	if err != nil {
		return err
	}
	running, err := version.Parse(output)
	if err != nil {
		u.down = fmt.Errorf("commands.version must print the version alone: %w", err)
		return nil
	}
	u.running = &running
	return nil
}

func (r *Rollout) complies(u *unit) bool { return u.running != nil && u.running.Matches(r.target) }

// env is the same for all commands of an attempt, which the identity of their jobs depends on.
func (r *Rollout) env(u *unit) map[string]string {
	return map[string]string{"UPGRADE_HOST": u.Name, "UPGRADE_TARGET_VERSION": r.target.Bare()}
}
