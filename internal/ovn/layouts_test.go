package ovn_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
	"terraform.local/terraform-provider-upgrade/internal/ovn"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// The controllers know only the relays, as under Kolla.
func TestSlowRelaysAreAwaitedAndNoPacketIsLost(t *testing.T) {
	lab.Slow(t)
	b := newBed(t, ovnlab.Spec{Central: 3, Chassis: 2})
	var sources, relays []string
	for _, h := range b.Central {
		sources, relays = append(sources, "tcp:"+h.IP+":6642"), append(relays, "tcp:"+h.IP+":16641")
	}
	for _, h := range b.Central {
		b.run(h, `printf '[Service]\nExecStart=ovsdb-server --remote=ptcp:16641:`+h.IP+` --unixctl=/run/ovn/ovnsb_db_relay_1.ctl `+
			`relay:OVN_Southbound:`+strings.Join(sources, ",")+`\n' >/etc/systemd/system/relay.service; systemctl start relay`)
	}
	for _, h := range b.Central {
		b.run(h, "timeout 120 sh -c 'until ovsdb-client get-schema-version tcp:"+h.IP+":16641 OVN_Southbound; do sleep 0.2; done'")
	}
	for _, h := range b.Chassis {
		b.run(h, `ovs-vsctl set open . external_ids:ovn-remote='"`+strings.Join(relays, ",")+`"'`)
	}
	b.nb("--wait=hv sync")
	assert.Contains(t, b.warnings(), "a wait for 3 southbound relays")
	plan, err := ovn.Chassis{Deployment: b.open()}.Preflight(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan[0].Detail, "2 chassis are frozen, and wait their turn 1 at a time")

	traffic, err := b.StartTraffic(t.Context())
	require.NoError(t, err)
	b.apply(b.gate())
	b.policy.Commands.Central.RestartDatabases, b.policy.HostTimeout = &host.Spec{Run: "systemctl stop relay"}, step.Duration(10*time.Second)
	for range 2 {
		require.ErrorContains(t, b.central().Run(t.Context()), "waiting for the relay at /var/run/ovn/ovnsb_db_relay_1.ctl to serve")
	}
	b.policy.Commands.Central.RestartDatabases.Run = "systemctl restart ovn-ovsdb-server-nb ovn-ovsdb-server-sb relay"
	b.policy.HostTimeout = step.Duration(time.Minute)
	b.apply(b.central(), b.chassis())
	report := traffic.Stop()
	t.Log(report)
	assert.Positive(t, report.Pings)
	assert.Empty(t, report.FirstFailures)
	assert.Regexp(t, `the longest freeze was [1-9]\w+, on hv2`, b.events.String())
	assert.Contains(t, b.run(b.Chassis[0], "ss -Htn state established"), ":16641")
}

// The host gets a unit like that of OVN's RPMs, which runs northd and both databases. A copy of sleep stands in for ovn-ic.
func TestOneUnitForAllOfCentralRestartsEachPartOnce(t *testing.T) {
	b := newBed(t, ovnlab.Spec{Central: 1, Chassis: 1})
	h := b.Central[0]
	b.run(h, `set -e; systemctl stop ovn-central ovn-northd ovn-ovsdb-server-nb ovn-ovsdb-server-sb
		cat >/etc/systemd/system/ovn-northd.service <<-'EOF'
		[Service]
		Type=oneshot
		RemainAfterExit=yes
		EnvironmentFile=/etc/default/ovn-central
		ExecStart=/usr/share/ovn/scripts/ovn-ctl \
		    start_northd $OVN_CTL_OPTS
		ExecStop=/usr/share/ovn/scripts/ovn-ctl stop_northd $OVN_CTL_OPTS
		EOF
		systemctl daemon-reload; systemctl start ovn-northd
		cp /usr/bin/sleep /usr/local/bin/ovn-ic; systemd-run --unit=ovn-ic -p Type=exec /usr/local/bin/ovn-ic 1d
		cp --remove-destination /usr/bin/sleep /usr/local/bin/ovn-ic`)
	pid := func(daemon string) string { return b.run(h, "cat /run/ovn/"+daemon+".pid") }
	northd, database := pid("ovn-northd"), pid("ovnsb_db")

	b.policy.Commands.Central.RestartNorthd = &host.Spec{Run: "false"}
	b.apply(b.gate())
	require.ErrorContains(t, b.central().Run(t.Context()), "commands.central.restart_northd")
	assert.Equal(t, northd, pid("ovn-northd"))
	assert.NotEqual(t, database, pid("ovnsb_db"))

	database, b.policy.Commands.Central.RestartNorthd = pid("ovnsb_db"), nil
	b.apply(b.gate(), b.central())
	assert.NotEqual(t, northd, pid("ovn-northd"))
	assert.Equal(t, database, pid("ovnsb_db"))
	assert.Equal(t, "/usr/local/bin/ovn-ic", b.run(h, "readlink /proc/$(pidof ovn-ic)/exe"))
}

// Scripts stand in for rpm and dnf.
func TestDnfLeavesTheControllersPackageToTheChassisStep(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	for name, script := range map[string]string{
		"ovn-northd": "", "ovn-controller": "",
		"dnf": `case $* in *repoquery*) echo 25.03.0-1 ;; *) echo "$*" ;; esac`,
		"rpm": `case $* in *--all*) printf 'source %s\n' ovn ovn-central ovn-host ;; *SOURCERPM*) echo source ;; *VERSION*) echo 24.03.0-1 ;;
			*/ovn-northd) echo ovn-central ;; */ovn-controller) echo ovn-host ;; esac`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o755))
	}
	for role, installs := range map[string]bool{"central": false, "chassis": true} {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", ". ./packages.sh; dnf_install "+role)
		cmd.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "UPGRADE_TARGET_VERSION=25.03.0"}
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		assert.Contains(t, string(output), " ovn-25.03.0-1 ovn-central-25.03.0-1")
		assert.Equal(t, installs, strings.Contains(string(output), "ovn-host"), role)
	}
}
