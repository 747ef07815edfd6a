// Package controlplane upgrades the control plane of a cluster that kubeadm has made: host by host, and one minor at a time.
package controlplane

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

const (
	defaultHostTimeout = 10 * time.Minute
	defaultBackupDir   = "/var/backups/etcd"
	// builtinTimeout allows for downloads, and for kubeadm to give up on a component and put it back.
	builtinTimeout = 30 * time.Minute
	// maxHosts is far above the seven members that etcd advises at most.
	maxHosts = 50
)

var checkForm = regexp.MustCompile(`^\w[\w./-]*$`)

// Spec says what a control plane must run, and how a host gets there.
type Spec struct {
	host.Fleet
	TargetVersion string          `json:"target_version"`
	Via           []string        `json:"via"`
	BackupDir     string          `json:"backup_dir"`
	Kubeadm       Kubeadm         `json:"kubeadm"`
	Commands      Commands        `json:"commands"`
	HostTimeout   step.Duration   `json:"host_timeout"`
	Health        *health.Spec    `json:"health"`
	Windows       window.Schedule `json:"maintenance_windows"`
}

// Kubeadm holds the options of `kubeadm upgrade`.
type Kubeadm struct {
	Patches       string   `json:"patches"`
	IgnoredChecks []string `json:"ignore_preflight_errors"`
}

// Commands are in the order in which a host gets them. Install and Upgrade replace what is built in.
type Commands struct {
	Install *host.Spec `json:"install"`
	Leave   *host.Spec `json:"leave"`
	Upgrade *host.Spec `json:"upgrade"`
	Rejoin  *host.Spec `json:"rejoin"`
}

func (c Commands) byName() map[string]*host.Spec {
	return map[string]*host.Spec{"install": c.Install, "leave": c.Leave, "upgrade": c.Upgrade, "rejoin": c.Rejoin}
}

// Validate reports every problem.
func (s Spec) Validate() error {
	_, err := s.route()
	problems := []error{
		err, s.Fleet.Validate(), s.Windows.Validate(), host.ValidateCommands(s.Commands.byName()),
		validatePath("backup_dir", s.BackupDir), validatePath("kubeadm.patches", s.Kubeadm.Patches),
	}
	if len(s.Hosts) > maxHosts {
		problems = append(problems, step.Invalid("hosts", fmt.Errorf("it has %d hosts, and the limit is %d: list only the control plane", len(s.Hosts), maxHosts)))
	}
	for _, check := range s.Kubeadm.IgnoredChecks {
		if !checkForm.MatchString(strings.TrimSpace(check)) {
			problems = append(problems, step.Invalid("kubeadm.ignore_preflight_errors", fmt.Errorf(`%.60q is not the name of one check, such as "CoreDNSUnsupportedPlugins"`, check)))
		}
	}
	if s.Commands.Upgrade != nil && len(s.patchFlags())+len(s.Kubeadm.IgnoredChecks) > 0 {
		problems = append(problems, step.Invalid("kubeadm", errors.New("commands.upgrade replaces the command that would get these options: put them in it")))
	}
	if s.Health != nil {
		problems = append(problems, s.Health.Validate(), s.Health.RefuseOVN("a control plane has no OVN deployment"))
	}
	return errors.Join(problems...)
}

func validatePath(attribute, text string) error {
	if text = strings.TrimSpace(text); text != "" && (!path.IsAbs(text) || strings.ContainsAny(text, "\x00\r\n")) {
		return step.Invalid(attribute, fmt.Errorf("%.80q is not an absolute path on the hosts", text))
	}
	return nil
}

// route reads target_version and via.
func (s Spec) route() (route, error) {
	target, err := kubeversion.ParseExact(s.TargetVersion)
	if err != nil {
		return route{}, step.Invalid("target_version", err)
	}
	r := route{target: target, byMinor: map[int]kubeversion.Release{target.Minor: target}}
	for _, text := range s.Via {
		release, err := kubeversion.ParseExact(text)
		switch other, taken := r.byMinor[release.Minor]; {
		case err != nil:
			return r, step.Invalid("via", err)
		case taken && other != release && release.Minor != target.Minor:
			return r, step.Invalid("via", fmt.Errorf("it has both %s and %s: name one release for each minor", other, release))
		case !taken:
			// One that is not on the way is not used, so that a change of target_version needs none of via.
			r.byMinor[release.Minor] = release
		}
	}
	return r, nil
}

func (s Spec) patchFlags() []string {
	if patches := strings.TrimSpace(s.Kubeadm.Patches); patches != "" {
		return []string{"--patches=" + patches}
	}
	return nil
}

func (s Spec) ignoreFlags() (flags []string) {
	for _, check := range s.Kubeadm.IgnoredChecks {
		flags = append(flags, "--ignore-preflight-errors="+strings.TrimSpace(check))
	}
	// kubeadm would refuse an excluded node that is down, and takes no other name beside "all".
	if len(s.Exclude) > 0 && !slices.ContainsFunc(flags, func(flag string) bool { return strings.HasSuffix(strings.ToLower(flag), "=all") }) {
		flags = append(flags, "--ignore-preflight-errors=ControlPlaneNodesReady")
	}
	return flags
}

func (s Spec) backupDir() string {
	return path.Clean(cmp.Or(strings.TrimSpace(s.BackupDir), defaultBackupDir))
}

func (s Spec) hostTimeout() time.Duration { return s.HostTimeout.Or(defaultHostTimeout) }
