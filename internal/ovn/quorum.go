package ovn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// bothDatabases stands in for the index of one.
const bothDatabases = -1

// unfitCentral says why the central hosts cannot be upgraded one at a time.
func (s *observation) unfitCentral() error {
	inFlight := ""
	if s.record.Central != nil {
		inFlight = s.record.Central.InFlight
	}
	if !s.clustered() {
		if len(s.central) > 1 {
			return step.Invalid("central", errors.New("it names several hosts, and their databases are not a raft cluster. "+
				"An active and backup pair is not supported"))
		}
		if trouble := troubles(s.central, bothDatabases); len(trouble) > 0 && inFlight == "" {
			return &step.Failure{
				Summary: "The databases cannot be backed up",
				Cause:   errors.New(strings.Join(trouble, "\n")),
				Remedy:  "Start them, or say where they are in `components`, then apply again.",
			}
		}
		return nil
	}
	if target := s.policy.target(); target.before(firstUnconverting) && s.policy.restartDatabases().spec == nil &&
		slices.ContainsFunc(s.central, func(m member) bool { return m.release().series() != target.series() }) {
		return step.Invalid("target_version", fmt.Errorf("before %s, ovn-ctl converts a raft cluster as soon as one member restarts, which crashes "+
			"the others. Choose that release or a later one, or give a commands.central.restart_databases that converts nothing", firstUnconverting))
	}
	if err := s.checkMembership(); err != nil {
		return err
	}
	// The member in flight goes first, and may be down already.
	_, more := s.nextMember()
	if err := sparable(s.central, ""); err != nil && more && inFlight == "" {
		return &step.Failure{Summary: "The databases would lose their quorum", Cause: err, Remedy: "Mend the cluster, then apply again."}
	}
	return nil
}

// checkMembership wants `central` to be the members of one cluster, each once.
func (s *observation) checkMembership() error {
	for i, database := range s.central[0].Databases() {
		ledFromOutside := len(s.central) < len(s.policy.Central) &&
			!slices.ContainsFunc(s.central, func(m member) bool { return m.servers[i].Role() != "follower" || m.servers[i].Trouble() != "" })
		clusters, servers := map[string]bool{}, map[string]string{}
		for _, m := range s.central {
			raft := m.servers[i].Raft
			switch {
			case m.servers[i].Version == nil:
				continue
			case raft == nil:
				return step.Invalid("central", fmt.Errorf("the %s database on %s is standalone, among raft members", database.Label, m.name))
			case servers[raft.ServerID] != "":
				return step.Invalid("central", fmt.Errorf("%s and %s are the same member", servers[raft.ServerID], m.name))
			case raft.Members > len(s.policy.Central):
				return step.Invalid("central", fmt.Errorf("the %s cluster has %d members, and this names %d. List them all, and exclude any that is dead",
					database.Label, raft.Members, len(s.policy.Central)))
			case raft.Heard > len(s.central) || ledFromOutside:
				return step.Invalid("exclude", fmt.Errorf("an excluded member of the %s cluster is running, and the conversion would crash it. "+
					"Stop its databases and its ovn-northd, and apply again in a minute", database.Label))
			}
			clusters[raft.ClusterID], servers[raft.ServerID] = true, m.name
		}
		if len(clusters) > 1 {
			return step.Invalid("central", fmt.Errorf("its hosts belong to %d different %s clusters", len(clusters), database.Label))
		}
	}
	return nil
}

// sparable is an error unless both clusters keep a quorum without the named
// member, or without any one when no name is given. A cluster of one has none to keep.
func sparable(members []member, name string) error {
	others := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.name == name })
	for i, database := range members[0].Databases() {
		size := 0
		for _, m := range members {
			if raft := m.servers[i].Raft; raft != nil {
				size = max(size, raft.Members)
			}
		}
		trouble := troubles(others, i)
		left := len(others) - len(trouble)
		if name == "" {
			left--
		}
		if needed := size/2 + 1; left < needed && max(size, len(members)) > 1 {
			return fmt.Errorf("the %s cluster needs %d of its %d members, and a restart would leave %d%s",
				database.Label, needed, size, max(left, 0), strings.Join(append([]string{""}, trouble...), "; "))
		}
	}
	return nil
}

// troubles lists the servers of one database, or of both, that cannot be relied on.
func troubles(members []member, only int) (all []string) {
	for _, m := range members {
		for i, database := range m.Databases() {
			switch trouble := m.servers[i].Trouble(); {
			case only != bothDatabases && i != only:
			case m.err != nil:
				all = append(all, fmt.Sprintf("%s: %v", m.name, m.err))
			case trouble != "":
				all = append(all, fmt.Sprintf("the %s server on %s %s", database.Label, m.name, trouble))
			}
		}
	}
	return all
}

// leads counts the databases that the member leads.
func (m member) leads() (count int) {
	for _, server := range m.servers {
		if server.Role() == "leader" {
			count++
		}
	}
	return count
}
