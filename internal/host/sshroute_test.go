package host_test

import (
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/host/openssh"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

// openSSH runs one of OpenSSH's own client programs.
func openSSH(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		root, err := toolchain.DebianRoot(t.Context(), "openssh-client")
		lab.Require(t, err)
		path = filepath.Join(root, "usr/bin", program)
	}
	output, err := exec.CommandContext(t.Context(), path, arguments...).Output()
	require.NoError(t, err)
	return string(output)
}

func TestAConfigFileResolvesAsSSHDoes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "10 db.conf"), []byte("User included\nHost db1\n  Port 2201\n"), 0o600))
	text := strings.ReplaceAll(`# Comment
Host web?	!web9 [x]
	HostName %h.Example.com # Comment
	IdentityFile "DIR/web key"
	SendEnv LANG LC_*
host=db*
	Include "DIR/*.conf" DIR/absent
	proxyjump = ops@first:2222,[2001:db8::1]
	IdentitiesOnly yes
	ConnectTimeout 1m
Match host *.example.com user deploy
	Port 2202
	HostKeyAlias Farm
Match originalhost web9,db2 !user included
	Port 2203
Match exec false
	ForwardAgent yes
Host *
	User deploy
	Port 2200
	IdentityFile DIR/any
	ProxyCommand none
	UserKnownHostsFile "DIR/a %h" "DIR/b"
	GlobalKnownHostsFile DIR/global
`, "DIR", dir)
	file, windows := writeFile(t, text), writeFile(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	for _, to := range []openssh.Destination{
		{Alias: "web1"},
		{Alias: "web1", User: "deploy"},
		{Alias: "web"},
		{Alias: "web9"},
		{Alias: "WEB1"},
		{Alias: "x"},
		{Alias: "db1"},
		{Alias: "db2"},
		{Alias: "db2", User: "root"},
		{Alias: "db1", Port: 22},
	} {
		arguments := []string{"-G", "-F", file}
		if to.User != "" {
			arguments = append(arguments, "-l", to.User)
		}
		if to.Port != 0 {
			arguments = append(arguments, "-p", strconv.Itoa(to.Port))
		}
		theirs := map[string][]string{}
		for line := range strings.Lines(openSSH(t, "ssh", append(arguments, to.Alias)...)) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
			theirs[key] = append(theirs[key], value)
		}
		one := func(key string) string { return strings.Join(theirs[key], "") }

		ours, err := openssh.Resolve(file, to)
		require.NoError(t, err)
		assert.Equal(t, []string{one("hostname"), one("user"), one("port"), one("hostkeyalias"), one("userknownhostsfile") + " " + one("globalknownhostsfile")},
			[]string{ours.HostName, ours.User, strconv.Itoa(ours.Port), ours.HostKeyAlias, strings.Join(ours.KnownHostsFiles, " ")}, to)
		assert.Equal(t, theirs["identityfile"], ours.IdentityFiles, to)
		assert.Equal(t, one("identitiesonly") == "yes", ours.IdentitiesOnly, to)
		assert.Equal(t, strings.Replace(one("connecttimeout"), "none", "0", 1), fmt.Sprint(ours.ConnectTimeout.Seconds()), to)
		if one("proxyjump") == "" {
			assert.Empty(t, ours.Jumps, to)
		} else {
			assert.Equal(t, []openssh.Destination{{Alias: "first", User: "ops", Port: 2222}, {Alias: "2001:db8::1", Routed: true}}, ours.Jumps, to)
		}
		saved, err := openssh.Resolve(windows, to)
		require.NoError(t, err)
		assert.Equal(t, ours, saved)
	}
}

func TestAConfigFileThatCannotBeHonouredIsRefused(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Host w1\nProxyCommand nc %h %p": "line 2: ProxyCommand is not supported, and applies to w1",
		"CanonicalizeHostname yes":       "CanonicalizeHostname is not supported",
		"Match exec true\nUser root":     "Match exec, which is not supported",
		"IdentityFile ~/%C":              "IdentityFile has %C",
		"Port ssh":                       "Port is not between",
		"User":                           "User has no value",
		"ProxyJump w1":                   "ProxyJump goes in a circle",
	} {
		assertLogin(t, host.SSHConfig{ConfigFile: writeFile(t, text+"\nHost *\nHostName 127.0.0.1\n")}, "w1", want)
	}
	assertLogin(t, host.SSHConfig{ConfigFile: filepath.Join(t.TempDir(), "absent")}, "127.0.0.1", "config_file: open")
}

func TestAConfigFileLeadsOverSeveralHops(t *testing.T) {
	first, second, last := sshd.Start(t, sshd.Options{}), sshd.Start(t, sshd.Options{}), sshd.Start(t, sshd.Options{})
	// The first takes a key in a file, the second an encrypted one that the agent holds, and the last a certificate.
	startAgent(t, sshd.NewKey(), second.ClientKey)
	encrypted, err := ssh.MarshalPrivateKeyWithPassphrase(second.ClientKey.Raw, "", []byte("sesame"))
	require.NoError(t, err)
	own := sshd.NewKey()
	certified := writeFile(t, own.Private)
	require.NoError(t, os.WriteFile(certified+"-cert.pub", []byte(last.Authority.Certify(ssh.Certificate{
		Key: own.Signer.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{last.User}, ValidBefore: ssh.CertTimeInfinity,
	})), 0o600))
	port := func(server *sshd.Server) string {
		_, port, _ := net.SplitHostPort(server.Address)
		return port
	}
	known := writeFile(t, knownhosts.Normalize(first.Address)+" "+first.HostKeys["ecdsa"]+"inner "+second.HostKeys["rsa"])
	authorities := writeFile(t, "@cert-authority "+knownhosts.Normalize(last.Address)+" "+last.Authority.Public)
	config := host.SSHConfig{ConfigFile: writeFile(t, fmt.Sprintf(`
		Host w1 direct
			Port %s
			ProxyJump first:%s,second
			IdentityFile %s
		Host first
			IdentityFile %s
		Host second
			Port %s
			HostKeyAlias inner
			IdentityFile %s
			ProxyCommand false
		Host *
			HostName 127.0.0.1
			IdentitiesOnly yes
			GlobalKnownHostsFile none
			UserKnownHostsFile %s /no/such/file %s`, port(last), port(first), certified, writeFile(t, first.ClientKey.Private),
		port(second), writeFile(t, string(pem.EncodeToMemory(encrypted))), known, authorities))}
	config.Hosts = map[string]host.SSHOverride{"direct": {Bastion: &host.SSHBastion{Address: "none"}}}
	dialer := dial(t, config)

	assert.Equal(t, last.Dir+"\n", output(t, dialer.Host("direct", ""), "echo $HOME"))
	assert.Zero(t, first.Connections())
	assert.Equal(t, last.Dir+"\n", output(t, dialer.Host("w1", ""), "echo $HOME"))
	assert.Equal(t, []int{1, 1, 2}, []int{first.Connections(), second.Connections(), last.Connections()})

	config.User = "stranger"
	assertLogin(t, config, "", `it refused user "stranger"`)
}
