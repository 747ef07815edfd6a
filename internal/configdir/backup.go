package configdir

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	manifestFormat = 1
	archiveTimeout = time.Hour

	// findScript gets backup_dir and the name. For an archive that exists, it
	// prints the checksum that it has, the one that it should have, and its manifest.
	findScript = `[ -e "$1/$2.tar.gz" ] || exit 0
cd "$1" && sha256sum <"$2.tar.gz" | cut -c -64 && cut -c -64 "$2.tar.gz.sha256" && cat "$2.json"`
)

var (
	//go:embed backup.sh
	backupScript string

	backupName = regexp.MustCompile(`^[\pL\pN][^/\\\pC]*$`)
)

// BackupSpec says what to archive, and where.
type BackupSpec struct {
	Name string `json:"name"`
	Place
	BackupDir string     `json:"backup_dir"`
	Command   *host.Spec `json:"archive_command"`
}

// manifest lies beside an archive, which stays a plain tar.gz.
type manifest struct {
	Format int    `json:"format"`
	Path   string `json:"path"`
}

// Archive is a backup that exists.
type Archive struct {
	Host   string `json:"host"`
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// Validate reports every problem.
func (s BackupSpec) Validate() error {
	problems := []error{s.Place.Validate(), checkAbsolute("backup_dir", s.BackupDir)}
	if !backupName.MatchString(s.Name) || len(s.Name) > 200 {
		problems = append(problems, step.Invalid("name", fmt.Errorf(
			"%.80q cannot name a file: start with a letter or a digit, use no slash, and keep to 200 bytes", s.Name)))
	}
	if strings.HasPrefix(path.Clean(s.BackupDir)+"/", strings.TrimSuffix(s.CleanPath(), "/")+"/") && path.IsAbs(s.Path) {
		problems = append(problems, step.Invalid("backup_dir", fmt.Errorf("%s is inside the config directory %s", s.BackupDir, s.Path)))
	}
	if s.Command != nil {
		problems = append(problems, s.Command.Validate("archive_command"))
	}
	return errors.Join(problems...)
}

// Backup is the step that takes an archive, once for each name.
type Backup struct {
	spec  BackupSpec
	hosts []host.Named
	// Found is what the last observation or run found.
	Found Archive
}

// NewBackup connects to nothing.
func NewBackup(spec BackupSpec, connect host.Connect) (*Backup, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	hosts, err := spec.Open(connect)
	return &Backup{spec: spec, hosts: hosts}, err
}

// Observe implements step.Step.
func (b *Backup) Observe(ctx context.Context) (step.Status, error) {
	if err := b.find(ctx); err != nil || b.Found.File != "" {
		return step.Status{}, err
	}
	return step.Status{Pending: []string{"no host has " + b.file()}}, nil
}

// Preflight implements step.Preflighter.
func (b *Backup) Preflight(context.Context) ([]step.Warning, error) {
	return b.spec.Exclude.Warnings("No archive is taken or looked for there.", b.spec.Names()), nil
}

// Run implements step.Step.
func (b *Backup) Run(ctx context.Context) error {
	if err := b.find(ctx); err != nil || b.Found.File != "" {
		return err
	}
	source, err := b.spec.resolve(ctx, b.hosts[0])
	if err != nil {
		return err
	}
	ctx = progress.WithUnit(ctx, source.Name)
	progress.Phase(ctx, "archiving "+source.dir)
	command, err := b.command(source)
	if err == nil {
		err = host.Complete(ctx, source, host.Job{Lock: "backup " + b.file(), ID: "backup " + b.spec.Name + ", " + rand.Text(), Command: command})
	}
	if err == nil {
		err = b.find(ctx)
	}
	if err == nil && b.Found.File == "" {
		err = fmt.Errorf("%s is gone again", b.file())
	}
	if err != nil {
		return &step.Failure{Summary: "Cannot back up " + source.dir + " on " + source.Name, Cause: err, Remedy: "Mend the cause, then apply again."}
	}
	return nil
}

func (b *Backup) command(source view) (host.Command, error) {
	description, err := json.Marshal(manifest{Format: manifestFormat, Path: b.spec.CleanPath()})
	archiver, timeout := "", archiveTimeout
	if b.spec.Command != nil {
		own := b.spec.Command.Command(nil)
		archiver, timeout = own.Script, own.Timeout
	}
	return host.Command{
		Script:  script(backupScript, source.dir, b.spec.BackupDir, b.spec.Name, string(description), leaseDir, archiver),
		Env:     map[string]string{"UPGRADE_HOST": source.Name},
		Timeout: timeout,
	}, err
}

func (b *Backup) file() string { return path.Join(b.spec.BackupDir, b.spec.Name+".tar.gz") }

// find looks on every host. One that cannot be read matters only if no other has the archive.
func (b *Backup) find(ctx context.Context) error {
	type look struct {
		host.Named
		output string
		err    error
	}
	looks := parallel.Map(b.hosts, func(h host.Named) look {
		output, err := run(ctx, h, archiveTimeout, findScript, b.spec.BackupDir, b.spec.Name)
		return look{h, output, err}
	})

	b.Found = Archive{}
	causes := map[string]error{}
	for _, l := range looks {
		if _, ran := errors.AsType[*host.ExitError](l.err); !ran && l.output == "" {
			causes[l.Name] = l.err
			continue
		}
		checksum, err := b.check(l.output)
		if err = cmp.Or(l.err, err); err != nil {
			return &step.Failure{
				Summary: b.file() + " on " + l.Name + " is not this backup",
				Cause:   err,
				Remedy:  "An archive is never overwritten. Move it away, or choose another name.",
			}
		}
		b.Found = Archive{Host: l.Name, File: b.file(), SHA256: checksum}
		return nil
	}
	return host.Unreadable(causes)
}

// check judges the output of findScript.
func (b *Backup) check(output string) (checksum string, err error) {
	checksum, rest, _ := strings.Cut(output, "\n")
	recorded, description, _ := strings.Cut(rest, "\n")
	if checksum != recorded {
		return "", errors.New("it does not match its checksum")
	}
	found, err := step.DecodeStored[manifest]("the backup's manifest", []byte(description), manifestFormat)
	if err == nil && found.Path != b.spec.CleanPath() {
		err = errors.New("it is a backup of " + found.Path)
	}
	return checksum, err
}
