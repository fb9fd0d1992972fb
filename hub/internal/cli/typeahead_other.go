//go:build !linux && !windows

package cli

import "golang.org/x/sys/unix"

func flushInput(fd uintptr) error {
	return unix.IoctlSetPointerInt(int(fd), unix.TIOCFLUSH, unix.TCIFLUSH)
}
