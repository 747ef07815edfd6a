// Package openssh says how ssh would reach a machine, given a configuration file.
package openssh

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mitchellh/go-homedir"
)

const none = "none"

var honoured = []string{
	"hostname", "addressfamily", "connecttimeout", "hostkeyalias", "userknownhostsfile", "globalknownhostsfile", "identitiesonly", "identityagent",
}

// harmlessValues has the directives that decide the route, the identity or the host key and cannot be honoured,
// with the values that turn each off.
var harmlessValues = map[string][]string{
	"proxycommand": {none}, "knownhostscommand": {none}, "pkcs11provider": {none}, "revokedhostkeys": {none},
	"canonicalizehostname": {"no", "false"}, "bindaddress": nil, "bindinterface": nil,
	"pubkeyauthentication": {"yes", "true", "unbound", "host-bound"},
}

// Destination is what ssh would have on its command line, which wins over the file.
type Destination struct {
	Alias string
	User  string
	Port  int
	// Routed means that the way there is settled, so that the file's proxy does not count.
	Routed bool
}

// Settings are complete, with OpenSSH's defaults, and have their paths expanded.
type Settings struct {
	HostName string
	User     string
	Port     int
	// Network is "tcp", "tcp4" or "tcp6".
	Network        string
	ConnectTimeout time.Duration
	// Jumps are the machines on the way, nearest first.
	Jumps []Destination

	IdentityFiles    []string
	CertificateFiles []string
	IdentitiesOnly   bool
	// AgentSocket is empty if there is no agent.
	AgentSocket string

	KnownHostsFiles []string
	HostKeyAlias    string
}

type localUser struct{ name, id, home string }

// Resolve reads one file and what it includes, as "ssh -F" does.
func Resolve(file string, to Destination) (Settings, error) {
	file, fileErr := homedir.Expand(strings.TrimSpace(file))
	home, homeErr := homedir.Dir()
	if err := errors.Join(fileErr, homeErr); err != nil {
		return Settings{}, err
	}
	w := &walk{Destination: to, local: localUser{id: strconv.Itoa(os.Getuid()), home: home}, found: map[string][]setting{}}
	// A container may run under an ID with no name. The file must then name the user.
	if me, err := user.Current(); err == nil {
		w.local.name = me.Username
	}
	if err := w.read(file, section{applies: true}, 0); err != nil {
		return Settings{}, err
	}
	return w.settings()
}

func (w *walk) settings() (Settings, error) {
	s := Settings{
		HostName: w.hostName(), User: w.user(), HostKeyAlias: strings.ToLower(w.first("hostkeyalias")),
		Network:        cmp.Or(map[string]string{"inet": "tcp4", "inet6": "tcp6"}[strings.ToLower(w.first("addressfamily"))], "tcp"),
		IdentitiesOnly: slices.Contains([]string{"yes", "true"}, strings.ToLower(w.first("identitiesonly"))),
	}
	var problems [8]error
	var own, shared []string
	s.Port, problems[0] = w.port()
	s.ConnectTimeout, problems[1] = w.connectTimeout()
	s.Jumps, problems[2] = w.jumps()
	s.AgentSocket, problems[3] = w.agentSocket()
	s.IdentityFiles, problems[4] = w.paths("identityfile", "~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519")
	s.CertificateFiles, problems[5] = w.paths("certificatefile")
	own, problems[6] = w.paths("userknownhostsfile", "~/.ssh/known_hosts", "~/.ssh/known_hosts2")
	shared, problems[7] = w.paths("globalknownhostsfile", "/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2")
	s.KnownHostsFiles = slices.Concat(own, shared)
	return s, cmp.Or(w.refuse(), cmp.Or(problems[:]...))
}

func (w *walk) refuse() error {
	for _, key := range slices.Sorted(maps.Keys(harmlessValues)) {
		if lines := w.found[key]; lines != nil && !slices.Contains(harmlessValues[key], strings.ToLower(w.first(key))) {
			return lines[0].errorf("is not supported, and applies to %s", w.Alias)
		}
	}
	return nil
}

func (w *walk) first(key string) string {
	if w.found[key] == nil {
		return ""
	}
	return w.found[key][0].words[0]
}

func (w *walk) hostName() string {
	return strings.ToLower(strings.NewReplacer("%%", "%", "%h", w.Alias).Replace(cmp.Or(w.first("hostname"), "%h")))
}

func (w *walk) user() string { return cmp.Or(w.User, w.first("user"), w.local.name) }

func (w *walk) port() (int, error) {
	if w.found["port"] == nil {
		return cmp.Or(w.Port, 22), nil
	}
	port, err := strconv.ParseUint(w.first("port"), 10, 16)
	if err != nil || port == 0 {
		return 0, w.found["port"][0].errorf("is not between 1 and 65535")
	}
	return int(port), nil
}

func (w *walk) connectTimeout() (time.Duration, error) {
	value := strings.ToLower(w.first("connecttimeout"))
	if value == "" || value == none {
		return 0, nil
	}
	if _, err := strconv.Atoi(value); err == nil {
		value += "s"
	}
	timeout, err := time.ParseDuration(value)
	if err != nil || timeout < 0 {
		return 0, w.found["connecttimeout"][0].errorf("is not a number of seconds")
	}
	return timeout, nil
}

func (w *walk) jumps() (all []Destination, err error) {
	list := w.first("proxyjump")
	if list == "" || strings.EqualFold(list, none) {
		return nil, nil
	}
	port, _ := w.port() // settings reports it.
	list = strings.NewReplacer("%%", "%", "%h", w.hostName(), "%n", w.Alias, "%r", w.user(), "%p", strconv.Itoa(port)).Replace(list)
	for hop := range strings.SplitSeq(list, ",") {
		parsed, err := url.Parse("ssh://" + strings.TrimPrefix(hop, "ssh://"))
		if err != nil || parsed.Hostname() == "" {
			return nil, w.found["proxyjump"][0].errorf("has %q, which is not [user@]host[:port]", hop)
		}
		port, _ := strconv.Atoi(parsed.Port()) // It has digits or nothing.
		all = append(all, Destination{Alias: parsed.Hostname(), User: parsed.User.Username(), Port: port, Routed: all != nil})
	}
	return all, nil
}

func (w *walk) agentSocket() (string, error) {
	switch value := w.first("identityagent"); {
	case value == "" || value == "SSH_AUTH_SOCK":
		return os.Getenv("SSH_AUTH_SOCK"), nil
	case strings.HasPrefix(value, "$") && !strings.HasPrefix(value, "${"):
		return os.Getenv(value[1:]), nil
	}
	sockets, err := w.paths("identityagent")
	return cmp.Or(sockets...), err
}
