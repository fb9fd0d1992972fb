package conversation

import (
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// step is an event in its place.
type step struct {
	*wire.Event
	after   state
	entry   uint64 // in the stream that its side writes
	late    bool
	waiting bool // in the outbox
}

// advance moves a state past the body of a log's next entry.
func (s *state) advance(body []byte) (step, error) {
	e, err := wire.DecodeEvent(body)
	if err != nil {
		return step{}, err
	}
	next, late, err := s.apply(e, body)
	*s = next
	at := step{Event: e, after: next, entry: next.Seq, late: late}
	if e.Side == responder {
		at.entry = next.Taken
	}
	return at, err
}

// replay visits each event that this hub acts on: the log, and then what waits
// in the outbox. Every one was checked before it was stored.
func (r *record) replay(s *store.Snapshot, visit func(step)) {
	at := origin(r.ID, r.Log.Keys)
	for entry := range s.Entries(streamOf(r.ID, initiator), 0) {
		next, _ := at.advance(entry.Body)
		visit(next)
	}
	r.replayOutbox(s, at, visit)
}

// replayOutbox leaves out reviews, which count only once they are in the log.
func (r *record) replayOutbox(s *store.Snapshot, at state, visit func(step)) {
	if r.Side != responder {
		return
	}
	for entry := range s.Entries(streamOf(r.ID, responder), at.Taken) {
		after := at
		if next, _ := after.advance(entry.Body); next.GetReview() == nil {
			at, next.entry, next.waiting = after, entry.Seq, true
			visit(next)
		}
	}
}
