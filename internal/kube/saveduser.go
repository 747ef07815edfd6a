package kube

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/retry"
)

// savedUser is where a kubeconfig keeps the settings of a user's auth provider.
// Its methods never fail: a file that cannot be read or written must not stop
// a roll whose tokens are in memory.
type savedUser struct {
	name string
	// path is empty for a kubeconfig that was given as text.
	path string
	// known is what the file held when it was last read or written.
	known map[string]string
}

// lock keeps other connections, in any process, from refreshing at the same time.
// It locks the directory, which leaves nothing behind after a kill. Windows has no such lock.
func (u *savedUser) lock() (unlock func()) {
	path, err := filepath.EvalSymlinks(u.path)
	if u.path == "" || err != nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(context.Background(), issuerTimeout)
	defer cancel()
	lock := flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY))
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Close() }
}

// reload returns the settings if someone else has changed them.
func (u *savedUser) reload() (settings map[string]string, changed bool) {
	kubeconfig, err := clientcmd.LoadFromFile(u.path)
	if err != nil {
		return nil, false
	}
	user := kubeconfig.AuthInfos[u.name]
	if user == nil || user.AuthProvider == nil || maps.Equal(user.AuthProvider.Config, u.known) {
		return nil, false
	}
	u.known = user.AuthProvider.Config
	return u.known, true
}

// save writes the settings as kubectl would, under kubectl's own lock file.
func (u *savedUser) save(settings map[string]string) {
	if u.path == "" {
		return
	}
	persister := clientcmd.PersisterForUser(&clientcmd.ClientConfigLoadingRules{ExplicitPath: u.path, DoNotResolvePaths: true}, u.name)
	locked := func(err error) bool { return errors.Is(err, fs.ErrExist) }
	err := retry.OnError(wait.Backoff{Duration: 100 * time.Millisecond, Steps: 10}, locked, func() error { return persister.Persist(settings) })
	if err == nil {
		u.known = settings
		return
	}
	if _, ok := errors.AsType[*fs.PathError](err); !ok {
		err = withoutContent(err)
	}
	slog.Warn("The refreshed tokens were not saved, so the next run may have to sign in again", "kubeconfig", u.path, "error", err)
}
