package hostrollout_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

// clockedHost takes its time from ~/clock, if that exists, since the lab's hosts share one kernel.
type clockedHost struct{ host.Host }

func (h clockedHost) Run(ctx context.Context, command host.Command) (host.Result, error) {
	if strings.HasPrefix(command.Script, "date ") {
		command.Script += ` -d "$(cat ~/clock 2>/dev/null || echo now)"`
	}
	return h.Host.Run(ctx, command)
}

func withClocks(connect host.Connect) host.Connect {
	return func(name string, entry host.Entry) (host.Host, error) {
		h, err := connect(name, entry)
		return clockedHost{h}, err
	}
}

// warnings are those of a plan that passes.
func (b *bed) warnings() (all []string) {
	b.t.Helper()
	warnings, err := b.rollout().Preflight(b.t.Context())
	require.NoError(b.t, err)
	for _, warning := range warnings {
		all = append(all, warning.Summary+": "+warning.Detail)
	}
	return all
}

func TestARolloutKeepsToItsWindowsByTheHostsClock(t *testing.T) {
	b := newBed(t)
	const preview = "store will be upgraded to 2.0.0 on 3 hosts: Order: host-a, host-b, host-c: the first alone, then up to 2 at once.\n" +
		"From 1.0.0: host-a, host-b, host-c.\nEach gets the commands prepare, leave, stop, install, start, rejoin. None reboots, unless a command does that."
	var opens string
	b.spec.Windows, opens = windowlab.Closed()
	b.spec.MaxUnavailable = "2"
	b.calls()

	warnings := b.warnings()
	require.Len(t, warnings, 2)
	assert.Regexp(t, "^No maintenance window is open: .*"+opens, warnings[0])
	assert.Equal(t, preview, warnings[1])
	err := b.run()
	require.ErrorContains(t, err, window.Paused)
	require.ErrorContains(t, err, opens)
	assert.NotContains(t, err.Error(), "Still held")
	assert.Equal(t, []string{"", "", ""}, b.calls())

	// The window opens, and closes during the first install.
	require.NoError(t, os.WriteFile(b.Hosts[0].Path("clock"), []byte(opens), 0o644))
	b.hookInstall(b.Hosts[0], "rm clock")
	assert.Equal(t, []string{preview}, b.warnings())
	require.ErrorContains(t, b.run(), window.Paused)
	assert.Equal(t, []string{wholeUpgrade, "prepare", "prepare"}, b.calls())

	b.spec.Windows = windowlab.Open()
	require.NoError(t, b.run())
	assert.Equal(t, []string{"", wholeUpgrade, wholeUpgrade}, b.calls())

	b.spec.Windows, _ = windowlab.Closed()
	assert.Empty(t, b.warnings())
	require.NoError(t, b.run(), "with nothing to do, there is nothing to pause")
}

func TestOutsideAWindowAStoppedHostIsFinishedAndOneThatRunsIsLeft(t *testing.T) {
	b := newBed(t)
	b.spec.Exclude = host.Exclusions{"host-b": "for later", "host-c": "for later"}
	b.hookInstall(b.Hosts[0], "rm install-hook; false")
	require.Error(t, b.run())
	require.NoError(t, b.Hosts[0].Restart(t.Context(), configlab.OldVersion))
	b.spec.Windows, _ = windowlab.Closed()
	b.calls()

	assert.Contains(t, strings.Join(b.warnings(), "\n"), "No maintenance window is open")
	err := b.run()
	require.ErrorContains(t, err, window.Paused)
	require.ErrorContains(t, err, "Still held: host-a is out of service")
	assert.Equal(t, []string{"", "", ""}, b.calls())

	_, err = b.Hosts[0].Service(t.Context(), "stop")
	require.NoError(t, err)
	assert.NotContains(t, strings.Join(b.warnings(), "\n"), "No maintenance window is open")
	b.spec.Exclude = nil
	assert.Contains(t, strings.Join(b.warnings(), "\n"), "store will be upgraded to 2.0.0 on 3 hosts: Order: host-a (in flight), then host-b, host-c, one at a time.")
	b.calls()
	require.ErrorContains(t, b.run(), window.Paused)
	assert.Equal(t, []string{wholeUpgrade, "", ""}, b.calls())
}
