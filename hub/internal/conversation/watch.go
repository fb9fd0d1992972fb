package conversation

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// The types of an Event.
const (
	EventState    = "state"    // Conversation, or the Outcome that is under review, has changed
	EventTurn     = "turn"     // From starts a draft, in place of any before it
	EventToken    = "token"    // Text of the draft
	EventThinking = "thinking" // Text of its thinking, where that is shared
	EventTool     = "tool"     // a tool's Name and Status
	EventMessage  = "message"  // Message is in the log. Only this counts, and not its draft
	EventDone     = "done"     // Conversation is in a final state, with its Outcome if it has one
)

// Event is what a watcher is told.
type Event struct {
	Type         string        `json:"type" enum:"state,turn,token,thinking,tool,message,done"`
	Seq          uint64        `json:"seq,omitempty" doc:"A message's place in the log, from which watching can resume"`
	From         string        `json:"from,omitempty"`
	Side         string        `json:"side,omitempty"`
	Round        int           `json:"round,omitempty"`
	Text         string        `json:"text,omitempty"`
	Name         string        `json:"name,omitempty"`
	Status       string        `json:"status,omitempty"`
	Message      *Message      `json:"message,omitempty"`
	Conversation *Conversation `json:"conversation,omitempty"`
	Outcome      *Outcome      `json:"outcome,omitempty"`
}

// Watch follows a conversation until it ends, leaving out the messages up to
// seq. It yields whatever has gathered at once, and a slow loop slows no one else.
func (c *Conversations) Watch(ctx context.Context, who auth.Caller, typed string, seq uint64) (iter.Seq2[[]Event, error], error) {
	r, err := c.find(who, typed)
	if err != nil {
		return nil, err
	}
	return func(yield func([]Event, error) bool) {
		w := &watcher{conversations: c, who: who, record: r, skip: seq, news: background.NewSignal(), at: origin(r.ID, r.Log.Keys), story: story{hubs: r.Hubs}}
		if err := w.run(ctx, yield); err != nil {
			yield(nil, err)
		}
	}, nil
}

// watcher merges the log with the drafts of both sides' streams.
type watcher struct {
	conversations *Conversations
	who           auth.Caller
	record        *record
	skip          uint64
	news          background.Signal

	at          state // how far the log has been read
	story       story
	told        Conversation
	toldOutcome *Outcome
	waiting     []*wire.Preview // the responder's, until the log reaches their turn
	events      []Event
}

func (w *watcher) run(ctx context.Context, yield func([]Event, error) bool) error {
	r, s := w.record, w.conversations.store
	log, err := s.Follow(streamOf(r.ID, initiator), 0, w.news)
	if err != nil {
		return err
	}
	defer log.Close()
	outbox, err := s.Follow(streamOf(r.ID, responder), r.Log.Taken, w.news)
	if err != nil {
		return err
	}
	defer outbox.Close()
	w.tellState(false)
	for !Final(w.told.State) && w.news.Wait(ctx) {
		if err := w.read(log, outbox); err != nil {
			return err
		}
		if len(w.events) > 0 && !yield(w.events, nil) {
			return nil
		}
		w.events = w.events[:0]
	}
	return nil
}

// read looks at the outbox first, so that a draft is never behind the entry that ends it.
func (w *watcher) read(log, outbox *store.Follower) error {
	answers, err := outbox.Next()
	if err != nil {
		return err
	}
	if answers.Preview != nil && answers.Preview.Fresh {
		w.waiting = nil
	}
	if answers.Preview != nil {
		w.waiting = append(w.waiting, answers.Preview)
	}
	update, err := log.Next()
	if err != nil {
		return err
	}
	w.release()
	w.tellDraft(initiator, update.Preview)
	for _, entry := range update.Entries {
		at, _ := w.at.advance(entry.Body)
		w.tellStep(at)
		w.release()
	}
	if len(update.Entries)+len(answers.Entries) == 0 {
		return nil
	}
	if w.record, err = w.conversations.load(w.record.ID); err == nil && w.record.Log.Seq == w.at.Seq {
		w.tellState(true)
	}
	return err
}

func (w *watcher) release() {
	for len(w.waiting) > 0 && w.waiting[0].Tag <= uint64(w.at.Turn) {
		w.tellDraft(responder, w.waiting[0])
		w.waiting = w.waiting[1:]
	}
}

// tellDraft drops a preview that is stale, or that a peer sent out of turn.
func (w *watcher) tellDraft(side wire.Side, preview *wire.Preview) {
	if preview == nil || w.at.Phase != Active || w.at.speaker() != side || preview.Tag != uint64(w.at.Turn) {
		return
	}
	if preview.Fresh {
		w.events = append(w.events, Event{Type: EventTurn, From: speakerName(w.at, w.record.Hubs, side, false), Side: sideName(side), Round: w.at.round()})
	}
	for _, piece := range preview.Pieces {
		switch wire.PieceKind(piece.Kind) {
		case wire.PieceKind_PIECE_KIND_TEXT:
			w.events = append(w.events, Event{Type: EventToken, Text: piece.Text})
		case wire.PieceKind_PIECE_KIND_THINKING:
			w.events = append(w.events, Event{Type: EventThinking, Text: piece.Text})
		case wire.PieceKind_PIECE_KIND_TOOL:
			for line := range strings.Lines(piece.Text) {
				if status, name, _ := strings.Cut(strings.TrimSpace(line), " "); wire.ValidName(status) && wire.ValidName(name) {
					w.events = append(w.events, Event{Type: EventTool, Name: name, Status: status})
				}
			}
		}
	}
}

func (w *watcher) tellStep(at step) {
	if m := w.story.read(at); m != nil && at.after.Seq > w.skip {
		w.events = append(w.events, Event{Type: EventMessage, Seq: at.after.Seq, Message: m})
	}
}

// tellState says where the conversation stands. Only once the whole log has been told can it have an outcome, or be done.
func (w *watcher) tellState(caughtUp bool) {
	now := w.conversations.view(w.record)
	event := Event{Type: EventState, Conversation: &now}
	if !caughtUp {
		if w.events = append(w.events, event); !Final(now.State) {
			w.told = now
		}
		return
	}
	if now.State != Terminated {
		event.Outcome = w.story.outcome
	}
	if Final(now.State) {
		event.Type = EventDone
	}
	if now.State != w.told.State || now.Reason != w.told.Reason || event.Outcome != w.toldOutcome {
		w.conversations.shown(w.who, w.record, cmp.Or(event.Outcome, &Outcome{}).Digest)
		w.events, w.told, w.toldOutcome = append(w.events, event), now, event.Outcome
	}
}
