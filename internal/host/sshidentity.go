package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

// identities returns the keys that config_file gives, those that it names first. As with ssh, a key that cannot
// be used is passed over. The error says why there are none.
func (r route) identities(ctx context.Context) (signers []ssh.Signer, err error) {
	problems := []error{errors.New("config_file gives no key that can be used")}
	var held []ssh.Signer
	if r.login.Agent == nil || *r.login.Agent {
		held, err = agentSigners(ctx, r.file.AgentSocket)
		problems = append(problems, err)
	}
	for _, path := range r.file.IdentityFiles {
		signer, err := r.identity(path, held)
		if err != nil {
			problems = append(problems, fmt.Errorf("IdentityFile %s: %w", path, err))
			continue
		}
		signers = append(signers, signer)
	}
	for _, signer := range held {
		isNamed := slices.ContainsFunc(signers, hasKey(signer.PublicKey()))
		certificate, isCertificate := signer.PublicKey().(*ssh.Certificate)
		if !isNamed && (!r.file.IdentitiesOnly || isCertificate && slices.ContainsFunc(signers, hasKey(certificate.Key))) {
			signers = append(signers, signer)
		}
	}
	if len(signers) == 0 {
		return nil, errors.Join(problems...)
	}
	return signers, nil
}

// identity is the key in a file, or the agent's copy. The file may hold only the public half, or be encrypted.
func (r route) identity(path string, held []ssh.Signer) (ssh.Signer, error) {
	text, err := os.ReadFile(path)
	public, _ := os.ReadFile(path + ".pub") // It may be missing.
	key, _, _, _, _ := ssh.ParseAuthorizedKey(slices.Concat(text, []byte("\n"), public))
	if key == nil {
		_, err := ssh.ParsePrivateKey(text)
		if encrypted, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
			key = encrypted.PublicKey
		}
	}
	if i := slices.IndexFunc(held, hasKey(key)); i >= 0 {
		return held[i], nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failed.Err
	}
	return parsePrivateKey(string(text), r.login.Passphrase)
}

func hasKey(key ssh.PublicKey) func(ssh.Signer) bool {
	return func(signer ssh.Signer) bool {
		return key != nil && bytes.Equal(signer.PublicKey().Marshal(), key.Marshal())
	}
}

// certifiedByFile pairs keys with config_file's certificates, or else with those beside its identities.
func (r route) certifiedByFile(signers []ssh.Signer) (certified []ssh.Signer) {
	if r.file == nil {
		return nil
	}
	paths := r.file.CertificateFiles
	if paths == nil {
		for _, identity := range r.file.IdentityFiles {
			paths = append(paths, strings.TrimSuffix(identity, ".pub")+"-cert.pub")
		}
	}
	for _, path := range paths {
		if signer, err := certify(signers, "", path); err == nil {
			certified = append(certified, signer)
		}
	}
	return certified
}
