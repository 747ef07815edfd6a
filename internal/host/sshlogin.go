package host

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// keyRing offers keys one at a time, and goes on from there over a new connection: sshd hangs up after six by default.
type keyRing struct {
	signers  []ssh.Signer
	offered  int
	accepted *sync.Map
}

// newKeyRing starts with keys that other machines took, since refusals can get an address banned.
func newKeyRing(signers []ssh.Signer, accepted *sync.Map) *keyRing {
	var proven, others []ssh.Signer
	for _, signer := range signers {
		if _, taken := accepted.Load(ssh.FingerprintSHA256(signer.PublicKey())); taken {
			proven = append(proven, signer)
		} else {
			others = append(others, signer)
		}
	}
	return &keyRing{signers: slices.Concat(proven, others), accepted: accepted}
}

func (k *keyRing) untried() int { return len(k.signers) - k.offered }

func (k *keyRing) method() ssh.AuthMethod {
	return ssh.RetryableAuthMethod(ssh.PublicKeysCallback(func() ([]ssh.Signer, error) {
		if k.untried() == 0 {
			return nil, nil
		}
		k.offered++
		return k.signers[k.offered-1 : k.offered], nil
	}), k.untried())
}

func (k *keyRing) noteAccepted() {
	if k.offered > 0 {
		k.accepted.Store(ssh.FingerprintSHA256(k.signers[k.offered-1].PublicKey()), true)
	}
}

func (l *link) logIn(conn net.Conn, known trust, keys *keyRing) (*ssh.Client, error) {
	var banner tail
	untried := keys.untried()
	session, channels, requests, err := ssh.NewClientConn(conn, l.address, &ssh.ClientConfig{
		User:              l.login.User,
		Auth:              []ssh.AuthMethod{keys.method()},
		HostKeyCallback:   known.verify,
		HostKeyAlgorithms: known.algorithms,
		BannerCallback: func(message string) error {
			_, err := banner.Write([]byte(message))
			return err
		},
	})
	if err == nil {
		keys.noteAccepted()
		return ssh.NewClient(session, channels, requests), nil
	}

	mismatch, unmatched := errors.AsType[*ssh.AlgorithmNegotiationError](err)
	switch {
	case unmatched && mismatch.What == "host key":
		return nil, known.changed(l.address, fmt.Errorf("it has no key of a type that %s holds for it", known.source))
	case unmatched:
		return nil, &step.Failure{Summary: "Cannot log in to " + l.address, Cause: err}
	case isBooting(banner.String()):
		return nil, errBooting
	// The library has no error values for these.
	case strings.Contains(err.Error(), tooManyFailures) && keys.untried() > 0 && keys.untried() < untried:
		return nil, errOutOfTries
	case strings.Contains(err.Error(), "unable to authenticate"), strings.Contains(err.Error(), tooManyFailures):
		return nil, &step.Failure{
			Summary: "Cannot log in to " + l.address,
			Cause:   fmt.Errorf("it refused user %q with %s offered%s", l.login.User, step.Count(len(keys.signers), "key"), expiry(keys.signers)),
			Remedy:  "Check the user, and that the machine accepts the key or the certificate's authority.",
			Kind:    step.KindDenied,
		}
	}
	return nil, err
}

const tooManyFailures = "Too many authentication failures"

var (
	errBooting    = errors.New("it allows no logins while it starts or shuts down")
	errOutOfTries = errors.New("it hung up with keys still to offer")
)

// isBooting recognises the messages with which systemd turns users away.
func isBooting(message string) bool {
	return strings.Contains(message, "System is booting up") || strings.Contains(message, "System is going down")
}
