package isolation_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/configlab"
)

func TestNoStrangerGetsThePortOfAServerThatIsDown(t *testing.T) {
	sealed(t, func(t *testing.T) {
		// A closed connection would otherwise keep its port for a minute, reserved or not.
		setInNamespace(t, "tcp_max_tw_buckets", "0")

		t.Run("control: a port that was picked and freed", func(t *testing.T) {
			picked := listen(t, "127.0.0.1:0")
			require.NoError(t, picked.Close())
			assert.Equal(t, []string{"listener", "connection"}, takers(t, picked.Addr().String()))
		})
		t.Run("before the first start, and between two", func(t *testing.T) {
			port, err := lab.FreePort()
			require.NoError(t, err)
			address := fmt.Sprintf("127.0.0.12:%d", port)
			for range 2 {
				assert.Empty(t, takers(t, address))
				_, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
				require.ErrorIs(t, err, syscall.ECONNREFUSED)
				require.NoError(t, listen(t, address).Close())
			}
		})
		t.Run("the config lab's service and sshd", func(t *testing.T) {
			l := configlab.New(t)
			for _, h := range l.Hosts {
				_, err := h.Service(t.Context(), "stop")
				require.NoError(t, err)
				h.Stop()
			}
			for _, h := range l.Hosts {
				assert.Empty(t, takers(t, net.JoinHostPort(h.IP, l.Port)))
				assert.Empty(t, takers(t, h.Address))
			}
			require.NoError(t, l.Hosts[0].Restart(t.Context(), configlab.NewVersion))
		})
		t.Run("the API server", func(t *testing.T) {
			cluster, err := lab.Start(t.Context(), lab.Options{NoControllers: true})
			require.NoError(t, err)
			assert.NoError(t, cluster.RestartAPIServer(t.Context()))
			require.NoError(t, cluster.Stop())
			assert.Empty(t, takers(t, strings.TrimPrefix(cluster.Host, "https://")))
		})
	})
}

// takers leaves the kernel only the port of an address to give out, and says who got it.
func takers(t *testing.T, address string) (who []string) {
	t.Helper()
	ip, port, err := net.SplitHostPort(address)
	require.NoError(t, err)
	peer := listen(t, "127.0.0.1:80")
	defer peer.Close()
	setInNamespace(t, "ip_local_port_range", port+" "+port)
	defer setInNamespace(t, "ip_local_port_range", "32768 60999")

	if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", ip+":0"); err == nil {
		who = append(who, "listener")
		require.NoError(t, listener.Close())
	}
	if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", peer.Addr().String()); err == nil {
		who = append(who, "connection")
		require.NoError(t, connection.Close())
	}
	return who
}

func listen(t *testing.T, address string) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	require.NoError(t, err)
	return listener
}

// setInNamespace changes a setting of which each network namespace has its own.
func setInNamespace(t *testing.T, name, value string) {
	t.Helper()
	require.NotEmpty(t, os.Getenv(sealedVariable), "the setting would be the machine's")
	require.NoError(t, os.WriteFile("/proc/sys/net/ipv4/"+name, []byte(value), 0o644))
}
