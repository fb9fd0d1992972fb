package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

const maxID = 256

var errHeld = refusal.Forbidden.Errorf("a task of this token waits for the agent's person, who must answer first")

// Message is a caller's. It begins a task, in a Context or in a new one. One for a Task is refused.
type Message struct {
	ID, Task, Context, Text string
	Data                    json.RawMessage
}

func (m Message) check(limit config.Size) error {
	switch {
	case strings.TrimSpace(m.Text) == "" && m.Data == nil:
		return refusal.Invalid.Errorf("the message is empty")
	case config.Size(len(m.Text)+len(m.Data)) > limit:
		return refusal.TooLarge.Errorf("the message is over %s", limit)
	case m.Data != nil && !wire.ValidData(m.Data):
		return refusal.Invalid.Errorf("a message's data is %s", wire.DataRule)
	case len(m.ID) > maxID || len(m.Context) > maxID:
		return refusal.Invalid.Errorf("an id has at most %d bytes", maxID)
	}
	return nil
}

// hash is the same only for a message that is sent again. A caller that reuses an id for other words loses none.
func (m Message) hash() string {
	if m.ID == "" {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(store.JSON(m)))
}

// Send has an agent begin its turn, which goes on whether or not the caller waits. A message that has come before gives its task as that stands.
func (t *Tasks) Send(who auth.Caller, name string, m Message) (Task, error) {
	d, err := t.deskOf(who, name)
	limits := t.agents.Config.Now().Limits
	if err = cmp.Or(err, m.check(limits.Message)); err != nil {
		return Task{}, err
	}
	r := &record{Task: Task{ID: store.NewID(), Context: cmp.Or(m.Context, store.NewID())}, desk: d, Message: m.hash()}
	return store.Write(t.store, func(tx *store.Tx) (Task, error) {
		if m.Task != "" {
			return Task{}, d.refuseMore(&tx.Snapshot, m.Task)
		} else if id := ""; tx.Get(r.messageKey(), &id) && tx.Get(recordPrefix+id, r) {
			return r.shown(&tx.Snapshot), nil
		}
		var used usage
		switch tx.Get(usagePrefix+d.Owner, &used); {
		case used.Held > 0:
			return Task{}, errHeld
		case used.Open >= limits.PeerConversations:
			return Task{}, refusal.TooMany.Errorf("this token has %d open tasks, which is the most; cancel some", used.Open)
		case config.Size(used.Bytes) >= limits.PeerStorage:
			return Task{}, refusal.TooLarge.Errorf("this token's tasks have filled their %s", limits.PeerStorage)
		case turnsIn(d.tasksIn(&tx.Snapshot, r.Context)) >= wire.MaxRounds:
			return Task{}, refusal.TooLarge.Errorf("a context has at most %d turns; begin another", wire.MaxRounds)
		}
		if err := t.agents.Afford(&tx.Snapshot, t.account(d)); err != nil {
			return Task{}, refusal.TooMany.Errorf("%s", err)
		}
		r.enlist(tx)
		r.move(tx, Working, Entry{Origin: contract.OriginPeer, MessageID: m.ID, Text: m.Text, Data: m.Data})
		t.begin(tx, *r)
		return r.shown(&tx.Snapshot), nil
	})
}

// refuseMore says why a task takes no other message. One would otherwise answer in the person's place, or change what they are asked about.
func (d desk) refuseMore(s *store.Snapshot, id string) error {
	switch r, err := d.find(s, id); {
	case err != nil:
		return err
	case r.State == Asking:
		return refusal.Conflict.Errorf("that task waits for the agent's person, who must answer first")
	default:
		return refusal.Conflict.Errorf("that task is %s, and takes no message; send one with its context alone", r.State)
	}
}

// enlist has a new task found by its age, its context and its message.
func (r *record) enlist(tx *store.Tx) {
	tx.Append(listStream, []byte(r.ID))
	var ids []string
	tx.Get(r.contextKey(r.Context), &ids)
	tx.Put(r.contextKey(r.Context), append(ids, r.ID))
	if r.Message != "" {
		tx.Put(r.messageKey(), r.ID)
	}
}

// tasksIn gives the stored tasks of a context, oldest first.
func (d desk) tasksIn(s *store.Snapshot, contextID string) (all []record) {
	var ids []string
	s.Get(d.contextKey(contextID), &ids)
	for _, id := range ids {
		if sibling := (record{}); s.Get(recordPrefix+id, &sibling) {
			all = append(all, sibling)
		}
	}
	return all
}

func turnsIn(tasks []record) (turns int) {
	for _, r := range tasks {
		turns += r.Turns
	}
	return turns
}

func (t *Tasks) account(d desk) agent.Account {
	return t.agents.PeerAccount("a2a/"+d.Owner, "the tasks of "+d.Caller)
}

// Cancel ends a task, and stops its turn.
func (t *Tasks) Cancel(who auth.Caller, name, id string) (Task, error) {
	d, err := t.deskOf(who, name)
	if err != nil {
		return Task{}, err
	}
	return store.Write(t.store, func(tx *store.Tx) (Task, error) {
		r, err := d.find(&tx.Snapshot, id)
		switch {
		case err != nil:
			return Task{}, err
		case Final(r.State):
			return Task{}, refusal.Conflict.Errorf("that task is %s already", r.State)
		case r.Held:
			return Task{}, errHeld
		}
		t.cancel(tx, r)
		return r.shown(&tx.Snapshot), nil
	})
}

func (t *Tasks) cancel(tx *store.Tx, r *record) {
	r.move(tx, Cancelled, Entry{})
	tx.Then(func() {
		if cancel, working := t.turns.Load(r.ID); working {
			(*cancel.(*context.CancelFunc))()
		}
	})
}

// abandon cancels the open tasks of a revoked token, whose answers nobody could read.
func (t *Tasks) abandon(revoked auth.Token) error {
	open, err := store.Read(t.store, func(s *store.Snapshot) ([]string, error) { return openOf(s, revoked.ID), nil })
	for _, id := range open {
		err = cmp.Or(err, t.store.Update(func(tx *store.Tx) error {
			if r := new(record); tx.Get(recordPrefix+id, r) && !Final(r.State) {
				t.cancel(tx, r)
			}
			return nil
		}))
	}
	return err
}

// decide is the approval.Decider of an agent's handoff in a task.
func (t *Tasks) decide(_ context.Context, who auth.Caller, q approval.Approval, yes bool, answer approval.Answer) error {
	if limit := t.agents.Config.Now().Limits.Message; config.Size(len(answer.Note)) > limit {
		return refusal.TooLarge.Errorf("the note is over %s", limit)
	}
	return t.store.Update(func(tx *store.Tx) error {
		var r record
		if tx.Get(recordPrefix+q.Subject, &r); r.Question != q.ID {
			return approval.ErrAnswered
		} else if who.Audit(tx, map[bool]string{true: "resume", false: "terminate"}[yes], "task "+r.ID+" of "+r.Caller); !yes {
			r.move(tx, Failed, Entry{Task: Task{Why: "The agent's person has declined to go on."}})
			return nil
		}
		r.move(tx, Working, Entry{Origin: contract.OriginPerson, Text: cmp.Or(strings.TrimSpace(answer.Note), "Go on.")})
		t.begin(tx, r)
		return nil
	})
}
