package store

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
)

// Deleting frees nothing by itself. Badger drops a value once a compaction brings it together with what
// has replaced it, and only then counts its place in the value log as waste. It compacts when new keys
// press, which in a hub that is quiet, or that writes large values, may be gigabytes later or never.
const (
	churnKey = "churn"
	// The tables are compacted once the churn is this share of the store, and at least minChurn. So the work keeps in step with what is written.
	churnShare, minChurn = 0.25, 8 << 20
	// flushKey is of no kind, and is written only to be dropped.
	flushKey = "x"
)

// churn bounds the waste: it is what has been pruned since the last compaction, and what the store has grown by, which may be overwritten values.
type churn struct{ Pruned, SizeThen int64 }

// shed is Update for a change that deletes, and counts the bytes of that.
func (s *Store) shed(apply func(*Tx)) error {
	return s.Update(func(tx *Tx) error {
		if apply(tx); len(tx.writes) == 0 {
			return nil
		}
		var c churn
		tx.Get(churnKey, &c)
		for _, w := range tx.writes {
			if item, err := tx.txn.Get(w.key); err == nil && w.value == nil {
				c.Pruned += item.EstimatedSize()
			}
		}
		tx.Put(churnKey, c)
		return nil
	})
}

// Reclaim gives the room of what is deleted or overwritten back to the disk. With little of that it only reads.
// One goroutine calls it and Prune.
func (s *Store) Reclaim(ctx context.Context) error {
	if err := s.eraseDropped(ctx); err != nil {
		return err
	}
	var c churn
	_, err := s.Get(churnKey, &c)
	size, sizeErr := s.size()
	due := float64(c.Pruned+max(size-c.SizeThen, 0)) >= max(churnShare*float64(size), minChurn)
	if err = cmp.Or(err, sizeErr); err != nil || !due || !s.canRewrite() || s.exports.Load() > 0 { // What an export may still read cannot be dropped.
		return err
	}
	if err := s.compact(); err != nil {
		return err
	} else if err := s.collect(ctx); err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	if size, err = s.size(); err != nil {
		return err
	}
	return s.Update(func(tx *Tx) error { tx.Put(churnKey, churn{SizeThen: size}); return nil })
}

// compact merges all keys into one level. Flatten does that beside the writer, but leaves out those in memory,
// and a first level that has none under it. Only dropping a prefix moves these, and for so long Badger refuses writes.
func (s *Store) compact() error {
	if err := s.Update(func(tx *Tx) error { tx.set([]byte(flushKey), []byte{0}); return nil }); err != nil {
		return err
	}
	if err := s.alone(func() error { return s.db.DropPrefix([]byte(flushKey)) }); err != nil {
		return err
	}
	return s.use(func() error { return s.db.Flatten(1) })
}

// alone is use, between two batches.
func (s *Store) alone(work func() error) error {
	return s.use(func() error {
		s.writing.Lock()
		defer s.writing.Unlock()
		return work()
	})
}

// canRewrite reports whether there is room to copy what is still in use.
func (s *Store) canRewrite() bool {
	free, err := freeSpace(s.dir)
	return err == nil && free > reserve+compactionReserve+valueLogSize
}

// size is that of the tables and the value log. It leaves out the log's open file, which is made at twice the size that it fills.
func (s *Store) size() (size int64, err error) {
	files, err := os.ReadDir(s.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && (filepath.Ext(file.Name()) == ".sst" || filepath.Ext(file.Name()) == ".vlog") {
			size += info.Size()
		}
	}
	return max(size-2*valueLogSize, 0), err
}
