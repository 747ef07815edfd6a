package hostrollout_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/acctest"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

func TestDeniedAccessFailsAPlanWithWorkToDo(t *testing.T) {
	server, stranger := sshd.Start(t, sshd.Options{Sudoers: "ops ALL=(ALL) ALL"}), sshd.NewKey()
	require.NoError(t, os.Chmod(server.Dir, 0o777), "ops keeps its records there")
	plan := func(key, hostKey string, sudo, skip bool, says ...string) resource.TestStep {
		step := resource.TestStep{PlanOnly: true, ExpectNonEmptyPlan: true, Config: fmt.Sprintf(`
			provider "upgrade" {
				ssh                   = { user = "ops", private_key = %q, host_key = %q, sudo = %t }
				skip_permission_check = %t
			}
			resource "upgrade_host_rollout" "store" {
				name           = "store"
				hosts          = { w1 = { address = %q } }
				target_version = "2.0.0"
				commands       = { version = { run = "echo 1.0.0" }, install = { run = "true" } }
			}`, key, hostKey, sudo, skip, server.Address)}
		if says != nil {
			step.ExpectError = acctest.Says(says...)
		}
		return step
	}
	finished := func(step resource.TestStep) resource.TestStep {
		step.Config = strings.Replace(step.Config, "echo 1.0.0", "echo 2.0.0", 1)
		return step
	}
	key, hostKey := server.ClientKey.Private, server.HostKeys["ed25519"]
	acctest.Run(t, resource.TestCase{Steps: []resource.TestStep{
		plan(key, stranger.Public, false, false, "has changed"),
		plan(stranger.Private, hostKey, false, false, "it refused user"),
		plan(key, hostKey, true, false, "a password is required"),
		plan(key, hostKey, true, true),
		{Config: finished(plan(key, hostKey, false, false)).Config},
		finished(plan(stranger.Private, hostKey, false, false)),
		plan(stranger.Private, hostKey, false, false, "it refused user"),
	}})
}
