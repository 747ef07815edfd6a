package daemon_test

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
)

var errNotReady = errors.New("not ready")

func neverReady(context.Context) error { return errNotReady }

// start returns once the program has logged 100 lines and its name. It then runs a command.
func start(t *testing.T, name, command string) *daemon.Daemon {
	t.Helper()
	log := filepath.Join(t.TempDir(), name+".log")
	d, err := daemon.Start(exec.CommandContext(t.Context(), "sh", "-c", `seq 100; echo "I am $0" >&2; `+command, name), log)
	require.NoError(t, err)
	t.Cleanup(d.Stop)
	require.Eventually(t, func() bool { return strings.HasSuffix(daemon.Tail(log), name) }, time.Minute, 10*time.Millisecond)
	return d
}

func TestAwaitQuotesTheProgramThatEnded(t *testing.T) {
	running, ended := start(t, "server", "exec tail -f /dev/null"), start(t, "database", "exit 3")
	const want = "database.log: ended with exit status 3\n87\n88\n89\n90\n91\n92\n93\n94\n95\n96\n97\n98\n99\n100\nI am database"
	require.EqualError(t, ended.Await(t.Context(), neverReady), want)
	require.EqualError(t, running.Await(t.Context(), neverReady, ended), want)
	require.EqualError(t, ended.Await(t.Context(), func(context.Context) error { return nil }), want, "what answered is a stranger")
}

func TestAwaitQuotesEveryLogWhenTimeIsUp(t *testing.T) {
	server, database := start(t, "server", "exec tail -f /dev/null"), start(t, "database", "exec tail -f /dev/null")
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	err := server.Await(ctx, neverReady, database)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.ErrorIs(t, err, errNotReady)
	assert.Regexp(t, `(?s)^server.log: .*I am server\ndatabase.log: still running.*I am database$`, err.Error())
}
