package peer

import (
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const restoredKey = "restored" // when the store last came from a backup

// Restored is a peer that a backup brings back.
type Restored struct {
	Name string `json:"name"`
	ID   string `json:"id"`
}

// Restore drops the pairing codes and requests of a store that has come from a backup, and gives the peers that stay.
func Restore(tx *store.Tx) []Restored {
	for _, serverName := range tx.Names(invitePrefix) {
		tx.Delete(invitePrefix + serverName)
	}
	var requests []string
	tx.Get(requestsKey, &requests)
	for _, id := range requests {
		approval.Withdraw(tx, id)
	}
	tx.Put(restoredKey, time.Now().UTC())
	peers := []Restored{}
	for _, r := range store.All[record](&tx.Snapshot, peerPrefix) {
		if !r.Gone {
			peers = append(peers, Restored{r.Name, r.id()})
		}
	}
	return peers
}

// RestoredAt is zero for a store that has never come from a backup.
// What a peer wrote before then, this hub may have acted on once already, and forgotten.
func RestoredAt(s *store.Snapshot) (at time.Time) {
	s.Get(restoredKey, &at)
	return at
}
