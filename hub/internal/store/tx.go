package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/dgraph-io/badger/v4"
)

// Every Badger key starts with its kind.
const (
	recordPrefix = "r/"
	headPrefix   = "h/"
	entryPrefix  = "j/"
)

// Snapshot reads one consistent state. It remembers its first failure, which
// View or Update then returns, so that callers need not check each step.
type Snapshot struct {
	txn    *badger.Txn
	writes []write // a Tx's own, newest last
	err    error
}

// write sets a key or, with a nil value, deletes it.
type write struct{ key, value []byte }

// Tx is a Snapshot that can write, and sees its own writes.
type Tx struct {
	Snapshot
	room     int64
	appended []position
	then     []func()
}

// View runs read against the committed state. Like Update's apply, it must not call the Store.
func (s *Store) View(read func(*Snapshot) error) error {
	return s.use(func() error {
		txn, done := s.versions.read()
		defer done()
		snapshot := Snapshot{txn: txn}
		err := read(&snapshot)
		return cmp.Or(snapshot.err, err)
	})
}

// Read is View for a result.
func Read[T any](s *Store, read func(*Snapshot) (T, error)) (result T, err error) {
	err = s.View(func(snapshot *Snapshot) (err error) {
		result, err = read(snapshot)
		return err
	})
	return result, err
}

// Get reads one record, as a Snapshot's does.
func (s *Store) Get(key string, v any) (found bool, err error) {
	return Read(s, func(snapshot *Snapshot) (bool, error) { return snapshot.Get(key, v), nil })
}

// Write is Update for a result.
func Write[T any](s *Store, apply func(*Tx) (T, error)) (result T, err error) {
	err = s.Update(func(tx *Tx) (err error) {
		result, err = apply(tx)
		return err
	})
	return result, err
}

// Get decodes the record at key into v, and reports whether there is one.
func (s *Snapshot) Get(key string, v any) bool { return s.GetBy(json.Unmarshal, key, v) }

// GetBy is Get with another decoder of JSON, for records that are read by the dozen.
func (s *Snapshot) GetBy(decode func([]byte, any) error, key string, v any) bool {
	value := s.get([]byte(recordPrefix + key))
	if value != nil {
		s.fail(key, decode(value, v))
	}
	return value != nil
}

// Has reports whether there is a record at key.
func (s *Snapshot) Has(key string) bool { return s.get([]byte(recordPrefix+key)) != nil }

// Put stores v, as JSON, at key.
func (tx *Tx) Put(key string, v any) {
	value, err := json.Marshal(v)
	tx.fail(key, err)
	tx.set([]byte(recordPrefix+key), value)
}

// Delete removes the record at key.
func (tx *Tx) Delete(key string) { tx.set([]byte(recordPrefix+key), nil) }

// Then runs f once the change is on disk, before Update returns. It must not block.
func (tx *Tx) Then(f func()) { tx.then = append(tx.then, f) }

func (tx *Tx) set(key, value []byte) { tx.writes = append(tx.writes, write{key, value}) }

func (s *Snapshot) get(key []byte) []byte {
	for _, w := range slices.Backward(s.writes) {
		if bytes.Equal(w.key, key) {
			return w.value
		}
	}
	value, err := s.stored(key)
	if errors.Is(err, errMoved) { // The key now leads to its new place.
		value, err = s.stored(key)
	}
	if err != nil && !errors.Is(err, badger.ErrKeyNotFound) {
		s.fail(string(key), err)
	}
	return value
}

func (s *Snapshot) stored(key []byte) ([]byte, error) {
	item, err := s.txn.Get(key)
	if err != nil {
		return nil, err
	}
	return valueOf(item)
}

func (s *Snapshot) fail(key string, err error) {
	if s.err == nil && err != nil {
		s.err = fmt.Errorf("store: %q: %w", key, err)
	}
}

// items yields what is not deleted, from a key on.
func (s *Snapshot) items(options badger.IteratorOptions, from []byte) iter.Seq[*badger.Item] {
	return func(yield func(*badger.Item) bool) {
		all := s.txn.NewIterator(options)
		defer all.Close()
		for all.Seek(from); all.Valid() && (all.Item().UserMeta() == shield || yield(all.Item())); {
			all.Next()
		}
	}
}
