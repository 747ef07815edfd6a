package ctl

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
)

// relaysScript prints each control socket in a directory that has a relay's name, as ovn-ctl and Kolla give them, and answers.
const relaysScript = `for socket in "$1"/*sb*relay*.ctl; do
	case ${socket##*/} in *ic_sb*) continue ;; esac
	! ovn-appctl ` + toolTimeout + ` --target="$socket" version >/dev/null 2>&1 || echo "$socket"
done`

// Relay is a server that passes a database on to controllers.
type Relay struct {
	Socket string `json:"socket"`
}

// Relays lists those that run with their control sockets beside the database's own. A stopped container shows none.
func (d Database) Relays(ctx context.Context) (relays []Relay, err error) {
	output, err := d.run(ctx, "sh", "-c", relaysScript, "sh", path.Dir(d.target))
	if exitCode(err) != 0 {
		return nil, nil
	}
	for socket := range strings.Lines(output) {
		relays = append(relays, Relay{strings.TrimSpace(socket)})
	}
	return relays, err
}

// CheckRelay fails unless the relay serves the database's schema, which it has only once it has reached the database.
// One that listens only with TLS need only run.
func (d Database) CheckRelay(ctx context.Context, relay Relay) error {
	through := d
	through.target = relay.Socket
	listeners, err := d.run(ctx, through.control("ovsdb-server/list-remotes")...)
	if through.remote = plainRemote(listeners); err != nil || through.remote == "" {
		return err
	}
	theirs, err := through.Schema(ctx)
	if err != nil {
		return err
	}
	ours, err := d.Schema(ctx)
	if err == nil && !ours.Is(theirs.String()) {
		err = fmt.Errorf("it has schema %s, and the database has %s", theirs, ours)
	}
	return err
}

// plainRemote is the way to the first listener that needs no key, if there is one.
func plainRemote(listeners string) string {
	for listener := range strings.Lines(listeners) {
		switch kind, place, _ := strings.Cut(strings.TrimSpace(listener), ":"); kind {
		case "punix":
			return "unix:" + place
		case "ptcp":
			port, ip, _ := strings.Cut(place, ":")
			return "tcp:" + cmp.Or(ip, "127.0.0.1") + ":" + port
		}
	}
	return ""
}
