package ovn

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Clients are a deployment's ways to the outside.
type Clients struct {
	Host   func(name, address string) host.Host
	Leases *lease.Keeper
	Health health.Dependencies
}

// Deployment is a live OVN, with the policy that it should meet.
type Deployment struct {
	policy  Policy
	clients Clients
	// central and chassis are the hosts that are not excluded, in order.
	central, chassis []machine
	record           hostrecord.Record[record]

	// preferred is the index of the central host that last answered.
	preferred atomic.Int64
	acks      acks
}

// machine is a host in one role.
type machine struct {
	name string
	ctl.Site
}

// Open reads a `deployment` string. It connects to nothing.
func Open(encoded string, clients Clients) (*Deployment, error) {
	policy, err := Decode(encoded)
	if err != nil {
		return nil, err
	}
	return open(policy, clients), nil
}

func open(policy Policy, clients Clients) *Deployment {
	machines := func(hosts map[string]Address) (all []machine) {
		for _, name := range host.Included(hosts, policy.Exclude) {
			all = append(all, machine{name, ctl.Site{Host: clients.Host(name, hosts[name].Address), Components: policy.Components, TLS: policy.TLS}})
		}
		return all
	}
	d := &Deployment{policy: policy, clients: clients, central: machines(policy.Central), chassis: machines(policy.Chassis)}
	d.record = hostrecord.Record[record]{Name: recordName, Format: recordFormat}
	for _, m := range d.central {
		d.record.Replicas = append(d.record.Replicas, host.Named{Name: m.name, Host: m.Host})
	}
	return d
}

// exclusively runs work on a new observation, as the deployment's one writer.
func (d *Deployment) exclusively(ctx context.Context, work func(context.Context, *observation) error) error {
	err := d.clients.Leases.With(ctx, "the lease on "+d.central[0].name, d.record.Lease(), func(ctx context.Context) error {
		progress.Phase(ctx, "inspecting")
		return work(ctx, d.observeAll(ctx))
	})
	if errors.Is(err, host.ErrUnreachable) {
		return step.Conclude(err, "A host cannot be reached", host.BringBackOrExclude)
	}
	return err
}

// throughCentral works with the databases through the first central host on which that succeeds.
func (d *Deployment) throughCentral(ctx context.Context, work func(ctl.Site) error) error {
	var failures []error
	first := int(d.preferred.Load())
	for i := range d.central {
		index := (first + i) % len(d.central)
		err := work(d.central[index].Site)
		if err == nil {
			d.preferred.Store(int64(index))
			return nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", d.central[index].name, err))
		if ctx.Err() != nil {
			d.preferred.Store(int64(index + 1))
			break
		}
	}
	return errors.Join(failures...)
}

// await repeats a probe until it passes, for at most host_timeout.
func (d *Deployment) await(ctx context.Context, what string, probe func(context.Context) error) error {
	return poll.Await(ctx, d.policy.hostTimeout(), what, probe)
}
