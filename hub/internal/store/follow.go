package store

import (
	"context"
	"iter"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/protocol/wire"
)

// readLimit bounds the bytes of entries in one Update, beyond its first entry.
const readLimit = 256 << 10

// live is what memory holds of a stream while someone follows it or drafts for it.
type live struct {
	stream string
	users  int // under Store.mu

	mu        sync.Mutex
	head      uint64
	draft     *Draft
	followers map[*Follower]struct{}
}

// attach gives the stream's live state. The caller must detach it.
func (s *Store) attach(stream string) (*live, error) {
	s.mu.Lock()
	l := s.live[stream]
	if l == nil {
		l = &live{stream: stream, followers: map[*Follower]struct{}{}}
		s.live[stream] = l
	}
	l.users++
	s.mu.Unlock()

	// Commits from here on reach l by themselves, and this read covers those before.
	err := s.View(func(snapshot *Snapshot) error {
		l.advance(snapshot.Head(stream).Seq)
		return nil
	})
	if err != nil {
		s.detach(l)
	}
	return l, err
}

func (s *Store) detach(l *live) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l.users--; l.users == 0 {
		delete(s.live, l.stream)
	}
}

// advance tells followers of committed entries.
func (s *Store) advance(appended []position) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, at := range appended {
		if l := s.live[at.stream]; l != nil {
			l.advance(at.seq)
		}
	}
}

func (l *live) advance(seq uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if seq > l.head {
		l.head = seq
		l.wake()
	}
}

func (l *live) wake() {
	for f := range l.followers {
		f.signal.Raise()
	}
}

// Follower reads a stream's entries and drafts, in order and at its own pace.
type Follower struct {
	store  *Store
	live   *live
	signal background.Signal
	seq    uint64
	seen   draftPosition
}

// Update is a stream's news. The preview, if any, came before the entries.
type Update struct {
	Preview *wire.Preview
	Entries []*Entry
}

// Follow reads a stream from the entry after seq, and raises signal whenever
// Next may have news. Several followers can share a signal.
func (s *Store) Follow(stream string, seq uint64, signal background.Signal) (*Follower, error) {
	l, err := s.attach(stream)
	if err != nil {
		return nil, err
	}
	f := &Follower{store: s, live: l, signal: signal, seq: seq}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.followers[f] = struct{}{}
	if l.draft != nil && l.draft.ended {
		f.seen = draftPosition{draft: l.draft, ended: true}
	}
	signal.Raise()
	return f, nil
}

// Updates yields a stream's news from the entry after seq, until ctx ends. The first comes at once, and any may be empty.
func (s *Store) Updates(ctx context.Context, stream string, seq uint64) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		news := background.NewSignal()
		f, err := s.Follow(stream, seq, news)
		if err != nil {
			yield(Update{}, err)
			return
		}
		defer f.Close()
		for news.Wait(ctx) {
			if update, err := f.Next(); !yield(update, err) || err != nil {
				return
			}
		}
	}
}

// Notify raises signal now, and whenever a stream may have news, until stop is called.
func (s *Store) Notify(stream string, signal background.Signal) (stop func(), err error) {
	f, err := s.Follow(stream, 0, signal)
	return f.Close, err
}

// Next gives the news without waiting. If it leaves some, it raises the signal.
func (f *Follower) Next() (update Update, err error) {
	l := f.live
	l.mu.Lock()
	last, more := l.head, false
	if draft := l.draft; draft != nil && f.seq < draft.after {
		last, more = draft.after, true
	} else if draft != nil {
		update.Preview = draft.since(&f.seen)
	}
	l.mu.Unlock()

	if f.seq < last {
		update.Entries, err = f.read(last)
	}
	if more || f.seq < last {
		f.signal.Raise()
	}
	return update, err
}

func (f *Follower) read(last uint64) (entries []*Entry, err error) {
	err = f.store.View(func(snapshot *Snapshot) error {
		size := 0
		for entry := range snapshot.Entries(f.live.stream, f.seq) {
			if entry.Seq > last {
				break
			}
			entries, f.seq = append(entries, entry), entry.Seq
			if size += entry.SizeVT(); f.seq == last || size > readLimit {
				return nil
			}
		}
		if snapshot.err == nil { // The rest has been pruned.
			f.seq = last
		}
		return nil
	})
	return entries, err
}

// Close stops following.
func (f *Follower) Close() {
	f.live.mu.Lock()
	delete(f.live.followers, f)
	f.live.mu.Unlock()
	f.store.detach(f.live)
}
