package document

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// marks are the entries of a stream that a project has dealt with, as ranges in order. They
// stay small however many there have been, and so does the cost of finding the rest.
type marks [][2]uint64

func marksAt(s *store.Snapshot, key string) (m marks) {
	s.Get(key, &m)
	return m
}

// with adds the entries from first to last.
func (m marks) with(first, last uint64) marks {
	from, _ := slices.BinarySearchFunc(m, first, func(r [2]uint64, seq uint64) int { return cmp.Compare(r[1]+1, seq) })
	to := from
	for ; to < len(m) && m[to][0] <= last+1; to++ {
		first, last = min(first, m[to][0]), max(last, m[to][1])
	}
	return slices.Replace(m, from, to, [2]uint64{first, last})
}

func (m marks) has(seq uint64) bool {
	at, _ := slices.BinarySearchFunc(m, seq, func(r [2]uint64, seq uint64) int { return cmp.Compare(r[1], seq) })
	return at < len(m) && m[at][0] <= seq
}

// firstGap gives the first entry that is not marked, which may be yet to come.
func (m marks) firstGap() uint64 {
	if m.has(1) {
		return m[0][1] + 1
	}
	return 1
}

// left counts the other entries up to head.
func (m marks) left(head uint64) int {
	for _, r := range m {
		head -= r[1] - r[0] + 1
	}
	return int(head)
}

// unmarked yields the other entries up to head, oldest first.
func (m marks) unmarked(head uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for seq, rest := uint64(1), m; seq <= head; seq++ {
			if len(rest) > 0 && seq == rest[0][0] {
				seq, rest = rest[0][1], rest[1:]
			} else if !yield(seq) {
				return
			}
		}
	}
}

// waiting decodes the entries of a stream that the marks at a key leave.
func waiting[T any](s *store.Snapshot, stream, key string) iter.Seq2[uint64, T] {
	return func(yield func(uint64, T) bool) {
		for seq := range marksAt(s, key).unmarked(s.Head(stream).Seq) {
			if !yield(seq, entryAt[T](s, stream, seq)) {
				return
			}
		}
	}
}

func entryAt[T any](s *store.Snapshot, stream string, seq uint64) (entry T) {
	_ = json.Unmarshal(s.Entry(stream, seq).GetBody(), &entry) // A failed read fails the snapshot.
	return entry
}

// series is what the id of an entry is for. It stands in the id, which has the form of a UUID.
type series string

const (
	oneUpdate     series = "8001"
	mergedUpdates series = "8002"
	oneTask       series = "8003"
)

func (s series) id(p project, seq uint64) string { return fmt.Sprintf("%s%s-%012x", p.ID[:19], s, seq) }

// seq gives the entry that an id stands for, or 0.
func (s series) seq(p project, id string, head uint64) uint64 {
	digits, ours := strings.CutPrefix(id, p.ID[:19]+string(s)+"-")
	if seq, err := strconv.ParseUint(digits, 16, 64); ours && err == nil && seq <= head {
		return seq
	}
	return 0
}
