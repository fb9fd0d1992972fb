package store

import (
	"sync"

	"github.com/dgraph-io/badger/v4"
)

// versions numbers the commits, and knows which are still being read. Left to do that
// itself, Badger has each new reader wait until the commit under way has been synced.
type versions struct {
	db *badger.DB

	mu      sync.Mutex
	last    uint64         // the newest that is on disk
	readers map[uint64]int // by version
}

func newVersions(db *badger.DB) *versions {
	v := &versions{db: db, last: db.MaxVersion(), readers: map[uint64]int{}}
	db.SetDiscardTs(v.last)
	return v
}

// read gives the last version, which no compaction spoils until done is called.
func (v *versions) read() (txn *badger.Txn, done func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	at := v.last
	v.readers[at]++
	txn = v.db.NewTransactionAt(at, false)
	return txn, func() {
		txn.Discard()
		v.mu.Lock()
		defer v.mu.Unlock()
		if v.readers[at]--; v.readers[at] == 0 {
			delete(v.readers, at)
		}
	}
}

// edit begins the next version. It and commit are for whoever holds Store.writing.
func (v *versions) edit() *badger.Txn { return v.db.NewTransactionAt(v.last, true) }

// commit has write store the next version, and then shows that to readers. A number is never used twice, even after a failure.
func (v *versions) commit(write func(version uint64) error) error {
	err := write(v.last + 1)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.last++
	oldest := v.last
	for at := range v.readers {
		oldest = min(oldest, at)
	}
	v.db.SetDiscardTs(oldest)
	return err
}
