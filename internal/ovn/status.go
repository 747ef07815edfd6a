package ovn

import (
	"context"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Status is a look at a deployment. An empty version is that of something that does not run.
type Status struct {
	NorthdVersion         string                   `json:"northd_version"`
	NorthdInternalVersion string                   `json:"northd_internal_version"`
	NorthboundSchema      string                   `json:"northbound_schema"`
	SouthboundSchema      string                   `json:"southbound_schema"`
	NbCfg                 int64                    `json:"nb_cfg"`
	Central               map[string]CentralStatus `json:"central_status"`
	Chassis               map[string]ChassisStatus `json:"chassis_status"`
	UnlistedChassis       []string                 `json:"unlisted_chassis"`
	AllKeepingUp          bool                     `json:"all_keeping_up"`
}

// CentralStatus is that of one central host.
type CentralStatus struct {
	Reachable        bool   `json:"reachable"`
	Version          string `json:"version"`
	InstalledVersion string `json:"installed_version"`
	Active           bool   `json:"active"`
	NorthboundRole   string `json:"northbound_role"`
	SouthboundRole   string `json:"southbound_role"`
}

// ChassisStatus is that of one chassis.
type ChassisStatus struct {
	Reachable        bool   `json:"reachable"`
	SystemID         string `json:"system_id"`
	Version          string `json:"version"`
	InstalledVersion string `json:"installed_version"`
	Gated            bool   `json:"gated"`
	Held             bool   `json:"held"`
	NbCfg            int64  `json:"nb_cfg"`
	KeepingUp        bool   `json:"keeping_up"`
}

// ReadStatus changes nothing. It warns of hosts that it cannot read, and fails without the databases.
func ReadStatus(ctx context.Context, inventory Inventory, clients Clients) (Status, []step.Warning, error) {
	d := open(Policy{Inventory: inventory}, clients)
	s := d.observeAll(ctx)
	if s.registryErr != nil {
		return Status{}, nil, s.registryErr
	}
	status := Status{
		NorthdVersion: s.registry.northdRelease().String(), NorthdInternalVersion: s.registry.northdVersion, NbCfg: s.registry.nbCfg,
		Central: map[string]CentralStatus{}, Chassis: map[string]ChassisStatus{}, UnlistedChassis: []string{},
	}
	acks, err := d.readAcks(ctx)
	if err == nil {
		err = d.throughCentral(ctx, func(site ctl.Site) error { return status.readSchemas(ctx, site) })
	}
	if err != nil {
		return Status{}, nil, err
	}

	for _, m := range s.central {
		status.Central[m.name] = m.status()
	}
	for _, row := range s.unlisted() {
		status.UnlistedChassis = append(status.UnlistedChassis, row.name)
	}
	slices.Sort(status.UnlistedChassis)
	status.AllKeepingUp = len(status.UnlistedChassis) == 0 && len(s.chassis) > 0
	for _, c := range s.chassis {
		status.Chassis[c.name] = c.status(s.registry, acks)
		status.AllKeepingUp = status.AllKeepingUp && status.Chassis[c.name].KeepingUp
	}
	var warnings []step.Warning
	for _, failure := range step.Failures(s.unreadable(), "Cannot inspect a host") {
		warnings = append(warnings, step.Warning{Summary: failure.Summary, Detail: failure.Cause.Error()})
	}
	return status, warnings, nil
}

func (s *Status) readSchemas(ctx context.Context, site ctl.Site) error {
	northbound, err := site.Northbound().Schema(ctx)
	if err != nil {
		return err
	}
	southbound, err := site.Southbound().Schema(ctx)
	if err == nil {
		s.NorthboundSchema, s.SouthboundSchema = northbound.String(), southbound.String()
	}
	return err
}

func (m member) status() CentralStatus {
	if m.err != nil {
		return CentralStatus{}
	}
	return CentralStatus{
		Reachable: true, Version: m.running.String(), InstalledVersion: m.installed.String(), Active: m.active,
		NorthboundRole: m.servers[0].Role(), SouthboundRole: m.servers[1].Role(),
	}
}

func (c chassis) status(known registry, acks []ackRow) ChassisStatus {
	if c.err != nil {
		return ChassisStatus{}
	}
	status := ChassisStatus{
		Reachable: true, SystemID: c.systemID, Version: c.running.String(), InstalledVersion: c.installed.String(),
		Gated: c.gated(), Held: c.mark != nil,
	}
	if i := slices.IndexFunc(acks, func(row ackRow) bool { return row.Name == c.systemID }); i >= 0 {
		frozen := c.gated() && c.running != known.northdRelease()
		status.NbCfg, status.KeepingUp = acks[i].NbCfg, c.runs() && !frozen && acks[i].NbCfg >= known.nbCfg
	}
	return status
}
