package site

import (
	"errors"
	"fmt"
	"net"

	"github.com/vishvananda/netlink"

	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

// labRange holds every machine, pod and Service. No route leads anywhere else.
const labRange = "10.0.0.0/8"

// addresses are those of one machine, which has a link of its own to the router.
type addresses struct {
	router, machine, podRange string
}

// Address is that of the machine with an index.
func Address(index int) string { return addressesOf(index).machine }

func addressesOf(index int) addresses {
	return addresses{
		router:   fmt.Sprintf("10.200.%d.1", index),
		machine:  fmt.Sprintf("10.200.%d.2", index),
		podRange: fmt.Sprintf("10.201.%d.0/24", index),
	}
}

// attach links a machine's namespace to the router's.
func attach(router, machine *namespace.Network, index int) error {
	name, addresses := fmt.Sprintf("machine%d", index), addressesOf(index)
	if err := router.Link(name, machine, "eth0"); err != nil {
		return err
	}
	return errors.Join(
		router.Inside(func() error { return configureLink(name, addresses.router, addresses.podRange, addresses.machine) }),
		machine.Inside(func() error { return configureLink("eth0", addresses.machine, labRange, addresses.router) }),
	)
}

func configureLink(name, address, destination, gateway string) error {
	link, linkErr := netlink.LinkByName(name)
	own, addressErr := netlink.ParseAddr(address + "/24")
	routed, destinationErr := netlink.ParseIPNet(destination)
	if err := errors.Join(linkErr, addressErr, destinationErr); err != nil {
		return err
	}
	return errors.Join(
		netlink.AddrAdd(link, own),
		netlink.LinkSetUp(link),
		netlink.RouteAdd(&netlink.Route{Dst: routed, Gw: net.ParseIP(gateway)}),
	)
}
