package host_test

import (
	"context"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// assertLogin expects success if want is empty, or else a permanent error that holds it.
func assertLogin(t *testing.T, config host.SSHConfig, address, want string) {
	t.Helper()
	result, err := dial(t, config).Host("w1", address).Run(t.Context(), host.Command{Script: "echo in"})
	if want == "" {
		require.NoError(t, err)
		assert.Equal(t, host.Result{Stdout: "in\n"}, result)
		return
	}
	require.ErrorContains(t, err, want)
	assert.True(t, host.IsPermanent(err))
}

func startAgent(t *testing.T, keys ...sshd.Key) {
	keyring := agent.NewKeyring()
	for _, key := range keys {
		require.NoError(t, keyring.Add(agent.AddedKey{PrivateKey: key.Raw}))
	}
	socket := filepath.Join(t.TempDir(), "a")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { _ = agent.ServeAgent(keyring, conn) }()
		}
	}()
	t.Setenv("SSH_AUTH_SOCK", socket)
}

func TestLogins(t *testing.T) {
	server, stranger := sshd.Start(t, sshd.Options{}), sshd.NewKey()
	startAgent(t, stranger, server.ClientKey)
	block, err := ssh.MarshalPrivateKeyWithPassphrase(server.ClientKey.Raw, "", []byte("sesame"))
	require.NoError(t, err)
	encrypted := string(pem.EncodeToMemory(block))
	certificate := ssh.Certificate{
		Key: stranger.Signer.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{server.User}, ValidBefore: ssh.CertTimeInfinity,
	}
	valid := server.Authority.Certify(certificate)
	certificate.ValidBefore = 86400
	expired := server.Authority.Certify(certificate)

	for name, c := range map[string]struct {
		login host.SSHLogin
		want  string
	}{
		"key":                  {host.SSHLogin{PrivateKey: server.ClientKey.Private}, ""},
		"key saved on Windows": {host.SSHLogin{PrivateKeyFile: writeFile(t, "\ufeff"+strings.ReplaceAll(server.ClientKey.Private, "\n", "\r\n"))}, ""},
		"encrypted key":        {host.SSHLogin{PrivateKey: encrypted, Passphrase: "sesame\n"}, ""},
		"certificate":          {host.SSHLogin{PrivateKey: stranger.Private, CertificateFile: writeFile(t, valid)}, ""},
		"agent":                {host.SSHLogin{Agent: new(true)}, ""},
		"agent, certificate":   {host.SSHLogin{Agent: new(true), Certificate: valid}, ""},
		"no passphrase":        {host.SSHLogin{PrivateKey: encrypted}, "set passphrase"},
		"wrong passphrase":     {host.SSHLogin{PrivateKey: encrypted, Passphrase: "barley"}, "password incorrect"},
		"missing file":         {host.SSHLogin{PrivateKeyFile: filepath.Join(t.TempDir(), "id")}, "private_key_file: open"},
		"refused key":          {host.SSHLogin{PrivateKey: stranger.Private}, "it refused user"},
		"expired certificate":  {host.SSHLogin{PrivateKey: stranger.Private, Certificate: expired}, "expired at 1970-01-02"},
		"another key's":        {host.SSHLogin{PrivateKey: server.ClientKey.Private, Certificate: valid}, "neither the private key nor in the agent"},
	} {
		t.Run(name, func(t *testing.T) {
			c.login.User, c.login.HostKey = server.User, server.HostKeys["ed25519"]
			assertLogin(t, host.SSHConfig{SSHLogin: c.login}, server.Address, c.want)
		})
	}
}

