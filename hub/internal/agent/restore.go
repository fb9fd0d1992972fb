package agent

import (
	"cmp"
	"errors"

	"github.com/hubbub/hubbub/hub/internal/store"
)

var errRestored = errors.New("the hub was restored from a backup that was taken during the run")

// Restore cancels the unfinished runs of a store that has come from a backup, and counts them.
// They may have gone on since, so to take them up could do things twice. endTurn stands in for Threads.End.
func Restore(data *store.Store, endTurn func(Result) func(*store.Tx)) (cancelled int, err error) {
	ids, err := data.Names(runningPrefix)
	for _, id := range ids {
		err = cmp.Or(err, data.Update(func(tx *store.Tx) error {
			var result Result
			tx.Get(runPrefix+id, &result.Run)
			tx.Get(runningPrefix+id, &result.Request)
			withdrawQuestions(tx, id)
			result.finish(errRestored, true)
			if result.end(tx, nil); result.Thread != "" {
				result.Writes, _ = writesOf(&tx.Snapshot, id, "")
				result.Tainted = result.Request.Tainted || readPeer(&tx.Snapshot, id)
				endTurn(result)(tx)
			}
			return nil
		}))
	}
	return len(ids), err
}

func readPeer(s *store.Snapshot, id string) bool {
	var r run
	r.takeUp(store.Decode[Step](s, Stream(id)))
	return r.Tainted()
}
