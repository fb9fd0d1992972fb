package memory

import (
	"context"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	// excerptSize is how much is given of a long message, and of its answer.
	excerptSize = 700
	// Once so many leads of one score have added nothing, the older ones with that score are taken to say the same too.
	maxRepeats = 8
)

// Found is a memory that bears on a text. Of a long message it has the passages that do.
type Found struct {
	Memory
	Score float64 `json:"score" doc:"Higher is better. It compares only the results of one search"`
}

// finding is one search of the memories on some shelves.
type finding struct {
	shelves []string
	text    string
	limit   int
	// deliberate also finds what has faded, and the answers of runs that had read a peer's text.
	deliberate bool
	inView     []string

	now   time.Time
	terms []string
	found []Found
	// stale has the words that corrections have struck, each with when.
	stale map[string]time.Time
}

func (f *finding) tags(classes ...string) map[string]float32 { return tagsOf(f.shelves, classes...) }

// find gives the best first. A correction stands before what it corrects, or in its place.
func (ms *Memories) find(ctx context.Context, f finding) ([]Found, error) {
	f.now, f.terms, f.stale = ms.timers.Now(), termsToSeek(f.text), map[string]time.Time{}
	among := f.tags(noted, said, revising, asked, answered)
	if f.deliberate {
		among = f.tags(noted, said, revising, asked, answered, swayed)
	}
	probe := ms.vectors.Probe(ctx, f.text)
	for _, depth := range []int{3 * f.limit, 2000} { // The second is for when most of the first have faded, or say the same.
		leads, more, err := ms.rank(ctx, search.Likeness{Terms: f.terms, Among: among, Limit: depth + len(f.inView)}, probe)
		enough := false
		if err == nil {
			enough, err = store.Read(ms.store, func(s *store.Snapshot) (bool, error) { return f.follow(s, leads), nil })
		}
		if err != nil {
			return nil, err
		} else if enough || !more {
			break
		}
	}
	if f.found == nil {
		return nil, nil
	} else if err := ms.seekCorrections(ctx, &f); err != nil {
		return nil, err
	}
	f.dropRestated()
	return store.Read(ms.store, func(s *store.Snapshot) ([]Found, error) {
		f.dropStaleAnswers(s)
		return f.found[:min(len(f.found), f.limit)], nil
	})
}

// get gives a memory if it is on one of the shelves. The store, and not an index, says who may see what.
func (f *finding) get(s *store.Snapshot, id string) (Memory, bool) {
	m, found := load(s, id)
	return m, found && slices.ContainsFunc(m.shelves(), func(shelf string) bool { return slices.Contains(f.shelves, shelf) })
}

// follow loads leads until there are a few more than are wanted, or the rest are too weak.
func (f *finding) follow(s *store.Snapshot, leads []lead) (enough bool) {
	f.found = nil
	get := func(id string) (Memory, bool) { return f.get(s, id) }
	repeats := map[float64]int{} // A person may have said "go on" a thousand times.
	for _, l := range leads {
		if len(f.found) > f.limit+2 || l.score == 0 || !f.deliberate && len(f.found) > 0 && l.score < weakest*f.found[0].Score {
			return true
		} else if repeats[l.score] >= maxRepeats || slices.Contains(f.inView, l.id) {
			continue
		}
		m, visible := get(l.id)
		if !visible {
			continue
		}
		m = latest(m, get)
		if m.superseded() || !f.deliberate && (m.fadedAt(f.now) || m.Type == Note && m.Origin == contract.OriginPeer && !l.worded) {
			continue
		}
		had := len(f.found)
		if m.Type == Note || f.addCorrections(s, m, l) {
			f.add(len(f.found), m, l)
		}
		if m.Type == Message && len(f.found) == had {
			repeats[l.score]++
		}
	}
	return len(f.found) >= f.limit
}

// add puts a memory at a place, unless it or its like has been found.
func (f *finding) add(at int, m Memory, l lead) {
	if m.Faded = m.fadedAt(f.now); m.Type == Message {
		if !l.inAnswer && !prose.Asks(m.Text) && !f.deliberate || m.Origin == contract.OriginPeer && !f.deliberate {
			m.Answer = ""
		}
		m.Text, m.Answer = prose.Excerpt(m.Text, f.terms, excerptSize), prose.Excerpt(m.Answer, f.terms, excerptSize)
	}
	same := func(other Found) bool {
		return other.ID == m.ID || m.Type == Message && other.Type == Message && other.Text == m.Text && other.Answer == m.Answer
	}
	if !slices.Contains(f.inView, m.ID) && !slices.ContainsFunc(f.found, same) {
		f.found = slices.Insert(f.found, at, Found{m, l.score})
	}
}
