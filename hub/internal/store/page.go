package store

import (
	"encoding/json"
)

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

// ReadNewest is DecodeNewest, of the committed state.
func ReadNewest[T any](s *Store, stream string, page Page) (items []T, next uint64, err error) {
	err = s.View(func(snapshot *Snapshot) error {
		items, next = DecodeNewest[T](snapshot, stream, page)
		return nil
	})
	return items, next, err
}

// GetNewest reads a page of a stream of ids, and gives the record that each has under a prefix, unless that has been deleted.
func GetNewest[T any](s *Store, stream, prefix string, page Page) (records []T, next uint64, err error) {
	err = s.View(func(snapshot *Snapshot) error {
		var ids []string
		ids, next = snapshot.Newest(stream, page)
		records = make([]T, 0, len(ids))
		for _, id := range ids {
			var record T
			if snapshot.Get(prefix+id, &record) {
				records = append(records, record)
			}
		}
		return nil
	})
	return records, next, err
}
