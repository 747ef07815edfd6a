package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host/openssh"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Dialer reaches hosts over SSH, with one connection to each host and bastion.
// It is safe for concurrent use.
type Dialer struct {
	config   SSHConfig
	lifetime context.Context
	end      context.CancelFunc

	// accepted has the fingerprints of keys that some machine took.
	accepted sync.Map

	mu    sync.Mutex
	links map[route]*link
	// resolved has what config_file says, which is read once for each destination.
	resolved map[openssh.Destination]*openssh.Settings
	// sudoTrials are by user and password.
	sudoTrials map[[2]string]*sudoTrial
}

// NewDialer connects to nothing until a command is run.
func NewDialer(config SSHConfig) *Dialer {
	lifetime, end := context.WithCancel(context.Background())
	return &Dialer{
		config: config, lifetime: lifetime, end: end,
		links: map[route]*link{}, resolved: map[openssh.Destination]*openssh.Settings{}, sudoTrials: map[[2]string]*sudoTrial{},
	}
}

// Close ends every connection, and with it the wait for any command.
func (d *Dialer) Close() { d.end() }

// Host returns the host of that name. The address is a name or IP address, with
// or without a port. One in the host's overrides wins, and with neither the
// name is used. Cancelling a command leaves it to run until its timeout.
func (d *Dialer) Host(name, address string) Host {
	settings := d.config.settingsOf(name)
	settings.Address = cmp.Or(settings.Address, address, name)
	return sshHost{dialer: d, name: name, settings: settings}
}

type sshHost struct {
	dialer   *Dialer
	name     string
	settings SSHOverride
}

// startMark is printed before the script. What precedes it comes from login
// scripts or sudo, and without it the script never ran.
const startMark = "terraform-provider-upgrade: started"

func (h sshHost) Run(ctx context.Context, command Command) (Result, error) {
	link, err := h.dialer.linkTo(h.settings)
	if err != nil {
		failure := &step.Failure{Summary: "Cannot connect to " + h.name, Cause: err}
		// A file that is missing may yet be written by the same apply.
		if errors.Is(err, errConfigFile) && !errors.Is(err, fs.ErrNotExist) {
			failure.Kind = step.KindDenied
		}
		return Result{}, failure
	}
	session, err := link.openSession(ctx)
	switch {
	case err == nil:
		defer session.close()
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case IsPermanent(err):
		return Result{}, err
	default:
		return Result{}, fmt.Errorf("%w %s at %s: %w", ErrUnreachable, h.name, link.address, err)
	}

	if command.Timeout > 0 {
		// The host keeps the time, but cannot end a process that is stuck in its kernel.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, command.Timeout+time.Minute,
			fmt.Errorf("the command did not end at its timeout of %s", command.Timeout))
		defer cancel()
	}
	result, err := h.start(ctx, session, fmt.Sprintf("echo %[1]s; echo %[1]s >&2\n%s", startMark, command.Shell()))
	if IsPermanent(err) {
		return Result{}, err
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s at %s: %w", h.name, link.address, err)
	}
	return h.afterStart(result, link.login.User)
}

// afterStart keeps the script's own output, or explains why it did not start.
func (h sshHost) afterStart(result Result, user string) (Result, error) {
	if _, stderr, marked := strings.Cut(result.Stderr, startMark+"\n"); marked {
		result.Stderr = stderr
	}
	if _, stdout, marked := strings.Cut(result.Stdout, startMark+"\n"); marked {
		result.Stdout = stdout
		return result, nil
	}
	if len(result.Stdout) == OutputLimit {
		return result, nil
	}
	if isBooting(result.Stdout + result.Stderr) {
		return Result{}, fmt.Errorf("%w %s: %w", ErrUnreachable, h.name, errBooting)
	}

	failure := &step.Failure{
		Summary: "Cannot run commands on " + h.name,
		Cause:   cmp.Or(result.Err(), errors.New("the login ended without starting sh")),
		Remedy:  fmt.Sprintf("Give user %q a working shell and no forced command.", user),
	}
	if isTrue(h.settings.Sudo) && strings.Contains(result.Stderr, "sudo") {
		failure.Kind = step.KindDenied
		failure.Remedy = fmt.Sprintf("Let user %q run sh through sudo with no terminal, and with NOPASSWD or a sudo_password. "+
			"Or log in as root without sudo.", user)
	}
	return Result{}, failure
}
