package host

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// noBastion is the bastion address of a host that is reached directly.
const noBastion = "none"

// SSHConfig is the provider's ssh attribute.
type SSHConfig struct {
	SSHLogin
	// ConfigFile is OpenSSH's. It fills what the other settings leave unset.
	ConfigFile   string      `json:"config_file"`
	Sudo         *bool       `json:"sudo"`
	SudoPassword string      `json:"sudo_password"`
	Bastion      *SSHBastion `json:"bastion"`
	// Hosts overrides the other settings, by a host's name.
	Hosts map[string]SSHOverride `json:"hosts"`
}

// SSHLogin says how to log in to a machine, and how to recognise it.
type SSHLogin struct {
	User            string        `json:"user"`
	Port            int           `json:"port"`
	PrivateKey      string        `json:"private_key"`
	PrivateKeyFile  string        `json:"private_key_file"`
	Passphrase      string        `json:"passphrase"`
	Certificate     string        `json:"certificate"`
	CertificateFile string        `json:"certificate_file"`
	Agent           *bool         `json:"agent"`
	KnownHostsFile  string        `json:"known_hosts_file"`
	HostKey         string        `json:"host_key"`
	ConnectTimeout  step.Duration `json:"connect_timeout"`
}

// SSHBastion is a machine through which hosts are reached. It inherits what it
// does not set from the top of SSHConfig, apart from the pinned host key.
type SSHBastion struct {
	Address string `json:"address"`
	SSHLogin
}

// SSHOverride holds the settings in which one host differs.
type SSHOverride struct {
	Address string `json:"address"`
	SSHLogin
	Sudo         *bool       `json:"sudo"`
	SudoPassword string      `json:"sudo_password"`
	Bastion      *SSHBastion `json:"bastion"`
}

// Validate reads no file, since the same apply may be about to write it.
func (c SSHConfig) Validate() error {
	problems := []error{c.validate("ssh"), c.Bastion.validate("ssh.bastion"), validateSudoPassword("ssh", c.SudoPassword)}
	for _, name := range slices.Sorted(maps.Keys(c.Hosts)) {
		override, path := c.Hosts[name], "ssh.hosts."+name
		problems = append(problems,
			validateAddress(path, override.Address), override.validate(path), override.Bastion.validate(path+".bastion"),
			validateSudoPassword(path, override.SudoPassword))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}

	// With overrides, the shared settings need not be complete on their own.
	if len(c.Hosts) == 0 {
		return c.complete(c.settingsOf(""), "ssh")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Hosts)) {
		problems = append(problems, c.complete(c.settingsOf(name), "ssh.hosts."+name))
	}
	return errors.Join(problems...)
}

// settingsOf returns a host's settings with all that they inherit.
func (c SSHConfig) settingsOf(name string) SSHOverride {
	own := c.Hosts[name]
	own.SSHLogin, own.Sudo = own.over(c.SSHLogin), cmp.Or(own.Sudo, c.Sudo)
	own.SudoPassword = strings.TrimRight(cmp.Or(own.SudoPassword, c.SudoPassword), "\r\n")
	own.Sudo = cmp.Or(own.Sudo, new(own.SudoPassword != ""))

	shared := SSHBastion{SSHLogin: c.SSHLogin}
	shared.HostKey = ""
	own.Bastion = own.Bastion.over(*c.Bastion.over(shared))
	if own.Bastion.Address == "" && c.Bastion == nil && c.Hosts[name].Bastion == nil {
		own.Bastion = nil
	}
	return own
}

// isUsed is false of one that is unset, and of "none".
func (b *SSHBastion) isUsed() bool {
	return b != nil && !strings.EqualFold(strings.TrimSpace(b.Address), noBastion)
}

func (b *SSHBastion) over(base SSHBastion) *SSHBastion {
	if b == nil {
		return &base
	}
	if b.Address != "" && b.Address != base.Address {
		base.HostKey = ""
	}
	return &SSHBastion{Address: cmp.Or(b.Address, base.Address), SSHLogin: b.SSHLogin.over(base.SSHLogin)}
}

// over fills what l leaves unset from base. A certificate is inherited only
// with its key, and a pinned host key only by a login with no way of its own.
func (l SSHLogin) over(base SSHLogin) SSHLogin {
	if l.PrivateKey == "" && l.PrivateKeyFile == "" {
		l.PrivateKey, l.PrivateKeyFile = base.PrivateKey, base.PrivateKeyFile
		if l.Certificate == "" && l.CertificateFile == "" {
			l.Certificate, l.CertificateFile = base.Certificate, base.CertificateFile
		}
	}
	if l.HostKey == "" && l.KnownHostsFile == "" {
		l.HostKey, l.KnownHostsFile = base.HostKey, base.KnownHostsFile
	}
	l.User = cmp.Or(strings.TrimSpace(l.User), strings.TrimSpace(base.User))
	l.Port = cmp.Or(l.Port, base.Port)
	l.Passphrase = cmp.Or(l.Passphrase, base.Passphrase)
	l.Agent = cmp.Or(l.Agent, base.Agent)
	l.ConnectTimeout = cmp.Or(l.ConnectTimeout, base.ConnectTimeout)
	return l
}

