package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	sudoPrompt = "terraform-provider-upgrade: password?"
	sudoReady  = "terraform-provider-upgrade: ready"
	// sudoWithPassword says on standard error what it will read next. Sent unasked, the password would be run as a command.
	sudoWithPassword = "sudo -S -p '" + sudoPrompt + "' sh -c 'echo " + sudoReady + " >&2; exec sh'"
	// sudoPatience allows for slow lookups of the host's name and of the user.
	sudoPatience = time.Minute
)

func validateSudoPassword(path, password string) error {
	if strings.ContainsAny(strings.TrimRight(password, "\r\n"), "\r\n\x00") {
		return step.Invalid(path+".sudo_password", errors.New("it must be one line"))
	}
	return nil
}

// start gives a script to sh, under sudo if that is set.
func (h sshHost) start(ctx context.Context, s *session, script string) (Result, error) {
	switch {
	case !isTrue(h.settings.Sudo):
		return s.run(ctx, "sh", strings.NewReader(script), io.Discard)
	case h.settings.SudoPassword == "":
		return s.run(ctx, "sudo -n sh", strings.NewReader(script), io.Discard)
	}
	return h.startWithPassword(ctx, s, script)
}

// sudoTrial lets one command at a time try a password until it has worked, and none once it has been refused.
// Several wrong tries lock an account, which a directory may share between hosts.
type sudoTrial struct {
	turn    sync.Mutex
	passed  atomic.Bool
	refusal atomic.Pointer[error]
}

// enter waits for the turn, if one is needed. leave may be called twice.
func (t *sudoTrial) enter() (leave func()) {
	if t.turn.Lock(); !t.passed.Load() {
		return sync.OnceFunc(t.turn.Unlock)
	}
	t.turn.Unlock()
	return func() {}
}

func (h sshHost) startWithPassword(ctx context.Context, s *session, script string) (Result, error) {
	here, anywhere := &s.link.sudo, h.dialer.sudoTrialOf(s.link.login.User, h.settings.SudoPassword)
	leaveHere, leaveAnywhere := here.enter(), func() {}
	refusal := here.refusal.Load()
	if !here.passed.Load() {
		leaveAnywhere = anywhere.enter()
		refusal = cmp.Or(refusal, anywhere.refusal.Load())
	}
	defer leaveHere()
	defer leaveAnywhere()
	if refusal != nil {
		return Result{}, *refusal
	}

	input, answers := io.Pipe()
	defer input.Close()
	talk := &sudoTalk{password: h.settings.SudoPassword, script: script, answers: answers}
	talk.onReady = func() {
		here.passed.Store(true)
		anywhere.passed.CompareAndSwap(false, talk.answered.Load())
		leaveHere()
		leaveAnywhere()
	}
	// A question that is not the one we know gets no answer.
	var gaveUp atomic.Bool
	defer time.AfterFunc(sudoPatience, func() { gaveUp.Store(true); talk.end("") }).Stop()
	result, err := s.run(ctx, sudoWithPassword, input, talk)
	result.Stderr = strings.ReplaceAll(result.Stderr, sudoPrompt, "")
	switch {
	case err == nil && gaveUp.Load() && !strings.Contains(result.Stdout, startMark) && len(result.Stdout) < OutputLimit:
		return Result{}, fmt.Errorf("sudo did not start sh within %s: %.500s", sudoPatience, result.Stderr)
	case err != nil || talk.ready.Load() || !talk.answered.Load():
		return result, err
	}
	err = &step.Failure{
		Summary: "Cannot run commands on " + h.name, Kind: step.KindDenied,
		Cause:  fmt.Errorf("sudo refused the password, or the user: %.500s", strings.TrimSpace(result.Stderr)),
		Remedy: "Correct sudo_password or the host's sudoers. The password is not tried again in this run, since that could lock the account.",
	}
	if here.refusal.Store(&err); !anywhere.passed.Load() {
		anywhere.refusal.Store(&err)
	}
	return Result{}, err
}

func (d *Dialer) sudoTrialOf(user, password string) *sudoTrial {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := [2]string{user, password}
	if d.sudoTrials[key] == nil {
		d.sudoTrials[key] = &sudoTrial{}
	}
	return d.sudoTrials[key]
}

// sudoTalk reads standard error, and answers on standard input.
type sudoTalk struct {
	password, script string
	answers          *io.PipeWriter
	onReady          func()

	heard           string
	answered, ready atomic.Bool
	once            sync.Once
}

func (t *sudoTalk) Write(p []byte) (int, error) {
	if t.ready.Load() {
		return len(p), nil
	}
	t.heard += string(p)
	switch prompts := strings.Count(t.heard, sudoPrompt); {
	case strings.Contains(t.heard, sudoReady+"\n"):
		t.ready.Store(true)
		t.onReady()
		go t.end(t.script)
	case prompts > 1:
		t.end("")
	case prompts == 1 && !t.answered.Swap(true):
		_, _ = io.WriteString(t.answers, t.password+"\n") // The exit status tells of a session that has ended.
	}
	return len(p), nil
}

func (t *sudoTalk) end(last string) {
	t.once.Do(func() {
		_, _ = io.WriteString(t.answers, last)
		_ = t.answers.Close()
	})
}
