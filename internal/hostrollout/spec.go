// Package hostrollout upgrades a service host by host, with the user's commands.
package hostrollout

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
	"terraform.local/terraform-provider-upgrade/internal/version"
	"terraform.local/terraform-provider-upgrade/internal/window"
)

const defaultHostTimeout = 10 * time.Minute

var nameForm = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)

// Spec says what a service must run, and how a host gets there.
type Spec struct {
	Name string `json:"name"`
	host.Fleet
	TargetVersion  string          `json:"target_version"`
	AllowDowngrade bool            `json:"allow_downgrade"`
	MaxUnavailable string          `json:"max_unavailable"`
	MinAvailable   int             `json:"min_available"`
	HostTimeout    step.Duration   `json:"host_timeout"`
	Commands       Commands        `json:"commands"`
	Health         *health.Spec    `json:"health"`
	UnitHealth     *health.Spec    `json:"unit_health"`
	Windows        window.Schedule `json:"maintenance_windows,omitempty"`
	rollout.Staging
}

// Commands are in the order in which a host gets them, apart from the last two. Version and Install are required.
type Commands struct {
	Version *host.Spec `json:"version"`
	Prepare *host.Spec `json:"prepare"`
	Leave   *host.Spec `json:"leave"`
	Stop    *host.Spec `json:"stop"`
	Install *host.Spec `json:"install"`
	Start   *host.Spec `json:"start"`
	Rejoin  *host.Spec `json:"rejoin"`

	IsLeader *host.Spec `json:"is_leader"`
	Diagnose *host.Spec `json:"diagnose"`
}

func (c Commands) byName() map[string]*host.Spec {
	return map[string]*host.Spec{
		"version": c.Version, "prepare": c.Prepare, "leave": c.Leave, "stop": c.Stop, "install": c.Install, "start": c.Start, "rejoin": c.Rejoin,
		"is_leader": c.IsLeader, "diagnose": c.Diagnose,
	}
}

// ID is the name in its one spelling.
func (s Spec) ID() string { return strings.ToLower(strings.TrimSpace(s.Name)) }

// Validate reports every problem.
func (s Spec) Validate() error {
	_, badWindow := rollout.BatchSize(s.MaxUnavailable, 1)
	problems := []error{s.Fleet.Validate(), badWindow, s.Windows.Validate(), s.Check(s.Health != nil)}
	if !nameForm.MatchString(s.ID()) {
		problems = append(problems, step.Invalid("name", fmt.Errorf("%q is not up to 63 letters, digits, dots, dashes and underscores", s.Name)))
	}
	if _, err := version.Parse(s.TargetVersion); err != nil {
		problems = append(problems, step.Invalid("target_version", err))
	}
	problems = append(problems, host.ValidateCommands(s.Commands.byName()))
	if s.MinAvailable < 0 || s.MinAvailable > 0 && s.MinAvailable >= len(s.Hosts) {
		problems = append(problems, step.Invalid("min_available",
			fmt.Errorf("%d is not from 0 to %d, which is one fewer than there are hosts", s.MinAvailable, max(len(s.Hosts)-1, 0))))
	}
	if s.Health != nil {
		problems = append(problems, s.Health.Validate(), s.Health.RefuseOVN("a host rollout has no OVN deployment"))
	}
	if s.UnitHealth != nil {
		problems = append(problems, s.UnitHealth.ValidateForHosts())
	}
	return errors.Join(problems...)
}

func (s Spec) hostTimeout() time.Duration { return s.HostTimeout.Or(defaultHostTimeout) }
