// Package acctest runs the provider under the real terraform or tofu.
package acctest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
	"terraform.local/terraform-provider-upgrade/internal/provider"
)

const cliVariable = "TF_ACC_TERRAFORM_PATH"

// useTerraform picks the pinned CLI, unless the caller has named another.
var useTerraform = sync.OnceValue(func() error {
	err := errors.Join(os.Setenv("CHECKPOINT_DISABLE", "1"), os.Setenv("TF_CLI_CONFIG_FILE", os.DevNull))
	if err != nil || os.Getenv(cliVariable) != "" {
		return err
	}
	path, err := toolchain.Path(context.Background(), "terraform")
	if err != nil {
		return err
	}
	return os.Setenv(cliVariable, path)
})

// UseOpenTofu runs a test that is not parallel under OpenTofu.
func UseOpenTofu(t *testing.T) {
	t.Helper()
	lab.Require(t, useTerraform())
	path, err := toolchain.Path(t.Context(), "tofu")
	lab.Require(t, err)
	t.Setenv(cliVariable, path)
	t.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
	t.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp")
}

// Run runs a case against the provider. Each step that succeeds must leave an
// empty plan, and the case ends with a destroy.
func Run(t *testing.T, testCase resource.TestCase) {
	t.Helper()
	lab.Require(t, useTerraform())
	// A directory with a provider block is refused unless the step names the provider.
	for i := range testCase.Steps {
		testCase.Steps[i].ProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){
			"upgrade": func() (tfprotov6.ProviderServer, error) { return provider.NewServer("test"), nil }, //nolint:unparam // The library sets the signature.
		}
	}
	// Unlike resource.Test, this needs no TF_ACC: the labs cost nothing.
	resource.UnitTest(t, testCase)
}

// Says matches a diagnostic that has these phrases in order, however the CLI wraps it.
func Says(phrases ...string) *regexp.Regexp {
	patterns := make([]string, len(phrases))
	for i, phrase := range phrases {
		patterns[i] = strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `\s+`)
	}
	return regexp.MustCompile("(?s)" + strings.Join(patterns, ".*"))
}

// Variables gives a Terraform variable for each field of a struct with json tags.
func Variables[T any](t *testing.T, values T) config.Variables {
	t.Helper()
	var fields map[string]json.RawMessage
	encoded, err := json.Marshal(values)
	if err == nil {
		err = json.Unmarshal(encoded, &fields)
	}
	if err != nil {
		t.Fatal(err)
	}
	variables := config.Variables{}
	for name, field := range fields {
		variables[name] = field
	}
	return variables
}

// Example copies a directory of examples/ for [Run], which finds the provider
// under another address. Its progress file goes in progressDir.
func Example(t *testing.T, source, progressDir string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(source)))
	main := filepath.Join(dir, "main.tf")
	text, err := os.ReadFile(main)
	require.NoError(t, err)
	text = regexp.MustCompile(`(?s)^terraform \{.*?\n\}\n`).ReplaceAll(text, nil)
	text = bytes.Replace(text, []byte(`"progress.jsonl"`), []byte(strconv.Quote(filepath.Join(progressDir, "progress.jsonl"))), 1)
	require.NoError(t, os.WriteFile(main, text, 0o644))
	return dir
}