func TestHostKeys(t *testing.T) {
	t.Parallel()
	server, other := sshd.Start(t, sshd.Options{}), sshd.NewKey().Public
	entry := knownhosts.Normalize(server.Address) + " "
	fingerprint := strings.Fields(openSSH(t, "ssh-keygen", "-lf", filepath.Join(server.Dir, "host-cert.pub")))[1]
	for name, c := range map[string]struct{ pin, known, want string }{
		"pinned ecdsa":                {pin: server.HostKeys["ecdsa"]},
		"pinned rsa":                  {pin: server.HostKeys["rsa"]},
		"pinned keyscan":              {pin: "# comment\r\n" + entry + other + entry + server.HostKeys["ed25519"]},
		"pinned and changed":          {pin: other, want: "has changed: it presented the ssh-ed25519 key SHA256:"},
		"known ed25519":               {known: entry + server.HostKeys["ed25519"]},
		"known rsa":                   {known: entry + strings.TrimSpace(server.HostKeys["rsa"]) + "\r\n"},
		"known hashed":                {known: knownhosts.HashHostname(knownhosts.Normalize(server.Address)) + " " + server.HostKeys["ecdsa"]},
		"known authority":             {known: "@cert-authority " + entry + server.Authority.Public},
		"another authority":           {known: "@cert-authority " + entry + other, want: "does not allow"},
		"a certificate's fingerprint": {known: "@cert-authority " + entry + other, want: "key " + fingerprint},
		"changed":                     {known: entry + other, want: "has changed"},
		"revoked":                     {known: entry + server.HostKeys["rsa"] + "@revoked * " + server.HostKeys["rsa"], want: "revoked"},
		"unknown":                     {known: "w2 " + other, want: "is unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			login := loginTo(server)
			login.HostKey, login.KnownHostsFile = c.pin, writeFile(t, c.known)
			assertLogin(t, host.SSHConfig{SSHLogin: login}, server.Address, c.want)
		})
	}
}

func TestBastionAndOverrides(t *testing.T) {
	t.Parallel()
	bastion, w1, w2, direct := sshd.Start(t, sshd.Options{}), sshd.Start(t, sshd.Options{}), sshd.Start(t, sshd.Options{}), sshd.Start(t, sshd.Options{})
	_, portText, err := net.SplitHostPort(w2.Address)
	require.NoError(t, err)
	w2Login := loginTo(w2)
	w2Login.Port, err = strconv.Atoi(portText)
	require.NoError(t, err)

	config := host.SSHConfig{
		SSHLogin: loginTo(w1),
		Bastion:  &host.SSHBastion{Address: bastion.Address, SSHLogin: host.SSHLogin{PrivateKey: bastion.ClientKey.Private}},
		Hosts: map[string]host.SSHOverride{
			"w2":     {Address: "127.0.0.1", SSHLogin: w2Login},
			"direct": {SSHLogin: loginTo(direct), Bastion: &host.SSHBastion{Address: "none"}},
		},
	}
	config.KnownHostsFile = writeFile(t, knownhosts.Normalize(bastion.Address)+" "+bastion.HostKeys["ed25519"])
	dialer := dial(t, config)

	assert.Equal(t, direct.Dir+"\n", output(t, dialer.Host("direct", direct.Address), "echo $HOME"))
	assert.Zero(t, bastion.Connections())
	assert.Equal(t, w1.Dir+"\n", output(t, dialer.Host("w1", w1.Address), "echo $HOME"))
	assert.Equal(t, w2.Dir+"\n", output(t, dialer.Host("w2", w1.Address), "echo $HOME"))
	assert.Equal(t, 1, bastion.Connections())

	bastion.Drop()
	assert.Equal(t, w1.Dir+"\n", output(t, dialer.Host("w1", w1.Address), "echo $HOME"))
	assert.Equal(t, 2, bastion.Connections())
}

func TestBastionThatDoesNotForward(t *testing.T) {
	t.Parallel()
	server := sshd.Start(t, sshd.Options{Config: "AllowTcpForwarding no"})
	config := host.SSHConfig{SSHLogin: loginTo(server), Bastion: &host.SSHBastion{Address: server.Address, SSHLogin: loginTo(server)}}
	assertLogin(t, config, server.Address, "AllowTcpForwarding")
}

