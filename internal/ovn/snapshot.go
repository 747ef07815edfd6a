package ovn

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/ovn/ctl"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// censusTables are those whose rows an upgrade has no reason to remove.
var censusTables = map[string][]string{
	"northbound": {"Logical_Switch", "Logical_Switch_Port", "Logical_Router", "ACL", "Load_Balancer", "NAT"},
	"southbound": {"Chassis", "Datapath_Binding", "Port_Binding"},
}

// snapshot is what a database held before the upgrade.
type snapshot struct {
	// File is the backup, on each central host whose servers ran.
	File string `json:"file"`
	// UUID is that of the global row, which a database that was emptied has lost.
	UUID string         `json:"uuid"`
	Rows map[string]int `json:"rows"`
}

func census(ctx context.Context, database ctl.Database) (snapshot, error) {
	global, err := database.Global(ctx)
	found := snapshot{UUID: global.UUID.One(), Rows: map[string]int{}}
	for _, table := range censusTables[database.Label] {
		if err == nil {
			found.Rows[table], err = database.Count(ctx, table)
		}
	}
	return found, err
}

// loss says what a later snapshot lacks. Users go on changing a database, so
// only the loss of most of a table, and of more than a few rows, counts.
func (s snapshot) loss(after snapshot) string {
	const few = 10
	if after.UUID != s.UUID {
		return "it has been emptied or replaced"
	}
	var shrunk []string
	for table, rows := range s.Rows {
		if lost := rows - after.Rows[table]; lost > few && lost > rows/2 {
			shrunk = append(shrunk, fmt.Sprintf("%s went from %d rows to %d", table, rows, after.Rows[table]))
		}
	}
	return step.Names(shrunk)
}

// takeCensus counts both databases, and fails if one has lost what an earlier snapshot had.
func (d *Deployment) takeCensus(ctx context.Context, earlier *centralProgress) (map[string]snapshot, error) {
	found := map[string]snapshot{}
	if err := d.throughCentral(ctx, func(site ctl.Site) (err error) {
		for _, database := range site.Databases() {
			if found[database.Label], err = census(ctx, database); err != nil {
				return err
			}
		}
		return nil
	}); err != nil || earlier == nil {
		return found, err
	}
	var losses []error
	for label, before := range earlier.Snapshots {
		if loss := before.loss(found[label]); loss != "" {
			losses = append(losses, &step.Failure{
				Summary: "The " + label + " database has lost its contents",
				Cause:   errors.New(loss),
				Remedy: "Restore " + before.File + " as the guide to OVN describes, then apply again. " +
					"If the loss was meant, the guide says how to accept it.",
			})
		}
	}
	return found, errors.Join(losses...)
}

// backUp takes verified backups on every member that serves, and records them.
func (c Central) backUp(ctx context.Context, s *observation) error {
	progress.Phase(ctx, "backing up")
	snapshots, err := c.takeCensus(ctx, s.record.Central)
	if err != nil {
		return err
	}
	stamp := time.Now().UTC().Format("20060102T150405Z") + "-" + strings.ToLower(rand.Text()[:4])
	for _, m := range s.central {
		for i, database := range m.Databases() {
			if m.servers[i].Trouble() != "" {
				continue
			}
			taken := snapshots[database.Label]
			taken.File = path.Join(c.BackupDir, fmt.Sprintf("%s-%s.db", database.Label, stamp))
			snapshots[database.Label] = taken
			// A schema file that cannot be read would otherwise show only after the restart.
			_, schemaErr := database.InstalledSchema(ctx)
			if err := errors.Join(schemaErr, database.Backup(ctx, taken.File, taken.UUID, c.policy.hostTimeout())); err != nil {
				return &step.Failure{
					Summary: fmt.Sprintf("Cannot back up the %s database on %s", database.Label, m.name),
					Cause:   err,
					Remedy:  "Mend the cause or choose another backup_dir, then apply again.",
				}
			}
		}
	}
	return c.editProgress(ctx, s, func(p *centralProgress) { p.Clustered, p.Snapshots = s.clustered(), snapshots })
}
