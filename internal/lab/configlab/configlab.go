// Package configlab is three hosts, each with a real sshd on a loopback address
// of its own, that share a config directory and run the service in ./store. It needs no root.
package configlab

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// The hosts start at OldVersion. Each version of the service has the layout of the same number.
const (
	OldVersion = "1.0.0"
	NewVersion = "2.0.0"

	// patience allows for a busy machine.
	patience = 3 * time.Minute

	firstSystem = `{"config_directory":{"config_dir_version":"1.0.0","upgrade_package_version":"1.0.0","phase":"CONFIG_DIR_UNLOCKED"}}`
	// sweep ends each store by the ID that it was started with, if that is still its own.
	sweep = `for file in "$1"/hosts/*/pid; do
	pid=$(cat "$file" 2>/dev/null) && [ "$(readlink "/proc/$pid/exe")" = "$1/store" ] && kill "$pid"
done
rm -rf "$1"`
)

//go:embed service.sh
var serviceScript string

// migrations take the directory from layout 1 to layout 2.
var migrations = map[string]string{
	"2_link":    `mkdir -p objects && { [ ! -d items ] || cp -aln items/. objects/; }`,
	"10_unlink": `[ -d objects ] && rm -rf items`,
}

// Lab is the running hosts.
type Lab struct {
	Hosts []*Host
	// Dir holds everything, and goes with the lab. The other paths have spaces and quotes in them.
	Dir, ConfigDir, MigrationsDir, BackupDir string
	// Port is that of the service, on each host's IP.
	Port string

	janitor *daemon.Janitor
}

// Host is a machine. Its home, which is the server's Dir, holds the script "service".
type Host struct {
	Name, IP string
	*sshd.Server
}

// New starts a lab that stops when the test ends.
func New(t testing.TB) *Lab {
	t.Helper()
	return NewIn(t, "")
}

// NewIn is [New] below a directory.
func NewIn(t testing.TB, parent string) *Lab {
	t.Helper()
	l, err := startIn(t.Context(), parent)
	lab.Require(t, err)
	t.Cleanup(func() { require.NoError(t, l.Stop()) })
	return l
}

// Start returns once every host serves. It needs the go command, in the repository.
func Start(ctx context.Context) (*Lab, error) { return startIn(ctx, "") }

func startIn(ctx context.Context, parent string) (*Lab, error) {
	// Without this, the service need not be built.
	if _, err := toolchain.Path(ctx, "sshd"); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "configlab-")
	if err != nil {
		return nil, err
	}
	l := &Lab{
		Dir:           dir,
		ConfigDir:     filepath.Join(dir, `the store's "config" $dir`),
		MigrationsDir: filepath.Join(dir, "the store's migrations"),
		BackupDir:     filepath.Join(dir, "it's `backed` up"),
	}
	if l.janitor, err = daemon.StartJanitor(sweep, dir); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	if err := l.start(ctx); err != nil {
		return nil, errors.Join(err, l.Stop())
	}
	return l, nil
}

func (l *Lab) start(ctx context.Context) error {
	port, err := lab.FreePort()
	if err != nil {
		return err
	}
	l.Port = strconv.Itoa(port)
	problems := []error{
		Build(ctx, "store", filepath.Join(l.Dir, "store")),
		os.MkdirAll(filepath.Join(l.ConfigDir, "items"), 0o700),
		os.WriteFile(filepath.Join(l.ConfigDir, "system.json"), []byte(firstSystem), 0o600),
	}
	for name, body := range migrations {
		problems = append(problems, l.WriteMigration(NewVersion+"/"+name, body))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	for i, name := range []string{"host-a", "host-b", "host-c"} {
		if err := l.addHost(ctx, name, fmt.Sprintf("127.0.0.%d", 11+i)); err != nil {
			return fmt.Errorf("starting %s: %w", name, err)
		}
	}
	return nil
}

// Build compiles one of the programs below this package.
func Build(ctx context.Context, program, output string) error {
	source := "terraform.local/terraform-provider-upgrade/internal/lab/configlab/" + program
	if text, err := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", output, source).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", program, err, text)
	}
	return nil
}

func (l *Lab) addHost(ctx context.Context, name, ip string) error {
	server, err := sshd.Run(ctx, filepath.Join(l.Dir, "hosts", name), sshd.Options{IP: ip})
	if err != nil {
		return err
	}
	h := &Host{Name: name, IP: ip, Server: server}
	l.Hosts = append(l.Hosts, h)
	settings := fmt.Sprintf("LAB=%s CONFIG_DIR=%s LISTEN=%s:%s\n", shellescape.Quote(l.Dir), shellescape.Quote(l.ConfigDir), ip, l.Port)
	if err := errors.Join(
		os.WriteFile(h.Path("service"), []byte(serviceScript), 0o755),
		os.WriteFile(h.Path("service.env"), []byte(settings), 0o644),
	); err != nil {
		return err
	}
	return errors.Join(h.Restart(ctx, OldVersion), os.Remove(h.Path("calls")))
}

// Stop ends the lab's processes and removes all that it made.
func (l *Lab) Stop() error {
	for _, h := range l.Hosts {
		h.Stop()
	}
	return l.janitor.Sweep()
}

// WriteMigration adds a shell script at a path such as "2.0.0/3_name". It first notes that path in the file Dir/ran.
func (l *Lab) WriteMigration(name, body string) error {
	file := filepath.Join(l.MigrationsDir, name)
	text := fmt.Sprintf("#!/bin/sh\necho %s >>%s\n%s\n", shellescape.Quote(name), shellescape.Quote(filepath.Join(l.Dir, "ran")), body)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o755))
}

// Journal is the file in which each host's service says "down NAME" and "up NAME".
func (l *Lab) Journal() string { return filepath.Join(l.Dir, "journal") }

// MostDown is the most hosts that a journal shows down at once.
func MostDown(path string) (most int, err error) {
	journal, err := os.ReadFile(path)
	down := map[string]bool{}
	for line := range strings.Lines(string(journal)) {
		if event, name, _ := strings.Cut(line, " "); event == "down" {
			down[name] = true
		} else {
			delete(down, name)
		}
		most = max(most, len(down))
	}
	return most, err
}

// Path is that of a file in the host's home.
func (h *Host) Path(name string) string { return filepath.Join(h.Dir, name) }

// Service runs the host's service script, without SSH.
func (h *Host) Service(ctx context.Context, arguments ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "sh", append([]string{h.Path("service")}, arguments...)...)
	cmd.Env = append(cmd.Environ(), "HOME="+h.Dir)
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: service %s: %w: %s", h.Name, arguments[0], err, output)
	}
	return strings.TrimSpace(string(output)), err
}

// Restart returns once the host serves a version. If it does not, the error quotes the service's log.
func (h *Host) Restart(ctx context.Context, version string) error {
	for _, arguments := range [][]string{{"stop"}, {"install", version}, {"start"}} {
		if _, err := h.Service(ctx, arguments...); err != nil {
			return err
		}
	}
	var answer string
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		// It fails until the service listens.
		if answer, _ = h.Service(ctx, "version"); answer == version {
			return true, nil
		}
		if exec.CommandContext(ctx, "flock", "--nonblock", h.Path("running"), "true").Run() == nil {
			return false, errors.New("the service has ended")
		}
		return false, nil
	})
	if err != nil {
		return daemon.Failure(h.Path("store.log"), fmt.Errorf("waiting for version %s, last answered with %q: %w", version, answer, err))
	}
	return nil
}
