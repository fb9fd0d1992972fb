package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

const (
	talkPrefix     = "execution-talk/" // conversation's id → talk
	outcomesCursor = "execution-outcomes"
)

// talk says which task holds a conversation.
type talk struct {
	Task string
	capability.Cause
}

// startTalk invites a peer. The task begins to wait in the transaction of the invitation, so a crash cannot make two.
func (w *Workflows) startTalk(x *execution, t *task, work map[string]any) error {
	written, fields := x.plan.Steps[t.step].Conversation, work["conversation"].(map[string]any)
	text := func(key string) string { return template.Text(fields[key]) }
	start := conversation.Start{Peer: text("peer"), Topic: text("topic"), Goal: text("goal"), With: text("with"), Rounds: written.Rounds}
	brief, quotes := x.compose(t, fields["brief"])
	start.Part = conversation.Part{Agent: written.Agent, Approval: written.Approval, Brief: quotes.Label(brief)}
	files := fields["attach"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if content := template.Text(files[name]); content != "" {
			start.Attach = append(start.Attach, conversation.File{Name: name, Text: content})
		}
	}
	id, task := cmp.Or(t.ref, store.NewID()), x.idOf(t)
	x.note(t, eventRef, id)
	x.tx.Put(talkPrefix+id, talk{task, x.cause()})
	x.tx.Then(func() {
		w.work.Go(func(ctx context.Context) {
			background.Persist(ctx, w.log, "a workflow cannot start a conversation yet", func() error { return w.invite(task, id, start) })
		})
	})
	return nil
}

func (w *Workflows) invite(id, conversationID string, start conversation.Start) error {
	settle := func(tx *store.Tx, failure error) (wanted bool, err error) {
		err = w.onTask(tx, id, func(x *execution, t *task) error {
			if wanted = t.state == Running; wanted && failure == nil {
				x.shift(t, Waiting, nil)
			} else if wanted {
				w.finish(x, t, nil, failure)
			}
			return nil
		})
		return wanted, err
	}
	_, err := w.conversations.StartAs(auth.Owner, conversationID, start, func(tx *store.Tx) error {
		wanted, err := settle(tx, nil)
		if err == nil && !wanted {
			return refusal.Conflict.Errorf("its step has ended")
		}
		return err
	})
	if code := refusal.CodeOf(err); err == nil || code == refusal.Internal || code == refusal.DiskFull {
		return err
	}
	failure := err
	return w.store.Update(func(tx *store.Tx) error {
		_, err := settle(tx, failure)
		return err
	})
}

// Outcome is what an execution learns of a conversation.
type Outcome struct {
	ID        string          `json:"conversation_id"`
	Peer      string          `json:"peer"`
	State     string          `json:"state"`
	Topic     string          `json:"topic"`
	Goal      string          `json:"goal"`
	Rounds    int             `json:"rounds"`
	Summary   string          `json:"summary"`
	Proposal  string          `json:"proposal"`
	Data      json.RawMessage `json:"proposal_data"`
	Ended     string          `json:"ended"`
	Decisions []string        `json:"decisions"`
	// DecisionsData has an item for each decision, which is null if that has no data.
	DecisionsData []json.RawMessage `json:"decisions_data"`
}

func outcomeOf(t conversation.Transcript) Outcome {
	o := Outcome{
		ID: t.ID, Peer: t.Peer, State: t.State, Topic: t.Topic, Goal: t.Goal, Rounds: t.Outcome.Rounds,
		Summary: t.Outcome.Summary, Ended: t.Outcome.Ended, Decisions: []string{}, DecisionsData: []json.RawMessage{},
	}
	if m := t.Outcome.Proposal; m != nil {
		o.Proposal, o.Data = m.From+": "+m.Text, m.Data
	}
	for _, m := range t.Outcome.Decisions {
		o.Decisions, o.DecisionsData = append(o.Decisions, m.From+": "+m.Text), append(o.DecisionsData, m.Data)
	}
	return o
}

// ended reads an entry of the stream of conversations that have ended.
func (w *Workflows) ended(body []byte) (ending conversation.Ending, held talk, err error) {
	if err = json.Unmarshal(body, &ending); err == nil {
		_, err = w.store.Get(talkPrefix+ending.ID, &held)
	}
	return ending, held, err
}

// outcome ends the task that holds a conversation.
func (w *Workflows) outcome(body []byte) (effect, error) {
	ending, held, err := w.ended(body)
	if err != nil || held.Task == "" {
		return nil, err
	}
	transcript, err := w.conversations.Show(auth.Owner, ending.ID)
	return func(tx *store.Tx) error {
		return w.onTask(tx, held.Task, func(x *execution, t *task) error {
			switch {
			case t.state != Waiting:
			case ending.State != conversation.Completed && ending.State != conversation.Approved: // Somebody has said no, so it is not for a retry to ask again.
				w.finish(x, t, nil, errFinal{errors.New("the conversation was " + transcript.State + " by " + transcript.Reason)})
			default:
				x.taint(true)
				w.finish(x, t, store.JSON(outcomeOf(transcript)), nil)
			}
			return nil
		})
	}, err
}
