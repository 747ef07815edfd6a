package hostrollout

import (
	"context"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// roll is the rollout as the scheduler sees it, going by what the hosts last said.
func (r *Rollout) roll() rollout.Roll {
	batchSize, _ := rollout.BatchSize(r.spec.MaxUnavailable, len(r.units)) // The spec is valid.
	roll := rollout.Roll{
		Units:       append(r.facts(r.units), bystanders(r.excludedServing)...),
		Look:        r.look,
		Noun:        "host",
		Floor:       max(len(r.units)-batchSize, r.spec.MinAvailable),
		BatchSize:   batchSize,
		Stages:      r.stages(),
		CheckWindow: func(ctx context.Context) error { return r.spec.Windows.Check(ctx, host.Clock(r.units[0])) },
		Patience:    r.spec.hostTimeout(),
		Work: func(ctx context.Context, unit rollout.Unit) error {
			return r.failure(unit.Name, r.upgrade(ctx, r.byName[unit.Name], unit.Progress))
		},
		Finish:   func(ctx context.Context, name string) error { return r.failure(name, r.finish(ctx, r.byName[name])) },
		Withdraw: func(ctx context.Context, name string) error { return r.withdraw(ctx, r.byName[name]) },
	}
	if r.spec.Commands.Prepare != nil {
		roll.Prepare = r.prepare
	}
	if r.spec.Commands.Diagnose != nil {
		roll.Diagnose = r.diagnose
	}
	return roll
}

// bystanders count towards the floor, and get no work.
func bystanders(names []string) (units []rollout.Unit) {
	for _, name := range names {
		units = append(units, rollout.Unit{Name: name, Progress: rollout.Done, Available: true})
	}
	return units
}

func (r *Rollout) stages() rollout.Stages {
	stages := rollout.Stages{Staging: r.spec.Clean(), Goal: rollout.GoalOf(r.target.Canonical()), Noun: "host", Total: len(r.units), Record: r.wavesSeen}
	for _, u := range r.units {
		if r.complies(u) && !u.InFlight() {
			stages.Reached++
		} else if had, known := u.lastVersion(); known && !r.complies(u) {
			stages.From = rollout.GoalOf(had.Canonical())
		}
	}
	stages.Save = func(ctx context.Context, waves rollout.WaveRecord) error {
		r.wavesSeen = waves
		return r.waves.Edit(ctx, func(stored *rollout.WaveRecord) { *stored = waves })
	}
	return stages
}

func (r *Rollout) facts(units []*unit) []rollout.Unit {
	facts := make([]rollout.Unit, len(units))
	for i, u := range units {
		facts[i] = rollout.Unit{Name: u.Name, CarriesLoad: u.running != nil, Available: u.running != nil}
		switch complies := r.complies(u); {
		case complies && u.InFlight():
			facts[i].Progress, facts[i].CarriesLoad = rollout.OnTrial, u.HasRejoined()
		case complies:
			facts[i].Progress = rollout.Done
		case u.InFlight():
			facts[i].Progress = rollout.Begun
		}
	}
	return facts
}

func (r *Rollout) prepare(ctx context.Context, names []string) error {
	return parallel.Each(names, func(name string) error {
		ctx := progress.WithUnit(ctx, name)
		err := r.perform(ctx, r.byName[name], "prepare", "preparing")
		if err == nil {
			progress.Rest(ctx, "prepared")
		}
		return r.failure(name, err)
	})
}

func (r *Rollout) diagnose(ctx context.Context, name string) string {
	u := r.byName[name]
	progress.Phase(ctx, "diagnosing")
	result, err := u.Run(ctx, r.spec.Commands.Diagnose.Command(r.env(u)))
	if err != nil {
		return "commands.diagnose could not run: " + err.Error()
	}
	return "commands.diagnose on " + name + " ends:\n" + host.Ending(strings.TrimSpace(result.Stdout+"\n"+result.Stderr))
}

func (r *Rollout) failure(name string, err error) error {
	return step.OfUnit("Host", name, "cannot be "+r.direction+"d", err, "Mend the cause, revert target_version or name the host in `exclude`, then apply again.")
}
