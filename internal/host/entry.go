package host

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const maxEntries = 10_000

// Entry is a host as a resource lists it.
type Entry struct {
	Address string `json:"address"`
	// Local means the machine that runs Terraform.
	Local bool `json:"local"`
}

// Connect gives the host of an entry. It connects to nothing yet.
type Connect func(name string, entry Entry) (Host, error)

// Fleet is the `hosts` of a resource, with its `exclude`.
type Fleet struct {
	Hosts   map[string]Entry `json:"hosts"`
	Exclude Exclusions       `json:"exclude"`
}

// Named is a host with its name in the configuration.
type Named struct {
	Name string
	Host
}

// Validate judges both attributes.
func (f Fleet) Validate() error {
	if len(f.Hosts) > maxEntries {
		return step.Invalid("hosts", fmt.Errorf("it has %d hosts, and the limit is %d", len(f.Hosts), maxEntries))
	}
	problems := []error{f.Exclude.Validate()}
	if len(Included(f.Hosts, f.Exclude)) == 0 {
		problems = append(problems, step.Invalid("hosts", errors.New("it names no host that is not excluded")))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Hosts)) {
		entry := f.Hosts[name]
		problems = append(problems, ValidateAddress("hosts."+name, name, entry.Address))
		if entry.Local && entry.Address != "" {
			problems = append(problems, step.Invalid("hosts."+name, errors.New("it is local, so it has no address")))
		}
	}
	return errors.Join(problems...)
}

// Open gives, in order, the hosts that are not excluded.
func (f Fleet) Open(connect Connect) (all []Named, err error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	for _, name := range Included(f.Hosts, f.Exclude) {
		h, err := connect(name, f.Hosts[name])
		if err != nil {
			return nil, err
		}
		all = append(all, Named{name, h})
	}
	return all, nil
}

// Names lists every host, excluded or not.
func (f Fleet) Names() []string { return slices.Sorted(maps.Keys(f.Hosts)) }

// Hostname is the host's address with no port, as it goes in a URL.
func (f Fleet) Hostname(name string) string {
	if f.Hosts[name].Local {
		return "localhost"
	}
	address := strings.TrimSpace(cmp.Or(f.Hosts[name].Address, name))
	if bare, _, err := net.SplitHostPort(address); err == nil {
		address = bare
	}
	return strings.TrimSuffix(net.JoinHostPort(strings.Trim(address, "[]"), ""), ":")
}

// Exclusions give the reason for which each host is left alone.
type Exclusions map[string]string

// SameName ignores letter case, as host names do.
func SameName(a, b string) bool {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	return a != "" && strings.EqualFold(a, b)
}

// Has reports whether a host is excluded.
func (e Exclusions) Has(name string) bool {
	for excluded := range e {
		if SameName(excluded, name) {
			return true
		}
	}
	return false
}

// Included lists, in order, the hosts that are not excluded.
func Included[Settings any](hosts map[string]Settings, exclude Exclusions) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(hosts)), exclude.Has)
}

// Validate wants a reason for each.
func (e Exclusions) Validate() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(e)) {
		if strings.TrimSpace(e[name]) == "" {
			problems = append(problems, step.Invalid("exclude."+name, errors.New("give a reason, which every plan repeats")))
		}
	}
	return errors.Join(problems...)
}

// Warnings are for every plan. The effect is a sentence about one excluded host, and known are the names that a host may go by.
func (e Exclusions) Warnings(effect string, known []string) (all []step.Warning) {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		if !slices.ContainsFunc(known, func(other string) bool { return SameName(name, other) }) {
			all = append(all, step.Warning{Summary: "No host is named " + name, Detail: "`exclude` names it, to no effect. " + step.Nearest(name, known)})
			continue
		}
		reason := strings.TrimRight(strings.TrimSpace(e[name]), ".")
		all = append(all, step.Warning{Summary: name + " is excluded", Detail: "Reason: " + reason + ". " + effect})
	}
	return all
}

// BringBackOrExclude is the remedy for a host that cannot be used.
const BringBackOrExclude = "Bring it back, or name it in `exclude`, then apply again."

// Unreadable is the failure of hosts that could not be inspected, or nil when causes is empty.
// Those that denied access have a failure of their own.
func Unreadable(causes map[string]error) error {
	denied, others := map[string]error{}, map[string]error{}
	for name, cause := range causes {
		if step.Denials(cause) != nil {
			denied[name] = cause
		} else if cause != nil {
			others[name] = cause
		}
	}
	return errors.Join(cannotInspect(denied, step.KindDenied, ""), cannotInspect(others, "", BringBackOrExclude))
}

func cannotInspect(causes map[string]error, kind, remedy string) error {
	if len(causes) == 0 {
		return nil
	}
	var lines []string
	for name, cause := range causes {
		lines = append(lines, name+": "+cause.Error())
	}
	return &step.Failure{Summary: "Cannot inspect " + step.Names(slices.Collect(maps.Keys(causes))), Cause: errors.New(step.Lines(lines)), Remedy: remedy, Kind: kind}
}
