package hostrecord_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/lease"
)

// machine runs commands here, with a state directory of its own.
type machine struct {
	dir  string
	down atomic.Bool
}

func (m *machine) Run(ctx context.Context, command host.Command) (host.Result, error) {
	if m.down.Load() {
		return host.Result{}, host.ErrUnreachable
	}
	command.Env = map[string]string{"XDG_STATE_HOME": m.dir}
	return host.Local{}.Run(ctx, command)
}

func (m *machine) path(name string) string {
	return filepath.Join(m.dir, "terraform-provider-upgrade/records", name)
}

func threeHosts(t *testing.T) (hostrecord.Record[[]string], []*machine) {
	record := hostrecord.Record[[]string]{Name: "notes", Format: 1}
	var machines []*machine
	for i := range 3 {
		machines = append(machines, &machine{dir: t.TempDir()})
		record.Replicas = append(record.Replicas, host.Named{Name: fmt.Sprint("h", i), Host: machines[i]})
	}
	return record, machines
}

func note(text string) func(*[]string) {
	return func(notes *[]string) { *notes = append(*notes, text) }
}

func TestLoadingWritesNothing(t *testing.T) {
	record, machines := threeHosts(t)
	notes, err := record.Load(t.Context())
	require.NoError(t, err)
	assert.Empty(t, notes)
	assert.NoDirExists(t, filepath.Join(machines[0].dir, "terraform-provider-upgrade"))
}

func TestAHostThatWasLeftOutDoesNotBringBackItsOldCopy(t *testing.T) {
	record, machines := threeHosts(t)
	const awkward = "it's $(touch x) \"a\"\nline"
	require.NoError(t, record.Edit(t.Context(), note(awkward)))
	without := record
	without.Replicas = record.Replicas[1:]
	require.NoError(t, without.Edit(t.Context(), note("second")))

	notes, err := record.Load(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{awkward, "second"}, notes)

	require.NoError(t, record.Delete(t.Context()))
	for _, m := range machines {
		assert.NoFileExists(t, m.path("notes"))
	}
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	record, _ := threeHosts(t)
	newer := record
	newer.Format = 2
	require.NoError(t, newer.Edit(t.Context(), note("first")))

	require.ErrorContains(t, record.Edit(t.Context(), note("second")), "it has format 2")
	notes, err := newer.Load(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"first"}, notes)
}

func TestOnlyOneOfSeveralAppliesHoldsTheLease(t *testing.T) {
	record, machines := threeHosts(t)
	const applies = 4
	var holders, refused atomic.Int32
	othersRefused := make(chan struct{})
	var group errgroup.Group
	for range applies {
		group.Go(func() error {
			err := lease.NewKeeper(10*time.Second).With(t.Context(), "the lease", record.Lease(), func(context.Context) error {
				if holders.Add(1) > 1 {
					return errors.New("two holders")
				}
				<-othersRefused
				return nil
			})
			if err != nil && refused.Add(1) == applies-1 {
				close(othersRefused)
			}
			return err
		})
	}
	require.ErrorContains(t, group.Wait(), "Another apply is running")
	assert.EqualValues(t, 1, holders.Load())
	assert.NoFileExists(t, machines[0].path("notes.lease"))
}

func TestALeaseOutlivesAMinorityOfItsHosts(t *testing.T) {
	record, machines := threeHosts(t)
	ours, store := lease.Claim{Holder: "us", Duration: 4 * time.Second}, record.Lease()
	_, err := store.Take(t.Context(), ours, nil)
	require.NoError(t, err)

	machines[0].down.Store(true)
	require.NoError(t, store.Renew(t.Context(), ours))

	machines[1].down.Store(true)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	require.ErrorIs(t, store.Renew(ctx, ours), host.ErrUnreachable)
}

func TestADeadHoldersLeaseIsTakenAndItCannotRenew(t *testing.T) {
	record, machines := threeHosts(t)
	dead, store := lease.Claim{Holder: "runner-7", Duration: 2 * time.Second}, record.Lease()
	_, err := store.Take(t.Context(), dead, nil)
	require.NoError(t, err)

	require.NoError(t, lease.NewKeeper(time.Minute).With(t.Context(), "the lease", store, func(ctx context.Context) error {
		require.ErrorContains(t, store.Renew(ctx, dead), "it is now held by")
		require.Error(t, store.Release(ctx, dead))
		_, err := os.Stat(machines[2].path("notes.lease"))
		return err
	}))
}

func TestAMarkThatChangedSinceItWasReadIsReadAgain(t *testing.T) {
	h := host.Named{Name: "h", Host: &machine{dir: t.TempDir()}}
	ours, theirs := hostrecord.NewUnit("store", h), hostrecord.NewUnit("store", h)
	require.NoError(t, ours.Load(t.Context()))
	require.NoError(t, theirs.BeginAttempt(t.Context()))
	require.NoError(t, ours.BeginAttempt(t.Context()))
	require.NoError(t, theirs.Load(t.Context()))
	assert.Equal(t, ours.Mark, theirs.Mark)

	require.NoError(t, theirs.NoteRejoined(t.Context()))
	require.NoError(t, ours.Finish(t.Context()))
	require.NoError(t, theirs.Load(t.Context()))
	assert.False(t, theirs.InFlight())
}
