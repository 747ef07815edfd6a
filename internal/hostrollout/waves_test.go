package hostrollout_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestHostsSoakPauseAndAreTakenBack(t *testing.T) {
	b := newBed(t)
	unhealthy := filepath.Join(t.TempDir(), "unhealthy")
	b.spec.Health = &health.Spec{Interval: step.Duration(20 * time.Millisecond), Checks: map[string]health.CheckSpec{
		"calls": {Command: &health.Command{Run: "test ! -e " + unhealthy}},
	}}
	b.spec.Staging = rollout.Staging{Waves: []rollout.Wave{{Name: "first", Size: "1", StableFor: step.Duration(time.Hour)}}, PauseAfter: "first"}
	const change = "leave, stop, install 2.0.0, start, rejoin"

	lapsing := progress.WithHandlers(t.Context(), progress.Handler(func(_ context.Context, event progress.Event) {
		if event.Unit == "wave first" && event.WaitingFor != "" {
			assert.NoError(t, os.WriteFile(unhealthy, nil, 0o600))
		}
	}))
	require.ErrorContains(t, b.rollout().Run(lapsing), "Wave first did not stay healthy for 1h0m0s")
	assert.Equal(t, []string{"prepare, " + change, "prepare", "prepare"}, b.calls())

	require.NoError(t, os.Remove(unhealthy))
	b.spec.Waves[0].StableFor = step.Duration(100 * time.Millisecond)
	pause := step.Failures(b.run(), "")[0]
	require.Equal(t, rollout.PausedForApproval, pause.Summary)
	assert.Equal(t, []string{"", "", ""}, b.calls())

	b.spec.TargetVersion, b.spec.AllowDowngrade = configlab.OldVersion, true
	warnings, err := b.rollout().Preflight(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "store will be downgraded to 1.0.0 on 1 host", warnings[0].Summary)
	assert.Contains(t, warnings[0].Detail, "From 2.0.0: host-a.\nEach gets the commands prepare, leave, stop, install, start, rejoin.")
	require.NoError(t, b.run())
	b.calls()

	b.spec.TargetVersion = configlab.NewVersion
	require.Equal(t, "paused", step.Outcome(b.run()))
	b.calls()
	b.spec.Approved = pause.Objects[0]
	require.NoError(t, b.run())
	assert.Equal(t, []string{"", change, change}, b.calls())
	assert.Empty(t, b.pending())
}
