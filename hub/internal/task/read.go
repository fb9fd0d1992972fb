package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// public leaves out what is for the agent's own side.
func (e Entry) public() Entry {
	if e.Run = ""; e.Origin == contract.OriginPerson {
		e.Origin, e.Text = "", ""
	}
	return e
}

func (r *record) shown(s *store.Snapshot) Task {
	shown := r.Task
	for _, e := range store.Decode[Entry](s, r.stream()) {
		shown.Entries = append(shown.Entries, e.public())
	}
	return shown
}

// Get gives one of the caller's tasks.
func (t *Tasks) Get(who auth.Caller, name, id string) (Task, error) {
	d, err := t.deskOf(who, name)
	if err != nil {
		return Task{}, err
	}
	return store.Read(t.store, func(s *store.Snapshot) (Task, error) {
		r, err := d.find(s, id)
		if err != nil {
			return Task{}, err
		}
		return r.shown(s), nil
	})
}

// News is an Entry or, with none, more of the reply of a turn.
type News struct {
	*Entry
	Turn int
	Text string
}

// Follow yields what comes after a task as it was shown, until it no longer works. Text that is waiting comes as one piece.
func (t *Tasks) Follow(ctx context.Context, from Task) iter.Seq2[News, error] {
	return func(yield func(News, error) bool) {
		for update, err := range t.store.Updates(ctx, recordPrefix+from.ID, uint64(len(from.Entries))) {
			for _, piece := range update.Preview.GetPieces() {
				if !yield(News{Turn: int(update.Preview.Tag), Text: piece.Text}, nil) {
					return
				}
			}
			for _, entry := range update.Entries {
				var e Entry
				if err = cmp.Or(err, json.Unmarshal(entry.Body, &e)); err == nil && (!yield(News{Entry: new(e.public())}, nil) || e.State != Working) {
					return
				}
			}
			if err != nil {
				yield(News{}, err)
				return
			}
		}
		yield(News{}, fmt.Errorf("the hub is stopping, or the token has been revoked: %w", ctx.Err()))
	}
}
