// Package host runs shell commands on a machine.
package host

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

var (
	// ErrTimedOut is in Result.Err when a command was ended for running too long.
	ErrTimedOut = errors.New("timed out")
	// ErrUnreachable is in the error of a command that never reached its host.
	ErrUnreachable = errors.New("cannot reach")
)

// IsPermanent reports whether trying again cannot mend an error from a Host, as
// with a changed host key or a refused login. Such an error is a *step.Failure.
func IsPermanent(err error) bool { return step.IsFailure(err) }

// Host is a machine with a POSIX shell.
type Host interface {
	// Run waits for the command. A command that ran gives a Result, whatever its
	// exit code. An error means that the outcome is unknown.
	Run(ctx context.Context, command Command) (Result, error)
}

// Command is a script for sh.
type Command struct {
	Script string
	// Env reaches the script as text, whatever it holds.
	Env map[string]string
	// Timeout, when set, ends the script.
	Timeout time.Duration
}

// Result is the outcome of a command that ran.
type Result struct {
	ExitCode int
	// Stdout and Stderr hold the end of each stream, up to the host's limit.
	Stdout string
	Stderr string
}

// Err describes a failed command with the end of its output, or is nil.
func (r Result) Err() error {
	if r.ExitCode == 0 {
		return nil
	}
	outcome := fmt.Errorf("exit status %d", r.ExitCode)
	output := strings.TrimSpace(strings.TrimSpace(r.Stdout) + "\n" + strings.TrimSpace(r.Stderr))
	if notice := timeoutNotice.FindStringSubmatch(output); notice != nil && r.ExitCode == timeoutExitCode {
		outcome = fmt.Errorf("%w after %s", ErrTimedOut, notice[1])
		output = strings.TrimSpace(strings.Replace(output, notice[0], "", 1))
	}
	if output == "" {
		return outcome
	}
	return fmt.Errorf("%w: %s", outcome, Ending(output))
}

// Ending is as much of a command's output as an error quotes.
func Ending(output string) string {
	const shown = 2000
	if len(output) <= shown {
		return output
	}
	return "…" + strings.ToValidUTF8(output[len(output)-shown:], "")
}
