package store

import (
	"context"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/dgraph-io/badger/v4"
)

const (
	prunedPrefix  = "pruned/"  // stream → the seq up to which it may have gaps
	droppedPrefix = "dropped/" // stream → how many of its entries are still to be erased
	// pruneStep is about how many keys one transaction deletes, which keeps other changes waiting for a few milliseconds.
	pruneStep = 256
)

// Prune deletes a stream's entries up to seq. The rest keep their numbers, and readers pass over the gaps,
// so it is not for a stream that is mirrored. With expire, an entry goes only if that agrees, along with whatever that deletes.
func (s *Store) Prune(ctx context.Context, stream string, seq uint64, expire func(tx *Tx, body []byte) bool) error {
	for from := uint64(1); from <= seq && ctx.Err() == nil; {
		due, err := Read(s, func(s *Snapshot) ([]uint64, error) { return s.present(stream, from, seq, pruneStep), nil })
		if err != nil {
			return err
		} else if len(due) == 0 {
			break
		}
		err = s.shed(func(tx *Tx) {
			for ; len(due) > 0 && len(tx.writes) < pruneStep; due = due[1:] {
				if from = due[0] + 1; expire == nil || expire(tx, tx.Entry(stream, due[0]).GetBody()) {
					tx.set(position{stream, due[0]}.key(), nil)
				}
			}
			if len(tx.writes) > 0 {
				tx.Put(prunedPrefix+stream, max(tx.Pruned(stream), from-1))
			}
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Drop deletes a whole stream, whose name must not be used again. Of a long one, Reclaim erases what does not fit in this transaction.
func (tx *Tx) Drop(stream string) {
	if last := tx.Head(stream).Seq; last > 0 {
		tx.set([]byte(headPrefix+stream), nil)
		tx.erase(stream, last)
	}
}

func (tx *Tx) erase(stream string, last uint64) {
	for end := last - min(last, pruneStep); last > end; last-- {
		tx.set(position{stream, last}.key(), nil)
	}
	if last > 0 {
		tx.Put(droppedPrefix+stream, last)
	}
}

func (s *Store) eraseDropped(ctx context.Context) error {
	for ctx.Err() == nil {
		streams, err := s.FirstNames(droppedPrefix, 1)
		if len(streams) == 0 {
			return err
		}
		err = s.shed(func(tx *Tx) {
			var last uint64
			tx.Get(droppedPrefix+streams[0], &last)
			tx.Delete(droppedPrefix + streams[0])
			tx.erase(streams[0], last)
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Pruned gives the seq up to which a stream may have gaps, or 0 if it is whole.
func (s *Snapshot) Pruned(stream string) (seq uint64) {
	s.Get(prunedPrefix+stream, &seq)
	return seq
}

// present lists, up to a limit, the entries that there are from one seq to another, which may be a lower one.
func (s *Snapshot) present(stream string, from, to uint64, limit int) (seqs []uint64) {
	start := position{stream, from}.key()
	name := len(start) - 8
	for item := range s.items(badger.IteratorOptions{Prefix: start[:name], Reverse: to < from}, start) {
		seq := binary.BigEndian.Uint64(item.Key()[name:])
		if seq < min(from, to) || seq > max(from, to) {
			break
		} else if seqs = append(seqs, seq); len(seqs) == limit {
			break
		}
	}
	return seqs
}

// nearest gives the first entry that there is from one seq to another, or nil. A gap that Prune has not made is a failure.
func (s *Snapshot) nearest(stream string, from, to uint64) *Entry {
	if entry := s.Entry(stream, from); entry != nil {
		return entry
	}
	if pruned := s.Pruned(stream); from > pruned {
		s.fail(stream, errors.New("an entry is missing"))
	} else if seqs := s.present(stream, from, min(to, pruned), 1); seqs != nil {
		return s.Entry(stream, seqs[0])
	} else if to > pruned {
		return s.nearest(stream, pruned+1, to)
	}
	return nil
}

// Family lists a stream, and then those that are named after it with a slash.
func (s *Snapshot) Family(stream string) []string {
	streams := []string{stream}
	for item := range s.items(badger.IteratorOptions{Prefix: []byte(headPrefix + stream + "/")}, nil) {
		streams = append(streams, strings.TrimPrefix(string(item.Key()), headPrefix))
	}
	return streams
}
