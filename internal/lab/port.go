package lab

import (
	"errors"
	"fmt"
	"syscall"
)

// FreePort returns a TCP port for a server that starts later, or that stops and
// may start again. While no server listens there, connections are refused.
//
// A socket that never listens holds the port, on every IPv4 address, until this
// process ends. Linux then gives it to no other listener on port 0 and to no
// outgoing connection, but lets a server with SO_REUSEADDR bind it by number.
// Go's servers and QEMU set that option.
func FreePort() (int, error) {
	holder, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, fmt.Errorf("reserving a port: %w", err)
	}
	err = errors.Join(
		syscall.SetsockoptInt(holder, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1),
		syscall.Bind(holder, &syscall.SockaddrInet4{}),
	)
	name, nameErr := syscall.Getsockname(holder)
	if bound, ok := name.(*syscall.SockaddrInet4); ok && err == nil {
		return bound.Port, nil
	}
	return 0, fmt.Errorf("reserving a port: %w", errors.Join(err, nameErr, syscall.Close(holder)))
}
