//go:build linux || darwin

package api

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// limitUnsent has a write wait once 16 KiB are queued and not yet sent, so that a client that has stopped reading soon stops
// costing anything. A small send buffer would also bound what is in flight, and then wait for each delayed acknowledgement.
func limitUnsent(conn syscall.Conn) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(socket uintptr) {
			_ = unix.SetsockoptInt(int(socket), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, 16<<10) // Without it a stream only costs more.
		})
	}
}
