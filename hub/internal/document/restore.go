package document

import (
	"cmp"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Restore has the open shares of a store that has come from a backup offer their streams again, and counts them.
// The hubs then compare their histories when they connect, and not only at the next push.
func Restore(data *store.Store) (open int, err error) {
	shares, err := store.Read(data, func(s *store.Snapshot) ([]share, error) { return store.All[share](s, sharePrefix), nil })
	for _, sh := range shares {
		if sh.State != Ended {
			open, sh.Delivered = open+1, 0
			err = cmp.Or(err, data.Update(func(tx *store.Tx) error { tx.Put(sharePrefix+sh.ID, sh); return nil }))
		}
	}
	return open, err
}

// compare has an owner offer its log again, to a receiver that has offered its answer again and may have been restored.
func (d *Documents) compare(sh share) error {
	return d.edit(&sh, func(tx *store.Tx) {
		sh.Delivered = 0
		tx.Then(func() { d.dispatch(sh.ID) })
	})
}

// tellFork tells the person if the reason for which a share's mirror has ended is a fork. Only a restore makes a peer forget an active share.
func (sh *share) tellFork(tx *store.Tx, reason string) {
	if forgotten := sh.State == Active && strings.Contains(reason, errNoShare.Error()); (forgotten || peer.Forked(reason)) && !sh.Forked {
		sh.Forked = true
		peer.TellFork(tx, sh.PeerID, sh.Peer, "the share of "+sh.Name)
	}
}

// lost reports whether a restore explains why the body that an owner has sent is not here.
func (v version) lost(s *store.Snapshot) bool {
	return s.Head(v.Body).Seq == 0 && !peer.RestoredAt(s).IsZero()
}
