package controlplane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// upgrade takes one host from wherever it is to the hop's release, and back into service.
func (h *hop) upgrade(ctx context.Context, m *member, from rollout.Progress) error {
	if from == rollout.Begun {
		if err := h.prepareAgain(ctx, m); err != nil {
			return err
		}
	}
	if from != rollout.OnTrial {
		if err := h.replace(ctx, m); err != nil {
			return err
		}
	}
	if err := h.prove(ctx, m, h.to); err != nil {
		if ctx.Err() == nil {
			return errors.Join(err, h.startOver(ctx, m))
		}
		return err
	}
	if err := h.perform(ctx, m, "rejoin", "rejoining"); err != nil {
		return err
	}
	return m.NoteRejoined(ctx)
}

// startOver has the next apply run kubeadm again, since the remedy may be a patch.
func (h *hop) startOver(ctx context.Context, m *member) error {
	m.Mark.Ran = ""
	return m.BeginAttempt(ctx)
}

// withdraw leaves an only host in service, where a bad API server is better than none.
func (h *hop) withdraw(ctx context.Context, m *member) error {
	if err := h.startOver(ctx, m); err != nil || len(h.members) == 1 {
		return err
	}
	return h.perform(ctx, m, "leave", "leaving")
}

// prepareAgain is for a host that an earlier apply began. Its snapshot may be days old, and is all there is if the host is down.
func (h *hop) prepareAgain(ctx context.Context, m *member) error {
	if err := h.install(ctx, m); err != nil || !m.serves() || !m.oldest().Before(h.to) {
		return err
	}
	return h.backUp(ctx, m)
}

// replace runs kubeadm on a host that has left.
func (h *hop) replace(ctx context.Context, m *member) error {
	untouched := !m.InFlight()
	// Otherwise the earlier attempt goes on, with any run of kubeadm that it finished.
	if untouched || m.HasRejoined() || m.Mark.Hop != h.to.String() || m.oldest().Before(h.to) {
		m.Mark.Hop, m.Mark.Ran = h.to.String(), ""
		if err := m.BeginAttempt(ctx); err != nil {
			return err
		}
	}
	if err := h.perform(ctx, m, "leave", "leaving"); err != nil {
		return err
	}
	// Leaving may have taken so long that another member has died.
	if err := poll.Await(ctx, h.spec.hostTimeout(), "etcd to be able to spare it", func(ctx context.Context) error {
		if obstacle := h.etcdObstacle(ctx, m); obstacle != "" {
			return errors.New("that needs " + obstacle)
		}
		return nil
	}); err != nil {
		if untouched && ctx.Err() == nil {
			return errors.Join(err, h.putBack(ctx, m))
		}
		return err
	}
	if err := h.runKubeadm(ctx, m); err != nil {
		return err
	}
	m.Mark.Ran = h.to.String()
	return m.Save(ctx)
}

// putBack returns a host to service as it was.
func (h *hop) putBack(ctx context.Context, m *member) error {
	if err := h.perform(ctx, m, "rejoin", "rejoining"); err != nil {
		return err
	}
	return m.Finish(ctx)
}

func (h *hop) runKubeadm(ctx context.Context, m *member) error {
	name, command := "kubeadm", script("upgrade", h.env(m), builtinTimeout, slices.Concat(h.spec.patchFlags(), h.spec.ignoreFlags())...)
	if own := h.spec.Commands.Upgrade; own != nil {
		name, command = "commands.upgrade", own.Command(h.env(m))
	}
	progress.Phase(ctx, "running kubeadm")
	started, err := host.Clock(m)(ctx)
	if err != nil {
		return err
	}
	lastLog := followLog(ctx, m, started)
	err = m.PerformOnce(ctx, "upgrade", command)
	if log := lastLog(); err != nil {
		return withLog(fmt.Errorf("%s: %w", name, err), log)
	}
	return nil
}

