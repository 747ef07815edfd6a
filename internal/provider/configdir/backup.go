// Package configdir is the two upgrade_config_dir_* resources, and the data source.
package configdir

import (
	"context"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform.local/terraform-provider-upgrade/internal/configdir"
	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
)

// NewBackup returns upgrade_config_dir_backup.
func NewBackup() resource.Resource {
	results := attrs.Attributes{
		"host":   attrs.TextOutput("The host that has the archive."),
		"file":   attrs.TextOutput("The archive's path."),
		"sha256": attrs.TextOutput("The archive's checksum."),
	}
	return stepresource.New(stepresource.Definition[configdir.BackupSpec, *configdir.Backup]{
		Name: "config_dir_backup",
		Description: "Takes a tar.gz of a config directory on the first host, once for each `name` and again after a restore, and verifies it by reading it back. " +
			"It never overwrites an archive. Destroy keeps the archive. See the [guide to config directories](../guides/config-directories.md).",
		Timeout: 2 * time.Hour,
		Inputs: withPlace(attrs.Attributes{
			"name":            attrs.RequiredText("Names the archive, `NAME.tar.gz`. Put the version in it, so that each upgrade takes its own."),
			"exclude":         attrs.Exclude("No archive is taken or looked for there."),
			"backup_dir":      attrs.RequiredText("The directory for the archive, outside the config directory. It is created if need be."),
			"archive_command": attrs.Command("Replaces the archiver. It must write a tar.gz of `UPGRADE_CONFIG_DIR` at `UPGRADE_ARCHIVE`."),
		}),
		Validate: configdir.BackupSpec.Validate,
		Subject:  func(spec configdir.BackupSpec) string { return spec.Name },
		Build: func(_ context.Context, set *clients.Set, spec configdir.BackupSpec) (*configdir.Backup, error) {
			return configdir.NewBackup(spec, set.Host)
		},
		PreflightEveryPlan: true,
		Results:            results,
		Report: func(ctx context.Context, backup *configdir.Backup) (stepresource.Values, error) {
			return attrs.Encode(ctx, results, backup.Found)
		},
	})
}

func withPlace(inputs attrs.Attributes) attrs.Attributes {
	maps.Copy(inputs, attrs.Attributes{
		"hosts": attrs.Hosts("The hosts that share the directory, by name."),
		"path":  attrs.RequiredText("The config directory. If it holds a file named `config_dir_redirect`, the directory that this names is used."),
	})
	return inputs
}
