package configdir_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/configdir"
	"terraform.local/terraform-provider-upgrade/internal/host"
)

const archiveName = `before "it's" 2.0`

func (b *bed) backupSpec() configdir.BackupSpec {
	return configdir.BackupSpec{Name: archiveName, Place: b.spec.Place, BackupDir: b.BackupDir}
}

func (b *bed) backUp(spec configdir.BackupSpec) (configdir.Archive, error) {
	backup, err := configdir.NewBackup(spec, b.Connect(b.t))
	if err != nil {
		return configdir.Archive{}, err
	}
	err = backup.Run(b.t.Context())
	return backup.Found, err
}

func TestABackupIsRestoredIdentically(t *testing.T) {
	b := newBed(t)
	b.sh(b.ConfigDir, `mkdir -m 700 identities access_keys; mkdir -m 750 .backup_accounts .empty
		echo secret >identities/one.json; chmod 600 identities/one.json; ln identities/one.json .backup_accounts/alice.json
		ln -s ../identities/one.json access_keys/KEY.symlink; ln -s nowhere dangling; touch "$(printf 'new\nline')" ./-rf 'ü $(x)'
		[ "$(id -u)" != 0 ] || chown -h 1234:5678 identities/one.json dangling .empty`)
	before := b.tree(b.ConfigDir)

	archive, err := b.backUp(b.backupSpec())
	require.NoError(t, err)
	assert.Equal(t, configdir.Archive{Host: "host-a", File: filepath.Join(b.BackupDir, archiveName+".tar.gz"), SHA256: archive.SHA256}, archive)
	assert.Equal(t, "700\n600\n600\n600\n600\n", b.sh(b.BackupDir, `stat -c %a . *; find . -name '.?*'`))

	require.NoError(t, b.run())
	again, err := b.backUp(b.backupSpec())
	require.NoError(t, err)
	assert.Equal(t, archive, again, "an archive is never overwritten")

	b.restore(archive)
	assert.Equal(t, before, b.tree(b.ConfigDir))
}

// restore is the guide's procedure.
func (b *bed) restore(archive configdir.Archive) {
	b.t.Setenv("dir", b.ConfigDir)
	b.t.Setenv("name", strings.TrimSuffix(filepath.Base(archive.File), ".tar.gz"))
	b.sh(b.BackupDir, `sha256sum --check "$name.tar.gz.sha256" &&
		replaced=$(mktemp -d replaced.XXXXXX) &&
		find "$dir" -mindepth 1 -maxdepth 1 -exec mv -t "$replaced" {} + &&
		tar --extract --gzip --numeric-owner --preserve-permissions --acls --xattrs --file "$name.tar.gz" -C "$dir"`)
}

func TestEachAttemptAfterARestoreGetsItsOwnArchive(t *testing.T) {
	b := newBed(t)
	var archives []configdir.Archive
	for attempt := range 4 {
		account := filepath.Join(b.ConfigDir, fmt.Sprint("account", attempt))
		b.write(account, "new")
		archive, err := b.backUp(b.backupSpec())
		require.NoError(t, err)
		again, err := b.backUp(b.backupSpec())
		require.NoError(t, err)
		require.Equal(t, archive, again)
		archives = append(archives, archive)

		// The first stands for an archive of a release that left no witness.
		if attempt == 0 {
			b.sh(b.BackupDir, "rm ./*.witness; touch -d '1 minute ago' ./*")
		}
		b.restore(archive)
		if attempt > 0 {
			b.sh(b.BackupDir, "rm -r replaced.*")
		}
		require.FileExists(t, account)
	}
	assert.Equal(t, archiveName+".attempt-4.tar.gz", filepath.Base(archives[3].File))
	for _, archive := range archives {
		assert.Equal(t, archive.SHA256, fmt.Sprintf("%x", sha256.Sum256([]byte(b.read(archive.File)))))
	}
}

func TestAnArchiveThatIsNotThisBackupIsLeftAlone(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	archive, err := b.backUp(b.backupSpec())
	require.NoError(t, err)

	other := b.backupSpec()
	other.Path = b.MigrationsDir
	_, err = b.backUp(other)
	require.ErrorContains(t, err, "it is a backup of "+b.ConfigDir)

	b.write(archive.File, "damaged")
	_, err = b.backUp(b.backupSpec())
	require.ErrorContains(t, err, "it does not match its checksum")
	assert.Equal(t, "damaged", b.read(archive.File))
}

func TestABackupDirInsideTheDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	spec := b.backupSpec()
	spec.BackupDir = b.ConfigDir + "/backups"
	require.ErrorContains(t, spec.Validate(), "Invalid backup_dir")

	spec.Path = t.TempDir()
	b.write(filepath.Join(spec.Path, "config_dir_redirect"), b.ConfigDir)
	_, err := b.backUp(spec)
	require.ErrorContains(t, err, "is inside the config directory "+b.ConfigDir)
	assert.NoDirExists(t, spec.BackupDir)
}

func TestAnEmptyDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	spec := b.backupSpec()
	spec.Path = t.TempDir()
	_, err := b.backUp(spec)
	require.ErrorContains(t, err, "is empty: check that its file system is mounted")
}

func TestTooLittleSpaceIsRefused(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	spec := b.backupSpec()
	// This file system has no free blocks.
	spec.BackupDir = "/proc/backups"
	_, err := b.backUp(spec)
	require.ErrorContains(t, err, "/proc has 0 KiB free, and the backup needs")
}

func TestACommandReplacesTheArchiverAndIsChecked(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	spec := b.backupSpec()
	spec.Command = &host.Spec{Run: `tar -cz -C "$UPGRADE_CONFIG_DIR" . | head -c 100 >"$UPGRADE_ARCHIVE"`}
	_, err := b.backUp(spec)
	require.ErrorContains(t, err, "the command wrote no whole tar.gz")
	left, err := os.ReadDir(b.BackupDir)
	require.NoError(t, err)
	assert.Empty(t, left)

	spec.Command.Run = "cd \"$UPGRADE_CONFIG_DIR\"\r\ntar -czf \"$UPGRADE_ARCHIVE\" system.json\r\n"
	_, err = b.backUp(spec)
	require.NoError(t, err)
	assert.Equal(t, "system.json\n", b.sh(b.BackupDir, "tar -tzf *.tar.gz"))
}

// TAR_OPTIONS makes the real tar leave something out without a word.
func TestAnArchiveThatLacksAFileIsNotKept(t *testing.T) {
	b := newBed(t)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("TAR_OPTIONS", "--exclude=items")
	spec := b.backupSpec()
	backup, err := configdir.NewBackup(spec, func(string, host.Entry) (host.Host, error) { return host.Local{}, nil })
	require.NoError(t, err)
	require.ErrorContains(t, backup.Run(t.Context()), "the archive lacks, or differs in: d 700")
	assert.NoFileExists(t, filepath.Join(b.BackupDir, archiveName+".tar.gz"))
}
