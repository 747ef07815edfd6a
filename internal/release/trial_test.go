package release_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v4/pkg/release/common"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/release/helm"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// check gives the release a check named errors, which passes while the counter, less one for each probe, lasts.
func (b *bed) check() (passes *atomic.Int64) {
	passes = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if passes.Add(-1) < 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	b.t.Cleanup(server.Close)
	b.spec.Health = &health.Spec{
		Interval: step.Duration(20 * time.Millisecond),
		Checks:   map[string]health.CheckSpec{"errors": {HTTP: &health.HTTP{Endpoint: health.Endpoint{URL: server.URL}}}},
	}
	return passes
}

const plenty = 1 << 40

func TestARevisionThatFailsItsChecksIsRolledBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		passes              int64
		stableFor, deadline time.Duration
	}{
		"never well":       {deadline: time.Second},
		"well for a while": {passes: 10, stableFor: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, nil)
			b.apply()
			passes := b.check()
			b.apply()
			assert.Zero(t, passes.Load(), "an unchanged release is not on trial")

			passes.Store(c.passes)
			b.spec.Set["image.tag"], b.spec.StableFor, b.spec.Health.Deadline = "2", step.Duration(c.stableFor), step.Duration(c.deadline)
			err := b.run()
			requireFailure(t, err, "", "It was rolled back to revision 1")
			assert.Regexp(t, `errors.* 503`, err.Error())
			assert.Equal(t, []string{"1 superseded", "2 failed", "3 deployed"}, b.history())
			assert.Equal(t, "lab.invalid/upf:1", b.image())
			assert.Equal(t, "revision 3 has other values", b.pending())

			passes.Store(plenty)
			b.spec.StableFor, b.spec.Health.Deadline = step.Duration(200*time.Millisecond), 0
			b.apply()
			assert.Equal(t, []string{"1 superseded", "2 failed", "3 superseded", "4 deployed"}, b.history())
			assert.Empty(t, b.pending())
		})
	}
}

func TestAnInterruptedTrialIsNoPass(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	passes := b.check()
	passes.Store(plenty)
	b.spec.Set["image.tag"], b.spec.StableFor = "2", step.Duration(time.Hour)
	built, result := b.step(), make(chan error, 1)
	ctx, cancel := context.WithCancel(b.context())
	go func() { result <- built.Run(ctx) }()
	b.eventually(func() bool { return strings.Contains(b.progress.String(), "checking health") })
	cancel()
	require.ErrorIs(t, <-result, context.Canceled)
	assert.Equal(t, []string{"1 deployed", "2 pending-upgrade"}, b.history())

	passes.Store(10)
	requireFailure(t, b.run(), "", "It was rolled back to revision 1")
	assert.Equal(t, "lab.invalid/upf:1", b.image())
}

func TestAFirstInstallThatFailsItsChecksIsUninstalled(t *testing.T) {
	b := newBed(t, nil)
	passes := b.check()
	b.spec.Health.Deadline = step.Duration(time.Second)
	requireFailure(t, b.run(), "", "It was uninstalled")
	assert.False(t, b.hasDeployment())

	passes.Store(plenty)
	b.spec.Health.Deadline = 0
	b.apply()
	assert.Equal(t, []string{"1 deployed"}, b.history())
}

func TestAKillAfterTheGoodRevisionWasSupersededLeavesItToRollBackTo(t *testing.T) {
	b := newBed(t, nil)
	b.apply()
	b.interrupt()
	b.editFirstRevision(func(revision *helm.Revision) { revision.Info.Status = common.StatusSuperseded })
	b.breakPods()
	requireFailure(t, b.run(), "", "It was rolled back to revision 1")
}
