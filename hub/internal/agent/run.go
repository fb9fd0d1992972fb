package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// run is a Run while it lasts: a tree of turns with one budget, and one stream in
// the journal. Whatever stops it cancels ctx, with the reason as the cause.
type run struct {
	runner  *Runner
	id      string
	limits  config.Limits
	account Account
	step    *StepOf // nil outside a workflow
	past    past
	access  access
	// readOnly says that no turn has a tool that writes.
	readOnly          bool
	tainted, readTool atomic.Bool
	// recalled has, by key, the results that the journal does not keep.
	recalled sync.Map

	ctx  context.Context
	stop context.CancelCauseFunc
	left chan struct{} // closed when it is no longer live

	mu     sync.Mutex
	record Run
	given  []Recalled // to its turns
	clock
}

var errCancelled = errors.New("the run was cancelled")

// enter makes a run live, until its leave.
func (r *Runner) enter(ctx context.Context, record Run, account Account) *run {
	current := &run{runner: r, id: record.ID, limits: r.Config.Now().Limits, account: account, record: record, left: make(chan struct{})}
	current.ctx, current.stop = context.WithCancelCause(ctx)
	current.ctx = capability.WithAsker(current.ctx, current.askForPlugin)
	current.start(time.Duration(current.limits.RunTime), func() { current.stop(overBudget(current.limits.RunTime, "", "run_time")) })
	r.live.Store(record.ID, current)
	return current
}

func (r *run) leave() {
	r.timer.Stop()
	r.stop(nil)
	r.runner.live.CompareAndDelete(r.id, r)
	close(r.left)
}

// perform does the work, and gives the reason for which the run stopped in place of what came of that.
func (r *run) perform(work func() error) error {
	room := r.runner.Store.Room() // On a full disk, a person's pause cannot be stored.
	defer context.AfterFunc(room, func() { r.stop(suspension(context.Cause(room))) })()
	if err := work(); r.ctx.Err() == nil {
		return err
	}
	return context.Cause(r.ctx)
}

// suspension marks a failure of the store as one that may pass.
func suspension(err error) error {
	if refusal.CodeOf(err) == refusal.DiskFull {
		return fmt.Errorf("%w: %w", tool.ErrSuspended, err)
	}
	return err
}

// execute journals a run that its caller waits for, and starts again itself after a crash. It gives the run's id.
func (r *Runner) execute(ctx context.Context, agent string, origin Origin, work func(*run) (*Answer, error)) (string, error) {
	current := r.enter(ctx, newRun(agent, origin.What), origin.Account)
	defer current.leave()
	if err := r.Store.Update(func(tx *store.Tx) error { current.record.begin(tx, Request{}); return nil }); err != nil {
		return "", err
	}
	var answer *Answer
	err := current.perform(func() (err error) {
		answer, err = work(current)
		return err
	})
	record := current.now()
	record.finish(err, ctx.Err() != nil)
	return record.ID, errors.Join(err, r.Store.Update(func(tx *store.Tx) error {
		record.end(tx, answer)
		r.tally.end(tx, record.State)
		return nil
	}))
}

func (r *run) now() Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	record := r.record
	if r.waits() {
		record.State = Waiting
	}
	return record
}

func overBudget(limit any, unit, setting string) error {
	return fmt.Errorf("the run used up its budget of %v%s (limits.%s)", limit, unit, setting)
}

// charge counts one call against a limit, and stops the run if that is one too many.
func (r *run) charge(count *int, limit int, unit, setting string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.ctx.Err() != nil:
	case *count >= limit:
		r.stop(overBudget(limit, unit, setting))
	case r.record.Tokens >= r.limits.Tokens:
		r.stop(overBudget(r.limits.Tokens, " tokens", "tokens"))
	default:
		*count++
	}
	return context.Cause(r.ctx)
}

// The rest make a run a tool.Run.

func (r *run) Stream() string                         { return Stream(r.id) }
func (r *run) Past(key string) map[string]tool.Record { return r.past.calls[key] }
func (r *run) BeforeWrite() error                     { return nil } // Commit has synced.
func (r *run) Taint()                                 { r.tainted.Store(true) }
func (r *run) Tainted() bool                          { return r.tainted.Load() }

func (r *run) Charge() error {
	return r.charge(&r.record.ToolCalls, r.limits.ToolCalls, " tool calls", "tool_calls")
}

// Commit stops the run if it fails: what is not journalled must lead to nothing more.
func (r *run) Commit(apply func(*store.Tx) error) error {
	err := r.runner.Store.Update(apply)
	if err != nil {
		r.stop(suspension(err))
	}
	return err
}
