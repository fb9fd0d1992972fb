package agent

import (
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Starter reports whether what started a run, which its origin names, still needs it.
type Starter func(s *store.Snapshot, origin string) bool

// Retention deletes the runs that ended long ago, with their steps.
func Retention(starters ...Starter) retention.Rule {
	return retention.Rule{Stream: runsStream, Period: retention.Runs, Expire: func(tx *store.Tx, id string, cutoff time.Time) bool {
		var r Run
		tx.Get(runPrefix+id, &r)
		if r.Ended.IsZero() || r.Ended.After(cutoff) || slices.ContainsFunc(starters, func(needs Starter) bool { return needs(&tx.Snapshot, r.Origin) }) {
			return false
		}
		if tx.Has(triesPrefix + r.Origin) {
			tx.Delete(triesPrefix + r.Origin)
		}
		tx.Delete(runPrefix + id)
		tx.Drop(Stream(id))
		return true
	}}
}
