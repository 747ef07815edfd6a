package hostrollout

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// unit is a host, as it was last seen.
type unit struct {
	*hostrecord.Unit
	// running is nil when the service is down, and down then says why.
	running *version.Version
	down    error
	// err is set when the host could not be read.
	err error
	// taken is set while this run may have its service down. Other hosts' work reads it.
	taken atomic.Bool
}

// noteVersion has the next save of the mark say what was last seen running.
func (u *unit) noteVersion() *hostrecord.Unit {
	if u.running != nil {
		u.Mark.Ran = u.running.Bare()
	}
	return u.Unit
}

func (r *Rollout) inspect(ctx context.Context, u *unit) error {
	if err := u.Load(ctx); err != nil {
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
