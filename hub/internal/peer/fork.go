package peer

import (
	"strings"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const forkPrefix = "peer-fork/" // hub id → the id of the notice in the inbox

// ErrForked ends a mirror because either hub has found that their histories differ.
// With it an Owner refuses an entry that rests on something which a restore has lost.
var ErrForked = &RefusedError{"the two hubs hold different histories, as happens when one is restored from a backup"}

// Forked reports whether the reason for which a mirror has ended is ErrForked. A peer says so by a flag, so its words never count.
func Forked(reason string) bool { return reason == ErrForked.Reason }

// TellFork adds what has forked to a notice in the inbox. A peer has one, of a bounded size, however many forks it claims.
func TellFork(tx *store.Tx, peerID, peerName, what string) {
	const most, more = 20, "\n- and more"
	var id string
	tx.Get(forkPrefix+peerID, &id)
	notice, waits := approval.Find(&tx.Snapshot, id)
	switch {
	case !waits:
		notice.Detail = "One of the two was restored from a backup, and has lost a part of these. They go no further, so start anew what you still need:\n- " + what
	case strings.HasSuffix(notice.Detail, more):
		return
	case strings.Count(notice.Detail, "\n") == most:
		notice.Detail += more
	default:
		notice.Detail += "\n- " + what
	}
	approval.Withdraw(tx, id)
	tx.Put(forkPrefix+peerID, approval.Ask(tx, approval.Approval{Kind: approval.Fork, Title: peerName + " and this hub hold different histories", Detail: notice.Detail}))
}
