// Package sshd gives a test a real OpenSSH server on loopback. The test's own
// process accepts each connection and hands it to sshd, as inetd would, so it
// can also count, drop and freeze connections.
//
// Commands run on this machine as the test's user. Under root, sshd gets a
// mount namespace with the accounts and directories that it needs.
package sshd

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/crypto/ssh"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// Options adjusts a server. The zero value is ready to use.
type Options struct {
	// Config holds lines of sshd_config, which win over the server's own.
	Config string
	// Sudoers, when set, installs a real sudo with these rules, and makes User an
	// ordinary user named ops. It needs root.
	Sudoers string
	// Password is that of ops. Each time sudo checks one, the file PasswordAttempts in Dir gets a line.
	Password string
	// IP is the loopback address to listen on, if not 127.0.0.1.
	IP string
}

// PasswordAttempts is a file in a server's Dir.
const PasswordAttempts = "password-attempts"

// Server is a running sshd.
type Server struct {
	// Address is "IP:port".
	Address string
	// User may log in with ClientKey, or with a certificate from Authority.
	User      string
	ClientKey Key
	// Authority has also certified the Ed25519 host key.
	Authority Key
	// HostKeys holds the public host keys by type: ed25519, ecdsa and rsa.
	HostKeys map[string]string
	// Dir holds the server's files. It is the sessions' HOME and XDG_STATE_HOME.
	Dir string
	// Stop closes every connection. Detached commands go on.
	Stop func()

	relay
}

// Start returns a server that stops when the test ends.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	if options.Sudoers != "" && os.Geteuid() != 0 {
		t.Skip("a real sudo needs root")
	}
	s, err := Run(t.Context(), t.TempDir(), options)
	lab.Require(t, err)
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Logf("sshd at %s:\n%s", s.Address, s.log())
		}
	})
	return s
}

// Run returns a server with its files in dir. ctx bounds only the start.
func Run(ctx context.Context, dir string, options Options) (*Server, error) {
	program, programErr := toolchain.Path(ctx, "sshd")
	me, err := user.Current()
	if err := errors.Join(programErr, err); err != nil {
		return nil, err
	}
	s := &Server{User: me.Username, ClientKey: NewKey(), Authority: NewKey(), Dir: dir}
	files := s.config(options.Config)
	script := "exec " + shellescape.QuoteCommand([]string{program, "-f", s.path("sshd_config"), "-E", s.path("sshd.log")}) + ` "$1"`
	s.command = []string{"sh", "-c", script, "sh"}
	if os.Geteuid() == 0 {
		mounts, err := s.mounts(ctx, files, options)
		if err != nil {
			return nil, err
		}
		s.command = []string{"unshare", "--mount", "sh", "-ec", mounts + script, "sh"}
	}
	for name, f := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(s.path(name)), 0o755), os.WriteFile(s.path(name), []byte(f.text), f.mode)); err != nil {
			return nil, err
		}
	}
	if output, err := exec.CommandContext(ctx, s.command[0], append(s.command[1:], "-t")...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("sshd: %w: %s%s", err, output, s.log())
	}

	// A server that is stopped must stay unreachable, and not become another test's.
	port, err := lab.FreePort()
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(cmp.Or(options.IP, "127.0.0.1"), strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	s.Address, s.Stop = listener.Addr().String(), s.serve(listener)
	return s, nil
}

type file struct {
	text string
	mode os.FileMode
}

// config makes the host keys, and returns the server's files by name.
func (s *Server) config(extra string) map[string]file {
	keys := map[string]Key{
		"ed25519": NewKey(),
		"ecdsa":   keyOf(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))),
		"rsa":     keyOf(must(rsa.GenerateKey(rand.Reader, 2048))),
	}
	files := map[string]file{
		"authorized_keys": {s.ClientKey.Public, 0o644},
		"authority.pub":   {s.Authority.Public, 0o644},
		"host-cert.pub": {s.Authority.Certify(ssh.Certificate{
			Key: keys["ed25519"].Signer.PublicKey(), CertType: ssh.HostCert,
			ValidPrincipals: []string{"127.0.0.1"}, ValidBefore: ssh.CertTimeInfinity,
		}), 0o644},
	}
	var config strings.Builder
	config.WriteString(extra + "\n")
	s.HostKeys = map[string]string{}
	for kind, key := range keys {
		s.HostKeys[kind], files["host_"+kind] = key.Public, file{key.Private, 0o600}
		fmt.Fprintf(&config, "HostKey %q\n", s.path("host_"+kind))
	}
	fmt.Fprintf(&config, `HostCertificate %q
AuthorizedKeysFile %q
TrustedUserCAKeys %q
SetEnv %q %q
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
PermitOpen 127.0.0.1:*
`, s.path("host-cert.pub"), s.path("authorized_keys"), s.path("authority.pub"), "HOME="+s.Dir, "XDG_STATE_HOME="+s.Dir)
	files["sshd_config"] = file{config.String(), 0o600}
	return files
}

// mounts adds the files of root's mount namespace, and returns the script that furnishes it.
func (s *Server) mounts(ctx context.Context, files map[string]file, options Options) (string, error) {
	files["etc/passwd"] = file{fmt.Sprintf("root:x:0:0::%s:/bin/sh\nsshd:x:101:65534::/:/bin/false\nops:x:61000:65534::/:/bin/sh\n", s.Dir), 0o644}
	files["etc/shadow"] = file{"root:*:1::::::\nops:*:1::::::\n", 0o600}
	script := "cd " + shellescape.Quote(s.Dir) + "\nmount -n -t tmpfs tmpfs /run\nmkdir -m 755 /run/sshd\n"
	if options.Sudoers != "" {
		sudo, err := toolchain.DebianRoot(ctx, "sudo")
		// sshd reads authorized_keys as the user.
		if err := errors.Join(err, os.Chmod(s.Dir, 0o755), os.Chmod(filepath.Dir(s.Dir), 0o755)); err != nil {
			return "", err
		}
		s.User = "ops"
		files["etc/sudoers"] = file{"Defaults !fqdn, !syslog\n" + options.Sudoers + "\n", 0o440}
		files["password"] = file{options.Password, 0o600}
		files["etc/check-password"] = file{"#!/bin/sh\ncd " + shellescape.Quote(s.Dir) + "\ntyped=$(/usr/bin/tr -d '\\0')\n[ -n \"$typed\" ] && echo tried >>" +
			PasswordAttempts + " && [ \"$typed\" = \"$(/bin/cat password)\" ]\n", 0o755}
		files["etc/pam.d/sudo"] = file{"auth required pam_exec.so quiet seteuid expose_authtok /etc/check-password\nauth required pam_permit.so\n" +
			"account required pam_permit.so\nsession required pam_permit.so\n", 0o644}
		script += "mount -n -t overlay -o lowerdir=etc:/etc overlay /etc\n" +
			"mount -n -t overlay -o " + shellescape.Quote("lowerdir=/usr:"+sudo+"/usr") + " overlay /usr\n" +
			"mkdir -p var/lib\nmount -n --bind var/lib /var/lib\n"
	}
	return script + "mount -n --bind etc/passwd /etc/passwd\nmount -n --bind etc/shadow /etc/shadow\n", nil
}

func (s *Server) path(name string) string { return filepath.Join(s.Dir, name) }

func (s *Server) log() []byte {
	log, _ := os.ReadFile(s.path("sshd.log")) // There is none if sshd never started.
	return log
}
