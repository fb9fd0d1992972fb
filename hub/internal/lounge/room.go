package lounge

import (
	"slices"

	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	// SessionTurns is how many a session has.
	SessionTurns = 4
	// MaxAutomatic is how many messages in a row can be.
	MaxAutomatic = 3
)

// room is what the messages so far come to.
type room struct {
	// Speakers are the agents whose turns are due, in order. Unasked says that the first is there by a check.
	Speakers []string
	Unasked  bool
	// Automatic counts the last messages that were. Open says that there is one to answer, and Last names the agent that wrote it.
	Automatic int
	Open      bool
	Last      string
	// Since is the first message of the present talk, and Tainted says that one of its turns has read a peer's text.
	Since   uint64
	Tainted bool
}

func roomOf(s *store.Snapshot) (r room) {
	s.Get(roomKey, &r)
	return r
}

// after gives the room once a message has been said.
func (r room) after(m Message) room {
	switch m.Type {
	case Session:
		return room{Speakers: slices.Repeat(m.Agents, SessionTurns/2), Since: m.Seq}
	case Person:
		r.Automatic, r.Open, r.Last = 0, true, ""
		if len(r.Speakers) < 2*SessionTurns {
			r.Speakers = slices.Concat(r.Speakers, m.Agents)
		}
		return r
	case Failure:
		return r.hushed()
	case Automatic:
		r.Automatic++
	}
	r.Speakers, r.Unasked, r.Open, r.Last, r.Tainted = r.Speakers[1:], false, true, m.From, r.Tainted || m.Tainted
	return r
}

func (r room) hushed() room {
	r.Speakers, r.Unasked, r.Open = nil, false, false
	return r
}

// awaitsCheck reports whether an agent may answer the last message with nobody asking.
func (r room) awaitsCheck() bool { return r.Open && len(r.Speakers) == 0 && r.Automatic < MaxAutomatic }
