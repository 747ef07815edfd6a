package hostrollout_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrollout"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// dieDuringFirstInstall stops the service on the last host while the first is upgraded.
func (b *bed) dieDuringFirstInstall() {
	b.hookInstall(b.Hosts[0], "HOME="+b.Hosts[2].Dir+" "+b.Hosts[2].Path("service")+" stop")
}

func TestAHostThatDiesMidRollStopsIt(t *testing.T) {
	for _, maxUnavailable := range []string{"1", "2"} {
		t.Run(maxUnavailable, func(t *testing.T) {
			b := newBed(t)
			b.spec.MaxUnavailable = maxUnavailable
			b.dieDuringFirstInstall()
			require.ErrorContains(t, b.run(), "The service is down on 1 host: host-c")
			assert.Equal(t, []string{wholeUpgrade, "prepare", "prepare, stop"}, b.calls())
		})
	}
}

// Six services share one host. When h2 is done, h1 is slow to answer: meanwhile h6, which has answered, dies and h3 finishes.
// Those answers let h4 start, and must not let h5 start too.
func TestEachStartHasAnswersOfItsOwn(t *testing.T) {
	b := newBed(t)
	b.spec.Hosts, b.spec.MaxUnavailable = map[string]host.Entry{}, "2"
	for _, name := range []string{"h1", "h2", "h3", "h4", "h5", "h6"} {
		b.spec.Hosts[name] = host.Entry{}
		require.NoError(t, os.WriteFile(b.Hosts[0].Path(name), []byte(configlab.OldVersion), 0o644))
	}
	b.spec.Commands = hostrollout.Commands{
		Version: &host.Spec{Run: `cat ~/"$UPGRADE_HOST" || exit
			[ ! -e ~/h2-installed ] || case $UPGRADE_HOST in
			h1) while grep -qs attempt ~/terraform-provider-upgrade/records/*; do sleep 0.05; done ;;
			h6) touch ~/h6-answered ;;
			esac`},
		Install: &host.Spec{Run: `await() { until [ -e ~/"$1" ]; do sleep 0.05; done; }
			case $UPGRADE_HOST in
			h2) await h3-begun; touch ~/h2-installed ;;
			h3) touch ~/h3-begun; await h6-answered; rm ~/h6 ;;
			esac
			echo "$UPGRADE_TARGET_VERSION" >~/"$UPGRADE_HOST"`},
	}
	shared, err := b.Connect(t)(b.Hosts[0].Name, host.Entry{Address: b.Hosts[0].Address})
	require.NoError(t, err)
	r, err := hostrollout.New(b.spec, hostrollout.Clients{
		Connect: func(string, host.Entry) (host.Host, error) { return shared, nil },
		Leases:  lease.NewKeeper(lease.DefaultDuration),
	})
	require.NoError(t, err)
	require.ErrorContains(t, r.Run(t.Context()), "The service is down on 1 host: h6")
	status, err := r.Observe(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"host h5: runs 1.0.0, want 2.0.0", "host h6: the service is down"}, status.Pending)
}

func TestAnUpgradedHostStaysInServiceWhenHealthFailsAndAnotherIsDown(t *testing.T) {
	b := newBed(t)
	b.spec.Health = &health.Spec{SuccessCount: 1, Deadline: step.Duration(2 * time.Second), Checks: map[string]health.CheckSpec{
		"last": {TCP: &health.TCP{Address: b.Hosts[2].IP + ":" + b.Port}},
	}}
	b.dieDuringFirstInstall()
	err := b.run()
	require.ErrorContains(t, err, "host-a stays in service")
	assert.NotContains(t, err.Error(), "host-a is out of service")
	assert.Equal(t, []string{wholeUpgrade, "prepare", "prepare, stop"}, b.calls())

	require.NoError(t, b.Hosts[2].Restart(t.Context(), configlab.OldVersion))
	b.calls()
	require.NoError(t, b.run())
	assert.Equal(t, []string{"rejoin", wholeUpgrade, wholeUpgrade}, b.calls())
}

func TestAMistypedExclusionIsPointedOut(t *testing.T) {
	b := newBed(t)
	b.spec.Exclude = host.Exclusions{"hostb": "under repair"}
	assert.Equal(t, "No host is named hostb: `exclude` names it, to no effect. The nearest name is host-b.", b.warnings()[0])
}

func TestAnErrorOfARecordNamesItsHost(t *testing.T) {
	for name, obstruct := range map[string]func(*bed){
		"at the lease": func(b *bed) {
			require.NoError(b.t, os.WriteFile(b.Hosts[1].Path("terraform-provider-upgrade"), nil, 0o644))
		},
		"mid-roll": func(b *bed) {
			records := b.Hosts[1].Path("terraform-provider-upgrade/records")
			b.hookInstall(b.Hosts[0], "mkdir "+records+"/.rollout-store-$(printf host-b | sha256sum | cut -c-16)")
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t)
			obstruct(b)
			failures := step.Failures(b.run(), "")
			require.Len(t, failures, 1)
			assert.Regexp(t, `(on|Host) host-b\b`, failures[0].Error())
		})
	}
}

func TestAHostThatDiesWhileAnotherLeavesKeepsThatOneRunning(t *testing.T) {
	b := newBed(t)
	b.spec.Commands.Leave.Run += "; HOME=" + b.Hosts[2].Dir + " " + b.Hosts[2].Path("service") + " stop"
	err := b.run()
	require.ErrorContains(t, err, "The service is down on 1 host: host-c")
	assert.NotContains(t, err.Error(), "Still held")
	assert.Equal(t, []string{"prepare, leave, rejoin", "prepare", "prepare, stop"}, b.calls())
}

func TestOutsideAWindowOnlyAHostThatThisApplyPutBackIsWithdrawn(t *testing.T) {
	b := newBed(t)
	unhealthy := b.Hosts[0].Path("unhealthy")
	b.spec.Health = &health.Spec{SuccessCount: 1, Deadline: step.Duration(time.Second), Checks: map[string]health.CheckSpec{
		"calls": {Command: &health.Command{Run: "test ! -e " + unhealthy}},
	}}
	b.hookInstall(b.Hosts[0], "touch "+unhealthy)
	require.ErrorContains(t, b.run(), "host-a is out of service")
	b.calls()

	b.spec.Windows, _ = windowlab.Closed()
	require.ErrorContains(t, b.run(), "host-a is out of service")
	assert.Equal(t, "rejoin, leave", b.calls()[0])

	// It is left in service when another is down, and then carries load.
	b.spec.Commands.Rejoin.Run += "; HOME=" + b.Hosts[2].Dir + " " + b.Hosts[2].Path("service") + " stop"
	require.ErrorContains(t, b.run(), "host-a stays in service")
	require.NoError(t, b.Hosts[2].Restart(t.Context(), configlab.OldVersion))
	b.spec.Commands.Rejoin.Run = "true"
	require.ErrorContains(t, b.run(), "that needs an open maintenance window")
}
