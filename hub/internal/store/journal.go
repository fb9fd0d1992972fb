package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/protocol/wire"
)

// Entry is one link of a stream's hash chain, as it is stored and as it is
// mirrored. A stream counts its entries from 1.
type Entry = wire.Entry

// position is the place of an entry in the journal.
type position struct {
	stream string
	seq    uint64
}

func (p position) key() []byte {
	return binary.BigEndian.AppendUint64([]byte(entryPrefix+p.stream+"\x00"), p.seq)
}

// Append adds an entry to a stream, which needs no making.
func (tx *Tx) Append(stream string, body []byte) *Entry {
	entry := tx.Head(stream).Next(body)
	at := position{stream, entry.Seq}
	tx.set(at.key(), slices.Concat(entry.Hash, body))
	tx.set([]byte(headPrefix+stream), binary.BigEndian.AppendUint64(slices.Clone(entry.Hash), entry.Seq))
	tx.appended = append(tx.appended, at)
	return entry
}

// AppendJSON adds an entry whose body is v as JSON.
func (tx *Tx) AppendJSON(stream string, v any) {
	body, err := json.Marshal(v)
	tx.fail(stream, err)
	tx.Append(stream, body)
}

// AppendText adds a text of any size, in entries small enough to mirror.
func (tx *Tx) AppendText(stream, text string) {
	for chunk := range slices.Chunk([]byte(text), 256<<10) {
		tx.Append(stream, chunk)
	}
}

// Text joins a stream's entries, until it has at least size bytes.
func (s *Snapshot) Text(stream string, size int) string {
	var text strings.Builder
	text.Grow(size)
	for seq := uint64(1); text.Len() < size; seq++ {
		entry := s.Entry(stream, seq)
		if entry == nil {
			break
		}
		text.Write(entry.Body)
	}
	return text.String()
}

// JSON encodes an entry's body outside the transaction, which others wait for. v must be plain data.
func JSON(v any) []byte {
	body, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return body
}

// Head names a stream's last entry. An empty stream's Seq is 0.
func (s *Snapshot) Head(stream string) *wire.Cursor {
	value := s.get([]byte(headPrefix + stream))
	if value == nil {
		return &wire.Cursor{}
	}
	return &wire.Cursor{Hash: value[:sha256.Size], Seq: binary.BigEndian.Uint64(value[sha256.Size:])}
}

// Head is a Snapshot's Head, of the committed state.
func (s *Store) Head(stream string) (*wire.Cursor, error) {
	return Read(s, func(snapshot *Snapshot) (*wire.Cursor, error) { return snapshot.Head(stream), nil })
}

// Entry gives one entry, or nil if the stream has none with that number.
func (s *Snapshot) Entry(stream string, seq uint64) *Entry {
	value := s.get(position{stream, seq}.key())
	if value == nil {
		return nil
	}
	return &Entry{Seq: seq, Hash: value[:sha256.Size], Body: value[sha256.Size:]}
}

// Entries yields the entries that come after seq, but for those that have been pruned.
func (s *Snapshot) Entries(stream string, seq uint64) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for at, last := seq, s.Head(stream).Seq; at < last; {
			entry := s.nearest(stream, at+1, last)
			if entry == nil || !yield(entry) {
				return
			}
			at = entry.Seq
		}
	}
}

// Decode reads a whole stream that AppendJSON wrote.
func Decode[T any](s *Snapshot, stream string) []T {
	events := []T{}
	for entry := range s.Entries(stream, 0) {
		var event T
		s.fail(stream, json.Unmarshal(entry.Body, &event))
		events = append(events, event)
	}
	return events
}