func (b *SSHBastion) validate(path string) error {
	if b == nil {
		return nil
	}
	return errors.Join(validateAddress(path, b.Address), b.SSHLogin.validate(path))
}

// validate checks the settings that are present.
func (l SSHLogin) validate(path string) error {
	var problems []error
	note := func(attribute string, err error) {
		if err != nil {
			problems = append(problems, step.Invalid(path+"."+attribute, err))
		}
	}
	if l.Port < 0 || l.Port > 65535 {
		note("port", fmt.Errorf("%d is not between 1 and 65535", l.Port))
	}
	if l.PrivateKey != "" && l.PrivateKeyFile != "" {
		note("private_key", errors.New("set either private_key or private_key_file"))
	}
	if l.Certificate != "" && l.CertificateFile != "" {
		note("certificate", errors.New("set either certificate or certificate_file"))
	}
	if strings.Contains(l.PrivateKeyFile, "PRIVATE KEY") {
		note("private_key_file", errors.New("this is a key, not a path: put it in private_key"))
	}
	if l.PrivateKey != "" {
		// The passphrase may be inherited, so only the form is checked here.
		if _, err := parsePrivateKey(l.PrivateKey, ""); !errors.Is(err, errNoPassphrase) {
			note("private_key", err)
		}
	}
	if l.Certificate != "" {
		_, err := parseCertificate(l.Certificate)
		note("certificate", err)
	}
	if l.HostKey != "" {
		_, err := parsePins(l.HostKey)
		note("host_key", err)
	}
	return errors.Join(problems...)
}

// complete checks that nothing is missing once settings are inherited.
func (c SSHConfig) complete(o SSHOverride, path string) error {
	if err := o.complete(path); err != nil && c.ConfigFile == "" {
		return err
	}
	switch {
	case !o.Bastion.isUsed():
	case o.Bastion.Address == "":
		return step.Invalid(path+".bastion.address", errors.New("a bastion needs an address"))
	case c.ConfigFile == "":
		return o.Bastion.complete(path + ".bastion")
	}
	return nil
}

func (l SSHLogin) complete(path string) error {
	switch {
	case l.User == "":
		return step.Invalid(path+".user", errors.New("name the user to log in as"))
	case l.PrivateKey == "" && l.PrivateKeyFile == "" && !isTrue(l.Agent):
		return step.Invalid(path, errors.New("there is nothing to log in with: set private_key, private_key_file or agent"))
	case l.HostKey == "" && l.KnownHostsFile == "":
		return step.Invalid(path, errors.New("host keys are always checked: set known_hosts_file or host_key"))
	}
	return nil
}

func validateAddress(path, address string) error {
	if address == "" {
		return nil
	}
	if _, err := hostPort(address, 0); err != nil {
		return step.Invalid(path+".address", err)
	}
	return nil
}

var hostName = regexp.MustCompile(`^[a-z0-9_][a-z0-9_.-]*$`)

// hostPort returns an address as "host:port". A port in the address wins. Names
// are in lower case, as OpenSSH writes them in known_hosts.
func hostPort(address string, port int) (string, error) {
	address = strings.TrimSpace(address)
	name, portText, err := net.SplitHostPort(address)
	if err != nil {
		name, portText = strings.Trim(address, "[]"), strconv.Itoa(cmp.Or(port, 22))
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	if ip, notIP := netip.ParseAddr(name); notIP == nil {
		name = ip.String()
	} else if name = strings.ToLower(name); !hostName.MatchString(name) {
		err = notIP
	}
	if err != nil || number == 0 || strings.ContainsAny(name, "[]") {
		return "", fmt.Errorf(`%q is not an address such as "w1.example.com", "192.0.2.1:2222" or "[2001:db8::1]:22"`, address)
	}
	return net.JoinHostPort(name, strconv.FormatUint(number, 10)), nil
}

// ValidateAddress checks the address of a host that a resource lists at a dotted
// path. With none, the host's name is its address or a key of `ssh.hosts`.
func ValidateAddress(path, name, address string) error {
	if strings.TrimSpace(name) == "" {
		return step.Invalid(path, errors.New("a host needs a name"))
	}
	if _, err := hostPort(address, 0); err != nil && address != "" {
		return step.Invalid(path+".address", err)
	}
	return nil
}

func isTrue(setting *bool) bool { return setting != nil && *setting }
