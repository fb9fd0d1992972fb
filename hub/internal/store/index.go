package store

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"iter"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// NewID makes a random id for a record.
func NewID() string {
	var id [8]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// Names lists, in order, what follows the prefix in each record's key.
func (s *Store) Names(prefix string) ([]string, error) { return s.FirstNames(prefix, -1) }

// Resolve is ResolveListed for a kind that has a command of its own name.
func (s *Store) Resolve(kind, typed string) (string, error) {
	return s.ResolveListed(kind, typed, "hubbub "+kind+" list")
}

// ResolveListed gives the id of the one record under "kind/" whose id starts as typed. If there is none, it names the command that lists them.
func (s *Store) ResolveListed(kind, typed, listedBy string) (string, error) {
	start := strings.ToLower(typed)
	rest, err := s.FirstNames(kind+"/"+start, 2)
	switch {
	case err != nil:
		return "", err
	case len(rest) == 0 || typed == "":
		return "", refusal.NotFound.Errorf("no %s has an id that starts with %.80q; see `%s`", kind, typed, listedBy)
	case len(rest) > 1:
		return "", refusal.Invalid.Errorf("more than one %s has an id that starts with %q; give more of it", kind, typed)
	}
	return start + rest[0], nil
}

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

// Page asks for part of a list that is ordered newest first.
type Page struct {
	// Cursor is 0 for the first page, and then what the page before gave as next.
	Cursor uint64
	Limit  int
}

// Newest reads a page of a stream whose entries are ids. After the last page, next is 0.
func (s *Snapshot) Newest(stream string, page Page) (ids []string, next uint64) {
	next = s.Head(stream).Seq
	if page.Cursor != 0 {
		next = min(next, page.Cursor)
	}
	for next > 0 {
		if len(ids) == page.Limit && next > s.Pruned(stream) { // There is more, and no need to read it.
			break
		}
		entry := s.nearest(stream, next, 1)
		if entry == nil || len(ids) == page.Limit {
			return ids, entry.GetSeq()
		}
		ids, next = append(ids, string(entry.Body)), entry.Seq-1
	}
	return ids, next
}

// DecodeNewest reads a page of a stream that AppendJSON wrote.
func DecodeNewest[T any](s *Snapshot, stream string, page Page) (items []T, next uint64) {
	bodies, next := s.Newest(stream, page)
	items = make([]T, len(bodies))
	for i, body := range bodies {
		s.fail(stream, json.Unmarshal([]byte(body), &items[i]))
	}
	return items, next
}

// GetNewest reads a page of a stream of ids, and gives the record that each has under a prefix, unless that has been deleted.
func GetNewest[T any](s *Snapshot, stream, prefix string, page Page) (records []T, next uint64) {
	ids, next := s.Newest(stream, page)
	records = make([]T, 0, len(ids))
	for _, id := range ids {
		var record T
		if s.Get(prefix+id, &record) {
			records = append(records, record)
		}
	}
	return records, next
}
