// Package workspace runs the built provider under the real terraform or tofu, as a user would.
package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// ProgressFile is that of the provider block in every configuration that a workspace runs.
const ProgressFile = "progress.jsonl"

const platform = runtime.GOOS + "_" + runtime.GOARCH

// CLI is a program that runs configurations.
type CLI string

const (
	Terraform CLI = "terraform"
	OpenTofu  CLI = "tofu"
)

// Workspace is an initialised copy of a configuration.
type Workspace struct {
	// Dir is Terraform's working directory.
	Dir       string
	CLIConfig string
	// Mirror is the only source of providers.
	Mirror string

	root, program string
}

// BuildProvider compiles the provider into dir, and returns its path.
func BuildProvider(ctx context.Context, dir string, flags ...string) (string, error) {
	path := filepath.Join(dir, "terraform-provider-upgrade")
	build := exec.CommandContext(ctx, "go",
		slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", path}, flags, []string{"terraform.local/terraform-provider-upgrade"})...)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the provider: %w\n%s", err, output)
	}
	return path, nil
}

// BuiltProvider compiles the provider once for a test binary, into the directory that lab.Main makes.
var BuiltProvider = sync.OnceValues(func() (string, error) {
	return BuildProvider(context.Background(), os.Getenv("XDG_STATE_HOME"))
})

// New is [NewUnder] Terraform.
func New[Variables any](ctx context.Context, root, provider, configuration string, variables Variables) (Workspace, error) {
	return NewUnder(ctx, Terraform, root, provider, configuration, variables)
}

// NewUnder keeps all its files below root. The json tags of variables name those of the configuration.
func NewUnder[Variables any](ctx context.Context, cli CLI, root, provider, configuration string, variables Variables) (w Workspace, err error) {
	w = Workspace{root: root, Mirror: filepath.Join(root, "mirror"), Dir: filepath.Join(root, filepath.Base(configuration)), CLIConfig: filepath.Join(root, "terraformrc")}
	if w.program, err = toolchain.Path(ctx, string(cli)); err != nil {
		return w, err
	}
	if err := w.installProvider(provider); err != nil {
		return w, fmt.Errorf("installing the provider: %w", err)
	}
	encoded, err := json.Marshal(variables)
	if err := errors.Join(
		err,
		os.CopyFS(w.Dir, os.DirFS(configuration)),
		w.addNeighbours(ctx, filepath.Dir(configuration)),
		os.WriteFile(filepath.Join(w.Dir, "lab.auto.tfvars.json"), encoded, 0o600),
	); err != nil {
		return w, fmt.Errorf("copying %s from the working directory: %w", configuration, err)
	}
	if output, err := w.Output(ctx, "init"); err != nil {
		return w, fmt.Errorf("%s init: %w\n%s", cli, err, output)
	}
	return w, nil
}

// SwitchProvider installs another build in place of the first, and keeps the state.
func (w Workspace) SwitchProvider(ctx context.Context, path string) error {
	if err := errors.Join(w.installProvider(path), os.Remove(filepath.Join(w.Dir, ".terraform.lock.hcl"))); err != nil {
		return err
	}
	if output, err := w.Output(ctx, "init"); err != nil {
		return fmt.Errorf("init: %w\n%s", err, output)
	}
	return nil
}

// installProvider makes a mirror that is Terraform's only source of providers.
// The binary is copied, since a rebuild would no longer match the lock file.
func (w Workspace) installProvider(path string) error {
	binary, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	dir := filepath.Join(w.Mirror, "terraform.local/local/upgrade/0.1.0", platform)
	config := fmt.Sprintf("disable_checkpoint = true\nprovider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", w.Mirror)
	return errors.Join(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "terraform-provider-upgrade"), binary, 0o755),
		os.WriteFile(w.CLIConfig, []byte(config), 0o644),
	)
}

// Command is the CLI, in a process group of its own. It hears Ctrl-C once, when ctx ends, and stops in order.
func (w Workspace) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.program, args...)
	cmd.Dir = w.Dir
	cmd.Env = append(cmd.Environ(), "TF_CLI_CONFIG_FILE="+w.CLIConfig, "XDG_STATE_HOME="+w.root,
		"KUBECACHEDIR="+filepath.Join(w.root, "kubectl"), "TF_IN_AUTOMATION=1", "TF_INPUT=0")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// Output runs the CLI for all that it prints.
func (w Workspace) Output(ctx context.Context, args ...string) (string, error) {
	cmd := w.Command(ctx, args...)
	cmd.Env = append(cmd.Env, "TF_CLI_ARGS=-no-color")
	output, err := cmd.CombinedOutput()
	return string(output), err
}
