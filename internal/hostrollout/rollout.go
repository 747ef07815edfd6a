package hostrollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

const wavesFormat = 1

// Clients are a rollout's ways to the outside.
type Clients struct {
	Connect host.Connect
	Leases  *lease.Keeper
	Health  health.Dependencies
}

// Rollout is the step. It is not safe for concurrent use.
type Rollout struct {
	spec    Spec
	target  version.Version
	clients Clients
	lease   lease.Store
	units   []*unit
	byName  map[string]*unit
	// excluded are set only with min_available, and excludedServing are those of them that last answered.
	excluded        []host.Named
	excludedServing []string
	// waves is on every host, so that it outlasts any change of hosts. It is used only with waves, and wavesSeen is its last content.
	waves     hostrecord.Record[rollout.WaveRecord]
	wavesSeen rollout.WaveRecord
	// direction is "upgrade", unless a host was ahead of the target when all were last read.
	direction string
}

// New connects to nothing.
func New(spec Spec, clients Clients) (*Rollout, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	hosts, err := spec.Open(clients.Connect)
	if err != nil {
		return nil, err
	}
	r := &Rollout{spec: spec, clients: clients, direction: "upgrade", byName: map[string]*unit{}}
	r.lease = hostrecord.RolloutLease(spec.ID(), hosts)
	r.waves = hostrecord.Record[rollout.WaveRecord]{Replicas: hosts, Name: "waves-" + spec.ID(), Format: wavesFormat}
	for _, h := range hosts {
		r.byName[h.Name] = &unit{Unit: hostrecord.NewUnit(spec.ID(), h)}
		r.units = append(r.units, r.byName[h.Name])
	}
	for _, name := range spec.Names() {
		if spec.MinAvailable > 0 && spec.Exclude.Has(name) {
			h, err := clients.Connect(name, spec.Hosts[name])
			if err != nil {
				return nil, err
			}
			r.excluded = append(r.excluded, host.Named{Name: name, Host: h})
		}
	}
	r.target, err = version.Parse(spec.TargetVersion)
	return r, err
}

// inspectAll reads every host, and fails for those that it cannot.
func (r *Rollout) inspectAll(ctx context.Context) error {
	err := askEach(r.units, func(u *unit) error { return r.inspect(ctx, u) })
	if slices.ContainsFunc(r.units, r.isAhead) {
		r.direction = "downgrade"
	}
	if err == nil && len(r.spec.Waves) > 0 {
		r.wavesSeen, err = r.waves.Load(ctx)
	}
	return err
}

// askEach leaves each host its own error, and fails for those that have one.
func askEach(units []*unit, ask func(*unit) error) error {
	causes := map[string]error{}
	for i, err := range parallel.Map(units, ask) {
		units[i].err, causes[units[i].Name] = err, err
	}
	return host.Unreadable(causes)
}

// Observe implements step.Step.
func (r *Rollout) Observe(ctx context.Context) (status step.Status, err error) {
	err = r.inspectAll(ctx)
	for _, u := range r.units {
		switch {
		case u.InFlight():
			status.Pending = append(status.Pending, fmt.Sprintf("host %s: its upgrade is not finished", u.Name))
		case u.running == nil:
			status.Pending = append(status.Pending, fmt.Sprintf("host %s: the service is down", u.Name))
		case !r.complies(u):
			status.Pending = append(status.Pending, fmt.Sprintf("host %s: runs %s, want %s", u.Name, u.running.Bare(), r.target.Bare()))
		}
	}
	if len(status.Pending) == 0 && new(r.stages()).IsOpen() {
		status.Pending = []string{"its last wave has not ended"}
	}
	return status, err
}

// Preflight implements step.Preflighter.
func (r *Rollout) Preflight(ctx context.Context) ([]step.Warning, error) {
	warnings := r.spec.Exclude.Warnings("It stays at its version.", r.spec.Names())
	err := r.check(ctx)
	// With no upgrade in sight, a host that is down or not yet made must not fail every plan.
	if err != nil && !slices.ContainsFunc(r.units, r.due) {
		return warnings, step.Uncertain(err)
	}
	if err == nil {
		warnings = append(warnings, r.preview(ctx)...)
	}
	return warnings, step.WithHeld(err, "Cannot plan the rollout", r.held())
}

