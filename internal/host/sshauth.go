package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mitchellh/go-homedir"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

var errNoPassphrase = errors.New("the key is encrypted: set passphrase, or use the agent")

// signers returns the keys to offer, the certified ones first. Those of the
// agent work until ctx ends.
func (r route) signers(ctx context.Context) ([]ssh.Signer, error) {
	l := r.login
	var signers []ssh.Signer
	if l.PrivateKey != "" || l.PrivateKeyFile != "" {
		text, err := textOrFile(l.PrivateKey, l.PrivateKeyFile)
		if err != nil {
			return nil, fmt.Errorf("private_key_file: %w", err)
		}
		signer, err := parsePrivateKey(text, l.Passphrase)
		if err != nil {
			return nil, fmt.Errorf("private key: %w", err)
		}
		signers = append(signers, signer)
	}
	var more []ssh.Signer
	var err error
	switch {
	case r.file != nil:
		more, err = r.identities(ctx)
	case isTrue(l.Agent):
		more, err = agentSigners(ctx, os.Getenv("SSH_AUTH_SOCK"))
	}
	if signers = append(signers, more...); len(signers) == 0 {
		return nil, err
	}
	var certified []ssh.Signer
	if l.Certificate != "" || l.CertificateFile != "" {
		signer, err := certify(signers, l.Certificate, l.CertificateFile)
		if err != nil {
			return nil, fmt.Errorf("certificate: %w", err)
		}
		certified = append(certified, signer)
	}
	return slices.Concat(certified, r.certifiedByFile(signers), signers), nil
}

func certify(signers []ssh.Signer, text, file string) (ssh.Signer, error) {
	text, err := textOrFile(text, file)
	if err != nil {
		return nil, err
	}
	certificate, err := parseCertificate(text)
	if err != nil {
		return nil, err
	}
	for _, signer := range signers {
		if bytes.Equal(signer.PublicKey().Marshal(), certificate.Key.Marshal()) {
			return ssh.NewCertSigner(certificate, signer)
		}
	}
	return nil, fmt.Errorf("it certifies the key %s, which is neither the private key nor in the agent",
		ssh.FingerprintSHA256(certificate.Key))
}

// expiry tells of a certificate that has run out, the usual cause of a refused
// login late in a long apply.
func expiry(signers []ssh.Signer) string {
	for _, signer := range signers {
		certificate, ok := signer.PublicKey().(*ssh.Certificate)
		if !ok || certificate.ValidBefore > math.MaxInt64 {
			continue
		}
		if end := int64(certificate.ValidBefore); end < time.Now().Unix() {
			return ", and the certificate expired at " + time.Unix(end, 0).UTC().Format(time.RFC3339)
		}
	}
	return ""
}

func agentSigners(ctx context.Context, socket string) ([]ssh.Signer, error) {
	if socket == "" {
		return nil, errors.New("agent: SSH_AUTH_SOCK is not set: start ssh-agent")
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, fmt.Errorf("agent: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	signers, err := agent.NewClient(conn).Signers()
	if err == nil && len(signers) == 0 {
		return nil, errors.New("agent: it holds no key: add one with ssh-add")
	}
	if err != nil {
		return nil, fmt.Errorf("agent: %w", err)
	}
	return signers, nil
}

func parsePrivateKey(text, passphrase string) (ssh.Signer, error) {
	pem := []byte(strings.TrimSpace(CleanScript(text)))
	signer, err := ssh.ParsePrivateKey(pem)
	if _, encrypted := errors.AsType[*ssh.PassphraseMissingError](err); encrypted {
		if passphrase == "" {
			return nil, errNoPassphrase
		}
		return ssh.ParsePrivateKeyWithPassphrase(pem, []byte(strings.TrimRight(passphrase, "\r\n")))
	}
	if err != nil {
		return nil, fmt.Errorf("this is not a private key in OpenSSH or PEM form (%w)", err)
	}
	return signer, nil
}

func parseCertificate(text string) (*ssh.Certificate, error) {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(CleanScript(text)))
	certificate, ok := key.(*ssh.Certificate)
	if err != nil || !ok {
		return nil, errors.New("this is not an OpenSSH certificate, such as the text of id_ed25519-cert.pub")
	}
	return certificate, nil
}

// textOrFile reads the file at each login, so that a renewed credential is used.
func textOrFile(text, file string) (string, error) {
	if text != "" {
		return text, nil
	}
	path, err := homedir.Expand(strings.TrimSpace(file))
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}
