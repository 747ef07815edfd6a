package configdir

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/terraform-provider-upgrade/internal/configdir"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
)

// NewLock returns upgrade_config_dir_lock.
func NewLock() resource.Resource {
	return stepresource.New(stepresource.Definition[configdir.LockSpec, *configdir.Lock]{
		Name: "config_dir_lock",
		Description: "Checks that every host in `system.json` runs the expected version, then locks the directory, migrates it, unlocks it " +
			"and records the history. A migration that fails stays locked, and the next apply carries on. Destroy never unlocks. " +
			"See the [guide to config directories](../guides/config-directories.md).",
		Timeout:  6 * time.Hour,
		Inputs:   lockInputs(),
		Validate: configdir.LockSpec.Validate,
		Subject:  configdir.LockSpec.CleanPath,
		Identity: func(spec configdir.LockSpec) (map[string]string, error) {
			return map[string]string{"path": spec.CleanPath()}, nil
		},
		Build: func(_ context.Context, set *clients.Set, spec configdir.LockSpec) (*configdir.Lock, error) {
			return configdir.NewLock(spec, set.Host, set.Leases())
		},
		PreflightEveryPlan: true,
		Results:            stateOutputs(),
		Report: func(ctx context.Context, lock *configdir.Lock) (stepresource.Values, error) {
			return attrs.Encode(ctx, stateOutputs(), lock.Found.Status())
		},
	})
}

func lockInputs() attrs.Attributes {
	return withPlace(attrs.Attributes{
		"expected_version":    attrs.RequiredText("The version of the service that every host must run."),
		"exclude":             attrs.Exclude("A key is a name from `hosts` or from `system.json`, which keeps retired hosts for ever."),
		"maintenance_windows": attrs.Windows("Outside them, the directory is not locked. A migration that has begun is finished."),
		"skip_verification":   attrs.Flag("Migrate even while hosts run another version. Every plan warns of it. Defaults to false."),
		"migration": attrs.RequiredObject("Who migrates the directory. Set exactly one.", attrs.Attributes{
			"noobaa": attrs.Object("NooBaa 5.18 or later does, through `noobaa-cli upgrade start`.", attrs.Attributes{
				"cli":                        attrs.Text("The program's name or path. Defaults to `noobaa-cli`."),
				"custom_upgrade_scripts_dir": attrs.Text("A folder that replaces NooBaa's own scripts. It must hold a folder of scripts for the new layout, such as `1.0.0`."),
				"timeout":                    attrs.Duration("How long the migration may take. Defaults to `1h`."),
			}),
			"scripts": attrs.Object("The provider does, with your scripts.", attrs.Attributes{
				"dir":                attrs.RequiredText("A folder on the hosts, with a folder of executables for each version of the directory."),
				"config_dir_version": attrs.RequiredText("The version that the directory should have."),
				"initial_config_dir_version": attrs.Text("The version of a directory whose `system.json` gives none. " +
					"Setting it also lets the provider create that file. Without it, the file must exist, and the version is 0.0.0."),
				"version_command": attrs.Command("Prints the version that a host runs, for a service that does not write it in `system.json`. " +
					"It also runs during plan."),
				"timeout": attrs.Duration("How long each script may take. Defaults to `1h`."),
			}),
		}),
	})
}
