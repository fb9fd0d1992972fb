package task

import (
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Retention deletes the tasks that ended long ago, and gives their tokens that room again.
var Retention = retention.Rule{Stream: listStream, Period: retention.Runs, Expire: func(tx *store.Tx, id string, cutoff time.Time) bool {
	var r record
	if tx.Get(recordPrefix+id, &r); !Final(r.State) || r.Updated.After(cutoff) {
		return false
	}
	var used usage
	var ids []string
	tx.Get(usagePrefix+r.Owner, &used)
	tx.Get(r.contextKey(r.Context), &ids)
	used.Bytes -= r.Bytes
	tx.Put(usagePrefix+r.Owner, used)
	if ids = slices.DeleteFunc(ids, func(other string) bool { return other == id }); len(ids) > 0 {
		tx.Put(r.contextKey(r.Context), ids)
	} else {
		tx.Delete(r.contextKey(r.Context))
	}
	r.unshelve(tx)
	tx.Delete(r.messageKey())
	tx.Delete(recordPrefix + id)
	tx.Drop(r.stream())
	return true
}}
