package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

// begin has the turn start once the transaction has committed.
func (t *Tasks) begin(tx *store.Tx, r record) {
	tx.Then(func() {
		ctx, cancel := context.WithCancel(t.work.Context())
		t.turns.Store(r.ID, &cancel)
		t.work.Go(func(life context.Context) {
			defer cancel()
			defer t.turns.CompareAndDelete(r.ID, &cancel)
			answer, failure := t.speak(ctx, r)
			if isHeld(failure) {
				t.log.Warn("the guard has held back a task's reply", "task", r.ID, "caller", r.Caller, "run", answer.Run, "reason", failure)
			} else if failure != nil && ctx.Err() == nil {
				t.log.Warn("a task has failed", "task", r.ID, "caller", r.Caller, "run", answer.Run, "error", failure)
			}
			if life.Err() == nil { // If the hub stops first, its next start ends the task.
				background.Persist(life, t.log, "a task cannot end yet", func() error {
					return t.store.Update(func(tx *store.Tx) error { return end(tx, r.ID, answer, failure) })
				})
			}
		})
	})
}

func (t *Tasks) speak(ctx context.Context, r record) (agent.Answer, error) {
	turn := agent.Turn{
		Agent: r.Agent, Origin: agent.Origin{What: "task " + r.ID + " of " + r.Caller, Account: t.account(r.desk)},
		Opening: agent.Opening{Origin: contract.OriginPeer, From: r.Caller, Topic: "A request"},
		Rounds:  wire.MaxRounds, MaxSize: int(t.agents.Config.Now().Limits.Message),
	}
	err := t.store.View(func(s *store.Snapshot) error {
		siblings := r.tasksIn(s, r.Context)
		turn.Round = min(turnsIn(siblings), turn.Rounds)
		siblings = slices.DeleteFunc(siblings, func(other record) bool { return other.ID == r.ID || other.State == Working })
		for _, one := range append(siblings, r) {
			for _, e := range store.Decode[Entry](s, one.stream()) {
				if e.Origin != "" {
					said := &contract.Message{Origin: e.Origin, From: map[string]string{contract.OriginPeer: r.Caller, contract.OriginSelf: r.Agent}[e.Origin], Type: contract.TypeMessage, Text: e.Text, Data: e.Data}
					turn.History = append(turn.History, agent.Message{Message: said, Run: e.Run})
				}
			}
		}
		return nil
	})
	if err != nil {
		return agent.Answer{}, err
	}
	draft, err := t.store.Draft(r.stream(), uint64(r.Turns))
	if err != nil {
		return agent.Answer{}, err
	}
	defer draft.End()
	turn.Preview = agent.Preview{Say: func(text string) { draft.Write(0, text) }, Think: func(string) {}, Tool: func(string, string) {}}
	return t.agents.SpeakPublicly(ctx, turn)
}

func isHeld(failure error) bool {
	_, held := errors.AsType[*secret.Found](failure)
	return held
}

// end tells the caller neither why a turn has failed or stopped, nor what the agent asks its person.
func end(tx *store.Tx, id string, answer agent.Answer, failure error) error {
	var r record
	said := Entry{Origin: contract.OriginSelf, Text: answer.Text, Data: answer.Data, Run: answer.Run}
	switch tx.Get(recordPrefix+id, &r); {
	case r.State != Working:
	case isHeld(failure):
		r.Held = true
		r.ask(tx, Entry{}, "Its reply was held back, as "+failure.Error()+". "+r.Caller+" can ask nothing more until you answer.")
	case failure != nil:
		r.move(tx, Failed, Entry{Task: Task{Why: "The agent could not answer. Its hub's log says why, under this task's id."}})
	case answer.Type != contract.TypeHandoff:
		r.move(tx, Completed, said)
	default:
		r.ask(tx, said, cmp.Or(answer.Handoff, answer.Text, "How should it go on?"))
	}
	return nil
}

func (r *record) ask(tx *store.Tx, said Entry, question string) {
	said.Why = "The agent waits for its own person."
	r.move(tx, Asking, said)
	r.Question = approval.Ask(tx, approval.Approval{Kind: approval.Task, Title: r.Agent + " needs you, in a task of " + r.Caller, Detail: question, Subject: r.ID, Agent: r.Agent})
	tx.Put(recordPrefix+r.ID, r)
}

// Recover fails the turns that a stop has cut short. Their callers have been cut off too, and can ask again.
func (t *Tasks) Recover() error {
	ids, err := t.store.Names(workingPrefix)
	for _, id := range ids {
		err = cmp.Or(err, t.store.Update(func(tx *store.Tx) error {
			var r record
			tx.Get(recordPrefix+id, &r)
			r.move(tx, Failed, Entry{Task: Task{Why: "The hub stopped during the turn."}})
			return nil
		}))
	}
	return err
}
