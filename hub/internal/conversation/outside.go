package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Speaker is a program outside the hub, such as a coding agent, that takes the turns of the public agent
// which its token names. It learns what a model in its place would, and is held by the same pauses and guard.
type Speaker struct {
	conversations *Conversations
	agent         string
}

// Speaker admits the holder of a token that names an agent.
func (c *Conversations) Speaker(who auth.Caller) (Speaker, error) {
	if who.Agent == "" {
		return Speaker{}, refusal.Forbidden.Errorf("this token speaks for no agent; a person can make one with `hubbub token create NAME --agent AGENT`")
	}
	return Speaker{c, who.Agent}, nil
}

// Colleague is what a Speaker knows of a peer.
type Colleague struct {
	Name   string       `json:"name"`
	Online bool         `json:"online"`
	Agents []peer.Agent `json:"agents"`
}

// Peers lists those whom it can invite.
func (s Speaker) Peers() ([]Colleague, error) {
	peers, err := s.conversations.peers.List(reader)
	colleagues := []Colleague{}
	for _, p := range peers {
		colleagues = append(colleagues, Colleague{p.Name, p.Online, p.Agents})
	}
	return colleagues, err
}

// Seat is a conversation as a Speaker sees it.
type Seat struct {
	ID        string `json:"conversation_id"`
	State     string `json:"state"`
	YourTurn  bool   `json:"your_turn"`
	Peer      string `json:"peer"`
	PeerAgent string `json:"peer_agent"`
	Topic     string `json:"topic"`
	Goal      string `json:"goal"`
	Round     int    `json:"round"`
	Rounds    int    `json:"rounds"`
}

func (s Speaker) seat(r *record) Seat {
	v := s.conversations.view(r)
	return Seat{v.ID, v.State, r.maySpeak(), v.Peer, v.PeerAgent, v.Topic, v.Goal, v.Round, v.Rounds}
}

func (s Speaker) has(r *record) bool {
	return r.Outside && strings.EqualFold(r.now().Agents[r.Side], s.agent)
}

func (s Speaker) find(id string) (*record, error) {
	r, err := s.conversations.load(id)
	if err == nil && !s.has(r) {
		err = errUnknown
	}
	return r, err
}

// List gives its conversations that have not ended, oldest first.
func (s Speaker) List() ([]Seat, error) {
	open, err := s.open()
	seats := []Seat{}
	for _, r := range open {
		seats = append(seats, s.seat(r))
	}
	return seats, err
}

func (s Speaker) open() (open []*record, err error) {
	err = s.conversations.store.View(func(snapshot *store.Snapshot) error {
		for _, id := range snapshot.Names(busyPrefix) {
			if r := new(record); snapshot.Get(recordPrefix+id, r) && s.has(r) && !Final(r.now().Phase) {
				open = append(open, r)
			}
		}
		return nil
	})
	slices.SortFunc(open, func(a, b *record) int { return a.Created.Compare(b.Created) })
	return open, err
}

// Briefing is a Seat with all that the Speaker needs for its turn.
type Briefing struct {
	Seat
	Forbidden string  `json:"forbidden,omitempty"`
	Brief     string  `json:"brief,omitempty"`
	Files     []Heard `json:"files,omitempty"`
	Messages  []Heard `json:"messages"`
	// Seen counts the messages so far, with those that were left out.
	Seen    int    `json:"seen"`
	Summary string `json:"summary,omitempty"`
}

// Heard is a message or a file, with the origin that this hub has stamped on it.
type Heard struct {
	Origin string          `json:"origin"`
	From   string          `json:"from,omitempty"`
	Type   string          `json:"type,omitempty"`
	Name   string          `json:"name,omitempty"`
	Text   string          `json:"text"`
	Data   json.RawMessage `json:"data,omitempty"`
}

// Wait returns when it is the Speaker's turn, when the talk is over, or when ctx ends. It leaves out the
// first seen messages. With no id it waits for a turn in any conversation, and gives nil if none comes.
func (s Speaker) Wait(ctx context.Context, id string, seen int) (*Briefing, error) {
	for {
		changed := s.conversations.store.Changed()
		r, err := s.awaited(id)
		if err != nil || r == nil && ctx.Err() != nil {
			return nil, err
		}
		if r != nil && (r.maySpeak() || Final(r.now().Phase) || UnderReview(r.now().Phase) || ctx.Err() != nil) {
			return s.brief(r, seen)
		}
		select {
		case <-changed:
			time.Sleep(20 * time.Millisecond) // A busy hub commits thousands of times a second.
		case <-ctx.Done():
		}
	}
}

func (s Speaker) awaited(id string) (*record, error) {
	if id != "" {
		return s.find(id)
	}
	open, err := s.open()
	if i := slices.IndexFunc(open, (*record).maySpeak); i >= 0 {
		return open[i], err
	}
	return nil, err
}

func (s Speaker) brief(r *record, seen int) (*Briefing, error) {
	turn, err := s.conversations.prepare(r)
	b := &Briefing{Seat: s.seat(r), Brief: turn.Brief, Messages: []Heard{}, Seen: len(turn.History)}
	if own, err := s.conversations.config.Now().Agent(s.agent); err == nil && own.Public != nil {
		b.Forbidden = own.Public.Forbidden
	}
	for _, f := range turn.Files {
		if seen <= 0 {
			b.Files = append(b.Files, Heard{Origin: f.Origin, Name: f.Name, Text: f.Text})
		}
	}
	for _, m := range turn.History[min(max(seen, 0), len(turn.History)):] {
		b.Messages = append(b.Messages, Heard{Origin: m.Origin, From: m.From, Type: m.Type, Text: m.Text, Data: m.Data})
	}
	if r.now().Outcome != nil && err == nil {
		var transcript Transcript
		transcript, err = s.conversations.Show(reader, r.ID)
		b.Summary = cmp.Or(transcript.Outcome, &Outcome{}).Summary
	}
	return b, err
}

// Reply takes its turn. A handoff is for its own person alone. What the guard finds pauses the conversation,
// as it would for a model, so that the Speaker cannot try one guess after another.
func (s Speaker) Reply(id string, said Said) (Seat, error) {
	c, answer := s.conversations, agent.Answer{Type: cmp.Or(said.Type, contract.TypeMessage), Text: said.Text, Data: said.Data}
	r, err := s.find(id)
	if err == nil {
		_, err = c.agents.Public(c.config.Refresh(), s.agent)
	}
	if err == nil {
		err = said.check(r.now().MaxMessage)
	}
	switch {
	case err != nil:
		return Seat{}, err
	case typeName(typeNamed(answer.Type)) != answer.Type:
		return Seat{}, refusal.Invalid.Errorf("a message's type is message, proposal, decision, handoff or close")
	case answer.Type == contract.TypeHandoff:
		answer = agent.Answer{Type: answer.Type, Handoff: said.Text}
	}
	found := c.sendable(s.agent, "message", answer.Text, string(answer.Data))
	r, err = c.change(id, func(tx *store.Tx, r *record) error {
		if !r.maySpeak() {
			return refusal.Conflict.Errorf("it is not your turn, and the conversation is %s; wait for your turn, and read what is new", r.now().Status())
		} else if found != nil {
			return r.hold(tx, found.Error(), true)
		}
		return r.finishTurn(tx, answer)
	})
	if err == nil && found != nil {
		err = refusal.Forbidden.Errorf("the hub held that message back, and has paused the conversation for your person")
	}
	if err != nil {
		return Seat{}, err
	}
	return s.seat(r), nil
}
