package retention

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hubbub/hubbub/hub/internal/store"
)

const marksPrefix = "marks/" // and a stream's name: the stream of its marks

const restoredKey = "retention-restored" // when the store last came from a backup

// Restore has every period count from now, since what is old in a backup may be what it was restored for.
func Restore(tx *store.Tx) { tx.Put(restoredKey, time.Now().UTC()) }

// mark says how long a stream was at a time. Marks date its entries, so no writer has to, and none is read for its age.
type mark struct {
	Time time.Time
	Seq  uint64
}

// age marks a stream if it has grown, and gives the last entry that it is known to have had at the cutoff.
func (w sweeper) age(ctx context.Context, stream string, now, cutoff time.Time) (old uint64, err error) {
	marks := marksPrefix + stream
	var spent uint64 // the last mark that is of no more use
	var grown *mark
	err = w.store.View(func(s *store.Snapshot) error {
		last, _ := store.DecodeNewest[mark](s, marks, store.Page{Limit: 1})
		if head := s.Head(stream).Seq; head > append(last, mark{})[0].Seq {
			grown = &mark{now.UTC(), head}
		}
		if restored := new(time.Time); s.Get(restoredKey, restored) && restored.After(cutoff) {
			return nil
		}
		for entry := range s.Entries(marks, 0) {
			var m mark
			if err := json.Unmarshal(entry.Body, &m); err != nil {
				return err
			} else if !m.Time.After(cutoff) {
				old, spent = m.Seq, entry.Seq-1
			} else if !m.Time.After(now) { // One from a clock that ran ahead must not hold up the rest.
				break
			}
		}
		return nil
	})
	if err == nil && grown != nil {
		err = w.store.Update(func(tx *store.Tx) error { tx.AppendJSON(marks, grown); return nil })
	}
	if err != nil {
		return 0, err
	}
	return old, w.store.Prune(ctx, marks, spent, nil)
}
