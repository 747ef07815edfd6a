package reallab

import (
	"net"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

// forwardAPIServer gives the API server the same loopback address in a
// namespace as on the host, so that one kubeconfig serves everywhere.
func (l *Lab) forwardAPIServer(inner *namespace.Network) error {
	address := strings.TrimPrefix(l.Cluster.Host, "https://")
	listener, err := inner.Listen(l.site.Lifetime, address)
	if err != nil {
		return err
	}
	namespace.Relay(l.site.Lifetime, listener, func(net.Conn) (net.Conn, error) { return new(net.Dialer).DialContext(l.site.Lifetime, "tcp", address) })
	return nil
}
