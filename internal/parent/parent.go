// Package parent looks at the Terraform or OpenTofu that started the provider, for two things
// that the plugin protocol lacks: a way to its log, and whether its plan has been made. Only Linux shows either.
package parent

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/prometheus/procfs"
)

// switches are the options of apply that take no separate value.
var switches = []string{"auto-approve", "no-color", "json", "compact-warnings", "concise", "input", "lock", "show-sensitive"}

// Process is a CLI.
type Process struct{ PID int }

// Own is the one that started this process.
func Own() Process { return Process{os.Getppid()} }

func (p Process) arguments() []string {
	process, err := procfs.NewProc(p.PID)
	if err != nil {
		return nil
	}
	arguments, _ := process.CmdLine() // With none, nothing is concluded.
	return arguments
}

// Applies reports whether its command is apply, and whether that has a saved plan. When in doubt, it says no.
func (p Process) Applies() (applies, savedPlan bool) {
	arguments := p.arguments()
	if len(arguments) == 0 {
		return false, false
	}
	arguments = arguments[1:]
	i := slices.IndexFunc(arguments, func(word string) bool { return !strings.HasPrefix(word, "-") })
	if i < 0 || arguments[i] != "apply" {
		return false, false
	}
	last := len(arguments) - 1
	if last == i || strings.HasPrefix(arguments[last], "-") {
		return true, false
	}
	option, isOption := strings.CutPrefix(arguments[last-1], "-")
	return true, !isOption || strings.Contains(option, "=") || slices.Contains(switches, strings.TrimPrefix(option, "-"))
}

// Identity tells it from every other process that has had its ID.
func (p Process) Identity() (string, error) {
	process, err := procfs.NewProc(p.PID)
	if err != nil {
		return "", err
	}
	stat, err := process.Stat()
	return fmt.Sprint(p.PID, "-", stat.Starttime), err
}

// Stderr opens its standard error, unless writing there would do harm.
func (p Process) Stderr() (*os.File, error) {
	path := fmt.Sprintf("/proc/%d/fd/2", p.PID)
	stderr, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("it takes Linux's /proc: %w", err)
	}
	if stdout, err := os.Stat(fmt.Sprintf("/proc/%d/fd/1", p.PID)); err == nil && os.SameFile(stdout, stderr) && p.printsJSON() {
		return nil, errors.New("standard error is joined to the output of -json, which would get stray lines")
	}
	if stderr.Mode().IsRegular() && !p.appends() {
		return nil, errors.New("standard error is a file that was opened with > and not >>, so the lines would be overwritten")
	}
	// Without O_NONBLOCK, a pipe that nobody reads would never open.
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|syscall.O_NONBLOCK, 0)
}

func (p Process) printsJSON() bool {
	words := slices.Concat(p.arguments(), strings.Fields(os.Getenv("TF_CLI_ARGS")+" "+os.Getenv("TF_CLI_ARGS_apply")))
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"-json", "--json", "-json=true"}, word) })
}

func (p Process) appends() bool {
	process, err := procfs.NewProc(p.PID)
	if err != nil {
		return false
	}
	info, err := process.FDInfo("2")
	if err != nil {
		return false
	}
	flags, err := strconv.ParseInt(info.Flags, 8, 0)
	return err == nil && int(flags)&os.O_APPEND != 0
}
