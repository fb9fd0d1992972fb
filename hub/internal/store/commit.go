package store

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dgraph-io/badger/v4"
)

// maxBatch bounds how many changes share a sync, and so how long the first waits.
const maxBatch = 1024

// maxValue is the most that a file of the value log holds.
const maxValue = valueLogSize

var errTooBig = errors.New("the change is too big for one transaction")

// change is one call of Update on its way through the committer.
type change struct {
	apply func(*Tx) error
	tx    Tx
	err   error
	done  chan struct{}
}

// Update runs apply alone against the newest state, and commits all that it
// wrote, or nothing if it fails. It returns once that is on disk.
//
// Badger syncs each transaction by itself, so one goroutine runs every apply
// and gives those that queued up a single transaction. An apply must therefore
// be quick, and must not call the Store.
func (s *Store) Update(apply func(*Tx) error) error {
	return s.use(func() error {
		c := &change{apply: apply, done: make(chan struct{})}
		s.changes <- c
		<-c.done
		return c.err
	})
}

func (s *Store) commit() {
	defer close(s.stopped)
	for first := range s.changes {
		s.writing.Lock()
		b := batch{store: s, txn: s.versions.edit()}
		b.add(first)
		for len(s.changes) > 0 && len(b.changes) < maxBatch {
			b.add(<-s.changes)
		}
		_ = b.flush() // Its changes have been told.
		s.writing.Unlock()
	}
}

// batch is the changes that share one transaction.
type batch struct {
	store   *Store
	txn     *badger.Txn
	size    int64 // as Badger counts it,
	bytes   int64 // and as the disk does
	changes []*change
	err     error
}

func (b *batch) add(c *change) {
	c.tx.txn, c.tx.room = b.txn, b.store.db.MaxBatchSize()
	applied := c.apply(&c.tx)
	var entries []*badger.Entry
	for i := 0; i < len(c.tx.writes) && applied == nil; i++ {
		entries = append(entries, c.tx.writes[i].entry())
	}
	size, room := sizeOf(entries), b.store.db.MaxBatchSize()
	if c.err = cmp.Or(c.tx.err, applied); c.err == nil && (size > room || slices.ContainsFunc(entries, func(e *badger.Entry) bool { return len(e.Value) > maxValue })) {
		c.err = errTooBig
	}
	if c.err == nil && b.size+size > room {
		c.err = b.flush() // What c read is true only if this commits.
		*b = batch{store: b.store, txn: b.store.versions.edit()}
	}
	b.changes = append(b.changes, c)
	if c.err != nil {
		return
	}
	b.size += size
	for _, e := range entries {
		b.bytes += int64(len(e.Key) + len(e.Value))
		if e.Value == nil {
			b.err = cmp.Or(b.err, b.txn.Delete(e.Key))
		} else {
			b.err = cmp.Or(b.err, b.txn.SetEntry(e))
		}
	}
}

// flush commits, and only then tells anyone. Refused changes wait too: their
// reason may rest on what an earlier one wrote.
func (b *batch) flush() error {
	defer b.txn.Discard()
	if b.err == nil && b.bytes > 0 {
		b.err = b.store.checkRoom(b.bytes)
	}
	if b.err == nil {
		b.err = b.store.versions.commit(func(version uint64) error { return b.txn.CommitAt(version, nil) })
	}
	for _, c := range b.changes {
		if b.err != nil {
			c.err = b.err
		}
		if c.err == nil {
			b.store.advance(c.tx.appended)
			for _, then := range c.tx.then {
				then()
			}
		}
		close(c.done)
	}
	if waiting := b.store.changed.Swap(nil); waiting != nil {
		close(*waiting)
	}
	return b.err
}

// Changed is closed by the next commit, whatever that changes.
func (s *Store) Changed() <-chan struct{} {
	for {
		if waiting := s.changed.Load(); waiting != nil {
			return *waiting
		}
		s.changed.CompareAndSwap(nil, new(make(chan struct{})))
	}
}

func sizeOf(entries []*badger.Entry) (size int64) {
	for _, e := range entries {
		size += cost(e.Key, e.Value)
	}
	return size
}

// cost errs high, so that Badger's limits on bytes and on entries both hold.
func cost(key, value []byte) int64 {
	const overhead = 128
	if len(value) >= valueThreshold {
		value = nil
	}
	return int64(overhead + len(key) + len(value))
}

// Fullness says about how much of the largest change this one has used, from 0. Past 1 it may be refused.
func (tx *Tx) Fullness() float64 {
	var size, largest int64
	for _, w := range tx.writes {
		size, largest = size+cost(w.key, w.value), max(largest, int64(len(w.value)))
		if len(w.value) >= valueThreshold { // It may be packed to just under that.
			size += valueThreshold
		}
	}
	return max(float64(size)/float64(tx.room), float64(largest)/maxValue)
}

// Try undoes all that do has done to the transaction if that has made it too big, and then reports false.
func (tx *Tx) Try(do func()) bool {
	writes, appended, then := len(tx.writes), len(tx.appended), len(tx.then)
	if do(); tx.Fullness() < 0.9 {
		return true
	}
	tx.writes, tx.appended, tx.then = tx.writes[:writes], tx.appended[:appended], tx.then[:then]
	return false
}
