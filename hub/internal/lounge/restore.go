package lounge

import (
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Restore ends the talk in a store that has come from a backup.
func Restore(tx *store.Tx) {
	tx.Put(roomKey, roomOf(&tx.Snapshot).hushed())
	schedule.Cancel(tx, checkTimer)
}
