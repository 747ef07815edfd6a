package provider_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

const (
	examples = "../../examples"
	samples  = "../../../shared/hcl"
)

// servedSamples are the samples whose every attribute the provider has. The others describe what is still to be built.
var servedSamples = []string{"cadence", "config-dir", "kubernetes-version", "network-function", "node-replacement", "ovn", "patching", "quorum-service"}

func TestConfigurationsValidate(t *testing.T) {
	binaries := t.TempDir()
	build := sync.OnceValues(func() (string, error) { return workspace.BuildProvider(t.Context(), binaries) })
	for _, cli := range []workspace.CLI{workspace.Terraform, workspace.OpenTofu} {
		t.Run(string(cli), func(t *testing.T) {
			_, err := toolchain.Path(t.Context(), string(cli))
			lab.Require(t, err)
			provider, err := build()
			require.NoError(t, err)
			validate := func(t *testing.T, dir string) (string, error) {
				t.Helper()
				w, err := workspace.NewUnder(t.Context(), cli, t.TempDir(), provider, dir, struct{}{})
				require.NoError(t, err)
				return w.Output(t.Context(), "validate")
			}

			eachConfiguration(t, func(t *testing.T, dir string) {
				output, err := validate(t, dir)
				require.NoError(t, err, output)
			})

			t.Run("mistakes fail", func(t *testing.T) {
				output, err := validate(t, "testdata/mistakes")
				require.Error(t, err, output)
				assert.Contains(t, output, `An argument named "max_surges" is not expected here`)
				assert.Contains(t, output, "Invalid current_version")
			})
		})
	}
}

// eachConfiguration runs a subtest for each root module of the examples and the samples.
func eachConfiguration(t *testing.T, check func(t *testing.T, dir string)) {
	t.Helper()
	var snippets []string
	for _, dir := range configurations(t, examples) {
		if top, _, _ := strings.Cut(dir, "/"); top == "provider" || top == "resources" || top == "data-sources" {
			snippets = append(snippets, dir)
			continue
		}
		t.Run(dir, func(t *testing.T) { check(t, filepath.Join(examples, dir)) })
	}
	t.Run("snippets", func(t *testing.T) { check(t, joined(t, snippets)) })

	t.Run("samples", func(t *testing.T) {
		if _, err := os.Stat(samples); os.IsNotExist(err) {
			t.Skip("there are no sample configurations beside the checkout")
		}
		for _, dir := range servedSamples {
			t.Run(dir, func(t *testing.T) { check(t, filepath.Join(samples, dir)) })
		}
	})
}

// configurations gives the directories that have .tf files, relative to root.
func configurations(t *testing.T, root string) []string {
	t.Helper()
	var dirs []string
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if dir := filepath.Dir(path); filepath.Ext(path) == ".tf" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
		return err
	}))
	require.NotEmpty(t, dirs, root)
	return dirs
}

// joined makes one module of the manual's snippets, which refer to each other.
func joined(t *testing.T, snippets []string) string {
	t.Helper()
	require.NotEmpty(t, snippets)
	module := t.TempDir()
	for _, dir := range snippets {
		files, err := fs.Glob(os.DirFS(examples), dir+"/*.tf")
		require.NoError(t, err)
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(examples, file))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(module, strings.ReplaceAll(file, "/", "-")), text, 0o644))
		}
	}
	return module
}
