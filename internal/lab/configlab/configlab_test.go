package configlab_test

import (
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
)

func TestServiceThatCannotStartIsQuoted(t *testing.T) {
	l := configlab.New(t)
	require.NoError(t, os.RemoveAll(l.ConfigDir))
	err := l.Hosts[0].Restart(t.Context(), configlab.NewVersion)
	require.ErrorContains(t, err, "the service has ended")
	require.ErrorContains(t, err, "system.json: no such file or directory")
}

func TestHastyStartsLeaveOneServiceThatStopCanEnd(t *testing.T) {
	l := configlab.New(t)
	h := l.Hosts[0]
	for range 10 {
		for _, action := range []string{"stop", "start", "start"} {
			_, err := h.Service(t.Context(), action)
			require.NoError(t, err)
		}
	}
	_, err := h.Service(t.Context(), "stop")
	require.NoError(t, err)

	log, err := os.ReadFile(h.Path("store.log"))
	require.NoError(t, err)
	assert.Empty(t, string(log))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", net.JoinHostPort(h.IP, l.Port))
	require.NoError(t, err)
	require.NoError(t, listener.Close())
}
