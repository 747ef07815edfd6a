package controlplane

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// rolloutName is that of its records on the hosts. No host rollout can have it.
const rolloutName = "kubernetes+control-plane"

// Clients are a control plane's ways to the outside.
type Clients struct {
	Connect host.Connect
	Cluster func() (*kube.Cluster, error)
	Leases  *lease.Keeper
	Health  health.Dependencies
	// Planned hears the target of a plan that can reach it.
	Planned func(kubeversion.Release)
}

// ControlPlane is the step. It is not safe for concurrent use.
type ControlPlane struct {
	spec    Spec
	route   route
	clients Clients
	lease   lease.Store
	members []*member
	// backups say where this run has put each.
	backups  []string
	warnings []step.Warning
}

// New connects to nothing.
func New(spec Spec, clients Clients) (*ControlPlane, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	hosts, err := spec.Open(clients.Connect)
	if err != nil {
		return nil, err
	}
	c := &ControlPlane{spec: spec, clients: clients, lease: hostrecord.RolloutLease(rolloutName, hosts)}
	for _, h := range hosts {
		c.members = append(c.members, &member{Unit: hostrecord.NewUnit(rolloutName, h)})
	}
	c.route, err = spec.route()
	return c, err
}

// inspect reads hosts and their marks, and fails for those that it cannot.
func inspect(ctx context.Context, members []*member) error {
	causes := map[string]error{}
	for i, err := range parallel.Map(members, func(m *member) (err error) {
		if err = m.Load(ctx); err == nil {
			m.sighting, err = sight(ctx, m)
		}
		return err
	}) {
		causes[members[i].Name] = err
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped while asking the hosts: %w", context.Cause(ctx))
	}
	return host.Unreadable(causes)
}

func (c *ControlPlane) hops() ([]kubeversion.Release, error) {
	positions := make([]position, len(c.members))
	for i, m := range c.members {
		positions[i] = m.position()
	}
	return c.route.hops(positions)
}

func (c *ControlPlane) member(name string) *member {
	return c.members[slices.IndexFunc(c.members, func(m *member) bool { return m.Name == name })]
}

// Observe implements step.Step.
func (c *ControlPlane) Observe(ctx context.Context) (status step.Status, err error) {
	if err := inspect(ctx, c.members); err != nil {
		return status, err
	}
	for _, m := range c.members {
		switch _, shortfall := m.shortfall(); {
		case m.InFlight():
			status.Pending = append(status.Pending, "host "+m.Name+": its upgrade is not finished")
		case m.oldest() != c.route.target || m.newest() != c.route.target:
			status.Pending = append(status.Pending, fmt.Sprintf("host %s: runs %s, want %s", m.Name, m.oldest(), c.route.target))
		case shortfall != nil:
			status.Pending = append(status.Pending, fmt.Sprintf("host %s: %s", m.Name, shortfall))
		}
	}
	return status, nil
}

// Run implements step.Step.
func (c *ControlPlane) Run(ctx context.Context) error {
	err := c.clients.Leases.With(ctx, "the lease of the control plane", c.lease, c.run)
	if errors.Is(err, host.ErrUnreachable) {
		err = step.Conclude(err, "A host cannot be reached", host.BringBackOrExclude)
	}
	return step.WithHeld(err, "Cannot upgrade the control plane", c.held())
}

func (c *ControlPlane) run(ctx context.Context) error {
	progress.Phase(ctx, "inspecting")
	// A host's manifests say nothing while the kubeadm of an earlier apply is still at work on them.
	if err := parallel.Each(c.members, func(m *member) error {
		if err := m.Load(ctx); err != nil || !m.InFlight() {
			return err
		}
		patience := max(builtinTimeout, host.LongestTimeout(c.spec.Commands.byName()))
		return failure(m.Name, m.AwaitEarlierJob(progress.WithUnit(ctx, m.Name), patience))
	}); err != nil {
		return err
	}
	if err := inspect(ctx, c.members); err != nil {
		return err
	}
	hops, err := c.hops()
	for ; err == nil && len(hops) > 0; hops = hops[1:] {
		if err = c.newHop(hops).run(ctx); err == nil {
			err = inspect(ctx, c.members)
		}
	}
	if err != nil {
		return err
	}
	if err := parallel.Each(c.members, func(m *member) error {
		if m.serves() {
			return nil
		}
		return failure(m.Name, c.prove(progress.WithUnit(ctx, m.Name), m, c.route.target))
	}); err != nil {
		return err
	}
	return c.awaitProxy(ctx)
}

// Warnings implements step.Warner.
func (c *ControlPlane) Warnings() []step.Warning {
	if len(c.backups) == 0 {
		return c.warnings
	}
	return append(c.warnings, step.Warning{
		Summary: "The snapshots of etcd hold every Secret",
		Detail:  step.Lines(c.backups) + "\nThey are kept until you remove them.",
	})
}

func (c *ControlPlane) held() (held []string) {
	for _, m := range c.members {
		if m.InFlight() && c.spec.Commands.Leave != nil && !m.HasRejoined() {
			held = append(held, m.Name+" is out of service")
		} else if m.InFlight() {
			held = append(held, "the upgrade of "+m.Name+" is not finished")
		}
	}
	return held
}

func failure(name string, err error) error {
	return step.OfUnit("Host", name, "cannot be upgraded", err, "Mend the cause, then apply again. Nothing is rolled back: the guide says how to restore the snapshot of etcd.")
}
