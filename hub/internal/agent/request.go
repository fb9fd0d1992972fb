package agent

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Request asks an agent for a run that goes on by itself, across restarts too.
type Request struct {
	Agent  string `json:",omitempty"`
	Text   string `json:",omitempty"`
	Thread string `json:",omitempty"`
	// Space, if it is set, is all that the run may read.
	Space string `json:",omitempty"`
	// Tainted says that the thread has read a peer's text.
	Tainted bool `json:",omitempty"`
	// Step is set, in place of Thread, for a step of a workflow.
	Step *StepOf `json:",omitempty"`
	// Lounge says that other agents wrote the text and will read the answer. The run then changes nothing, and recalls only what is published.
	Lounge bool `json:",omitempty"`
	// About, if it is set, is what to recall memories for, in place of the text.
	About string `json:",omitempty"`
}

func (r Request) quotes() Quotes { return cmp.Or(r.Step, &StepOf{}).Quotes }

func (r Request) origin() string {
	switch quoting := len(r.quotes()) > 0; {
	case quoting && r.Tainted:
		return contract.OriginPeer
	case quoting || r.Lounge:
		return contract.OriginAgent
	}
	return contract.OriginPerson
}

// message gives the Request as an agent is to get it. A plugin goes by the origin, and never_send
// must see a text whole before that leaves for an outside agent, so only a model gets labels.
func (r Request) message(to *config.Agent) *contract.Message {
	m := &contract.Message{Origin: r.origin(), Text: r.Text}
	if to.Plugin == "" && to.Outside == nil {
		m.Text = r.quotes().Label(r.Text)
	}
	return m
}

// StepOf is what a workflow's step asks of its run.
type StepOf struct {
	ID, Origin, Workflow string
	// Named are the tools that it may use as usual, even once it has read a peer's text.
	Named []string `json:",omitempty"`
	// Schema is that of its answer, if that has one.
	Schema json.RawMessage `json:",omitempty"`
	// Quotes are the parts of its text that are not the person's.
	Quotes Quotes `json:",omitempty"`
	// Outward says that its answer may be passed to a peer, by its own workflow or by one that this starts.
	Outward bool `json:",omitempty"`
	// Cause is handed on to the events that its plugins publish. With FromPeer, its input may quote a peer.
	capability.Cause
}

// Result is what came of a Request.
type Result struct {
	Run
	Request Request
	Answer  Answer
	// Messages are what the agent is to remember of the run. A model accepts them, however the run ended.
	Messages []model.Message
	// Writes tells, of a run that gave no answer, the calls that may have changed something.
	Writes  string
	Tainted bool
	// Swayed says that the answer may rest on more than the words of the person and their agents.
	Swayed bool
	// Origin is the answer's, and Given the memories that the run has had. Those from before a restart have only their ids.
	Origin string
	Given  []Recalled
}

// History is what a turn is given of its thread.
type History struct {
	Messages []model.Message
	// Runs wrote the Messages, and Origin is that of the last answer.
	Runs   []string
	Origin string
	// Summary stands for what came before them. If it is new, Folded counts the turns that it covers.
	Summary string
	Folded  int
	// About is the Request's.
	About string
}

// Threads keeps what came before a Request, and what comes of it.
type Threads struct {
	History func(ctx context.Context, thread string) (History, error)
	// End gives a part of the transaction that ends the run.
	End func(Result) func(*store.Tx)
}
