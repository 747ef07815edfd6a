package host

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/mitchellh/go-homedir"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// trust is what is known of one machine's host keys.
type trust struct {
	// source is where the keys came from: host_key, or the path of a file.
	source string
	// name is what the file calls the machine, with a port.
	name  string
	check ssh.HostKeyCallback
	// algorithms makes a machine with several keys present one that is known.
	// It is empty when none is.
	algorithms []string
}

func (r route) trust() (trust, error) {
	if r.login.HostKey != "" {
		return pinnedTrust(r.login.HostKey)
	}
	name := r.address
	if r.file != nil && r.file.HostKeyAlias != "" {
		// The library writes a name bare only with this port.
		name = net.JoinHostPort(r.file.HostKeyAlias, "22")
	}
	if r.login.KnownHostsFile == "" {
		present := slices.DeleteFunc(slices.Clone(r.file.KnownHostsFiles), func(path string) bool {
			_, err := os.Stat(path)
			return errors.Is(err, fs.ErrNotExist)
		})
		known, err := knownHostsTrust(name, present...)
		known.source = cmp.Or(known.source, "config_file's UserKnownHostsFile")
		return known, err
	}
	path, err := homedir.Expand(strings.TrimSpace(r.login.KnownHostsFile))
	var known trust
	if err == nil {
		known, err = knownHostsTrust(name, path)
	}
	if err != nil {
		return trust{}, fmt.Errorf("known_hosts_file: %w", err)
	}
	return known, nil
}

func pinnedTrust(text string) (trust, error) {
	pins, err := parsePins(text)
	if err != nil {
		return trust{}, fmt.Errorf("host_key: %w", err)
	}
	pinned := trust{source: "host_key", check: func(_ string, _ net.Addr, key ssh.PublicKey) error {
		if slices.ContainsFunc(pins, func(pin ssh.PublicKey) bool { return bytes.Equal(pin.Marshal(), key.Marshal()) }) {
			return nil
		}
		return &knownhosts.KeyError{}
	}}
	for _, pin := range pins {
		pinned.algorithms = append(pinned.algorithms, algorithmsOf(pin)...)
	}
	return pinned, nil
}

// parsePins reads public keys as a .pub file or ssh-keyscan has them, one a line.
func parsePins(text string) ([]ssh.PublicKey, error) {
	var pins []ssh.PublicKey
	for rest := []byte(CleanScript(text)); ; {
		pin, _, _, more, err := ssh.ParseAuthorizedKey(rest)
		if err != nil {
			break
		}
		pins, rest = append(pins, pin), more
	}
	if len(pins) == 0 {
		return nil, errors.New(`this is not a public key such as "ssh-ed25519 AAAA…": give the whole key, not its fingerprint`)
	}
	return pins, nil
}

// knownHostsTrust looks a machine up as name, which is "host:port".
func knownHostsTrust(name string, paths ...string) (trust, error) {
	check, err := knownhosts.New(paths...)
	if err != nil {
		return trust{}, err
	}

	// The library lists a host's keys only when it rejects one, and does not say
	// which of them are certificate authorities.
	nobody, err := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if err != nil {
		return trust{}, err
	}
	known := trust{source: strings.Join(paths, " or "), name: name, check: check}
	rejection, ok := errors.AsType[*knownhosts.KeyError](check(name, &net.TCPAddr{}, nobody))
	if !ok {
		return known, nil
	}
	for _, entry := range rejection.Want {
		text, err := os.ReadFile(entry.Filename)
		if err != nil {
			return trust{}, err
		}
		lines := strings.Split(string(text), "\n")
		if entry.Line <= len(lines) && strings.HasPrefix(strings.TrimSpace(lines[entry.Line-1]), "@cert-authority") {
			known.algorithms = append(known.algorithms, ssh.CertAlgoED25519v01, ssh.CertAlgoECDSA256v01,
				ssh.CertAlgoECDSA384v01, ssh.CertAlgoECDSA521v01, ssh.CertAlgoRSASHA512v01, ssh.CertAlgoRSASHA256v01)
		} else {
			known.algorithms = append(known.algorithms, algorithmsOf(entry.Key)...)
		}
	}
	return known, nil
}

func algorithmsOf(key ssh.PublicKey) []string {
	if key.Type() == ssh.KeyAlgoRSA {
		return []string{ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256}
	}
	return []string{key.Type()}
}

// verify is an ssh.HostKeyCallback whose errors are worded for the operator.
func (t trust) verify(address string, remote net.Addr, key ssh.PublicKey) error {
	err := t.check(t.name, remote, key)
	if err == nil {
		return nil
	}
	presented := fmt.Sprintf("it presented the %s key %s", key.Type(), ssh.FingerprintSHA256(key))
	// ssh-keygen -l gives a certificate the fingerprint of its key.
	if certificate, ok := key.(*ssh.Certificate); ok {
		presented = fmt.Sprintf("it presented a certificate for the %s key %s, signed by %s",
			certificate.Key.Type(), ssh.FingerprintSHA256(certificate.Key), ssh.FingerprintSHA256(certificate.SignatureKey))
	}
	if _, mismatch := errors.AsType[*knownhosts.KeyError](err); len(t.algorithms) > 0 {
		if mismatch {
			return t.changed(address, fmt.Errorf("%s, which is not the one in %s", presented, t.source))
		}
		return t.changed(address, fmt.Errorf("%s, which %s does not allow: %w", presented, t.source, err))
	}
	return &step.Failure{
		Summary: "The host key of " + address + " is unknown",
		Cause:   fmt.Errorf("%s, and %s has no entry for %s", presented, t.source, knownhosts.Normalize(t.name)),
		Remedy: "Check the fingerprint on the machine itself, then add the key to that file or set host_key. " +
			"Keys are always checked, whatever StrictHostKeyChecking says.",
	}
}

func (t trust) changed(address string, cause error) error {
	return &step.Failure{
		Summary: "The host key of " + address + " has changed",
		Cause:   cause,
		Remedy:  "Another machine may be answering at that address. If the host was reinstalled, put its new key in " + t.source + ".",
		Kind:    step.KindDenied,
	}
}
