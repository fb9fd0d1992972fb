package agent

import (
	"errors"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// Recover takes up the runs that a restart cut short. One that a caller waited for ends, as the caller starts another.
func (r *Runner) Recover() error {
	ids, err := r.Store.Names(runningPrefix)
	for chunk := range slices.Chunk(ids, 100) {
		err = errors.Join(err, r.Store.Update(func(tx *store.Tx) error {
			for _, id := range chunk {
				if _, live := r.live.Load(id); live { // A workflow has started it since the hub did.
					continue
				}
				var record Run
				var request Request
				tx.Get(runPrefix+id, &record)
				if !tx.Get(runningPrefix+id, &request) {
					continue
				} else if request.Agent != "" {
					tx.Then(func() { r.launch(record, request, true) })
					continue
				}
				record.abandon(tx)
			}
			return nil
		}))
	}
	return err
}

func (record Run) abandon(tx *store.Tx) {
	withdrawQuestions(tx, record.ID)
	record.finish(tool.ErrSuspended, true)
	record.end(tx, nil)
}

// AbandonIfWriting ends a run that a restart has cut off in a write, and tells of its writes. It comes before Recover.
func AbandonIfWriting(tx *store.Tx, id string) (writes string, abandoned bool) {
	var record Run
	if writes, abandoned = writesOf(&tx.Snapshot, id, ""); abandoned && tx.Get(runPrefix+id, &record) {
		record.abandon(tx)
	}
	return writes, abandoned
}

func withdrawQuestions(tx *store.Tx, id string) {
	for _, step := range store.Decode[tool.Record](&tx.Snapshot, Stream(id)) {
		if step.Type == tool.TypeQuestion {
			approval.Withdraw(tx, step.Approval)
		}
	}
}