// followLog keeps the end of the log of the component that was replaced last. When
// kubeadm gives up on one it puts the old one back, and the kubelet removes that log.
func followLog(ctx context.Context, h host.Host, since time.Time) (stop func() string) {
	ctx, cancel := context.WithCancel(ctx)
	last := make(chan string)
	go func() {
		var log string
		for ticks := time.Tick(5 * time.Second); ; {
			select {
			case <-ctx.Done():
				last <- log
				return
			case <-ticks:
				if now := readLog(ctx, h, map[string]string{"SINCE": strconv.FormatInt(since.Unix(), 10)}); now != "" {
					log = now
				}
			}
		}
	}()
	return func() string {
		cancel()
		return <-last
	}
}

// readLog gives nothing for a log that cannot be read, since it only adds to another error.
func readLog(ctx context.Context, h host.Host, env map[string]string) string {
	log, _ := host.Output(ctx, h, script("log", env, questionTimeout))
	return log
}

func withLog(err error, log string) error {
	if log == "" || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%w\n%s", err, log)
}

// prove goes by what each component runs. kubeadm can succeed and have changed nothing.
func (c *ControlPlane) prove(ctx context.Context, m *member, release kubeversion.Release) error {
	progress.Phase(ctx, "checking its components")
	var component string
	err := poll.Await(ctx, c.spec.hostTimeout(), "its components to serve "+release.String(), func(ctx context.Context) error {
		seen, err := sight(ctx, m)
		if err != nil {
			return err
		}
		if m.sighting = seen; seen.oldest().Before(release) {
			return stillBehind(seen, release)
		}
		component, err = seen.shortfall()
		return err
	})
	if err == nil || component == "" {
		return err
	}
	return withLog(err, readLog(ctx, m, map[string]string{"COMPONENT": component}))
}

func stillBehind(seen sighting, release kubeversion.Release) error {
	component := versioned[slices.Index(seen.declared, seen.oldest())]
	return &step.Failure{
		Summary: "Its upgrade changed nothing",
		Cause:   fmt.Errorf("the manifest of %s still has %s, and not %s", component, seen.oldest(), release),
		Remedy:  "Look for a patch that sets the image, or correct commands.upgrade, then apply again.",
	}
}

func (h *hop) install(ctx context.Context, m *member) error {
	if h.spec.Commands.Install != nil {
		return h.perform(ctx, m, "install", "installing kubeadm")
	}
	progress.Phase(ctx, "installing kubeadm")
	if err := m.Perform(ctx, "install", installation(h.ahead)); err != nil {
		return fmt.Errorf("installing kubeadm: %w", err)
	}
	return nil
}

// pullImages runs kubeadm's own checks, which end with that, before the host leaves.
func (h *hop) pullImages(ctx context.Context, m *member) error {
	if h.spec.Commands.Upgrade != nil {
		return nil
	}
	progress.Phase(ctx, "pulling images")
	env := h.env(m)
	env["PATCHES"] = strings.TrimSpace(h.spec.Kubeadm.Patches)
	if err := m.Perform(ctx, "the checks", script("prepare", env, builtinTimeout, h.spec.ignoreFlags()...)); err != nil {
		return fmt.Errorf("kubeadm's checks: %w", err)
	}
	return nil
}

// perform runs one of the user's commands, if it is set.
func (h *hop) perform(ctx context.Context, m *member, name, phase string) error {
	command := h.spec.Commands.byName()[name]
	if command == nil {
		return nil
	}
	progress.Phase(ctx, phase)
	if err := m.Perform(ctx, name, command.Command(h.env(m))); err != nil {
		return fmt.Errorf("commands.%s: %w", name, err)
	}
	return nil
}

// env is the same for all commands of an attempt, which the identity of their jobs depends on.
func (h *hop) env(m *member) map[string]string {
	first := !slices.ContainsFunc(h.members, func(other *member) bool { return other != m && !other.oldest().Before(h.to) })
	return map[string]string{"UPGRADE_HOST": m.Name, "UPGRADE_TARGET_VERSION": h.to.String(), "UPGRADE_FIRST_HOST": strconv.FormatBool(first)}
}
