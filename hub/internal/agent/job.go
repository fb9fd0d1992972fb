package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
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

// Start journals a run, which begins once the transaction has committed.
func (r *Runner) Start(tx *store.Tx, request Request) Run {
	record := newRun(request.Agent, "a chat")
	if record.Thread = request.Thread; request.Step != nil {
		record.Origin = request.Step.Origin
	}
	record.begin(tx, request)
	tx.Then(func() { r.launch(record, request, false) })
	return record
}

// launch does nothing in a hub that is stopping. The next start takes the run up.
func (r *Runner) launch(record Run, request Request, begun bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return
	}
	current := r.enter(context.Background(), record, Account{})
	if current.step = request.Step; current.step != nil {
		step := request.Step
		if current.ctx = capability.WithCause(current.ctx, step.Cause); step.FromPeer {
			current.account = r.WorkflowAccount(step.Workflow)
		}
	}
	r.jobs.Go(func() {
		defer current.leave()
		if err := current.work(request, begun); refusal.CodeOf(err) == refusal.DiskFull {
			time.AfterFunc(2*time.Second, func() { r.launch(record, request, true) })
		} else if err != nil && !errors.Is(err, tool.ErrSuspended) {
			r.Log.Error("a run cannot be ended, and is taken up again at the next start", "run", record.ID, "error", err)
		}
	})
}

// work does a job and ends its run, unless it gives an error.
func (r *run) work(request Request, begun bool) error {
	if begun {
		if err := r.runner.Store.View(func(s *store.Snapshot) error { r.takeUp(store.Decode[Step](s, r.Stream())); return nil }); err != nil {
			return err
		}
	}
	result := Result{Request: request}
	err := r.perform(func() error {
		agent, err := r.awaitAgent(request.Agent)
		if err != nil {
			return err
		}
		top := r.topTurn(agent, request)
		top.voice = r.draft
		history, err := r.history(request.Thread)
		if err == nil {
			result.Answer, result.Messages, err = top.answer(history, request.message(agent))
		}
		if err == nil && request.Step != nil && result.Messages[len(result.Messages)-1].CutOff { // A person sees that, and a later step would not.
			err = errors.New("the answer of " + agent.Name + " was cut off; ask for less, or raise its model's max_tokens")
		}
		result.Swayed = agent.Plugin != "" || len(request.quotes()) > 0 || r.hasLookedOut()
		return err
	})
	if errors.Is(err, tool.ErrSuspended) {
		return err
	}
	result.Run, result.Tainted, result.Origin, result.Given = r.now(), r.Tainted() || request.Tainted, r.origin(), r.given
	if result.finish(err, false); err != nil {
		result.Writes = r.writes("")
	}
	var endTurn func(*store.Tx)
	if request.Step == nil {
		endTurn = r.runner.Threads.End(result)
	}
	return r.runner.Store.Update(func(tx *store.Tx) error {
		if begun { // The agent may have changed, and so never have come back to a question.
			withdrawQuestions(tx, r.id)
		}
		result.end(tx, &result.Answer)
		r.runner.tally.end(tx, result.State)
		if request.Step != nil {
			return r.runner.EndStep(tx, result)
		}
		endTurn(tx)
		return nil
	})
}

// hasLookedOut reports whether a run has called a tool, or been given a peer's text or an untrusted memory.
func (r *run) hasLookedOut() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record.ToolCalls > 0 || r.Tainted() || slices.ContainsFunc(r.given, func(m Recalled) bool { return !Trusted(m.Origin) })
}

func (r *run) history(thread string) (history History, err error) {
	if thread == "" {
		return history, nil
	}
	history, err = r.runner.Threads.History(r.ctx, thread)
	if r.read(history.Origin); err == nil && history.Folded > 0 {
		err = r.note(Step{Record: tool.Record{Type: StepSummarized}, Turns: history.Folded}, nil)
	}
	return history, suspension(err)
}

// awaitAgent waits for a person to mend a faulty file, which a hub that has restarted has no last good version of.
func (r *run) awaitAgent(name string) (*config.Agent, error) {
	for {
		files := r.runner.Config.Now()
		agent, err := Find(files, name)
		if refusal.CodeOf(err) != refusal.Invalid || r.ctx.Err() != nil {
			return agent, err
		}
		done := r.Wait()
		select {
		case <-files.Replaced():
		case <-r.ctx.Done():
		}
		done()
	}
}

func withdrawQuestions(tx *store.Tx, id string) {
	for _, step := range store.Decode[tool.Record](&tx.Snapshot, Stream(id)) {
		if step.Type == tool.TypeQuestion {
			approval.Withdraw(tx, step.Approval)
		}
	}
}

// Recover takes up the runs that a restart cut short. One that a caller waited for ends, as the caller starts another.
func (r *Runner) Recover() error {
	ids, err := r.Store.Names(runningPrefix)
	for chunk := range slices.Chunk(ids, 100) {
		err = errors.Join(err, r.Store.Update(func(tx *store.Tx) error {
			for _, id := range chunk {
				if _, live := r.live.Load(id); live { // A workflow has started it since the hub did.
					continue
				}
				var record Run
				var request Request
				tx.Get(runPrefix+id, &record)
				if !tx.Get(runningPrefix+id, &request) {
					continue
				} else if request.Agent != "" {
					tx.Then(func() { r.launch(record, request, true) })
					continue
				}
				record.abandon(tx)
			}
			return nil
		}))
	}
	return err
}

func (record Run) abandon(tx *store.Tx) {
	withdrawQuestions(tx, record.ID)
	record.finish(tool.ErrSuspended, true)
	record.end(tx, nil)
}

// AbandonIfWriting ends a run that a restart has cut off in a write, and tells of its writes. It comes before Recover.
func AbandonIfWriting(tx *store.Tx, id string) (writes string, abandoned bool) {
	var record Run
	if writes, abandoned = writesOf(&tx.Snapshot, id, ""); abandoned && tx.Get(runPrefix+id, &record) {
		record.abandon(tx)
	}
	return writes, abandoned
}

// Close suspends the runs that Start began, and waits for them.
func (r *Runner) Close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	for _, current := range r.live.Range {
		current.(*run).stop(tool.ErrSuspended)
	}
	r.jobs.Wait()
}
