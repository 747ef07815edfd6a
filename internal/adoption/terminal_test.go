package adoption_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/manual"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// terminal is a reader's shell, which starts in the checkout.
type terminal struct {
	t      *testing.T
	input  io.Writer
	output *bufio.Reader
}

// start runs a program in a session of its own, so that no progress goes to the terminal of the tests. It gets Ctrl-C when the test ends.
func start(t *testing.T, program string, args ...string) terminal {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = manual.Root, append(cmd.Environ(), "TF_CLI_ARGS=-no-color", "MAKEFLAGS=")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	cmd.Cancel = func() error { _ = input.Close(); return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	output, writer, err := os.Pipe()
	require.NoError(t, err)
	cmd.Stdout, cmd.Stderr = writer, writer
	require.NoError(t, cmd.Start())
	require.NoError(t, writer.Close())
	t.Cleanup(func() {
		_, _ = io.Copy(io.Discard, output) // It ends with the last process that the program started.
		_ = cmd.Wait()                     // It was interrupted.
		assert.NoError(t, output.Close())
	})
	return terminal{t, input, bufio.NewReader(output)}
}

// readUntil returns what comes before a line with the phrase, and the rest of that line.
func (term terminal) readUntil(phrase string) (before, after string) {
	term.t.Helper()
	var text strings.Builder
	for {
		line, err := term.output.ReadString('\n')
		require.NoError(term.t, err, "%s%s", &text, line)
		start, rest, found := strings.Cut(line, phrase)
		if text.WriteString(start); found {
			return text.String(), strings.TrimSpace(rest)
		}
	}
}

// makeLab returns what "make lab" prints, and leaves it running.
func makeLab(t *testing.T) string {
	t.Helper()
	_, err := toolchain.BinDir(t.Context())
	lab.Require(t, err)
	banner, _ := start(t, "make", "lab").readUntil("Ctrl-C here")
	return banner
}

func openTerminal(t *testing.T) terminal {
	t.Helper()
	term := start(t, "bash")
	term.succeed("set -m") // As in an interactive shell, each job is a process group.
	return term
}

func (term terminal) run(line string) (output string, succeeded bool) {
	term.t.Helper()
	const end = "-- exit status:"
	_, err := fmt.Fprintf(term.input, "{ %s\n} </dev/null; echo \"%s $?\"\n", line, end)
	require.NoError(term.t, err)
	output, status := term.readUntil(end)
	return output, status == "0"
}

func (term terminal) succeed(line string) string {
	term.t.Helper()
	output, succeeded := term.run(line)
	require.True(term.t, succeeded, "%s\n%s", line, output)
	return output
}

// follow runs a guide's command, and compares what it prints.
func (term terminal) follow(command manual.Command) {
	term.t.Helper()
	output, succeeded := term.run(command.Line)
	term.t.Logf("$ %s\n%s", command.Line, output)
	require.Equal(term.t, !command.Fails(), succeeded, "$ %s\n%s", command.Line, output)
	command.AssertPrinted(term.t, output)
}
