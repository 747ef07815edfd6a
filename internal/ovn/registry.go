package ovn

import (
	"context"
	"maps"
	"net"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/version"
)

// acknowledgeOption is copied by northd from NB_Global.
const acknowledgeOption = "enable_chassis_nb_cfg_update"

// registry is what the southbound database knows.
type registry struct {
	// northdVersion is the text that a gated controller compares with its own.
	northdVersion string
	nbCfg         int64
	// silent is set when controllers are told not to acknowledge nbCfg.
	silent bool
	// rows leave out the chassis of other availability zones.
	rows []registered
}

// registered is a Chassis row.
type registered struct {
	uuid, name, hostname string
	ips                  []string
}

type chassisRow struct {
	UUID     ctl.Set `json:"_uuid"`
	Name     string  `json:"name"`
	Hostname string  `json:"hostname"`
}

func (d *Deployment) readRegistry(ctx context.Context) (found registry, err error) {
	err = d.throughCentral(ctx, func(site ctl.Site) (err error) {
		found, err = readRegistry(ctx, site.Southbound())
		return err
	})
	return found, err
}

func readRegistry(ctx context.Context, southbound ctl.Database) (registry, error) {
	global, err := southbound.Global(ctx)
	if err != nil {
		return registry{}, err
	}
	rows, err := ctl.List[chassisRow](ctx, southbound, "Chassis")
	if err != nil {
		return registry{}, err
	}
	remote, err := ctl.Find[chassisRow](ctx, southbound, "Chassis", "other_config:is-remote", "true")
	if err != nil {
		return registry{}, err
	}
	encaps, err := ctl.List[struct {
		Chassis string `json:"chassis_name"`
		IP      string `json:"ip"`
	}](ctx, southbound, "Encap")
	ips := map[string][]string{}
	for _, encap := range encaps {
		ips[encap.Chassis] = append(ips[encap.Chassis], encap.IP)
	}
	found := registry{northdVersion: global.Options["northd_internal_version"], nbCfg: global.NbCfg}
	found.silent = strings.EqualFold(global.Options[acknowledgeOption], "false")
	for _, row := range rows {
		if !slices.ContainsFunc(remote, func(other chassisRow) bool { return other.Name == row.Name }) {
			found.rows = append(found.rows, registered{uuid: row.UUID.One(), name: row.Name, hostname: row.Hostname, ips: ips[row.Name]})
		}
	}
	return found, err
}

// northdRelease is that of the northd that last wrote the southbound database, or zero.
func (r registry) northdRelease() Release {
	text, _, _ := strings.Cut(r.northdVersion, "-")
	parsed, err := version.Parse(text)
	if err != nil {
		return Release{}
	}
	return releaseOf(parsed)
}

// answersTo reports whether a name or address is one of the row's.
func (r registered) answersTo(name string) bool {
	if bare, _, err := net.SplitHostPort(name); err == nil {
		name = bare
	}
	short, _, _ := strings.Cut(r.hostname, ".")
	return slices.ContainsFunc(append([]string{r.name, r.hostname, short}, r.ips...), func(own string) bool { return host.SameName(own, name) })
}

// unlisted gives the rows that belong to no listed chassis and to no exclusion.
// A chassis that could not be read is known by its name and address alone.
func (s *observation) unlisted() (rows []registered) {
	read := map[string]bool{}
	var absent []string
	for _, c := range s.chassis {
		if c.err == nil {
			read[c.systemID] = true
		} else {
			absent = append(absent, c.name, s.policy.Chassis[c.name].Address, s.policy.Chassis[c.name].SystemID)
		}
	}
	for name := range s.policy.Exclude {
		absent = append(absent, name)
	}
	for name, listed := range s.policy.Chassis {
		if s.policy.Exclude.Has(name) {
			absent = append(absent, listed.Address, listed.SystemID)
		}
	}
	for _, row := range s.registry.rows {
		if !read[row.name] && !slices.ContainsFunc(absent, row.answersTo) {
			rows = append(rows, row)
		}
	}
	return rows
}

// gatewayPeers gives, by system ID, the chassis that stand in for each other.
func (d *Deployment) gatewayPeers(ctx context.Context, known registry) (peers map[string][]string, err error) {
	type groupRow struct {
		Members ctl.Set `json:"ha_chassis"`
	}
	type memberRow struct {
		UUID    ctl.Set `json:"_uuid"`
		Chassis ctl.Set `json:"chassis"`
	}
	var groups []groupRow
	var members []memberRow
	err = d.throughCentral(ctx, func(site ctl.Site) (err error) {
		if groups, err = ctl.List[groupRow](ctx, site.Southbound(), "HA_Chassis_Group"); err == nil {
			members, err = ctl.List[memberRow](ctx, site.Southbound(), "HA_Chassis")
		}
		return err
	})

	names := map[string]string{}
	for _, row := range known.rows {
		names[row.uuid] = row.name
	}
	for _, m := range members {
		names[m.UUID.One()] = names[m.Chassis.One()]
	}
	peers = map[string][]string{}
	for _, group := range groups {
		for _, one := range group.Members {
			for _, other := range group.Members {
				if !slices.Contains(peers[names[one]], names[other]) {
					peers[names[one]] = append(peers[names[one]], names[other])
				}
			}
		}
	}
	return peers, err
}

// knownHosts are the names that `exclude` may have: those listed, and those of the southbound database's chassis.
func (s *observation) knownHosts() []string {
	known := slices.Concat(slices.Collect(maps.Keys(s.policy.Central)), slices.Collect(maps.Keys(s.policy.Chassis)))
	for name := range s.policy.Exclude {
		if s.registryErr != nil || slices.ContainsFunc(s.registry.rows, func(row registered) bool { return row.answersTo(name) }) {
			known = append(known, name)
		}
	}
	for _, row := range s.registry.rows {
		known = append(known, row.hostname)
	}
	return known
}
