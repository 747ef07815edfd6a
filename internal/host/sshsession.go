package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

var errConnectionLost = errors.New("the connection was lost, or the shell was killed, before the command ended")

// session runs one command. Unlike ssh.Session, it does not wait for ever on
// streams that a daemon has inherited.
type session struct {
	link     *link
	channel  ssh.Channel
	requests <-chan *ssh.Request
}

func (l *link) openSession(ctx context.Context) (*session, error) {
	select {
	case l.sessions <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	// sshd frees a session a moment after it ends, and may allow fewer than maxSessions.
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		opened, err := retryIfStale(ctx, l, l.tryOpenSession)
		if err == nil {
			return opened, nil
		}
		_, refused := errors.AsType[*ssh.OpenChannelError](err)
		if !refused || l.client.Load() == nil || ctx.Err() != nil || time.Since(start) > l.timeout() {
			<-l.sessions
			return nil, err
		}
	}
}

func (l *link) tryOpenSession(ctx context.Context) (*session, error) {
	client, err := l.connect(ctx)
	if err != nil {
		return nil, err
	}
	opened, err := within(ctx, l.timeout(), func() (*session, error) {
		channel, requests, err := client.OpenChannel("session", nil)
		if err == nil && ctx.Err() != nil {
			return nil, errors.Join(context.Cause(ctx), channel.Close())
		}
		return &session{link: l, channel: channel, requests: requests}, err
	})
	// A connection that refuses one more session still carries the others.
	_, refused := errors.AsType[*ssh.OpenChannelError](err)
	if err != nil && ctx.Err() == nil && (!refused || len(l.sessions) == 1) {
		l.drop(client)
	}
	return opened, err
}

// close does not wait, since a write to a hung connection blocks.
func (s *session) close() {
	<-s.link.sessions
	go func() {
		_ = s.channel.Close()
		ssh.DiscardRequests(s.requests)
	}()
}

// run starts command through the user's login shell, and copies input to its standard input. watch sees its standard error as it comes.
func (s *session) run(ctx context.Context, command string, input io.Reader, watch io.Writer) (Result, error) {
	accepted, err := within(ctx, s.link.timeout(), func() (bool, error) {
		return s.channel.SendRequest("exec", true, ssh.Marshal(struct{ Command string }{command}))
	})
	if errors.Is(err, io.EOF) {
		return Result{}, errConnectionLost
	}
	if err != nil {
		return Result{}, fmt.Errorf("starting sh: %w", err)
	}
	if !accepted {
		return Result{}, errors.New("the server refused to start sh")
	}

	// A stream that breaks shows as a missing exit status.
	go func() {
		_, _ = io.Copy(s.channel, input)
		_ = s.channel.CloseWrite()
	}()
	var stdout, stderr tail
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		var streams sync.WaitGroup
		streams.Go(func() { _, _ = io.Copy(&stdout, s.channel) })
		streams.Go(func() { _, _ = io.Copy(io.MultiWriter(&stderr, watch), s.channel.Stderr()) })
		streams.Wait()
	}()

	code, err := s.exitCode(ctx)
	if err != nil {
		return Result{}, err
	}
	select {
	case <-drained:
	case <-time.After(outputGrace):
	}
	return Result{ExitCode: code, Stdout: stdout.String(), Stderr: stderr.String()}, nil
}

func (s *session) exitCode(ctx context.Context) (int, error) {
	for {
		select {
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		case request, open := <-s.requests:
			if !open || request.Type == "exit-signal" {
				return 0, errConnectionLost
			}
			if request.Type == "exit-status" {
				var exit struct{ Status uint32 }
				err := ssh.Unmarshal(request.Payload, &exit)
				return int(exit.Status), err
			}
			// sshd checks that the client is alive by asking on an open channel.
			_ = request.Reply(false, nil)
		}
	}
}
