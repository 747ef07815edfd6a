package bench_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

// configuration is a directory of testdata, whose var.lab is given.
type configuration struct {
	b *testing.B
	workspace.Workspace
	provider string
}

func providerInTurn(b *testing.B) string {
	b.Helper()
	if isEarliersTurn {
		return *earlier
	}
	provider, err := workspace.BuiltProvider()
	require.NoError(b, err)
	return provider
}

func configure[Lab any](b *testing.B, name string, settings Lab) *configuration {
	b.Helper()
	provider := providerInTurn(b)
	w, err := workspace.New(b.Context(), b.TempDir(), provider, "testdata/"+name, map[string]Lab{"lab": settings})
	require.NoError(b, err)
	return &configuration{b, w, provider}
}

func (c *configuration) apply(release int) sample {
	c.b.Helper()
	return c.terraform("apply", "-auto-approve", fmt.Sprint("-var=release=", release))
}

func (c *configuration) terraform(args ...string) sample {
	c.b.Helper()
	if provider := providerInTurn(c.b); provider != c.provider {
		c.provider = provider
		require.NoError(c.b, c.SwitchProvider(c.b.Context(), provider))
	}
	progress := filepath.Join(c.Dir, workspace.ProgressFile)
	require.NoError(c.b, os.WriteFile(progress, nil, 0o600))
	result := timed(c.b, c.Command(c.b.Context(), args...))
	if *progressDir != "" && !isEarliersTurn {
		events, err := os.ReadFile(progress)
		require.NoError(c.b, errors.Join(err, os.WriteFile(filepath.Join(*progressDir, c.b.Name()+".jsonl"), events, 0o600)))
	}
	return result
}
