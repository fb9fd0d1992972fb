package conversation

import (
	"cmp"
	"time"

	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/wire"
)

const whyRestored = "this hub was restored from a backup, so its agent may have taken the next turn before"

// Restore holds the open conversations of a store that has come from a backup, and counts them.
// No agent then takes a turn a second time, and one that has not moved on can be resumed.
func Restore(data *store.Store) (open int, err error) {
	ids, err := data.Names(busyPrefix)
	for _, id := range ids {
		err = cmp.Or(err, data.Update(func(tx *store.Tx) (err error) {
			r := new(record)
			tx.Get(recordPrefix+id, r)
			switch now := r.now(); {
			case Final(now.Phase):
				return nil
			case now.Phase == Active && !now.Holds[r.Side]:
				err = r.hold(tx, whyRestored, true)
			case now.Phase != Invited: // This changes nothing, but has the hubs compare their streams even if the peer is done with them.
				err = r.write(tx, &wire.Event{Action: &wire.Event_Hold{Hold: true}})
			}
			open++
			r.save(tx)
			return err
		}))
	}
	return open, err
}

// predatesRestore reports whether this hub may have had an event before, and lost it.
func predatesRestore(s *store.Snapshot, e *wire.Event) bool {
	restored := peer.RestoredAt(s)
	return !restored.IsZero() && time.UnixMilli(e.Time).Before(restored)
}

// relive keeps such an event from having the effects of the phase that it brings a second time.
func (r *record) relive(tx *store.Tx) error {
	now := r.now()
	if Final(now.Phase) {
		r.Told = now.Phase
	} else if !now.Holds[r.Side] {
		return r.hold(tx, whyRestored, true)
	}
	return nil
}

// breakOff ends a conversation whose mirror has ended for good. A fork is told even of one that is over, as the peer may have another outcome.
func (r *record) breakOff(tx *store.Tx, reason string) error {
	if peer.Forked(reason) && !r.Forked {
		r.Forked = true
		peer.TellFork(tx, r.Peer, r.Hubs[r.other()], "conversation "+r.ID)
	}
	return r.terminate(tx, words.Cut(reason, maxReason))
}
