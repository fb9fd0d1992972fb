//go:build unix

package store

import "golang.org/x/sys/unix"

// allocated leaves out a file's holes, which is what Badger's newest files mostly are. One that has just gone takes nothing.
func allocated(path string) int64 {
	var stat unix.Stat_t
	_ = unix.Stat(path, &stat)
	return stat.Blocks * 512
}
