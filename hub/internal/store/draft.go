package store

import (
	"strings"

	"github.com/hubbub/hubbub/protocol/wire"
)

// Draft is the live preview of an entry that is being written. It is never
// stored. Followers read it from one shared copy, each from where it stopped,
// so a late one gets the text so far and a slow one holds nothing up.
type Draft struct {
	store *Store
	live  *live
	tag   uint64
	after uint64 // the stream's head when the draft began

	// Under live.mu.
	runs  []*run
	size  int
	ended bool
}

// run is adjacent text of one kind.
type run struct {
	kind uint32
	text strings.Builder
}

// draftPosition is how much of a draft a follower has had.
type draftPosition struct {
	draft       *Draft
	run, offset int
	ended       bool
}

// Draft starts a stream's draft, in place of any before it. The tag tells
// followers what it belongs to. The caller must End it.
func (s *Store) Draft(stream string, tag uint64) (*Draft, error) {
	l, err := s.attach(stream)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draft = &Draft{store: s, live: l, tag: tag, after: l.head}
	l.wake()
	return l.draft, nil
}

// Write adds text of a kind, and returns the memory that the draft now holds.
func (d *Draft) Write(kind uint32, text string) (size int) {
	const runOverhead = 64
	d.live.mu.Lock()
	defer d.live.mu.Unlock()
	if len(d.runs) == 0 || d.runs[len(d.runs)-1].kind != kind {
		d.runs = append(d.runs, &run{kind: kind})
		d.size += runOverhead
	}
	last := &d.runs[len(d.runs)-1].text
	last.Grow(len(text)) // That doubles, where writing alone would copy more often.
	last.WriteString(text)
	d.size += len(text)
	d.live.wake()
	return d.size
}

// End says that no more will be written. It comes before the entry is appended.
func (d *Draft) End() {
	d.live.mu.Lock()
	d.ended = true
	d.live.wake()
	d.live.mu.Unlock()
	d.store.detach(d.live)
}

// since gives what is new after a position, or nil, and moves the position on.
func (d *Draft) since(at *draftPosition) *wire.Preview {
	fresh := at.draft != d
	if fresh {
		*at = draftPosition{draft: d}
	}
	if at.ended {
		return nil
	}
	var pieces []*wire.Piece
	for i := at.run; i < len(d.runs); i++ {
		if i > at.run {
			at.run, at.offset = i, 0
		}
		text := d.runs[i].text.String()
		if at.offset < len(text) {
			pieces = append(pieces, &wire.Piece{Kind: d.runs[i].kind, Text: text[at.offset:]})
			at.offset = len(text)
		}
	}
	if at.ended = d.ended; !fresh && !d.ended && pieces == nil {
		return nil
	}
	return &wire.Preview{Fresh: fresh, Tag: d.tag, Pieces: pieces, Ended: d.ended}
}