func TestSudo(t *testing.T) {
	t.Parallel()
	server := sshd.Start(t, sshd.Options{Sudoers: "ops ALL=(ALL) NOPASSWD: ALL"})
	config := host.SSHConfig{SSHLogin: loginTo(server), Sudo: new(true), Hosts: map[string]host.SSHOverride{"plain": {Sudo: new(false)}}}
	dialer := dial(t, config)
	assert.Equal(t, "ops\n", output(t, dialer.Host("plain", server.Address), "id -un"))
	got := <-startJob(t.Context(), dialer.Host("w1", server.Address), newGate(t).job("who", "id -un"))
	assert.Equal(t, outcome{Result: host.Result{Stdout: "root\n"}}, got)
	assert.FileExists(t, filepath.Join(server.Dir, "var/lib/terraform-provider-upgrade/format"))

	strict := sshd.Start(t, sshd.Options{Sudoers: "ops ALL=(ALL) ALL"})
	assertLogin(t, host.SSHConfig{SSHLogin: loginTo(strict), Sudo: new(true)}, strict.Address, "a password is required.\nLet user \"ops\" run sh through sudo")
}

func TestLoginScriptsAreNotTheCommand(t *testing.T) {
	t.Parallel()
	chatty := sshd.Start(t, sshd.Options{Config: "ForceCommand echo welcome; echo welcome >&2; sh"})
	assertLogin(t, host.SSHConfig{SSHLogin: loginTo(chatty)}, chatty.Address, "")
	closed := sshd.Start(t, sshd.Options{Config: "ForceCommand echo welcome"})
	assertLogin(t, host.SSHConfig{SSHLogin: loginTo(closed)}, closed.Address, "without starting sh")
}

func TestOneConnectionCarriesManyCommands(t *testing.T) {
	t.Parallel()
	server := sshd.Start(t, sshd.Options{Config: "MaxSessions 6"})
	dialer := dial(t, host.SSHConfig{SSHLogin: loginTo(server)})
	dialer.Host("w1", server.Address)
	assert.Zero(t, server.Connections())

	var all []<-chan outcome
	for range 30 {
		all = append(all, inBackground(func() (host.Result, error) {
			return dialer.Host("w1", server.Address).Run(t.Context(), host.Command{Script: "sleep 0.1"})
		}))
	}
	for _, done := range all {
		assert.Equal(t, outcome{}, <-done)
	}
	assert.Equal(t, 1, server.Connections())
}

func TestLostConnectionFailsTheCommandAndIsRedialled(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*sshd.Server){"dropped": (*sshd.Server).Drop, "silent": (*sshd.Server).Freeze} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, g := sshd.Start(t, sshd.Options{}), newGate(t)
			login := loginTo(server)
			login.ConnectTimeout = step.Duration(8 * time.Second)
			h := dial(t, host.SSHConfig{SSHLogin: login}).Host("w1", server.Address)
			done := inBackground(func() (host.Result, error) { return h.Run(t.Context(), g.command(waitAtGate)) })
			g.awaitRun(t)
			lose(server)

			err := (<-done).err
			require.ErrorContains(t, err, "the connection was lost")
			assert.False(t, host.IsPermanent(err))
			assert.Equal(t, "back\n", output(t, h, "echo back"))
			assert.Len(t, g.runs(), 1)
		})
	}
}

