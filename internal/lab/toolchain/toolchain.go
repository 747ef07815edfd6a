// Package toolchain fetches the programs that the labs run. They are kept in
// the user's cache directory, and nothing is installed on the machine.
//
// Under "go test -short" it gives out nothing, so no lab starts.
package toolchain

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

var errShort = errors.New("-short runs no lab")

// short is false outside tests, and until their flags are parsed.
func short() bool { return testing.Testing() && flag.Parsed() && testing.Short() }

// Path returns the absolute path of a program, such as "terraform", "tofu",
// "helm", "kubectl" or "sshd", and fetches it first if need be. Several
// processes may call it at once.
func Path(ctx context.Context, program string) (string, error) {
	if short() {
		return "", errShort
	}
	if program == "sshd" {
		return sshdPath(ctx)
	}
	pin, ok := pinOf(program)
	if !ok {
		return "", fmt.Errorf("%s is not one of the pinned tools", program)
	}
	if _, ok := condaInstaller(); !ok {
		return onPath(program, pin)
	}
	bin, err := BinDir(ctx)
	if err != nil {
		return "", err
	}
	return filepath.Join(bin, program), nil
}

// cached returns a directory of the cache that fill has filled. The directory
// is named after its contents, so a changed pin gets a new one. It is filled in
// place, because a conda environment cannot be moved.
func cached(ctx context.Context, kind string, contents []string, fill func(dir string) error) (string, error) {
	if short() {
		return "", errShort
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(strings.Join(contents, "\n")))
	dir := filepath.Join(cache, "terraform-provider-upgrade", fmt.Sprintf("%s-%x", kind, sum[:4]))
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}

	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", fmt.Errorf("locking %s: %w", dir, err)
	}
	defer lock.Close()

	complete := filepath.Join(dir, ".complete")
	if _, err := os.Stat(complete); err == nil {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	fmt.Fprintf(os.Stderr, "Fetching %s into %s\n", strings.Join(contents, " "), dir)
	if err := fill(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(complete, nil, 0o644)
}

func run(ctx context.Context, program string, args ...string) error {
	if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return nil
}
