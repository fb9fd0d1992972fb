package workflow

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

// The kinds of timer. A task's is followed by its id.
const (
	timeoutTimer = "step-timeout"
	retryTimer   = "step-retry"
	// goOnTimer launches what did not fit in a transaction. It is followed by the execution's id.
	goOnTimer = "execution-go-on"
	// haltTimer stops a run or a conversation that no step wants any more. As a timer, it outlives a crash.
	haltTimer = "step-halt"
)

// idOf names one try of a task.
func (x *execution) idOf(t *task) string { return x.ID + "/" + strconv.Itoa(t.number) }

// onTask changes an execution for one try of a task, unless that is over.
func (w *Workflows) onTask(tx *store.Tx, id string, do func(*execution, *task) error) error {
	of, digits, _ := strings.Cut(id, "/")
	number, _ := strconv.Atoi(digits)
	if w.busy[of] == nil && !tx.Has(executionPrefix+of) { // It is past retention, and its conversation has ended only now.
		return nil
	}
	return w.change(tx, of, func(x *execution) error {
		if t := x.live[number]; t != nil {
			return do(x, t)
		}
		return nil
	})
}

// launch sets a task going.
func (w *Workflows) launch(x *execution, t *task) {
	step := x.plan.Steps[t.step]
	rendered, err := step.Work.Render(x.scope(t.step, t))
	if err == nil {
		err = map[string]func(*Workflows, *execution, *task, map[string]any) error{
			plan.Agent: (*Workflows).startRun, plan.Tool: (*Workflows).startCall, plan.Conversation: (*Workflows).startTalk, plan.Approval: (*Workflows).askApproval,
		}[step.Kind](w, x, t, rendered.(map[string]any))
	}
	if err != nil {
		w.finish(x, t, nil, errFinal{err})
	} else if step.Timeout > 0 {
		w.timers.Set(x.tx, timeoutTimer+"/"+x.idOf(t), x.now.Add(time.Duration(step.Timeout)))
	}
}

// finish ends a try. The wait before another doubles from a second, up to a minute.
func (w *Workflows) finish(x *execution, t *task, value json.RawMessage, err error) {
	if step := x.plan.Steps[t.step]; err == nil {
		if excess := checkValue(value, x.steps[t.step].size); excess != nil {
			err = errFinal{fmt.Errorf("its output %w", excess)}
		} else if miss := step.Shape.Check(value); miss != nil { // It fails the task and not just its step, so that a person's retry does the work again.
			err = errFinal{fmt.Errorf("its output misses the schema of %s: %w", step.Output, miss)}
		}
	}
	if x.finish(t, value, err) {
		w.timers.Set(x.tx, retryTimer+"/"+x.idOf(t), x.now.Add(min(time.Second<<(t.failures-1), time.Minute)))
	}
}

// release frees what a task held while it was live.
func (w *Workflows) release(x *execution, t task) {
	step, id := x.plan.Steps[t.step], x.idOf(&t)
	if t.question != "" {
		approval.Withdraw(x.tx, t.question)
	}
	if t.state == delayed {
		schedule.Cancel(x.tx, retryTimer+"/"+id)
	} else if step.Timeout > 0 {
		schedule.Cancel(x.tx, timeoutTimer+"/"+id)
	}
	w.interrupt(x, &t)
}

// interrupt stops whatever is still working on a task.
func (w *Workflows) interrupt(x *execution, t *task) {
	if t.ref != "" {
		w.timers.Set(x.tx, haltTimer+"/"+x.plan.Steps[t.step].Kind+"/"+t.ref, x.now)
	}
	if cancel, calling := w.calls.Load(x.idOf(t)); calling {
		x.tx.Then(cancel.(context.CancelFunc))
	}
}

func (w *Workflows) halt(ctx context.Context, timer schedule.Timer) (err error) {
	if kind, id, _ := strings.Cut(strings.TrimPrefix(timer.Name, haltTimer+"/"), "/"); kind == plan.Agent {
		_, err = w.agents.Cancel(ctx, auth.Owner, id)
	} else {
		_, err = w.conversations.Terminate(auth.Owner, id, "")
	}
	if code := refusal.CodeOf(err); err != nil && code != refusal.Conflict && code != refusal.NotFound { // Otherwise it has ended, or never began.
		return err
	}
	return w.store.Update(func(tx *store.Tx) error { schedule.Take(tx, timer); return nil })
}

// onTimer changes an execution for a task's timer.
func (w *Workflows) onTimer(timer schedule.Timer, do func(*execution, *task)) error {
	_, id, _ := strings.Cut(timer.Name, "/")
	return w.store.Update(func(tx *store.Tx) error {
		if !schedule.Take(tx, timer) {
			return nil
		}
		return w.onTask(tx, id, func(x *execution, t *task) error { do(x, t); return nil })
	})
}

// timeOut lets an agent's run end its own task, since only the run knows whether it has written, or read a peer's text.
func (w *Workflows) timeOut(ctx context.Context, timer schedule.Timer) error {
	var run string
	var late error
	err := w.store.Update(func(tx *store.Tx) error {
		return w.onTask(tx, strings.TrimPrefix(timer.Name, timeoutTimer+"/"), func(x *execution, t *task) error {
			step := x.plan.Steps[t.step]
			if late = fmt.Errorf("it was stopped at its timeout of %s", time.Duration(step.Timeout)); step.Kind == plan.Agent {
				run = t.ref
			}
			return nil
		})
	})
	if err != nil {
		return err
	} else if w.agents.Stop(ctx, run, late); ctx.Err() != nil {
		return ctx.Err()
	}
	return w.onTimer(timer, func(x *execution, t *task) {
		if w.interrupt(x, t); t.writing {
			w.doubt(x, t, late.Error())
		} else {
			w.finish(x, t, nil, late)
		}
	})
}

func (w *Workflows) tryAgain(_ context.Context, timer schedule.Timer) error {
	return w.onTimer(timer, func(x *execution, t *task) { x.shift(t, Pending, nil) })
}

func (w *Workflows) goOn(_ context.Context, timer schedule.Timer) error {
	return w.store.Update(func(tx *store.Tx) error {
		schedule.Take(tx, timer)
		return w.change(tx, strings.TrimPrefix(timer.Name, goOnTimer+"/"), func(*execution) error { return nil })
	})
}

// recover takes up the tasks that were running when the hub stopped. An agent's run does that by itself, unless it was writing.
func (w *Workflows) recover(x *execution) error {
	for _, t := range x.tasks() {
		switch kind := x.plan.Steps[t.step].Kind; {
		case t.state != Running:
		case kind == plan.Agent:
			if writes, abandoned := agent.AbandonIfWriting(x.tx, t.ref); abandoned {
				w.doubt(x, t, "the hub stopped."+writes)
			}
		case t.writing:
			w.doubt(x, t, "the hub stopped")
		case kind == plan.Tool:
			x.shift(t, Pending, nil)
		default:
			w.launch(x, t)
		}
	}
	return nil
}
