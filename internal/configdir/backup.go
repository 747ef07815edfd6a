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
	"slices"
	"strconv"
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

	// witnessDir is in the config directory, and in no archive that the provider makes.
	witnessDir = ".terraform-provider-upgrade-backups"
	// attemptMark goes between the name and the number of each archive after the first.
	attemptMark = ".attempt-"

	// findScript gets backup_dir, the name and attemptMark. For the newest archive, if there is one, it prints
	// the number of its attempt, the checksum that it has, the one that it should have, and its manifest.
	findScript = `attempt=0 name=
for file in "$1/$2.tar.gz" "$1/$2$3"*.tar.gz; do
	stem=${file##*/} && stem=${stem%.tar.gz} && number=${stem#"$2"} && number=${number#"$3"}
	case $number in *[!0-9]* | 0*) continue ;; esac
	if [ -e "$file" ] && [ "${number:-1}" -gt "$attempt" ]; then attempt=${number:-1} name=$stem; fi
done
[ -n "$name" ] || exit 0
cd "$1" && echo "$attempt" && sha256sum <"$name.tar.gz" | cut -c -64 && cut -c -64 "$name.tar.gz.sha256" && cat "$name.json"`

	// restoredScript gets backup_dir, an archive's name, the config directory and witnessDir. It prints something if the
	// directory has been restored since. With no witness, it goes by the folder that the guide's procedure leaves.
	restoredScript = `[ -n "$(ls -A "$3")" ] || exit 0
if [ -e "$1/$2.witness" ]; then
	[ -e "$3/$4/$(cat "$1/$2.witness")" ] || echo restored
else
	find "$1/" -mindepth 1 -maxdepth 1 -type d -name 'replaced.??????' -newer "$1/$2.tar.gz"
fi`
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

// Backup is the step that takes an archive, once for each name, and again after each restore.
type Backup struct {
	spec  BackupSpec
	hosts []host.Named
	// Found is what the last observation or run found.
	Found Archive
	// attempt counts from 1. It is that of the archive that was found, or is to be taken.
	attempt int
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
func (b *Backup) Preflight(ctx context.Context) ([]step.Warning, error) {
	_, err := b.spec.resolve(ctx, b.hosts[0])
	return b.spec.Exclude.Warnings("No archive is taken or looked for there.", b.spec.Names()), step.Denials(err)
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
		Script:  script(backupScript, source.dir, b.spec.BackupDir, b.name(), string(description), leaseDir, witnessDir, archiver),
		Env:     map[string]string{"UPGRADE_HOST": source.Name},
		Timeout: timeout,
	}, err
}

func (b *Backup) name() string {
	if b.attempt > 1 {
		return b.spec.Name + attemptMark + strconv.Itoa(b.attempt)
	}
	return b.spec.Name
}

func (b *Backup) file() string { return path.Join(b.spec.BackupDir, b.name()+".tar.gz") }

// find looks on every host for the newest archive. One that cannot be read matters only if no other has an archive that still serves.
func (b *Backup) find(ctx context.Context) error {
	type look struct {
		host.Named
		attempt int
		output  string
		err     error
	}
	looks := parallel.Map(b.hosts, func(h host.Named) look {
		output, err := run(ctx, h, archiveTimeout, findScript, b.spec.BackupDir, b.spec.Name, attemptMark)
		if exit, ran := errors.AsType[*host.ExitError](err); ran {
			output = exit.Result.Stdout
		}
		number, output, _ := strings.Cut(output, "\n")
		attempt, _ := strconv.Atoi(number) // There is none without an archive.
		return look{h, attempt, output, err}
	})
	newest := slices.MaxFunc(looks, func(a, b look) int { return cmp.Compare(a.attempt, b.attempt) })
	b.Found, b.attempt = Archive{}, newest.attempt
	if newest.attempt > 0 {
		checksum, err := b.check(newest.output)
		if err = cmp.Or(newest.err, err); err != nil {
			return &step.Failure{
				Summary: b.file() + " on " + newest.Name + " is not this backup",
				Cause:   err,
				Remedy:  "An archive is never overwritten. Move it away, or choose another name.",
			}
		}
		if restored, err := b.isRestored(ctx, newest.Named); err != nil {
			return err
		} else if !restored {
			b.Found = Archive{Host: newest.Name, File: b.file(), SHA256: checksum}
			return nil
		}
	}
	b.attempt++
	causes := map[string]error{}
	for _, l := range looks {
		causes[l.Name] = l.err
	}
	return host.Unreadable(causes)
}

// isRestored reports whether the directory has been put back since the archive was taken, which then lacks all later changes.
func (b *Backup) isRestored(ctx context.Context, h host.Named) (bool, error) {
	source, err := b.spec.resolve(ctx, h)
	if step.IsFailure(err) {
		// A directory that is gone leaves the archive all the more needed.
		return false, step.Denials(err)
	}
	if err != nil {
		return false, err
	}
	sign, err := run(ctx, h, quickTimeout, restoredScript, b.spec.BackupDir, b.name(), source.dir, witnessDir)
	return sign != "", err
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
