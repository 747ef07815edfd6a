package ovn

import (
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	recordName   = "ovn"
	recordFormat = 1
)

// record is the progress that the central hosts keep. Each chassis keeps its own, in a mark.
type record struct {
	// Goal is that of the policy with which the gate last ran.
	Goal string `json:"goal"`
	// Unverified is a new text after each change, and empty once that is verified.
	Unverified string `json:"unverified,omitempty"`
	// Central is set from the backups until central is proved.
	Central *centralProgress `json:"central,omitempty"`
	// FrozenSince is when the first new northd started. It is set until the last chassis is upgraded.
	FrozenSince time.Time `json:"frozen_since,omitzero"`
}

type centralProgress struct {
	Clustered bool `json:"clustered"`
	// Snapshots are by database.
	Snapshots map[string]snapshot `json:"snapshots"`
	// Committed is the release at which a server may have started, which in a container nothing else shows.
	Committed Release `json:"committed,omitzero"`
	// InFlight is the host whose databases are being upgraded.
	InFlight string `json:"in_flight,omitempty"`
	// Restarted holds the goal for which each host's databases have restarted.
	// Their version cannot show it, since ovsdb-server belongs to Open vSwitch.
	Restarted map[string]string `json:"restarted"`
	// Relays has those that ran on each host before its restart, so that one that stays down is missed by the next apply too.
	Relays map[string][]ctl.Relay `json:"relays,omitempty"`
}

func (p *centralProgress) noteRelays(name string, running []ctl.Relay) {
	for _, relay := range running {
		if p.Relays == nil {
			p.Relays = map[string][]ctl.Relay{}
		}
		if !slices.Contains(p.Relays[name], relay) {
			p.Relays[name] = append(p.Relays[name], relay)
		}
	}
}

func (r *record) markUnverified() { r.Unverified = rand.Text() }

func (r *record) markFrozen() {
	if r.FrozenSince.IsZero() {
		r.FrozenSince = time.Now().UTC()
	}
}

// setGoal forgets a host in flight whose databases run, since the new goal may need nothing of it.
func (r *record) setGoal(s *observation) {
	r.Goal, r.FrozenSince = s.policy.goal(), time.Time{}
	if r.Central != nil && len(troubles(s.central, bothDatabases)) == 0 {
		r.Central.InFlight = ""
	}
}

// checkGoal refuses a step that the gate has not run for.
func (r record) checkGoal(p Policy) error {
	if r.Goal == p.goal() {
		return nil
	}
	cause := fmt.Errorf("this step is for %s, and the gate last ran for %s", p.goal(), r.Goal)
	if r.Goal == "" {
		cause = fmt.Errorf("this step is for %s, and the gate has not run", p.goal())
	}
	return &step.Failure{
		Summary: "The version gate has not run for this target",
		Cause:   cause,
		Remedy:  "Check that `after` leads back to the upgrade_ovn_version_gate, then make a new plan and apply all of it.",
	}
}