func TestServerThatNeverAnswers(t *testing.T) {
	t.Parallel()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	key := sshd.NewKey()
	login := host.SSHLogin{User: "ops", PrivateKey: key.Private, HostKey: key.Public, ConnectTimeout: step.Duration(time.Hour)}

	ctx, cancel := context.WithCancel(t.Context())
	h := dial(t, host.SSHConfig{SSHLogin: login}).Host("w1", listener.Addr().String())
	done := inBackground(func() (host.Result, error) { return h.Run(ctx, host.Command{}) })
	conn, err := listener.Accept()
	require.NoError(t, err)
	defer conn.Close()
	cancel()
	require.ErrorIs(t, (<-done).err, context.Canceled)

	login.ConnectTimeout = step.Duration(100 * time.Millisecond)
	_, err = dial(t, host.SSHConfig{SSHLogin: login}).Host("w1", listener.Addr().String()).Run(t.Context(), host.Command{})
	require.ErrorIs(t, err, host.ErrUnreachable)
}

func TestCloseEndsCommands(t *testing.T) {
	t.Parallel()
	server, g := sshd.Start(t, sshd.Options{}), newGate(t)
	dialer := dial(t, host.SSHConfig{SSHLogin: loginTo(server)})
	done := startJob(t.Context(), dialer.Host("w1", server.Address), g.job("install", waitAtGate))
	g.awaitRun(t)
	dialer.Close()
	require.ErrorContains(t, (<-done).err, "shutting down")

	g.open(t)
	assert.Equal(t, outcome{}, <-startJob(t.Context(), connect(t, server), g.job("next", "true")))
}

func TestTheEighthKeyOfAnAgentLogsIn(t *testing.T) {
	first, second := sshd.Start(t, sshd.Options{Config: "MaxAuthTries 3"}), sshd.Start(t, sshd.Options{})
	var keys []sshd.Key
	for range 7 {
		keys = append(keys, sshd.NewKey())
	}
	startAgent(t, append(keys, first.ClientKey)...)
	login := host.SSHLogin{User: first.User, Agent: new(true), HostKey: first.HostKeys["ed25519"] + second.HostKeys["ed25519"]}
	h := dial(t, host.SSHConfig{SSHLogin: login}).Host("w1", first.Address)
	output(t, h, "true")
	assert.Equal(t, 3, first.Connections())
	first.Drop()
	output(t, h, "true")
	assert.Equal(t, 4, first.Connections(), "the key that worked goes first")
	assertLogin(t, host.SSHConfig{SSHLogin: login}, second.Address, "with 8 keys offered")
}

func TestSudoPassword(t *testing.T) {
	t.Parallel()
	const password = `echo "it's $(me)"`
	server := sshd.Start(t, sshd.Options{Sudoers: "Defaults timestamp_timeout=0\nops ALL=(ALL) ALL", Password: password})
	config := host.SSHConfig{SSHLogin: loginTo(server), SudoPassword: password + "\r\n"}
	got, err := dial(t, config).Host("w1", server.Address).Run(t.Context(), host.Command{Script: "id -un; cat /proc/[0-9]*/cmdline /proc/$$/environ 2>/dev/null; true"})
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(got.Stdout, "root\n"))
	assert.NotContains(t, got.Stdout, "it's $(me)")
	assert.Empty(t, got.Stderr)

	unasked := sshd.Start(t, sshd.Options{Sudoers: "ops ALL=(ALL) NOPASSWD: ALL"})
	assertLogin(t, host.SSHConfig{SSHLogin: loginTo(unasked), SudoPassword: "exit 7"}, unasked.Address, "")

	config.SudoPassword = "barley"
	dialer := dial(t, config)
	var tries []<-chan outcome
	for range 5 {
		tries = append(tries, inBackground(func() (host.Result, error) {
			return dialer.Host("w1", server.Address).Run(t.Context(), host.Command{Script: "true"})
		}))
	}
	for _, try := range tries {
		err := (<-try).err
		require.ErrorContains(t, step.Denials(err), "sudo refused the password")
		assert.NotContains(t, err.Error(), "barley")
	}
	attempts, err := os.ReadFile(filepath.Join(server.Dir, sshd.PasswordAttempts))
	require.NoError(t, err)
	assert.Len(t, strings.Fields(string(attempts)), 2, "one right, and the wrong one only once")
}
