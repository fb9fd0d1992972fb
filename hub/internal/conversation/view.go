package conversation

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Conversation is where a conversation stands, as this hub sees it.
type Conversation struct {
	ID          string        `json:"id"`
	State       string        `json:"state" enum:"invited,declined,active,paused,terminated,completed,pending_approval,approved,rejected"`
	Reason      string        `json:"reason,omitempty" doc:"Why it is paused, declined, terminated or rejected"`
	Held        bool          `json:"held,omitempty" doc:"This side holds it, and can resume it"`
	TakenOver   bool          `json:"taken_over,omitempty" doc:"The person speaks for this side"`
	Outside     bool          `json:"outside,omitempty" doc:"A program with a token speaks for this side's agent"`
	Waits       approval.Kind `json:"waits,omitempty" doc:"What it has in the inbox, if anything"`
	Pending     bool          `json:"pending,omitempty" doc:"The peer is offline, and lacks something that was done here"`
	Forked      bool          `json:"forked,omitempty" doc:"One of the hubs was restored from a backup, and the peer holds another history of it"`
	Peer        string        `json:"peer"`
	Side        string        `json:"side" enum:"initiator,responder" doc:"This hub's"`
	Agent       string        `json:"agent" doc:"This hub's or, before it accepts, the one that is asked for"`
	PeerAgent   string        `json:"peer_agent"`
	Topic       string        `json:"topic"`
	Goal        string        `json:"goal"`
	Approval    bool          `json:"approval" doc:"Either side asked for approval"`
	Signed      bool          `json:"signed,omitempty" doc:"This hub has approved the outcome"`
	Attachments []Attachment  `json:"attachments,omitempty"`
	Turn        string        `json:"turn,omitempty" enum:"initiator,responder" doc:"The side that speaks next"`
	Round       int           `json:"round"`
	Rounds      int           `json:"rounds"`
	Created     time.Time     `json:"created"`
	Updated     time.Time     `json:"updated"`
}

// Transcript is a Conversation with all that was said.
type Transcript struct {
	Conversation
	Outcome    *Outcome    `json:"outcome" doc:"Null until the talk has ended"`
	Messages   []Message   `json:"messages"`
	Late       []Crossed   `json:"late,omitempty"`
	Seq        uint64      `json:"seq" doc:"How far the log was read, from which watching can go on"`
	Rejections []Rejection `json:"rejections,omitempty" doc:"Of this outcome and of earlier ones"`
}

// Rejection is a person's reason for sending an outcome back.
type Rejection struct {
	Hub     string `json:"hub"`
	Comment string `json:"comment"`
}

// Crossed is something that a person did, which crossed with a change on the other hub and so changed nothing.
type Crossed struct {
	Hub    string `json:"hub"`
	Action string `json:"action" enum:"terminate,approve,reject,edit,reopen"`
	Text   string `json:"text,omitempty"`
}

// Message is what one side said in a turn.
type Message struct {
	From        string          `json:"from" doc:"AGENT@HUB, or a person@HUB"`
	Side        string          `json:"side" enum:"initiator,responder"`
	Person      bool            `json:"person,omitempty" doc:"A person wrote it, in place of the agent"`
	Type        string          `json:"type" enum:"message,proposal,decision,handoff,close"`
	Text        string          `json:"text"`
	Data        json.RawMessage `json:"data,omitempty"`
	Thinking    string          `json:"thinking,omitempty"`
	Tools       []agent.ToolUse `json:"tools,omitempty"`
	Round       int             `json:"round"`
	Time        time.Time       `json:"time" doc:"By its writer's clock"`
	Interrupted bool            `json:"interrupted,omitempty" doc:"The turn was cut short"`
	Late        bool            `json:"late,omitempty" doc:"It crossed with the end, and changed nothing"`
	Pending     bool            `json:"pending,omitempty" doc:"The peer does not have it yet"`
}

// List gives a page of conversations, newest first.
func (c *Conversations) List(who auth.Caller, page store.Page) (list []Conversation, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	records, next, err := store.GetNewest[record](c.store, listStream, recordPrefix, page)
	list = make([]Conversation, len(records))
	for i := range records {
		list[i] = c.view(&records[i])
	}
	return list, next, err
}

