package resilience_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

const (
	safeOrder   = "create empty verify destroy"
	createFirst = "lifecycle { create_before_destroy = true }"
)

// keyed makes the image the key of the group, and what keep goes by. So a revert makes no further group.
func (c *cloud) keyed() {
	c.edit("triggers_replace = [var.image]", "for_each = toset([var.image])",
		"terraform_data.group.id", "terraform_data.group[var.image].id", "{ id = local.group }", "{ image = var.image }")
}

// startUnchained gives the step no receipt of the strategy, so that after a revert only a refresh can make it run.
func (c *cloud) startUnchained() {
	c.keyed()
	c.edit(", upgrade_nodepool_strategy.pool.receipt]", "]")
	c.start()
}

// failHalfway leaves one pod on the first group, and one on the second.
func (c *cloud) failHalfway() (mend func()) {
	mend = c.fault(c.pool.Name + "-2")
	c.fails("b", "cannot be emptied")
	return mend
}

var wirings = map[string]func(*testing.T, *cloud){
	"steps that refer to the group": func(_ *testing.T, c *cloud) {
		c.start()
		c.succeeds("b", safeOrder)
	},
	"a step that fails twice": func(_ *testing.T, c *cloud) {
		c.start()
		c.failHalfway()()
		mend := c.fault("health")
		c.fails("b", "well")
		mend()
		c.succeeds("b", "verify destroy")
	},
	"a key that changes": func(_ *testing.T, c *cloud) {
		c.keyed()
		c.start()
		c.succeeds("b", safeOrder)
	},
	"a group in a module": func(_ *testing.T, c *cloud) {
		group := "resource \"terraform_data\" \"group\" {\n  triggers_replace = [var.image]\n  " + createFirst + "\n}\n"
		c.write("group/main.tf", group+"variable \"image\" {}\noutput \"id\" { value = terraform_data.group.id }\n")
		c.edit(group, "module \"group\" {\nsource = \"./group\"\nimage = var.image\n}\n", "terraform_data.group.id", "module.group.id")
		c.run("init")
		c.start()
		c.succeeds("b", safeOrder)
	},
	"steps that are new in that apply": func(_ *testing.T, c *cloud) {
		whole := c.configuration()
		c.write("main.tf", whole[:strings.LastIndex(whole, "# The steps.")])
		c.start()
		c.write("main.tf", whole)
		c.succeeds("b", safeOrder)
	},
	"one of two new groups that fails": func(_ *testing.T, c *cloud) {
		c.write("second.tf", `resource "terraform_data" "second" {
			triggers_replace = [var.image]
			provisioner "local-exec" { command = "test ! -e fault-second" }
			`+createFirst+"\n}\n")
		c.edit("[local.group]", "[local.group, terraform_data.second.id]")
		c.start()
		mend := c.fault("second")
		c.fails("b", "local-exec")
		mend()
		c.succeeds("b", "empty verify destroy")
	},
	"create_before_destroy on the step alone": func(_ *testing.T, c *cloud) {
		c.edit(createFirst, "", "min_nodes = 2", "min_nodes = 2\n"+createFirst)
		c.start()
		c.succeeds("b", safeOrder)
	},

	"unsafe: no create_before_destroy": func(t *testing.T, c *cloud) {
		c.edit(createFirst, "")
		c.start()
		c.destroysPods("b")
		assert.Contains(t, c.output, "marks their group +/-")
		assert.Contains(t, c.output, "were gone before this step had finished")
	},
	"unsafe: create_before_destroy that comes as a key goes": func(_ *testing.T, c *cloud) {
		c.keyed()
		whole := c.configuration()
		c.edit(createFirst, "")
		c.start()
		c.write("main.tf", whole)
		c.destroysPods("b")
	},
	"unsafe: steps that take a variable": func(t *testing.T, c *cloud) {
		c.edit("terraform_data.group.id", "var.image", "{ id = local.group }", "{ image = var.image }")
		c.start()
		_ = c.apply("b") // The step may fail on nodes that go from under it.
		require.Contains(t, c.order, "destroy")
		assert.NotEqual(t, safeOrder, strings.Join(c.order, " "))
		assert.Contains(t, c.output, "With a variable in its place")
	},
	"unsafe: -target on the group": func(_ *testing.T, c *cloud) {
		c.start()
		c.destroysPods("b", "-target=terraform_data.group")
	},
	"unsafe: a revert with no refresh": func(_ *testing.T, c *cloud) {
		c.startUnchained()
		c.failHalfway()
		c.destroysPods("a", "-refresh=false")
	},

	"a revert to the step's own state": func(_ *testing.T, c *cloud) {
		c.startUnchained()
		c.failHalfway()
		c.succeeds("a", "empty verify destroy")
	},
	"a revert that makes a third group": func(_ *testing.T, c *cloud) {
		c.start()
		c.failHalfway()()
		c.succeeds("a", safeOrder+" destroy")
	},
	"a revert with lost state": func(_ *testing.T, c *cloud) {
		c.start()
		c.failHalfway()()
		c.run("state", "rm", "upgrade_nodepool_strategy.pool", "upgrade_nodepool_replace.pool", "upgrade_verification.pool")
		c.succeeds("a", safeOrder+" destroy")
	},
	"a revert in which keep matches two groups": func(_ *testing.T, c *cloud) {
		c.edit("{ id = local.group }", "{ image = var.image }")
		c.start()
		c.failHalfway()()
		c.fails("a", "Keep seems to match two groups")
		c.edit("{ image = var.image }", "{ id = local.group }")
		c.succeeds("a", "empty verify destroy destroy")
	},
}

func tryWiring(t *testing.T, cli workspace.CLI, name string) {
	t.Helper()
	t.Run(string(cli)+"/"+name, func(t *testing.T) {
		t.Parallel()
		wirings[name](t, newCloud(t, cli))
	})
}

func TestSampleOfWirings(t *testing.T) {
	t.Parallel()
	tryWiring(t, workspace.Terraform, "a revert to the step's own state")
	tryWiring(t, workspace.OpenTofu, "a revert with lost state")
	tryWiring(t, workspace.Terraform, "a revert in which keep matches two groups")
	tryWiring(t, workspace.OpenTofu, "unsafe: no create_before_destroy")
}

func TestSlowEveryWiringOfAGroup(t *testing.T) {
	slow(t)
	for name := range wirings {
		tryWiring(t, workspace.Terraform, name)
		tryWiring(t, workspace.OpenTofu, name)
	}
}
