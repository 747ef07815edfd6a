package toolchain_test

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

func setShort(t *testing.T, short bool) {
	t.Helper()
	before := testing.Short()
	require.NoError(t, flag.Set("test.short", strconv.FormatBool(short)))
	t.Cleanup(func() { require.NoError(t, flag.Set("test.short", strconv.FormatBool(before))) })
}

func TestShortTestsGetNothing(t *testing.T) {
	setShort(t, true)
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)

	_, err := toolchain.Path(t.Context(), "sshd")
	require.ErrorContains(t, err, "-short")
	_, err = toolchain.DebianRoot(t.Context(), "busybox-static")
	require.ErrorContains(t, err, "-short")
	assert.NoDirExists(t, filepath.Join(cache, "terraform-provider-upgrade"))
}

func TestWithoutCondaToolsComeFromPATH(t *testing.T) {
	setShort(t, false)
	bin := t.TempDir()
	helm := filepath.Join(bin, "helm")
	require.NoError(t, os.WriteFile(helm, nil, 0o755))
	t.Setenv("PATH", bin)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	path, err := toolchain.Path(t.Context(), "helm")
	require.NoError(t, err)
	assert.Equal(t, helm, path)

	_, err = toolchain.Path(t.Context(), "tofu")
	require.ErrorContains(t, err, "install micromamba, mamba or conda")
	require.ErrorContains(t, err, "opentofu")

	dir, err := toolchain.BinDir(t.Context())
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "helm"))
}