// Show gives the conversation whose id starts as typed.
func (c *Conversations) Show(who auth.Caller, typed string) (Transcript, error) {
	r, err := c.find(who, typed)
	if err != nil {
		return Transcript{}, err
	}
	transcript, online := Transcript{Messages: []Message{}}, c.peers.Online(r.Peer)
	err = c.store.View(func(s *store.Snapshot) error {
		*r = record{ID: r.ID}
		s.Get(recordPrefix+r.ID, r) // Again, to match the streams in this snapshot.
		told := story{hubs: r.Hubs}
		r.replay(s, func(at step) {
			if m := told.read(at); m != nil {
				m.Pending = at.waiting || !online && r.Side == initiator && at.Side == initiator && at.entry > max(r.Delivered, r.Abandoned)
				transcript.Messages = append(transcript.Messages, *m)
			}
		})
		transcript.Outcome, transcript.Late, transcript.Rejections = told.outcome, told.crossed, told.rejections
		return nil
	})
	c.shown(who, r, cmp.Or(transcript.Outcome, &Outcome{}).Digest)
	transcript.Conversation, transcript.Seq = c.view(r), r.Log.Seq
	return transcript, err
}

// Find is Show without what was said.
func (c *Conversations) Find(who auth.Caller, typed string) (Conversation, error) {
	r, err := c.find(who, typed)
	if err != nil {
		return Conversation{}, err
	}
	return c.view(r), nil
}

func (c *Conversations) find(who auth.Caller, typed string) (*record, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	id, err := c.store.Resolve(kind, typed, "hubbub conversation list")
	if err != nil {
		return nil, err
	}
	return c.load(id)
}

func (c *Conversations) view(r *record) Conversation {
	now := r.now()
	agents := [2]string{now.Agents[initiator], cmp.Or(now.Agents[responder], now.Wanted)}
	view := Conversation{
		ID: r.ID, State: now.Status(), Forked: r.Forked, Pending: r.undelivered() && !c.peers.Online(r.Peer),
		Peer: r.Hubs[r.other()], Side: sideName(r.Side), Agent: agents[r.Side], PeerAgent: agents[r.other()],
		Topic: now.Topic, Goal: now.Goal, Round: now.round(), Rounds: now.Rounds, Created: r.Created, Updated: r.Updated,
		Outside: r.Outside, TakenOver: r.TakenOver && !Final(now.Phase), Waits: r.Question.Kind, Approval: now.Asked != [2]bool{}, Signed: now.Signed[r.Side], Attachments: now.attachments(),
	}
	if now.Phase == Active {
		view.Turn = sideName(now.speaker())
	}
	switch {
	case view.State == Paused && now.Holds[r.Side]:
		view.Held, view.Reason = true, cmp.Or(r.Why, "you paused it")
	case view.State == Paused:
		view.Reason = "held by " + view.Peer
	case now.stopped():
		view.Reason = r.Hubs[now.Stop] + ": " + cmp.Or(now.Reason, "no reason given")
	}
	return view
}

// stopped reports whether Stop and Reason apply.
func (s state) stopped() bool {
	return s.Phase == Declined || s.Phase == Terminated || s.Phase == Rejected
}

func (s state) attachments() (all []Attachment) {
	for side, files := range s.Files {
		for _, f := range files {
			all = append(all, Attachment{Name: f.Name, Side: sideName(wire.Side(side)), Size: f.Size, SHA256: f.Hash})
		}
	}
	return all
}

// Outcome is what came of a conversation. Each hub reads all of it but the
// summary from the log, so the initiator cannot put words in it.
type Outcome struct {
	Topic     string    `json:"topic"`
	Goal      string    `json:"goal"`
	Rounds    int       `json:"rounds" doc:"How many were begun"`
	Ended     string    `json:"ended" enum:"closed,out_of_rounds"`
	Why       string    `json:"why" doc:"Why it ended, in words"`
	Summary   string    `json:"summary" doc:"Written on the initiator's hub, unless it has been edited"`
	EditedBy  string    `json:"edited_by,omitempty"`
	Decisions []Message `json:"decisions" doc:"Each is one side's word, and not an agreement"`
	Proposal  *Message  `json:"proposal,omitempty" doc:"The last one"`
	Closing   *Message  `json:"closing,omitempty"`
	Digest    string    `json:"digest" doc:"What an approval signs. It covers the transcript and the summary"`
	Approved  []string  `json:"approved_by,omitempty"`
	Awaiting  []string  `json:"awaiting,omitempty" doc:"The hubs that asked for approval, and have not given it"`
}