// check reads every host, and fails on what stands in the way.
func (r *Rollout) check(ctx context.Context) error {
	err := errors.Join(r.inspectAll(ctx), r.obstacles(r.units))
	if err != nil || !slices.ContainsFunc(r.units, r.due) {
		return err
	}
	// A host that is in hand is finished in any case, which can only help.
	if r.excludedServing = r.askExcluded(ctx); slices.ContainsFunc(r.units, func(u *unit) bool { return u.InFlight() }) {
		return nil
	}
	return r.checkFloor(len(r.units)-1, r.excludedServing)
}

func (r *Rollout) due(u *unit) bool {
	return u.err == nil && (u.InFlight() || u.running != nil && !r.complies(u))
}

// obstacles are the hosts that are down on another's account, and those that would be downgraded.
func (r *Rollout) obstacles(units []*unit) error {
	var down, ahead []string
	for _, u := range units {
		if u.err == nil && u.running == nil && !u.InFlight() {
			down = append(down, u.Name+": "+u.down.Error())
		}
		if had, _ := u.lastVersion(); r.isAhead(u) && !r.spec.AllowDowngrade {
			ahead = append(ahead, fmt.Sprintf("%s is at %s, and target_version is %s", u.Name, had.Bare(), r.target.Bare()))
		}
	}
	var problems []error
	if len(down) > 0 {
		problems = append(problems, &step.Failure{
			Summary: "The service is down on " + step.Count(len(down), "host"),
			Cause:   errors.New(step.Lines(down)),
			Remedy:  host.BringBackOrExclude,
		})
	}
	if len(ahead) > 0 {
		problems = append(problems, &step.Failure{
			Summary: "Cannot downgrade " + r.spec.ID(),
			Cause:   errors.New(step.Lines(ahead)),
			Remedy:  "Correct target_version. If the service can go back, set allow_downgrade.",
		})
	}
	return errors.Join(problems...)
}

// Run implements step.Step.
func (r *Rollout) Run(ctx context.Context) error {
	err := r.clients.Leases.With(ctx, "the lease of rollout "+r.spec.ID(), r.lease, r.run)
	if errors.Is(err, host.ErrUnreachable) {
		err = step.Conclude(err, "A host cannot be reached", host.BringBackOrExclude)
	}
	return step.WithHeld(err, "Cannot "+r.direction+" "+r.spec.ID(), r.held())
}

func (r *Rollout) run(ctx context.Context) error {
	progress.Phase(ctx, "inspecting")
	if err := r.check(ctx); err != nil {
		return err
	}
	// What a host's service does says nothing while a command of an earlier apply is still at work on it.
	if err := parallel.Each(r.units, func(u *unit) error {
		if !u.InFlight() {
			return nil
		}
		return r.failure(u.Name, u.AwaitEarlierJob(progress.WithUnit(ctx, u.Name), host.LongestTimeout(r.spec.Commands.byName())))
	}); err != nil {
		return err
	}
	roll := r.roll()
	roll.Choose = func(admitted, inFlight []string) (string, string) { return r.leaderLast(ctx, admitted, inFlight) }
	if r.spec.Health != nil {
		monitor, err := r.monitor(*r.spec.Health, r.clients.Health)
		if err != nil {
			return err
		}
		roll.Health = func(ctx context.Context) error { return monitor.Await(ctx, 0) }
		roll.Stages.Soak = monitor.Soak
	}
	if err := roll.Run(ctx); err != nil {
		return err
	}
	if len(r.spec.Waves) == 0 && roll.Stages.Reached < roll.Stages.Total {
		return r.forgetWaves(ctx)
	}
	roll.Stages.Record = r.wavesSeen
	return roll.Stages.Close(ctx)
}

// forgetWaves is for a roll that was finished with its waves taken out. It asks one host, since most rollouts never had any.
func (r *Rollout) forgetWaves(ctx context.Context) error {
	first := r.waves
	first.Replicas = first.Replicas[:1]
	if left, err := first.Load(ctx); err != nil || left.Goal+left.Settled == "" {
		return err
	}
	return r.waves.Delete(ctx)
}

func (r *Rollout) monitor(spec health.Spec, dependencies health.Dependencies) (*health.Monitor, error) {
	spec.Deadline = cmp.Or(spec.Deadline, step.Duration(r.spec.hostTimeout()))
	return health.NewMonitor(spec, dependencies)
}

func (r *Rollout) held() (held []string) {
	for _, u := range r.units {
		if u.InFlight() && r.complies(u) && !u.Left {
			held = append(held, u.Name+" is "+r.direction+"d, and not finished")
		} else if u.InFlight() {
			held = append(held, u.Name+" is out of service")
		}
	}
	return held
}
