package workflow

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Retention deletes the executions that ended long ago.
var Retention = retention.Rule{Stream: listStream, Period: retention.Runs, Expire: expire}

func expire(tx *store.Tx, id string, cutoff time.Time) bool {
	var x execution
	if !tx.Get(executionPrefix+id, &x.Execution) { // It has gone, and this is its workflow's own list.
		return true
	} else if !Final(x.State) || x.Ended.After(cutoff) {
		return false
	}
	tx.Delete(executionPrefix + id)
	tx.Drop(x.stream())
	tx.Drop(x.calls())
	var seen string
	if tx.Get(deliveredPrefix+id, &seen) {
		tx.Delete(seen)
		tx.Delete(deliveredPrefix + id)
	}
	if root := cmp.Or(x.Root, id); !tx.Has(executionPrefix+root) && tx.Has(chainPrefix+root) {
		tx.Delete(chainPrefix + root)
	}
	return true
}

// Needs is an agent.Starter. An execution that is kept leads to all of its runs.
func Needs(s *store.Snapshot, origin string) bool {
	id, ours := strings.CutPrefix(origin, kind+" ")
	return ours && s.Has(executionPrefix+id)
}

// EventRetention deletes the old events that every trigger has read.
func (w *Workflows) EventRetention() retention.Rule {
	return retention.Rule{Stream: capability.EventStream, Period: retention.Logs, Read: func(s *store.Snapshot) uint64 {
		read, loaded := uint64(math.MaxUint64), triggersOf(w.config.Now())
		for _, id := range s.Names(cursorPrefix) {
			if t, known := loaded[id]; !known || streamOf(t.Trigger) == capability.EventStream { // One whose file has a fault may be on any stream.
				var seq uint64
				s.Get(cursorPrefix+id, &seq)
				read = min(read, seq)
			}
		}
		return read
	}}
}
