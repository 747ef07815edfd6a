package lab

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"

	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

// The API server dials a webhook's url as "controlplane". It dials as "cluster" the Services of
// admission and conversion webhooks and of APIServices, and kubelets, pods and whatever it proxies to.
const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: controlplane
    connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: egress.sock}}}
  - name: cluster
    connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: egress.sock}}}
`

var errOffLoopback = errors.New("the lab reaches only loopback")

// serveEgress runs the proxy that makes the API server's connections. They go to loopback, or else into network, if there is one.
func (c *Cluster) serveEgress(network *namespace.Network) error {
	// The directory's own path may be too long for a socket's address.
	dir, err := os.Open(c.Dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/egress.sock", dir.Fd())})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	namespace.Relay(c.lifetime, listener, func(caller net.Conn) (net.Conn, error) {
		connect, err := http.ReadRequest(bufio.NewReader(caller))
		if err != nil {
			return nil, err
		}
		callee, err := dialWithin(c.lifetime, network, connect.Host)
		if err != nil {
			// The API server puts the status line in its own error.
			fmt.Fprintf(caller, "HTTP/1.1 502 %v\r\n\r\n", err)
			return nil, err
		}
		fmt.Fprint(caller, "HTTP/1.1 200 OK\r\n\r\n")
		return callee, nil
	})
	return nil
}

// dialWithin looks up no name, since the question would itself leave the machine.
func dialWithin(ctx context.Context, network *namespace.Network, address string) (net.Conn, error) {
	if host, port, _ := net.SplitHostPort(address); host == "localhost" {
		address = "127.0.0.1:" + port
	}
	target, err := netip.ParseAddrPort(address)
	switch {
	case err == nil && target.Addr().IsLoopback():
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	case err == nil && network != nil:
		return network.Dial(ctx, "tcp", address)
	default:
		return nil, errOffLoopback
	}
}
