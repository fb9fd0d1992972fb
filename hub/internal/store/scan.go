package store

import (
	"iter"

	"github.com/dgraph-io/badger/v4"
)

// Names lists, in order, what follows the prefix in each record's key.
func (s *Store) Names(prefix string) ([]string, error) { return s.FirstNames(prefix, -1) }

// FirstNames is Names, up to a limit.
func (s *Store) FirstNames(prefix string, limit int) (names []string, err error) {
	err = s.View(func(snapshot *Snapshot) error {
		names = snapshot.firstNames(prefix, limit)
		return nil
	})
	return names, err
}

// Names is the Store's Names. In a Tx, it does not see that Tx's own writes.
func (s *Snapshot) Names(prefix string) []string { return s.firstNames(prefix, -1) }

func (s *Snapshot) firstNames(prefix string, limit int) (names []string) {
	for name := range s.Scan(prefix, "", Ascending) {
		if names = append(names, name); len(names) == limit {
			break
		}
	}
	return names
}

// Order is that of a Scan.
type Order bool

// The orders.
const (
	Ascending  Order = false
	Descending Order = true
)

// Scan yields Names one by one, leaving out those that come before from. Descending, that is past all that start with it.
func (s *Snapshot) Scan(prefix, from string, order Order) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := []byte(recordPrefix + prefix)
		first := recordPrefix + prefix + from
		if order == Descending {
			first += "\xff"
		}
		for item := range s.items(badger.IteratorOptions{Prefix: start, Reverse: order == Descending}, []byte(first)) {
			if !yield(string(item.Key()[len(start):])) {
				return
			}
		}
	}
}

// All reads every record under a prefix, in the order of their keys.
func All[T any](s *Snapshot, prefix string) []T {
	names := s.Names(prefix)
	records := make([]T, len(names))
	for i, name := range names {
		s.Get(prefix+name, &records[i])
	}
	return records
}
