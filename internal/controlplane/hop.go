package controlplane

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// hop takes every host to one release. One host is in flight at a time, and nothing looks at the others meanwhile.
type hop struct {
	*ControlPlane
	to kubeversion.Release
	// ahead are this hop and those after it.
	ahead    []kubeversion.Release
	backedUp bool
}

func (c *ControlPlane) newHop(ahead []kubeversion.Release) *hop {
	return &hop{ControlPlane: c, to: ahead[0], ahead: ahead}
}

func (h *hop) run(ctx context.Context) error {
	roll := h.roll()
	roll.Choose = rollout.FirstAdmitted(func(name string, _ []string) string {
		// The work on a host that is in hand already has a gate of its own.
		if m := h.member(name); !m.InFlight() {
			return h.obstacle(ctx, m)
		}
		return ""
	})
	if h.spec.Health != nil {
		spec := *h.spec.Health
		spec.Deadline = cmp.Or(spec.Deadline, step.Duration(h.spec.hostTimeout()))
		monitor, err := health.NewMonitor(spec, h.clients.Health)
		if err != nil {
			return err
		}
		roll.Health = func(ctx context.Context) error { return monitor.Await(ctx, 0) }
	}
	progress.Phase(ctx, "upgrading to "+h.to.String())
	return roll.Run(ctx)
}

// roll is the hop as the scheduler sees it, going by what the hosts last said.
func (h *hop) roll() rollout.Roll {
	return rollout.Roll{
		Units: h.facts(),
		Look: func(ctx context.Context, _ []string) ([]rollout.Unit, error) {
			if err := inspect(ctx, h.members); err != nil {
				return nil, err
			}
			return h.facts(), nil
		},
		Noun: "host", Floor: len(h.members) - 1, BatchSize: 1, Patience: h.spec.hostTimeout(),
		CheckWindow: func(ctx context.Context) error { return h.spec.Windows.Check(ctx, host.Clock(h.members[0])) },
		Prepare:     h.prepare,
		Work: func(ctx context.Context, unit rollout.Unit) error {
			return failure(unit.Name, h.upgrade(ctx, h.member(unit.Name), unit.Progress))
		},
		Finish:   func(ctx context.Context, name string) error { return failure(name, h.member(name).Finish(ctx)) },
		Withdraw: func(ctx context.Context, name string) error { return h.withdraw(ctx, h.member(name)) },
	}
}

func (h *hop) facts() []rollout.Unit {
	units := make([]rollout.Unit, len(h.members))
	for i, m := range h.members {
		units[i] = m.facts(h.to)
	}
	return units
}

// prepare does all that can fail while nothing is disturbed.
func (h *hop) prepare(ctx context.Context, behind []string) error {
	progress.Phase(ctx, "checking the cluster")
	if err := poll.Await(ctx, h.spec.hostTimeout(), "the API server", func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
		defer cancel()
		_, err := h.checkCluster(ctx)
		return err
	}); err != nil {
		return err
	}
	if err := parallel.Each(behind, func(name string) error {
		ctx := progress.WithUnit(ctx, name)
		return failure(name, h.install(ctx, h.member(name)))
	}); err != nil {
		return err
	}
	// Each check starts a Job that has only 15 s, so they do not compete.
	for _, name := range behind {
		ctx := progress.WithUnit(ctx, name)
		if err := h.pullImages(ctx, h.member(name)); err != nil {
			return failure(name, err)
		}
		progress.Rest(ctx, "prepared")
	}
	return h.backUp(ctx, h.member(behind[0]))
}

// backUp saves etcd on one host, and on every host what it would need to run with that snapshot.
func (h *hop) backUp(ctx context.Context, keeper *member) error {
	if h.backedUp {
		return nil
	}
	moment := "before"
	if slices.ContainsFunc(h.members, func(m *member) bool {
		// kubeadm does not take etcd back when a later component fails.
		return m.InFlight() || !m.newest().Before(h.to) || m.etcdImage != keeper.etcdImage
	}) {
		moment = "during"
	}
	dir := path.Join(h.spec.backupDir(), strings.Join([]string{moment, h.to.String(), time.Now().UTC().Format("20060102T150405Z")}, "-"))
	if keeper.hasEtcd() {
		ctx := progress.WithUnit(ctx, keeper.Name)
		progress.Phase(ctx, "saving etcd")
		env, err := keeper.etcdEnv()
		if err == nil {
			env["BACKUP"] = dir
			err = keeper.Perform(ctx, "the snapshot", script("snapshot", env, builtinTimeout))
		}
		if err != nil {
			return step.OfUnit("Host", keeper.Name, "cannot save a snapshot of etcd", err, "Mend the cause, or choose another backup_dir, then apply again.")
		}
		h.backups = append(h.backups, fmt.Sprintf("%s:%s/snapshot.db", keeper.Name, dir))
		progress.Rest(ctx, "saved "+dir+"/snapshot.db")
	}
	h.backedUp = true
	return parallel.Each(h.members, func(m *member) error {
		return step.OfUnit("Host", m.Name, "cannot save its manifests",
			m.Perform(ctx, "the backup", script("manifests", map[string]string{"BACKUP": dir}, questionTimeout)), "Mend the cause, then apply again.")
	})
}
