package released_test

import (
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
)

const (
	stateDir     = "var/lib/terraform-provider-upgrade"
	ovnBackupDir = "var/backups/ovn"
	readSettings = "ovs-vsctl get open . external_ids"
)

func TestOVN(t *testing.T) {
	eachMoment(t, "ovn", []moment{
		{name: "chassis-killed", killAt: "before job commands.chassis.install", skip: 1},
	}, func(c *chain) { newNetwork(c).test() })
}

func TestSlowOVN(t *testing.T) {
	lab.Slow(t)
	eachMoment(t, "ovn", []moment{
		atRest,
		{name: "backups-taken", killAt: "before job commands.central.install"},
		{name: "central-unproved", killAt: "after job commands.central.restart_northd"},
	}, func(c *chain) { newNetwork(c).test() })
}

// ovnHost is what a chain leaves on one host of a deployment.
type ovnHost struct {
	// Upgraded is true if its ovn-northd or ovn-controller runs the new version.
	Upgraded bool `json:"upgraded"`
	// Settings are a chassis's external_ids, as ovs-vsctl prints them.
	Settings string `json:"settings,omitempty"`
	Files    tree   `json:"files"`
}

// network is an OVN deployment.
type network struct {
	*chain
	lab *ovnlab.Lab
	ids identities
}

func newNetwork(c *chain) *network {
	n := &network{chain: c, lab: ovnlab.New(c.t, ovnlab.Spec{Central: 1, Chassis: 2})}
	logins := map[string]sshLogin{}
	for _, h := range n.hosts() {
		logins[h.Name] = c.route(h.SSHAddress, n.lab.SSH)
	}
	open(c, logins)
	central := n.on(n.lab.Central[0])
	n.ids = identities{"northbound.uuid": central.run("ovn-nbctl get NB_Global . _uuid"), "southbound.uuid": central.run("ovn-sbctl get SB_Global . _uuid")}
	// One chassis has values of its own for the provider to keep, and the other has none.
	n.on(n.lab.Chassis[1]).run("ovs-vsctl set open . external_ids:ovn-ofctrl-wait-before-clear=1234 external_ids:ovn-match-northd-version=false")
	return n
}

func (n *network) hosts() []*ovnlab.Host { return slices.Concat(n.lab.Central, n.lab.Chassis) }

func (n *network) on(h *ovnlab.Host) disk { return remoteDisk(n.t, n.lab.SSH, h.SSHAddress) }

func (n *network) test() {
	if recording() {
		n.record()
		return
	}
	own := n.capture()
	before := n.load()
	processes := n.finishedProcesses(before)
	require.NoError(n.t, n.lab.StartWitnesses(n.t.Context()))
	n.finish()

	n.assertPolicyKept()
	assert.Equal(n.t, processes, n.finishedProcesses(before))
	ungated, err := n.lab.Ungated(n.t.Context())
	require.NoError(n.t, err)
	assert.Empty(n.t, ungated)
	for name, after := range n.capture() {
		assert.True(n.t, after.Upgraded, name)
		assert.Equal(n.t, own[name].Settings, after.Settings, name)
		assert.NotContains(n.t, after.Files, stateDir+"/records/ovn.lease", name)
		for path, backup := range before[name].Files.below(ovnBackupDir) {
			assert.True(n.t, assert.ObjectsAreEqual(backup, after.Files[path]), "%s on %s has changed", path, name)
		}
		if before[name].Upgraded {
			assert.Len(n.t, after.Files.below(ovnBackupDir), len(before[name].Files.below(ovnBackupDir)), "no backup is taken again")
		}
	}
	assert.Contains(n.t, n.on(n.lab.Central[0]).run("cd "+ovnBackupDir+" && sha256sum --check *.sha256"), ": OK")
}

// finishedProcesses has the IDs of those that nothing is left to restart.
func (n *network) finishedProcesses(target map[string]ovnHost) map[string]string {
	ids := map[string]string{}
	for _, h := range n.hosts() {
		daemons := "ovs-vswitchd"
		if target[h.Name].Upgraded {
			daemons += " ovsdb-server ovn-controller"
		}
		ids[h.Name] = n.on(h).run("pidof " + daemons + " || true")
	}
	return ids
}

func (n *network) record() {
	n.apply("-var=release=" + ovnlab.OldVersion)
	n.golden.savePolicy(n.plannedPolicy())
	n.applyUntilMoment()
	save(n.chain, n.ids, n.capture())
}

func (n *network) capture() map[string]ovnHost {
	target := map[string]ovnHost{}
	for _, h := range n.hosts() {
		found, daemon := ovnHost{Files: n.on(h).read(stateDir, ovnBackupDir)}, "ovn-northd"
		if slices.Contains(n.lab.Chassis, h) {
			found.Settings, daemon = n.on(h).run(readSettings), "ovn-controller"
		}
		found.Upgraded = strings.Contains(n.on(h).run("ovn-appctl -t "+daemon+" version"), daemon+" "+ovnlab.NewVersion)
		target[h.Name] = found
	}
	return target
}

// load sets the gates before any host gets its packages, as the released provider did.
func (n *network) load() map[string]ovnHost {
	target := saved[map[string]ovnHost](n.chain, n.ids)
	for _, h := range n.lab.Chassis {
		n.on(h).run("ovs-vsctl set open . external_ids=" + shellescape.Quote(target[h.Name].Settings))
	}
	for _, h := range n.hosts() {
		if target[h.Name].Upgraded {
			n.on(h).run("DEBIAN_FRONTEND=noninteractive apt-get install --yes --only-upgrade ovn-central ovn-host")
		}
		n.on(h).write(target[h.Name].Files)
	}
	n.loadState(n.ids)
	return target
}
