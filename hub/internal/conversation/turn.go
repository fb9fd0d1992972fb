package conversation

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

// speak has the local agent take its turn, and writes down whatever comes of it.
func (c *Conversations) speak(ctx context.Context, r *record) error {
	turn, err := c.prepare(r)
	if err != nil {
		return err
	}
	begun := r.now()
	draft, err := c.store.Draft(streamOf(r.ID, r.Side), uint64(begun.Turn))
	if err != nil {
		return err
	}
	turn.Slot = fmt.Sprint(begun.Era, ".", begun.Turn)
	turn.Preview = agent.Preview{
		Say:   func(text string) { draft.Write(uint32(wire.PieceKind_PIECE_KIND_TEXT), text) },
		Think: func(text string) { draft.Write(uint32(wire.PieceKind_PIECE_KIND_THINKING), text) },
		Tool:  func(name, status string) { draft.Write(uint32(wire.PieceKind_PIECE_KIND_TOOL), status+" "+name+"\n") },
	}
	answer, failure := c.agents.SpeakPublicly(ctx, turn)
	draft.End()
	if refusal.CodeOf(failure) == refusal.DiskFull { // That needs no person: the driver tries again.
		return failure
	}
	_, err = c.change(r.ID, func(tx *store.Tx, r *record) error { return r.endTurn(tx, begun, answer, failure, ctx.Err() != nil) })
	return err
}

// endTurn writes down a turn, whatever has happened since it was begun. cancelled says that the driver stopped it.
func (r *record) endTurn(tx *store.Tx, begun state, answer agent.Answer, failure error, cancelled bool) error {
	switch now := r.now(); {
	case failure != nil && !cancelled:
		return cmp.Or(r.interrupt(tx, begun, answer), r.hold(tx, failure.Error(), true))
	case failure != nil || r.TakenOver || now.Turn != begun.Turn || now.Era != begun.Era:
		return r.interrupt(tx, begun, answer)
	}
	return r.finishTurn(tx, answer)
}

// interrupt keeps what the peer has seen of a turn that was cut short.
func (r *record) interrupt(tx *store.Tx, begun state, answer agent.Answer) error {
	if answer.Text == "" {
		return nil
	}
	message := messageOf(answer, begun.Turn)
	message.Interrupted, message.Type, message.Data = true, wire.MessageType_MESSAGE_TYPE_MESSAGE, nil
	return r.say(tx, message)
}

func (r *record) finishTurn(tx *store.Tx, answer agent.Answer) error {
	now, handoff := r.now(), answer.Type == contract.TypeHandoff
	if !handoff || answer.Text != "" { // A handoff that the peer saw nothing of is no message.
		if err := r.say(tx, messageOf(answer, now.Turn)); err != nil {
			return err
		}
		r.setAside(tx, aside{Run: answer.Run})
	}
	if !handoff {
		return nil
	} else if answer.Handoff == "" && answer.Text != "" {
		return r.hold(tx, fmt.Sprintf("%s asks you, in words that %s has seen too: %s", now.Agents[r.Side], r.Hubs[r.other()], answer.Text), true)
	}
	asked := cmp.Or(answer.Handoff, "how should it go on?")
	r.setAside(tx, aside{Run: answer.Run, Handoff: asked})
	return r.hold(tx, now.Agents[r.Side]+" asks you: "+asked, true)
}

func (r *record) say(tx *store.Tx, message *wire.Message) error {
	return r.write(tx, &wire.Event{Action: &wire.Event_Message{Message: message}})
}

func messageOf(answer agent.Answer, turn int) *wire.Message {
	message := &wire.Message{Turn: uint32(turn), Type: typeNamed(answer.Type), Text: answer.Text, Data: answer.Data, Thinking: answer.Thinking}
	for _, use := range answer.Tools {
		message.Tools = append(message.Tools, &wire.ToolUse{Name: use.Name, Failed: use.Failed})
	}
	return message
}

// conclude writes the summary. A summarizer that fails does not cost the conversation its outcome.
func (c *Conversations) conclude(ctx context.Context, r *record) error {
	transcript := &contract.Transcript{Topic: r.Log.Topic, Goal: r.Log.Goal}
	err := c.store.View(func(s *store.Snapshot) error {
		r.replay(s, func(at step) {
			if said := r.heard(at); said != nil {
				transcript.Messages = append(transcript.Messages, said)
			}
		})
		return nil
	})
	if err != nil {
		return err
	}
	summary, err := c.agents.Summarize(ctx, c.originOf(r), transcript, !r.TakenOver)
	if ctx.Err() != nil {
		return nil
	}
	// Dropping only the guilty sentence would tell the peer which of its guesses was right.
	if summary = words.Cut(summary, maxSummary); err == nil {
		err = c.guard(r, "summary", summary)
	}
	if err != nil {
		c.log.Warn("a conversation gets no summary", "conversation", r.ID, "error", err)
		summary = ""
	}
	_, err = c.change(r.ID, func(tx *store.Tx, r *record) error {
		if r.Log.Phase != concluding {
			return nil
		}
		return r.write(tx, &wire.Event{Action: &wire.Event_Outcome{Outcome: &wire.Outcome{Summary: summary}}})
	})
	return err
}
