package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Local is the machine that runs Terraform. Commands inherit Terraform's
// environment and working directory. It keeps time itself, so it needs only sh.
type Local struct{}

// Run implements Host. Cancellation ends the command and its children.
func (Local) Run(ctx context.Context, command Command) (Result, error) {
	return runShell(ctx, command.Timeout, "", Command{Script: command.Script, Env: command.Env}.Shell(), &tail{})
}

// Filter runs a command from its standard input to its standard output, which may have up to limit bytes.
// The error of a command that fails quotes its standard error alone, which scrub sees before it is shortened.
func (Local) Filter(ctx context.Context, command Command, input string, limit int, scrub func(string) string) (string, error) {
	stdout := &bounded{limit: limit}
	result, err := runShell(ctx, command.Timeout, command.exports()+command.Script, input, stdout)
	if stdout.overflowed {
		return "", fmt.Errorf("its output is larger than the limit of %d MiB", limit>>20)
	}
	return result.Stdout, cmp.Or(err, Result{ExitCode: result.ExitCode, Stderr: scrub(result.Stderr)}.Err())
}

type output interface {
	io.Writer
	fmt.Stringer
}

// bounded refuses what is written past its limit, which ends the writer.
type bounded struct {
	text       strings.Builder
	limit      int
	overflowed bool
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.overflowed = b.text.Len()+len(p) > b.limit; b.overflowed {
		return 0, io.ErrShortWrite
	}
	return b.text.Write(p)
}

func (b *bounded) String() string { return b.text.String() }

// runShell runs its input if there is no script. Neither reaches the process list.
func runShell(ctx context.Context, timeout time.Duration, script, input string, stdout output) (Result, error) {
	limited := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}

	var stderr tail
	shell := exec.CommandContext(limited, "sh")
	shell.Stdin = strings.NewReader(input)
	shell.Stdout, shell.Stderr = stdout, &stderr
	shell.Env = slices.DeleteFunc(os.Environ(), isPluginVariable)
	if script != "" {
		shell.Args, shell.Env = append(shell.Args, "-c", `eval "$script"`), append(shell.Env, "script="+script)
	}
	shell.WaitDelay = outputGrace
	endAsGroup(shell)
	err := shell.Run()

	result := Result{ExitCode: timeoutExitCode, Stdout: stdout.String(), Stderr: stderr.String()}
	switch state := shell.ProcessState; {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		result.ExitCode = 0
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case limited.Err() != nil:
		result.Stderr += "\n" + timeoutPrefix + timeout.String() + "\n"
	case state == nil:
		return Result{}, &step.Failure{
			Summary: "Cannot run a command beside Terraform",
			Cause:   fmt.Errorf("starting sh: %w", err),
			Remedy:  "Put a POSIX sh on Terraform's PATH. On Windows, Git has one.",
		}
	default:
		result.ExitCode = exitCode(state)
	}
	return result, nil
}

// isPluginVariable reports whether Terraform set a variable for its handshake
// with the provider.
func isPluginVariable(variable string) bool {
	return slices.ContainsFunc([]string{
		"TF_PLUGIN", "PLUGIN_CLIENT_CERT=", "PLUGIN_PROTOCOL_VERSIONS=", "PLUGIN_MIN_PORT=",
		"PLUGIN_MAX_PORT=", "PLUGIN_MULTIPLEX_GRPC=", "PLUGIN_UNIX_SOCKET_",
	}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}
