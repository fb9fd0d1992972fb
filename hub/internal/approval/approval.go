// Package approval is the one inbox of questions that wait for a person, and
// tells the person of each. Whoever asks a question also acts on its answer.
package approval

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	kind        = "approval"
	openPrefix  = kind + "/" // id → Approval, while it waits
	askedStream = "inbox"    // every id, in order
)

// Kind says what a question is about, and so who acts on the answer.
type Kind string

// The kinds.
const (
	Invitation Kind = "invitation"
	Handoff    Kind = "handoff"
	Outcome    Kind = "outcome"
	Rejection  Kind = "rejection"
	Pairing    Kind = "pairing"
	Share      Kind = "share"
	ToolCall   Kind = "tool_call"
	// Step is a workflow's approval step, and CutOff one whose write may or may not have happened.
	Step   Kind = "step"
	CutOff Kind = "cut_off"
	// ToolChange is an MCP server's tool whose definition is no longer the one that was first seen.
	ToolChange Kind = "tool_change"
	// HeldBack is an invitation by a program with a token, which the guard has stopped.
	HeldBack Kind = "held_back"
	// Reminder is an agent's note that has fallen due.
	Reminder Kind = "reminder"
	// Fork tells of conversations and shares whose history differs from the peer's, after a restore.
	Fork Kind = "fork"
	// Task is a handoff in what an outsider has asked over A2A.
	Task Kind = "task"
)

// Approval is a question that waits for a person.
type Approval struct {
	ID           string    `json:"id"`
	Seq          uint64    `json:"seq" doc:"Counts the questions that this hub has asked"`
	Kind         Kind      `json:"kind" enum:"invitation,handoff,outcome,rejection,pairing,share,step,cut_off,tool_call,tool_change,held_back,reminder,fork,task"`
	Title        string    `json:"title" doc:"The hub's own words, and names"`
	Detail       string    `json:"detail" doc:"May be a peer's or a model's text. For a tool call, its exact arguments"`
	Conversation string    `json:"conversation,omitempty"`
	Execution    string    `json:"execution,omitempty"`
	Subject      string    `json:"subject,omitempty" doc:"An outcome's or a tool's digest, a share's or a note's id, or the address of the hub that asks to pair"`
	Agent        string    `json:"agent,omitempty"`
	Tool         string    `json:"tool,omitempty"`
	Stream       string    `json:"stream,omitempty" doc:"Where a tool call is journalled: run/ID"`
	Key          string    `json:"key,omitempty" doc:"Its place in that run"`
	Created      time.Time `json:"created"`
	Expires      time.Time `json:"expires,omitzero"`
}

// Answer is what a person adds to a yes or a no.
type Answer struct {
	Agent   string `json:"agent,omitempty" doc:"For an invitation: the agent that speaks"`
	Note    string `json:"note,omitempty" doc:"For a handoff: a private note for the agent. For a workflow's step: the comment of a yes"`
	Code    string `json:"code,omitempty" doc:"For a pairing: the code on the other screen"`
	Space   string `json:"space,omitempty" doc:"For a shared project: the space that it goes into"`
	Comment string `json:"comment,omitempty" doc:"For a no: what the peer or the model is told"`
	Done    bool   `json:"done,omitempty" doc:"For a step that was cut off: it did take effect, so go on without running it again"`
	Always  bool   `json:"always,omitempty" doc:"For a tool call: approve this tool for this agent from now on"`
}

// Decider acts on an answer, and withdraws the question in doing so.
type Decider func(ctx context.Context, who auth.Caller, question Approval, yes bool, answer Answer) error

// ErrAnswered is what a Decider says when its question has gone since it was read.
var ErrAnswered = refusal.Conflict.Errorf("that question has just been answered or withdrawn")

// Inbox holds the questions.
type Inbox struct {
	store    *store.Store
	deciders map[Kind]Decider
}

// NewInbox makes an Inbox with no Deciders.
func NewInbox(s *store.Store) *Inbox { return &Inbox{store: s, deciders: map[Kind]Decider{}} }

// Own says who acts on the answers of some kinds. It is called before the hub starts.
func (i *Inbox) Own(decide Decider, kinds ...Kind) {
	for _, k := range kinds {
		i.deciders[k] = decide
	}
}

// Dismiss is the Decider of what only tells the person something. Either answer takes it out of the inbox.
func (i *Inbox) Dismiss(_ context.Context, _ auth.Caller, notice Approval, _ bool, _ Answer) error {
	return i.store.Update(func(tx *store.Tx) error { Withdraw(tx, notice.ID); return nil })
}

// Ask puts a question in the inbox, in the transaction that raises it, and gives its id.
func Ask(tx *store.Tx, question Approval) string {
	question.ID, question.Created = store.NewID(), time.Now().UTC()
	question.Seq = tx.Append(askedStream, []byte(question.ID)).Seq
	tx.Put(openPrefix+question.ID, question)
	return question.ID
}

// Withdraw takes a question out of the inbox.
func Withdraw(tx *store.Tx, id string) { tx.Delete(openPrefix + id) }

// Retention deletes the old ids of questions that no longer wait, which is all that is left of those. No channel tells of them.
var Retention = retention.Rule{Stream: askedStream, Period: retention.Logs, Expire: func(tx *store.Tx, id string, _ time.Time) bool {
	return !tx.Has(openPrefix + id)
}}

// Waiting counts the questions.
func Waiting(s *store.Snapshot) (count int) {
	for _, id := range s.Names(openPrefix) {
		if _, waits := Find(s, id); waits {
			count++
		}
	}
	return count
}

// Find gives a question, if it still waits.
func Find(s *store.Snapshot, id string) (question Approval, waits bool) {
	waits = s.Get(openPrefix+id, &question)
	return question, waits && (question.Expires.IsZero() || time.Now().Before(question.Expires))
}

func (i *Inbox) waiting(ids ...string) (questions []Approval, err error) {
	questions = []Approval{}
	err = i.store.View(func(s *store.Snapshot) error {
		for _, id := range ids {
			if question, waits := Find(s, id); waits {
				questions = append(questions, question)
			}
		}
		return nil
	})
	return questions, err
}

// List gives a page of the questions that wait, newest first.
func (i *Inbox) List(who auth.Caller, page store.Page) (questions []Approval, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	ids, namesErr := i.store.Names(openPrefix)
	questions, err = i.waiting(ids...)
	questions = slices.DeleteFunc(questions, func(q Approval) bool { return page.Cursor != 0 && q.Seq > page.Cursor })
	slices.SortFunc(questions, func(a, b Approval) int { return cmp.Compare(b.Seq, a.Seq) })
	if len(questions) > page.Limit {
		questions, next = questions[:page.Limit], questions[page.Limit].Seq
	}
	return questions, next, cmp.Or(namesErr, err)
}

// Show gives the question whose id starts as typed.
func (i *Inbox) Show(who auth.Caller, typed string) (Approval, error) {
	id, err := i.store.Resolve(kind, typed, "hubbub approval list")
	if err = cmp.Or(who.May(auth.Read), err); err != nil {
		return Approval{}, err
	}
	found, err := i.waiting(id)
	if len(found) == 0 {
		return Approval{}, cmp.Or(err, refusal.NotFound.Errorf("that question has expired"))
	}
	return found[0], nil
}

// Decide answers the question whose id starts as typed.
func (i *Inbox) Decide(ctx context.Context, who auth.Caller, typed string, yes bool, answer Answer) (Approval, error) {
	question, err := i.Show(who, typed)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Approval{}, err
	}
	return question, i.deciders[question.Kind](ctx, who, question, yes, answer)
}
