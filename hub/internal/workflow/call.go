package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// call is a tool step's tool.Run. The gate's records go to the journal with the end of the step,
// so that it costs one sync. Only the intent to write is synced before.
type call struct {
	w            *Workflows
	task, stream string
	records      []func(*store.Tx) error
	tainted      bool
}

// startCall needs nobody's approval: a person has named the tool in the workflow.
func (w *Workflows) startCall(x *execution, t *task, work map[string]any) error {
	arguments, err := words.JSON(work["arguments"])
	if err != nil {
		return err
	}
	c := &call{w: w, task: x.idOf(t), stream: x.calls()}
	asked := tool.Call{Key: strconv.Itoa(t.number), ID: x.plan.Steps[t.step].ID, Name: x.plan.Steps[t.step].Tool, Arguments: string(arguments)}
	cause, origin := x.cause(), agent.Origin{What: kind + " " + x.ID}
	if cause.FromPeer {
		origin.Account = w.agents.WorkflowAccount(x.Workflow)
	}
	x.tx.Then(func() {
		ctx, cancel := context.WithCancel(capability.WithCause(w.agents.LendModel(w.work.Context(), asked.Name, origin), cause))
		w.calls.Store(c.task, cancel)
		w.work.Go(func(context.Context) {
			defer w.calls.Delete(c.task)
			defer cancel()
			c.make(ctx, asked)
		})
	})
	return nil
}

func (c *call) make(ctx context.Context, asked tool.Call) {
	output, err := c.w.agents.Gate.Call(ctx, &tool.Caller{Whitelist: tool.Whitelist{asked.Name}, Step: c.task, Run: c}, asked)
	if errors.Is(err, tool.ErrSuspended) {
		return
	} else if !json.Valid(output) {
		output = store.JSON(string(output))
	}
	background.Persist(c.w.work.Context(), c.w.log, "a workflow cannot end a step yet", func() error {
		return c.save(func(x *execution, t *task) {
			if x.taint(c.tainted); errors.Is(err, tool.ErrUnsure) {
				c.w.doubt(x, t, err.Error())
			} else {
				c.w.finish(x, t, output, err)
			}
		})
	})
}

// save stores the records so far, and changes the task if that is still running.
func (c *call) save(do func(*execution, *task)) error {
	err := c.w.store.Update(func(tx *store.Tx) error {
		for _, record := range c.records {
			if err := record(tx); err != nil {
				return err
			}
		}
		return c.w.onTask(tx, c.task, func(x *execution, t *task) error {
			if t.state == Running {
				do(x, t)
			}
			return nil
		})
	})
	if err == nil {
		c.records = nil
	}
	return err
}

func (c *call) Commit(apply func(*store.Tx) error) error {
	c.records = append(c.records, apply)
	return nil
}

// BeforeWrite also keeps a tool from running for a step that has just been stopped.
func (c *call) BeforeWrite() error {
	wanted := false
	err := c.save(func(x *execution, t *task) { wanted = true; x.note(t, eventWriting, "") })
	if err == nil && !wanted {
		return context.Canceled
	}
	return err
}

func (c *call) Stream() string                   { return c.stream }
func (*call) Charge() error                      { return nil }
func (*call) Past(string) map[string]tool.Record { return nil }
func (*call) Wait() func()                       { return func() {} }
func (c *call) Taint()                           { c.tainted = true }
func (c *call) Tainted() bool                    { return c.tainted }
