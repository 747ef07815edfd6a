package reallab

import (
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPostHasOneTryOnEitherKindOfConnection(t *testing.T) {
	for keepAlive, dials := range map[bool]int{false: 6, true: 2} {
		var received atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			if received.Add(1)%3 == 0 {
				panic(http.ErrAbortHandler)
			}
		}))
		t.Cleanup(server.Close)
		traffic := newTraffic(Client{Method: http.MethodPost, Connections: 1, KeepAlive: keepAlive}, server.Listener.Addr().String(), new(net.Dialer).DialContext)

		for range 6 {
			traffic.record(traffic.request(t.Context(), traffic.callers[0]))
		}

		assert.EqualValues(t, 6, received.Load())
		assert.Equal(t, 2, traffic.Report().Failed)
		assert.Equal(t, dials, traffic.Report().Dials)
	}
}
