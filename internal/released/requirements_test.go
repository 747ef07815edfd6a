package released_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
)

const (
	requirementsDir = "etc/terraform-provider-upgrade"
	sysctlDropIn    = "etc/sysctl.d/zz-terraform-provider-upgrade.conf"
	// labSetting is a plain file that no kernel has, in a mount that only the lab's host sees.
	labSetting = "proc/sys/vm/lab_setting"
)

func TestSlowNodeRequirements(t *testing.T) {
	lab.Slow(t)
	eachMoment(t, "requirements", []moment{atRest, {name: "drop-in-failed", failing: sysctlDropIn}}, testRequirements)
}

// requirementsTarget adds the files of a node to its cluster.
type requirementsTarget struct {
	clusterTarget
	Files tree `json:"files"`
}

// requirementsSettings is var.lab.
type requirementsSettings struct {
	apiLogin
	Node sshLogin `json:"node"`
}

// testRequirements has a Debian host stand behind a simulated node.
func testRequirements(c *chain) {
	debian := ovnlab.New(c.t, ovnlab.Spec{Central: 1, Chassis: 1})
	address := debian.Central[0].SSHAddress
	node := remoteDisk(c.t, debian.SSH, address)
	node.run("mount -t tmpfs tmpfs proc/sys/vm && echo own >" + labSetting)
	cluster := newCluster(c)
	cluster.lab.NewPool(c.t, lab.PoolSpec{Name: poolName, Size: 1})
	open(c, requirementsSettings{cluster.login, c.route(address, debian.SSH)})
	ids := cluster.identities()

	if recording() {
		c.apply("-var=wanted=false")
		c.golden.savePolicy(c.plannedPolicy())
		if c.moment.failing != "" {
			node.run(`printf '#!/bin/sh\ncase $2 in /` + c.moment.failing + `) echo out-of-order >&2; exit 1 ;; esac\nexec /bin/mv "$@"\n' >usr/local/bin/mv && chmod +x usr/local/bin/mv`)
		}
		c.applyUntilMoment()
		save(c, ids, requirementsTarget{cluster.capture(), node.read(stateDir, requirementsDir, sysctlDropIn, sysctlDropIn+".new", labSetting)})
		return
	}

	target := saved[requirementsTarget](c, ids)
	cluster.load(target.clusterTarget)
	node.write(target.Files)
	c.loadState(ids)
	c.finish()
	c.assertPolicyKept()
	assert.Equal(c.t, "wanted", node.run("cat "+labSetting))
	assert.Contains(c.t, node.run("cat "+sysctlDropIn), "vm.lab_setting = wanted")
	assert.False(c.t, cluster.marks()[firstNode].Cordoned)
	if !c.moment.halfDone() {
		assert.Equal(c.t, target.Files, node.read(stateDir, requirementsDir, sysctlDropIn, labSetting), "no command has changed the node")
	}

	// Only what the released provider wrote says that there is something to withdraw, and which value to put back.
	c.apply("-var=wanted=false")
	assert.Equal(c.t, "own", node.run("cat "+labSetting))
	assert.Empty(c.t, node.read(requirementsDir, sysctlDropIn))
}
