package task

import (
	"cmp"
	"context"
	"encoding/json"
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

// Message is a caller's. With a Task it goes on with that, and otherwise it begins one, in a Context or in a new one.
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

// Send has an agent begin its turn, which goes on whether or not the caller waits.
func (t *Tasks) Send(who auth.Caller, name string, m Message) (Task, error) {
	d, err := t.deskOf(who, name)
	limits := t.agents.Config.Now().Limits
	if err = cmp.Or(err, m.check(limits.Message)); err != nil {
		return Task{}, err
	}
	return store.Write(t.store, func(tx *store.Tx) (Task, error) {
		r, err := d.take(tx, m)
		if err != nil {
			return Task{}, err
		}
		var used usage
		switch tx.Get(usagePrefix+d.Owner, &used); {
		case used.Held > 0:
			return Task{}, errHeld
		case r.State == "" && used.Open >= limits.PeerConversations:
			return Task{}, refusal.TooMany.Errorf("this token has %d open tasks, which is the most; cancel some", used.Open)
		case config.Size(used.Bytes) >= limits.PeerStorage:
			return Task{}, refusal.TooLarge.Errorf("this token's tasks have filled their %s", limits.PeerStorage)
		case turnsIn(r.siblings(&tx.Snapshot)) >= wire.MaxRounds:
			return Task{}, refusal.TooLarge.Errorf("a context has at most %d turns; begin another", wire.MaxRounds)
		}
		if err := t.agents.Afford(&tx.Snapshot, t.account(d)); err != nil {
			return Task{}, refusal.TooMany.Errorf("%s", err)
		}
		r.move(tx, Working, Entry{Origin: contract.OriginPeer, MessageID: m.ID, Text: m.Text, Data: m.Data})
		t.begin(tx, *r)
		return r.shown(&tx.Snapshot), nil
	})
}

// take gives the task that a message is for.
func (d desk) take(tx *store.Tx, m Message) (*record, error) {
	if m.Task != "" {
		r, err := d.find(&tx.Snapshot, m.Task)
		if err == nil && r.State != Asking {
			err = refusal.Conflict.Errorf("that task is %s, and takes no message; send one with its context alone", r.State)
		} else if err == nil && cmp.Or(m.Context, r.Context) != r.Context {
			err = refusal.Invalid.Errorf("that task is in another context")
		}
		return r, err
	}
	r := &record{Task: Task{ID: store.NewID(), Context: cmp.Or(m.Context, store.NewID())}, desk: d}
	r.Seq = tx.Append(listStream, []byte(r.ID)).Seq
	tx.Put(r.ownedKey(), r.ID)
	var ids []string
	tx.Get(d.contextKey(r.Context), &ids)
	tx.Put(d.contextKey(r.Context), append(ids, r.ID))
	return r, nil
}

// siblings gives the stored tasks of its context, oldest first.
func (r *record) siblings(s *store.Snapshot) (all []record) {
	var ids []string
	s.Get(r.contextKey(r.Context), &ids)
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
	open, err := store.Read(t.store, func(s *store.Snapshot) (open []string, _ error) {
		for r := range owned(s, revoked.ID+"/") {
			if !Final(r.State) {
				open = append(open, r.ID)
			}
		}
		return open, nil
	})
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
			return refusal.Conflict.Errorf("that question has just been answered or withdrawn")
		} else if who.Audit(tx, map[bool]string{true: "resume", false: "terminate"}[yes], "task "+r.ID+" of "+r.Caller); !yes {
			r.move(tx, Failed, Entry{Task: Task{Why: "The agent's person has declined to go on."}})
			return nil
		}
		r.move(tx, Working, Entry{Origin: contract.OriginPerson, Text: cmp.Or(strings.TrimSpace(answer.Note), "Go on.")})
		t.begin(tx, r)
		return nil
	})
}
