package configdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// inspection is one look at a directory and its hosts.
type inspection struct {
	// members are the listed hosts that are not excluded.
	members []*member
	// runner is the member that migrates: the first at the expected version, if any is.
	runner *member
	system *System
	// missing is set when there is no file, and one may be created.
	missing bool
	state   Directory
	// versions holds that of every host that counts, by its key in system.json.
	versions map[string]string
}

type member struct {
	view
	// key names the host in system.json.
	key string
	// reported is what version_command printed.
	reported string
	err      error
}

func (l *Lock) inspect(ctx context.Context) (*inspection, error) {
	found := &inspection{versions: map[string]string{}}
	found.members = parallel.Map(l.hosts, func(h host.Named) *member {
		m := &member{view: view{Named: h}}
		m.err = l.inspectMember(ctx, m)
		return m
	})
	causes := map[string]error{}
	for _, m := range found.members {
		causes[m.Name] = m.err
	}
	if err := host.Unreadable(causes); err != nil {
		return nil, unreachableError{err}
	}

	var err error
	found.system, _, err = found.members[0].readSystem(ctx)
	if found.missing = errors.Is(err, errMissing) && l.spec.initialLayout() != ""; found.missing {
		found.system, err = &System{}, nil
	}
	if err != nil {
		return nil, err
	}
	found.state = found.system.state(l.spec.initialLayout())
	l.gatherVersions(found)
	return found, nil
}

// unreachableError holds the failure of hosts that could not be read.
type unreachableError struct{ error }

func (u unreachableError) Unwrap() error { return u.error }

func (l *Lock) inspectMember(ctx context.Context, m *member) (err error) {
	if m.view, err = l.spec.resolve(ctx, m.Named); err != nil {
		return err
	}
	if scripts := l.spec.Migration.Scripts; scripts != nil && scripts.VersionCommand != nil {
		m.reported, err = host.Output(ctx, m, scripts.VersionCommand.Command(map[string]string{"UPGRADE_HOST": m.Name, "UPGRADE_CONFIG_DIR": m.dir}))
		if _, ran := errors.AsType[*host.ExitError](err); ran || err == nil && m.reported == "" {
			m.reported, err = fmt.Sprintf("an unknown version (version_command gives %.200v)", cmp.Or(err, errors.New("no output"))), nil
		}
	}
	return err
}

func (l *Lock) gatherVersions(found *inspection) {
	keys := slices.Sorted(maps.Keys(found.system.Hosts))
	for _, key := range keys {
		if !l.excludes(key) {
			found.versions[key] = cmp.Or(found.system.Hosts[key].Version, "no version")
		}
	}
	for _, m := range found.members {
		m.key = keyOf(keys, m.view)
		found.versions[m.key] = cmp.Or(m.reported, found.versions[m.key], "no entry in system.json")
		if found.runner == nil && l.isExpected(found.versions[m.key]) {
			found.runner = m
		}
	}
	found.runner = cmp.Or(found.runner, found.members[0])
}

// keyOf prefers the kernel's host name, which is what NooBaa writes.
func keyOf(keys []string, v view) string {
	for _, name := range []string{v.hostname, v.Name} {
		if i := slices.IndexFunc(keys, func(key string) bool { return host.SameName(key, name) }); i >= 0 {
			return keys[i]
		}
	}
	return v.Name
}

// excludes reports whether a key of system.json names an excluded host, with or without its domain.
func (l *Lock) excludes(key string) bool {
	short, _, _ := strings.Cut(key, ".")
	_, notIP := netip.ParseAddr(key)
	return l.spec.Exclude.Has(key) || notIP != nil && l.spec.Exclude.Has(short)
}

// isExpected goes by the numbers alone for NooBaa, as NooBaa does: it records no change of build.
func (l *Lock) isExpected(text string) bool {
	found, err := version.Parse(text)
	return err == nil && (found.Matches(l.expected) || l.spec.Migration.NooBaa != nil && found.Numbers() == l.expected.Numbers())
}

// strays lists the hosts that are not at the expected version, unless that is waived.
func (l *Lock) strays(found *inspection) (lines []string) {
	for key, has := range found.versions {
		if !l.isExpected(has) && !l.spec.SkipVerification {
			lines = append(lines, fmt.Sprintf("host %s: has %.300s, want %s", key, has, l.expected.Bare()))
		}
	}
	return lines
}

func (l *Lock) verifyHosts(found *inspection, summary, remedy string) error {
	if strays := l.strays(found); len(strays) > 0 {
		return &step.Failure{Summary: summary, Cause: errors.New(step.Lines(strays)), Remedy: remedy}
	}
	return nil
}

// memberFor is the member that a record names as its running_host, or nil.
func (i *inspection) memberFor(runningHost string) *member {
	for _, m := range i.members {
		if host.SameName(m.key, runningHost) {
			return m
		}
	}
	for _, m := range i.members {
		if host.SameName(m.hostname, runningHost) || host.SameName(m.Name, runningHost) {
			return m
		}
	}
	return nil
}

// knownHosts lists the names that `exclude` may use. Without an inspection, any of its own may be in system.json.
func (l *Lock) knownHosts(found *inspection) []string {
	if found == nil {
		return slices.AppendSeq(l.spec.Names(), maps.Keys(l.spec.Exclude))
	}
	known := l.spec.Names()
	for key := range found.system.Hosts {
		known = append(known, key)
		if _, notIP := netip.ParseAddr(key); notIP != nil {
			short, _, _ := strings.Cut(key, ".")
			known = append(known, short)
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}
