package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"

	"terraform.local/terraform-provider-upgrade/internal/host/openssh"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	defaultConnectTimeout = 30 * time.Second
	// maxSessions stays below sshd's default limit of 10 for one connection.
	maxSessions = 8
)

// route is everything that tells one connection from another.
type route struct {
	address string
	login   SSHLogin
	// file is nil without a config_file.
	file    *openssh.Settings
	bastion *link
}

// link is the connection to one machine, dialled whenever there is none.
type link struct {
	route
	// lifetime ends when the Dialer is closed.
	lifetime context.Context
	dialling chan struct{}
	sessions chan struct{}
	client   atomic.Pointer[ssh.Client]
	accepted *sync.Map
	sudo     sudoTrial
}

func (l *link) timeout() time.Duration { return l.login.ConnectTimeout.Or(defaultConnectTimeout) }

// connect returns the live connection, or makes one.
func (l *link) connect(ctx context.Context) (*ssh.Client, error) {
	select {
	case l.dialling <- struct{}{}:
		defer func() { <-l.dialling }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if l.lifetime.Err() != nil {
		return nil, &step.Failure{Summary: "Cannot connect to " + l.address, Cause: errors.New("the provider is shutting down")}
	}
	if client := l.client.Load(); client != nil {
		return client, nil
	}
	client, err := l.dial(ctx)
	if err != nil {
		return nil, err
	}
	l.client.Store(client)
	go l.keepAlive(client)
	return client, nil
}

// drop closes a connection, which fails whatever waits on it.
func (l *link) drop(client *ssh.Client) {
	l.client.CompareAndSwap(client, nil)
	_ = client.Close()
}

// keepAlive drops the connection when it ends or falls silent.
func (l *link) keepAlive(client *ssh.Client) {
	defer l.drop(client)
	alive, end := context.WithCancel(l.lifetime)
	defer end()
	go func() {
		_ = client.Wait()
		end()
	}()
	for {
		select {
		case <-alive.Done():
			return
		case <-time.After(l.timeout() / 3):
		}
		_, err := within(alive, l.timeout(), func() (bool, error) {
			known, _, err := client.SendRequest("keepalive@openssh.com", true, nil)
			return known, err
		})
		if err != nil {
			return
		}
	}
}

func (l *link) dial(ctx context.Context) (*ssh.Client, error) {
	// Ending ctx also hangs up on the agent.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	known, err := l.trust()
	if err != nil {
		return nil, &step.Failure{Summary: "Cannot check the host key of " + l.address, Cause: err}
	}
	signers, err := within(ctx, l.timeout(), func() ([]ssh.Signer, error) { return l.signers(ctx) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, &step.Failure{Summary: "Cannot log in to " + l.address, Cause: err}
	}
	keys := newKeyRing(signers, l.accepted)
	for {
		conn, err := l.open(ctx)
		if err != nil {
			return nil, err
		}
		client, err := within(ctx, l.timeout(), func() (*ssh.Client, error) { return l.logIn(conn, known, keys) })
		if err == nil {
			return client, nil
		}
		if _ = conn.Close(); !errors.Is(err, errOutOfTries) {
			return nil, err
		}
	}
}

// open makes the TCP connection, from here or from the bastion.
func (l *link) open(ctx context.Context) (net.Conn, error) {
	if l.bastion == nil {
		network := "tcp"
		if l.file != nil {
			network = l.file.Network
		}
		return (&net.Dialer{Timeout: l.timeout()}).DialContext(ctx, network, l.address)
	}
	conn, err := retryIfStale(ctx, l.bastion, l.forward)
	if err != nil {
		return nil, fmt.Errorf("bastion %s: %w", l.bastion.address, err)
	}
	return conn, nil
}

func (l *link) forward(ctx context.Context) (net.Conn, error) {
	bastion, err := l.bastion.connect(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, l.timeout())
	defer cancel()
	conn, err := bastion.DialContext(ctx, "tcp", l.address)
	refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case refused && refusal.Reason == ssh.Prohibited:
		return nil, &step.Failure{
			Summary: fmt.Sprintf("Bastion %s does not forward to %s", l.bastion.address, l.address),
			Cause:   err,
			Remedy:  "Allow it with AllowTcpForwarding and PermitOpen in the bastion's sshd_config.",
		}
	// A host that is down is no reason to cut off the others.
	case err != nil && !refused && ctx.Err() == nil:
		l.bastion.drop(bastion)
	}
	return conn, err
}

// retryIfStale tries once more if the first try used a connection that has
// since been dropped. One that a reboot has ended looks alive until it is used.
func retryIfStale[T any](ctx context.Context, l *link, try func(context.Context) (T, error)) (T, error) {
	before := l.client.Load()
	value, err := try(ctx)
	if err != nil && before != nil && before != l.client.Load() {
		return try(ctx)
	}
	return value, err
}

// within bounds a call that takes no context. The caller ends an abandoned call
// by closing the connection that it waits on.
func within[T any](ctx context.Context, limit time.Duration, call func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	var none T
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	case <-time.After(limit):
		return none, fmt.Errorf("no answer within %s", limit)
	}
}
