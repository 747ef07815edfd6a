package hostrollout

import (
	"context"
	"errors"
	"fmt"

	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// upgrade takes one host from wherever it is to the target, and back into service.
func (r *Rollout) upgrade(ctx context.Context, u *unit, from rollout.Progress) error {
	if from != rollout.OnTrial {
		u.Left = true
		u.taken.Store(true)
		if err := r.replace(ctx, u, from == rollout.Begun); err != nil {
			return err
		}
	}
	if err := u.noteVersion().Save(ctx); err != nil {
		return err
	}
	if r.spec.UnitHealth != nil {
		progress.Phase(ctx, "checking the host")
		dependencies := r.clients.Health
		dependencies.Host, dependencies.Env = u, r.env(u)
		monitor, err := r.monitor(r.spec.UnitHealth.ForHost(r.spec.Hostname(u.Name)), dependencies)
		if err == nil {
			err = monitor.Await(ctx, 0)
		}
		if err != nil {
			return fmt.Errorf("unit_health: %w", err)
		}
	}
	err := r.perform(ctx, u, "rejoin", "rejoining")
	if u.Left = err != nil; u.Left || r.spec.Health == nil {
		return err
	}
	return u.noteVersion().NoteRejoined(ctx)
}

func (r *Rollout) withdraw(ctx context.Context, u *unit) error {
	u.Left = r.spec.Commands.Leave != nil
	return errors.Join(u.noteVersion().BeginAttempt(ctx), r.perform(ctx, u, "leave", "leaving"))
}

// replace stops the service, and starts it at the target.
func (r *Rollout) replace(ctx context.Context, u *unit, resumed bool) error {
	// With the service down, the earlier attempt goes on, with any install that it finished.
	if !resumed || u.running != nil || u.HasRejoined() {
		if err := u.noteVersion().BeginAttempt(ctx); err != nil {
			return err
		}
	}
	if resumed {
		if err := r.perform(ctx, u, "prepare", "preparing"); err != nil {
			return err
		}
	}
	if err := r.leave(ctx, u, resumed); err != nil {
		return err
	}
	for _, command := range [][2]string{{"stop", "stopping"}, {"install", "installing"}} {
		if err := r.perform(ctx, u, command[0], command[1]); err != nil {
			return err
		}
	}
	err := r.perform(ctx, u, "start", "starting")
	if err == nil {
		err = r.awaitTarget(ctx, u)
	}
	if err != nil && ctx.Err() == nil {
		// What was installed is in doubt, so the next apply installs again.
		return errors.Join(err, u.noteVersion().BeginAttempt(ctx))
	}
	return err
}

// leave, or the question who leads, may take so long that another host goes down meanwhile. This one then returns to service unchanged.
func (r *Rollout) leave(ctx context.Context, u *unit, resumed bool) error {
	commands := r.spec.Commands
	tookTime := commands.Leave != nil || resumed && commands.Prepare != nil || commands.IsLeader != nil
	if err := r.perform(ctx, u, "leave", "leaving"); err != nil || !tookTime || u.running == nil {
		return err
	}
	lost := r.checkOthers(ctx)
	if lost == nil || ctx.Err() != nil {
		return lost
	}
	if err := r.perform(ctx, u, "rejoin", "rejoining"); err != nil {
		return errors.Join(lost, err)
	}
	return errors.Join(lost, r.finish(ctx, u))
}

func (r *Rollout) awaitTarget(ctx context.Context, u *unit) error {
	return poll.Await(ctx, r.spec.hostTimeout(), "the service to run "+r.target.Bare(), func(ctx context.Context) error {
		switch err := r.askVersion(ctx, u); {
		case err != nil || u.running == nil:
			return errors.Join(err, u.down)
		case !r.complies(u):
			return fmt.Errorf("it runs %s", u.running.Bare())
		}
		return nil
	})
}

func (r *Rollout) finish(ctx context.Context, u *unit) error {
	err := u.Finish(ctx)
	if err == nil {
		u.taken.Store(false)
	}
	return err
}

// perform runs a command, if it is set. Within an attempt, an install that has
// succeeded is not repeated. The others are, since a reboot or a later command undoes them.
func (r *Rollout) perform(ctx context.Context, u *unit, name, phase string) error {
	command := r.spec.Commands.byName()[name]
	if command == nil {
		return nil
	}
	progress.Phase(ctx, phase)
	run := u.Perform
	if name == "install" {
		run = u.PerformOnce
	}
	if err := run(ctx, name, command.Command(r.env(u))); err != nil {
		return fmt.Errorf("commands.%s: %w", name, err)
	}
	return nil
}
