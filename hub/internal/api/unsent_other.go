//go:build !linux && !darwin

package api

import "syscall"

// limitUnsent leaves that to the system's send buffer.
func limitUnsent(syscall.Conn) {}
