package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// While writers are busy and no search waits, the keeper takes about a tenth of one core.
const (
	shift      = 5 * time.Millisecond
	rest       = 50 * time.Millisecond
	retryAfter = 30 * time.Second
)

// keeper is the one goroutine that touches an index's contents, which so need no lock.
type keeper struct {
	dir      string
	data     *store.Store
	source   Source
	log      *slog.Logger
	contents *contents // nil until they are needed
}

type request struct {
	ctx     context.Context
	rank    func(*ranking) ([]Hit, error)
	replies chan<- reply
}

type reply struct {
	hits []Hit
	err  error
}

func (k *keeper) run(ctx context.Context, requests <-chan request) {
	commits := background.NewSignal()
	if stop, err := k.data.Notify(k.source.Stream, commits); err != nil {
		k.log.Error("search: only searches will update the index", "error", err)
	} else {
		defer stop()
	}
	defer k.close()

	news := commits // nil while a shift is due anyway
	var due <-chan time.Time
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case r := <-requests:
			r.replies <- k.answer(ctx, r)
			if k.contents != nil && len(k.contents.Stale) > 0 {
				commits.Raise() // A search that gave up may have left a rebuild half done.
			}
		case <-news:
			news, due = nil, time.After(rest)
		case <-due:
			if pause, more := k.work(ctx, commits); more {
				due = time.After(pause)
			} else {
				news, due = commits, nil
			}
		}
	}
}

// work indexes for one shift, and says if and when another should follow.
func (k *keeper) work(ctx context.Context, commits background.Signal) (pause time.Duration, more bool) {
	busy := false
	err := k.mending(func() error {
		select {
		case <-commits:
			busy = true
		default:
		}
		end := time.Now().Add(shift)
		return k.catchUp(func() bool { return ctx.Err() == nil && time.Now().Before(end) })
	})
	if err != nil {
		k.log.Warn("search: cannot update the index", "error", err)
		return retryAfter, true
	}
	if busy {
		pause = rest
	}
	return pause, len(k.contents.Stale) > 0
}

func (k *keeper) answer(ctx context.Context, r request) (answer reply) {
	interrupted := func() error {
		if ctx.Err() != nil {
			return store.ErrClosed
		}
		return r.ctx.Err()
	}
	answer.err = k.mending(func() (err error) {
		if err := cmp.Or(k.catchUp(func() bool { return interrupted() == nil }), interrupted()); err != nil {
			return err
		}
		answer.hits, err = r.rank(&ranking{contents: k.contents, interrupted: interrupted})
		return err
	})
	return answer
}

// mending does a job, and if the files fail it, does it once more from nothing.
func (k *keeper) mending(job func() error) (err error) {
	for range 2 {
		if err = k.open(); err == nil {
			err = job()
		}
		if !errors.Is(err, errFiles) {
			break
		}
		k.log.Warn("search: rebuilding the index", "reason", err)
		k.contents.discard()
		k.contents = newContents(k.dir)
	}
	return err
}

// open makes sure that the contents are loaded, and belong to this journal.
func (k *keeper) open() error {
	if k.contents != nil {
		return k.contents.checkFiles()
	}
	c := newContents(k.dir)
	err := c.load()
	if err == nil && c.Seq > 0 {
		err = k.data.View(func(s *store.Snapshot) error {
			if entry := s.Entry(k.source.Stream, c.Seq); entry == nil || !bytes.Equal(entry.Hash, c.Hash) {
				return badFiles(errors.New("they were made from another journal, as after a restore"))
			}
			return nil
		})
	}
	if err == nil || errors.Is(err, errFiles) {
		k.contents = c
	}
	return err
}

// catchUp indexes what has changed until now: at least one item, and more while goOn allows.
func (k *keeper) catchUp(goOn func() bool) error {
	if err := k.readJournal(); err != nil {
		return err
	}
	c := k.contents
	for range len(c.Stale) { // Saving can find more, which must not hold a search up.
		id := c.Stale[0]
		item, found, err := k.source.Load(id)
		if err != nil {
			return fmt.Errorf("loading %s to index it: %w", id, err)
		}
		c.takeStale()
		if found {
			err = c.add(id, item)
		}
		if err == nil && (c.spilled || c.buffer.size >= bufferSize) {
			err = k.save()
		}
		if err != nil || !goOn() {
			return err
		}
	}
	return nil
}

// readJournal moves the cursor to the head, noting the items that changed on the way.
func (k *keeper) readJournal() error {
	const atOnce = 1024
	for c := k.contents; ; {
		var entries []*store.Entry
		err := k.data.View(func(s *store.Snapshot) error {
			for entry := range s.Entries(k.source.Stream, c.Seq) {
				if entries = append(entries, entry); len(entries) == atOnce {
					break
				}
			}
			return nil
		})
		for _, entry := range entries {
			c.Seq, c.Hash, c.unsaved = entry.Seq, entry.Hash, true
			for _, id := range k.source.IDs(entry.Body) {
				c.markStale(id)
			}
		}
		if err != nil || len(entries) < atOnce {
			return err
		}
	}
}

// save reads the journal first. Load may have given text from past the cursor, and
// a store restored to a time between the two would otherwise pass for this one.
func (k *keeper) save() error {
	if err := k.readJournal(); err != nil {
		return err
	}
	return k.contents.save()
}

func (k *keeper) close() {
	if k.contents == nil {
		return
	}
	if k.contents.unsaved {
		if err := k.save(); err != nil {
			k.log.Warn("search: the index was not saved, and will catch up at the next start", "error", err)
		}
	}
	k.contents.closeFiles()
}
