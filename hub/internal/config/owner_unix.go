//go:build unix

package config

import (
	"os"
	"os/user"
	"strconv"
	"syscall"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// checkOwner keeps root from leaving files in a service's home that the service then cannot open.
func (h Home) checkOwner() error {
	info, err := os.Stat(string(h))
	if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() {
		return nil // If it is missing it is made, and any other trouble shows then.
	}
	name := strconv.Itoa(int(info.Sys().(*syscall.Stat_t).Uid))
	if owner, err := user.LookupId(name); err == nil {
		name = owner.Username
	} else {
		name = "'#" + name + "'"
	}
	return refusal.Forbidden.Errorf("%s belongs to another user; run this as that one, with `sudo -u %s`", h, name)
}
