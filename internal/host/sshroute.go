package host

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host/openssh"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const maxJumps = 16

var errConfigFile = errors.New("config_file")

// linkTo returns a host's link, which has those of the machines on the way.
func (d *Dialer) linkTo(settings SSHOverride) (_ *link, err error) {
	if err := d.config.complete(settings, "ssh"); err != nil {
		return nil, errors.Unwrap(err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var bastion *link
	if b := settings.Bastion; b.isUsed() {
		if bastion, err = d.link(route{address: b.Address, login: b.SSHLogin}, false, 0); err != nil {
			return nil, err
		}
	}
	return d.link(route{address: settings.Address, login: settings.SSHLogin, bastion: bastion}, settings.Bastion != nil, 0)
}

// link takes a route as it was typed. routed means that config_file's proxy does not count.
func (d *Dialer) link(r route, routed bool, jumps int) (_ *link, err error) {
	if d.config.ConfigFile != "" {
		if r, err = d.resolve(r, routed, jumps); err != nil {
			return nil, err
		}
	}
	if r.address, err = hostPort(r.address, r.login.Port); err != nil {
		return nil, err
	}
	if d.links[r] == nil {
		d.links[r] = &link{route: r, lifetime: d.lifetime, accepted: &d.accepted, dialling: make(chan struct{}, 1), sessions: make(chan struct{}, maxSessions)}
	}
	return d.links[r], nil
}

// resolve fills a route from config_file.
func (d *Dialer) resolve(r route, routed bool, jumps int) (route, error) {
	to := openssh.Destination{Alias: strings.Trim(strings.TrimSpace(r.address), "[]"), User: r.login.User, Port: r.login.Port, Routed: routed}
	if alias, port, err := net.SplitHostPort(strings.TrimSpace(r.address)); err == nil {
		to.Alias = alias
		to.Port, _ = strconv.Atoi(port) // The address is valid.
	}
	if jumps > maxJumps {
		return r, fmt.Errorf("%w: ProxyJump goes in a circle through %s, or over more than %d machines", errConfigFile, to.Alias, maxJumps)
	}
	if d.resolved[to] == nil {
		settings, err := openssh.Resolve(d.config.ConfigFile, to)
		if err != nil {
			return r, fmt.Errorf("%w: %w", errConfigFile, err)
		}
		d.resolved[to] = &settings
	}
	r.file = d.resolved[to]
	r.address, r.login.Port, r.login.User = r.file.HostName, r.file.Port, r.file.User
	r.login.ConnectTimeout = cmp.Or(r.login.ConnectTimeout, step.Duration(r.file.ConnectTimeout))

	for _, jump := range r.file.Jumps {
		// As with ssh, the user and the port that were given are the destination's alone.
		hop := route{address: jump.Alias, login: d.config.SSHLogin, bastion: r.bastion}
		hop.login.User, hop.login.Port, hop.login.HostKey = jump.User, jump.Port, ""
		var err error
		if r.bastion, err = d.link(hop, jump.Routed, jumps+1); err != nil {
			return r, err
		}
	}
	return r, nil
}
