package document

import (
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// listedKey says that the store has the lists and tallies which each change keeps up.
const listedKey = "documents-listed"

// Upgrade derives those lists and tallies, if the store lacks them. It must come before any change, and can be cut short.
func (d *Documents) Upgrade() error {
	steps, err := store.Read(d.store, func(s *store.Snapshot) ([]step, error) {
		if s.Has(listedKey) {
			return nil, nil
		}
		return upgrade(s), nil
	})
	for some := range slices.Chunk(steps, 256) {
		if err == nil {
			err = d.store.Update(func(tx *store.Tx) error {
				for _, do := range some {
					do(tx)
				}
				return nil
			})
		}
	}
	return err
}

// step is a part of an upgrade. All but the last may be done twice.
type step func(*store.Tx)

func upgrade(s *store.Snapshot) (steps []step) {
	for _, v := range store.All[Version](s, versionPrefix) {
		steps = append(steps, v.attribute)
	}
	for _, p := range store.All[project](s, projectPrefix) {
		var t tally
		for _, doc := range p.documents(s) {
			t = t.with(doc, 1)
		}
		steps = append(steps, func(tx *store.Tx) { tx.Put(tallyPrefix+p.ID, t) })
		for seq, n := range store.Decode[notice](s, updatesPrefix+p.ID) {
			steps = append(steps, func(tx *store.Tx) { n.list(tx, p.ID, uint64(seq+1)) })
		}
	}
	places := map[string][]uint64{} // by project: where its changes are in ChangeStream
	for entry := range s.Entries(ChangeStream, 0) {
		var change Change
		_ = json.Unmarshal(entry.Body, &change) // The hub wrote it.
		id := change.DocID.Project()
		before := uint64(len(places[id]))
		places[id] = append(places[id], entry.Seq)
		steps = append(steps, func(tx *store.Tx) {
			if tx.Head(changesPrefix+id).Seq == before {
				tx.Append(changesPrefix+id, entry.Body)
			}
		})
	}
	return append(steps, func(tx *store.Tx) {
		for _, sh := range store.All[share](&tx.Snapshot, sharePrefix) { // Until now they count in ChangeStream.
			if sh.Outgoing && sh.State == Active {
				sh.Before, sh.Cursor = upTo(places[sh.Project], sh.Before), upTo(places[sh.Project], sh.Cursor)
				tx.Put(sharePrefix+sh.ID, sh)
			}
		}
		tx.Put(listedKey, true)
	})
}

func upTo(places []uint64, seq uint64) uint64 {
	count, _ := slices.BinarySearch(places, seq+1)
	return uint64(count)
}
