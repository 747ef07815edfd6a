package ovn_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/windowlab"
	"terraform.local/terraform-provider-upgrade/internal/ovn"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

func TestARollKeepsToItsWindowsUntilItReachesCentral(t *testing.T) {
	b := newBed(t, ovnlab.Spec{Central: 1, Chassis: 2})
	hv1 := b.Chassis[0]
	closed, opens := windowlab.Closed()
	b.policy.Windows = closed
	before := b.settings(hv1)

	warnings := b.warnings()
	assert.Regexp(t, "No maintenance window is open: .*"+opens, warnings)
	assert.Contains(t, warnings, "OVN will be upgraded to 25.03.0: The gate is set on 2 chassis. Then the databases and northd restart on ctl1. "+
		"Then ovn-controller restarts on 2 chassis, with its flows kept. No host reboots.")
	preview, err := ovn.Chassis{Deployment: b.open()}.Preflight(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []step.Warning{{Summary: "2 chassis will be upgraded", Detail: "Order: hv1, hv2, one at a time.\n" +
		"Once central is upgraded, 2 chassis are frozen, and wait their turn 1 at a time. Traffic goes on, " +
		"but a new port on one stays down until then. A larger max_unavailable shortens that."}}, preview)

	err = b.gate().Run(t.Context())
	require.ErrorContains(t, err, window.Paused)
	require.ErrorContains(t, err, opens)
	assert.Equal(t, before, b.settings(hv1))

	b.policy.Windows = windowlab.Open()
	b.apply(b.gate())
	b.policy.Windows = closed
	err = b.central().Run(t.Context())
	require.ErrorContains(t, err, window.Paused)
	require.ErrorContains(t, err, "Still held: the version gate on hv1, hv2")

	// An install that failed has disturbed nothing.
	b.policy.Windows, b.policy.Commands.Central.Install = windowlab.Open(), &host.Spec{Run: "false"}
	require.ErrorContains(t, b.central().Run(t.Context()), "commands.central.install")
	b.policy.Windows, b.policy.Commands.Central.Install = closed, nil
	require.ErrorContains(t, b.central().Run(t.Context()), window.Paused)

	b.policy.Windows, b.policy.Commands.Central.RestartNorthd = windowlab.Open(), &host.Spec{Run: "false"}
	require.ErrorContains(t, b.central().Run(t.Context()), "commands.central.restart_northd")

	b.policy.Windows, b.policy.Commands.Central.RestartNorthd = closed, nil
	b.apply(b.gate(), b.central())
	assert.NotContains(t, b.warnings(), "No maintenance window is open")
	b.apply(b.gate(), b.chassis())
	assert.Equal(t, before, b.settings(hv1))
	assert.Empty(t, b.warnings())
}

func TestWithChassisFirstOnlyTheChassisInFlightIsFinishedOutsideAWindow(t *testing.T) {
	b := newBed(t, ovnlab.Spec{Central: 1, Chassis: 2})
	// An image that differs from the wanted one until its controller is restarted.
	b.policy.TargetVersion, b.policy.PackageVersion, b.policy.Order = ovnlab.OldVersion, "rebuilt", ovn.ChassisFirst
	image := ovn.PackageCommands{Install: &host.Spec{Run: "true"}, RunningPackage: &host.Spec{Run: "cat /image 2>/dev/null || echo original"}}
	b.policy.Commands.Central.PackageCommands = image
	b.policy.Commands.Chassis = ovn.ChassisCommands{PackageCommands: image, Restart: &host.Spec{Run: "false"}}
	b.apply(b.gate())
	require.ErrorContains(t, b.chassis().Run(t.Context()), "commands.chassis.restart")

	b.policy.Windows, _ = windowlab.Closed()
	b.policy.Commands.Chassis.Restart = &host.Spec{Run: "echo rebuilt >/image; systemctl restart ovn-controller"}
	b.apply(b.gate())
	err := b.chassis().Run(t.Context())
	require.ErrorContains(t, err, window.Paused)
	require.ErrorContains(t, err, "Still held: the upgrade's settings on hv1, hv2")
	assert.Equal(t, []string{"chassis hv2: ovn-controller is from original, want rebuilt"}, b.pending(b.chassis()))
}

func TestAControllerThatIsNotFrozenRestartsOnlyInAWindow(t *testing.T) {
	b := newBed(t, ovnlab.Spec{Central: 1, Chassis: 2})
	// Another build of the same release, which freezes no chassis. Central has it already.
	b.policy.TargetVersion, b.policy.PackageVersion = ovnlab.OldVersion, "rebuilt"
	image := ovn.PackageCommands{Install: &host.Spec{Run: "true"}, RunningPackage: &host.Spec{Run: "cat /image 2>/dev/null || echo original"}}
	b.run(b.Central[0], "echo rebuilt >/image")
	b.policy.Commands.Central.PackageCommands = image
	b.policy.Commands.Chassis = ovn.ChassisCommands{PackageCommands: image, Restart: &host.Spec{Run: "echo rebuilt >/image; systemctl restart ovn-controller"}}
	closed, _ := windowlab.Closed()

	for _, order := range []string{ovn.ChassisFirst, ovn.CentralFirst} {
		b.policy.Order, b.policy.Windows = order, windowlab.Open()
		b.apply(b.gate())
		b.policy.Windows = closed
		require.ErrorContains(t, b.chassis().Run(t.Context()), window.Paused, order)
		assert.Len(t, b.pending(b.chassis()), 2, order)
	}

	// A chassis whose install failed is begun, and its controller still runs.
	b.policy.Windows, b.policy.Commands.Chassis.Install = windowlab.Open(), &host.Spec{Run: "false"}
	require.ErrorContains(t, b.chassis().Run(t.Context()), "commands.chassis.install")
	b.policy.Windows, b.policy.Commands.Chassis.Install = closed, image.Install
	require.ErrorContains(t, b.chassis().Run(t.Context()), window.Paused)
	assert.Len(t, b.pending(b.chassis()), 2)
}
