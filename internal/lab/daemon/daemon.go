// Package daemon runs the long-lived programs of a lab, so that none outlives
// the process that started it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const logLinesShown = 15

// Daemon is a program that has been started.
type Daemon struct {
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
}

// Start runs cmd with its output appended to a log file. The program gets a
// process group of its own, so that Ctrl-C reaches only the lab's owner.
func Start(cmd *exec.Cmd, logPath string) (*Daemon, error) {
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL

	d := &Daemon{cmd: cmd, logPath: logPath, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Pdeathsig fires when the parent thread ends, so the thread is kept.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(d.exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return d, nil
}

// PID is the program's process ID.
func (d *Daemon) PID() int { return d.cmd.Process.Pid }

// Wait waits for the program to end. Success and a signal are no error.
func (d *Daemon) Wait() error {
	<-d.exited
	if d.cmd.ProcessState.ExitCode() > 0 {
		return d.ending()
	}
	return nil
}

// Stop kills the program and waits for it to end.
func (d *Daemon) Stop() {
	_ = d.cmd.Process.Kill() // It may have ended already.
	<-d.exited
}

// Await calls probe until it passes. It gives up when ctx ends, or the program, or one
// that the lab needs beside it. The error quotes the log of each that may be at fault.
func (d *Daemon) Await(ctx context.Context, probe func(context.Context) error, beside ...*Daemon) error {
	for {
		err := probe(ctx)
		for _, program := range append([]*Daemon{d}, beside...) {
			select {
			case <-program.exited:
				return program.ending()
			default:
			}
		}
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			err = Failure(d.logPath, fmt.Errorf("%w: %w", ctx.Err(), err))
			for _, program := range beside {
				err = errors.Join(err, Failure(program.logPath, errors.New("still running")))
			}
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (d *Daemon) ending() error {
	return Failure(d.logPath, fmt.Errorf("ended with %s", d.cmd.ProcessState))
}

// Failure adds the name and the end of a service's log to its error.
func Failure(logPath string, cause error) error {
	return fmt.Errorf("%s: %w\n%s", filepath.Base(logPath), cause, Tail(logPath))
}

// Tail returns the end of a log for an error message, or why it cannot.
func Tail(logPath string) string {
	log, err := os.ReadFile(logPath)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-logLinesShown):], "\n")
}
