package workflow

import (
	"context"
	"errors"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// effect is what an entry of a stream leads to.
type effect func(*store.Tx) error

// follow reads a stream from a stored cursor, which it commits with each effect. So each entry has its effect once.
func (w *Workflows) follow(ctx context.Context, stream, cursor string, react func(body []byte) (effect, error)) {
	background.Persist(ctx, w.log, "a workflow cannot follow "+stream+" yet", func() error {
		const skippable = 256 // entries with no effect, which a restart would only read again
		var stored uint64
		if _, err := w.store.Get(cursor, &stored); err != nil {
			return err
		}
		for update, err := range w.store.Updates(ctx, stream, stored) {
			for i := 0; i < len(update.Entries) && err == nil && ctx.Err() == nil; i++ {
				var do effect
				entry := update.Entries[i]
				if do, err = react(entry.Body); err == nil && (do != nil || entry.Seq-stored >= skippable) {
					err = w.store.Update(func(tx *store.Tx) error { return advance(tx, cursor, stored, entry.Seq, do) })
					stored = entry.Seq
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func advance(tx *store.Tx, cursor string, from, to uint64, do effect) error {
	var seq uint64
	if tx.Get(cursor, &seq); seq != from {
		return errors.New("its trigger has changed")
	} else if tx.Put(cursor, to); do == nil {
		return nil
	}
	return do(tx)
}
