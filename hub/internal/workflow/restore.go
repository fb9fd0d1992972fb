package workflow

import (
	"cmp"

	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Restore cancels the unfinished executions of a store that has come from a backup, and counts them.
// It also disarms the triggers, so that the next start arms each as a new one, from then on.
func Restore(data *store.Store, timers *schedule.Timers) (cancelled int, err error) {
	w := &Workflows{timers: timers}
	var unfinished []string
	err = data.Update(func(tx *store.Tx) error {
		var armed map[string]string
		tx.Get(armedKey, &armed)
		w.rearm(tx, armed, map[string]string{}, nil)
		for id := range tx.Scan(executionPrefix, "", store.Ascending) {
			if x := new(Execution); tx.Get(executionPrefix+id, x) && !Final(x.State) {
				unfinished = append(unfinished, id)
			}
		}
		return nil
	})
	for _, id := range unfinished {
		err = cmp.Or(err, data.Update(func(tx *store.Tx) error {
			schedule.Cancel(tx, goOnTimer+"/"+id)
			return w.change(tx, id, func(x *execution) error { x.stop(""); return nil })
		}))
	}
	return len(unfinished), err
}
