package store

import (
	"bytes"
	"context"
	"errors"

	"github.com/dgraph-io/badger/v4"
)

// Badger's rewriting of the value log copies each value that no compaction has dropped yet, a deleted one too, and
// puts the copy above its tombstone. A compaction then drops the tombstone first, and the value is back. So for as
// long as files are rewritten, a deleted key has an empty value in place of a tombstone, which hides the copy for good.

// shield marks, in Badger's byte for us, a key that is deleted in that way.
const shield = 2

// waste is the share at which a file of the value log is rewritten. It is low since Badger
// looks only at the file with the most, so that one which falls short spares all smaller ones.
const waste = 0.1

// collect rewrites files of the value log, which Badger leaves to us. Changes commit between the files,
// since a rewrite reads the memtable's version with no lock against them.
func (s *Store) collect(ctx context.Context) error {
	var deleted [][]byte
	var seen uint64
	err := s.use(func() error { deleted, seen = s.deletedSince(0); return nil }) // This look is the long one, so it holds nothing up.
	for shielded := 0; err == nil && ctx.Err() == nil && s.canRewrite(); shielded = len(deleted) {
		err = s.alone(func() error {
			more, _ := s.deletedSince(seen)
			deleted = append(deleted, more...)
			if err := s.redelete(deleted[shielded:], true); err != nil {
				return err
			}
			seen = s.db.MaxVersion()
			return s.db.RunValueLogGC(waste)
		})
	}
	if errors.Is(err, badger.ErrNoRewrite) {
		err = nil
	}
	return errors.Join(err, s.alone(func() error { return s.redelete(deleted, false) }))
}

// deletedSince gives the keys whose last version is a tombstone or a shield from after one version, and the version that it has read at.
func (s *Store) deletedSince(version uint64) (deleted [][]byte, now uint64) {
	txn, done := s.versions.read()
	defer done()
	versions := txn.NewIterator(badger.IteratorOptions{AllVersions: true, SinceTs: version})
	defer versions.Close()
	var last []byte
	for versions.Rewind(); versions.Valid(); versions.Next() {
		if item := versions.Item(); !bytes.Equal(item.Key(), last) {
			if last = item.KeyCopy(last); item.IsDeletedOrExpired() || item.UserMeta() == shield {
				deleted = append(deleted, item.KeyCopy(nil))
			}
		}
	}
	return deleted, txn.ReadTs()
}

// redelete gives those of the keys that are still deleted a shield, or else a tombstone, which then lies above any copy.
func (s *Store) redelete(keys [][]byte, withShield bool) error {
	txn, done := s.versions.read()
	defer done()
	return s.versions.commit(func(version uint64) error {
		writes := s.db.NewWriteBatchAt(version)
		defer writes.Cancel()
		for _, key := range keys {
			item, err := txn.Get(key)
			if errors.Is(err, badger.ErrKeyNotFound) && withShield {
				err = writes.SetEntry(badger.NewEntry(key, nil).WithMeta(shield))
			} else if err == nil && item.UserMeta() == shield && !withShield {
				err = writes.Delete(key)
			}
			if err != nil && !errors.Is(err, badger.ErrKeyNotFound) {
				return err
			}
		}
		return writes.Flush()
	})
}
