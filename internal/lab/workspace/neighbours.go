package workspace

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

var siblingModule = regexp.MustCompile(`source\s*=\s*"\.\./([\w-]+)"`)

const helmProviderVersion = "3.1.2"

// addNeighbours brings what a configuration may refer to: the charts and modules beside it, and the Helm provider.
func (w Workspace) addNeighbours(ctx context.Context, parent string) error {
	for _, name := range []string{"charts", "modules"} {
		err := os.CopyFS(filepath.Join(w.root, name), os.DirFS(filepath.Join(parent, name)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	main, _ := os.ReadFile(filepath.Join(w.Dir, "main.tf")) // A configuration may have none.
	for _, sibling := range siblingModule.FindAllSubmatch(main, -1) {
		name := string(sibling[1])
		if err := os.CopyFS(filepath.Join(w.root, name), os.DirFS(filepath.Join(parent, name))); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if !bytes.Contains(main, []byte(`provider "helm"`)) {
		return nil
	}
	bin, err := toolchain.Extra(ctx, "terraform-provider-helm="+helmProviderVersion)
	if err != nil {
		return err
	}
	// A mirror may have a link only at this depth.
	provider := filepath.Join("hashicorp/helm", helmProviderVersion, platform)
	for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		dir := filepath.Join(w.Mirror, registry, provider)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(dir), 0o755), os.Symlink(filepath.Join(bin, "../plugins/registry.terraform.io", provider), dir))
	}
	return err
}
