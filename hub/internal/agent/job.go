package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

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
