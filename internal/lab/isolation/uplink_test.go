package isolation_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
)

// uplink stands where a machine's way out would be. It has the default route and leads to
// the name server, but both its ends are in the sealed network, and nothing answers there.
type uplink struct {
	mu sync.Mutex
	// packets has the destination and the content of each, as "192.0.2.1 "E\x00..."".
	packets []string
}

func watchUplink(t *testing.T) *uplink {
	t.Helper()
	require.NotEmpty(t, os.Getenv(sealedVariable), "the route would be the machine's")
	near := netlink.NewVeth(netlink.NewLinkAttrs())
	near.Name, near.PeerName = "uplink", "nowhere"
	require.NoError(t, netlink.LinkAdd(near))
	far, linkErr := netlink.LinkByName(near.PeerName)
	own, addressErr := netlink.ParseAddr("198.51.100.2/24")
	require.NoError(t, errors.Join(linkErr, addressErr))
	resolver := filepath.Join(t.TempDir(), "resolv.conf")
	require.NoError(t, errors.Join(
		netlink.LinkSetARPOff(near), netlink.AddrAdd(near, own), netlink.LinkSetUp(near), netlink.LinkSetUp(far),
		netlink.RouteAdd(&netlink.Route{Gw: net.IPv4(198, 51, 100, 1)}),
		os.WriteFile(resolver, []byte("nameserver 192.0.2.53\n"), 0o644),
		syscall.Mount(resolver, "/etc/resolv.conf", "", syscall.MS_BIND, ""),
	))

	socket, err := syscall.Socket(syscall.AF_PACKET, syscall.SOCK_DGRAM|syscall.SOCK_NONBLOCK|syscall.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	ipv4 := binary.NativeEndian.Uint16(binary.BigEndian.AppendUint16(nil, syscall.ETH_P_IP))
	require.NoError(t, syscall.Bind(socket, &syscall.SockaddrLinklayer{Protocol: ipv4, Ifindex: far.Attrs().Index}))
	capture := os.NewFile(uintptr(socket), far.Attrs().Name)
	t.Cleanup(func() { require.NoError(t, capture.Close()) })
	u := &uplink{}
	go u.record(capture)
	return u
}

func (u *uplink) record(capture *os.File) {
	packet := make([]byte, 256)
	for {
		n, err := capture.Read(packet)
		if err != nil {
			return
		}
		u.mu.Lock()
		u.packets = append(u.packets, fmt.Sprintf("%s %q", netip.AddrFrom4([4]byte(packet[16:20])), packet[:n]))
		u.mu.Unlock()
	}
}

func (u *uplink) all() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.packets)
}

// carried says whether a packet went to an address, or had a word in it.
func (u *uplink) carried(trace string) bool {
	return slices.ContainsFunc(u.all(), func(packet string) bool { return strings.Contains(packet, trace) })
}
