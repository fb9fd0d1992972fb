package meaning

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	vectorPrefix = "vector/" // an item's id → record
	cursorPrefix = "vector-cursor/"
	// batchSize is the most that DashScope takes in a request.
	batchSize = 10
)

type record struct {
	Space  string
	Tags   []string
	Vector vector
}

func recordOf(s *store.Snapshot, id string) (r record) {
	s.GetBy(json.Unmarshal, vectorPrefix+id, &r)
	return r
}

// cursor is the last entry of the stream whose item has a vector in a space.
type cursor struct {
	Space string
	Seq   uint64
}

// Drop deletes an item's vector, in the transaction that changes or deletes the item.
func Drop(tx *store.Tx, id string) { tx.Delete(vectorPrefix + id) }

func (x *Index) cursorIn(s *store.Snapshot, space string) uint64 {
	var c cursor
	if s.Get(cursorPrefix+x.source.Stream, &c); c.Space != space {
		return 0
	}
	return c.Seq
}

// Behind counts the changes that wait for the model, and is at least 1 until the vectors are loaded.
func (x *Index) Behind(s *store.Snapshot) int {
	_, space := settings(x.config.Now())
	if space == "" {
		return 0
	}
	behind := int(s.Head(x.source.Stream).Seq - x.cursorIn(s, space))
	if t := x.table.Load(); t == nil || t.space != space {
		return max(behind, 1)
	}
	return behind
}

// run calls the model only while there is something to embed.
func (x *Index) run(ctx context.Context) {
	news := background.NewSignal()
	stop, err := x.store.Notify(x.source.Stream, news)
	if err != nil {
		x.report(err)
		return
	}
	defer stop()
	fresh := background.BackOff{First: time.Second, Last: 5 * time.Minute}
	for pauses := fresh; ctx.Err() == nil; {
		files := x.config.Now()
		m, space := settings(files)
		var retry <-chan time.Time
		wake := news
		if space == "" {
			x.table.Store(nil)
			wake = nil
		} else if more, err := x.advance(ctx, m, space); err != nil && ctx.Err() == nil {
			x.report(err)
			wake, retry = nil, time.After(pauses.After(0))
		} else if pauses = fresh; more {
			continue
		}
		select {
		case <-wake:
		case <-retry:
		case <-files.Replaced():
		case <-ctx.Done():
		}
	}
}

func (x *Index) load(ctx context.Context, space string) error {
	t := newTable(space)
	return x.store.View(func(s *store.Snapshot) error {
		for id := range s.Scan(vectorPrefix, "", store.Ascending) {
			if r := recordOf(s, id); ctx.Err() != nil {
				return ctx.Err()
			} else if r.Space == space {
				t.set(id, r)
			}
		}
		x.table.Store(t)
		return nil
	})
}

// advance embeds the next batch, and reports whether there was one.
func (x *Index) advance(ctx context.Context, m config.Model, space string) (more bool, err error) {
	if t := x.table.Load(); t == nil || t.space != space {
		return true, x.load(ctx, space)
	}
	var ids, texts []string
	var through uint64
	t := x.table.Load()
	err = x.store.View(func(s *store.Snapshot) error {
		read := 0
		for entry := range s.Entries(x.source.Stream, x.cursorIn(s, space)) {
			id := x.source.ID(entry.Body)
			if item, found := x.source.Load(s, id); !found {
				t.set(id, record{})
			} else if !slices.Contains(ids, id) {
				ids, texts = append(ids, id), append(texts, item.Text)
			}
			if through, read = entry.Seq, read+1; len(ids) == batchSize || read == 1000 {
				break
			}
		}
		return nil
	})
	if err != nil || through == 0 {
		return false, err
	}
	vectors, err := x.embedAll(ctx, m, texts)
	if err != nil {
		return false, err
	}
	return true, x.store.Update(func(tx *store.Tx) error {
		for i, id := range ids { // One that has changed meanwhile comes again.
			if item, found := x.source.Load(&tx.Snapshot, id); found && item.Text == texts[i] && vectors[i] != nil {
				r := record{space, item.Tags, quantize(vectors[i])}
				tx.Put(vectorPrefix+id, r)
				t.set(id, r)
			}
		}
		tx.Put(cursorPrefix+x.source.Stream, cursor{space, through})
		return nil
	})
}

// embedAll gives no vector for a text that the model refuses although it takes others, since that would hold up all that follow.
func (x *Index) embedAll(ctx context.Context, m config.Model, texts []string) (vectors [][]float32, err error) {
	if texts == nil {
		return nil, nil
	}
	if vectors, err = x.embed(ctx, m, slices.Clone(texts)...); errors.Is(err, model.ErrInput) {
		if _, err = x.embed(ctx, m, "test"); err != nil {
			return nil, err
		}
		vectors = make([][]float32, len(texts))
		for i := 0; i < len(texts) && err == nil; i++ {
			vectors[i], err = x.embedStart(ctx, m, []rune(texts[i]))
		}
	}
	if err == nil {
		x.report(nil)
	}
	return vectors, err
}

// embedStart embeds as much of a text as the model takes, if that is any.
func (x *Index) embedStart(ctx context.Context, m config.Model, text []rune) ([]float32, error) {
	for size := min(len(text), maxText); ; size /= 2 {
		vectors, err := x.embed(ctx, m, string(text[:size]))
		switch {
		case err == nil:
			return vectors[0], nil
		case !errors.Is(err, model.ErrInput):
			return nil, err
		case size < maxText/8:
			return nil, nil
		}
	}
}
