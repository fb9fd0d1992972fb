package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// passage is a call on its way through the gate.
type passage struct {
	*Gate
	*Caller
	call Call
	past map[string]Record
}

// Call takes a call through the gate: budget, whitelist, schema, approval,
// deadline, size cap and journal. One that has a result from before a restart gives that, or recalls anew.
func (g *Gate) Call(ctx context.Context, caller *Caller, call Call) ([]byte, error) {
	p := passage{g, caller, call, caller.Run.Past(call.Key)}
	before, done := p.past[TypeResult]
	if done && before.Error != "" {
		return nil, errors.New(before.Error)
	} else if done && !Recalls(call.Name) {
		return []byte(before.Output), nil
	}
	if result, done := p.past[Inherited]; done {
		return []byte(result.Output), p.journal(result)
	}
	tool, err := p.admit(ctx)
	var output []byte
	use := &Use{Key: call.Key, Agent: caller.Agent, Space: caller.Space, Step: caller.Step, Tainted: caller.Run.Tainted()}
	if err == nil {
		output, err = p.run(context.WithValue(ctx, useKey{}, use), tool)
	}
	if err != nil && errors.Is(context.Cause(ctx), ErrSuspended) {
		return nil, ErrSuspended
	} else if done {
		return output, err
	}
	result := Record{Type: TypeResult, Output: string(output), FromPeer: err == nil && use.FromPeer}
	if err != nil {
		result.Error = cmp.Or(err.Error(), "it failed")
	} else if result.FromPeer {
		caller.Run.Taint()
	}
	if err == nil && Recalls(call.Name) {
		result.Output = notKept
	}
	return output, errors.Join(err, p.journal(result))
}

// notKept stands in the journal for what a tool has recalled.
const notKept = `"[what memory gave is not kept]"`

// admit says no more of a tool off the whitelist than of one that does not exist.
func (p passage) admit(ctx context.Context) (*entry, error) {
	if len(p.past) == 0 { // Refused calls count too, or a caller could make them without end.
		if err := p.Run.Charge(); err != nil {
			return nil, err
		}
	}
	tool, name := p.find(ctx, p.Caller, p.call.Name), p.call.Name
	if begun, ok := p.past[TypeCall]; ok && (tool == nil || !tool.ReadOnly || begun.Digest != "") {
		return nil, fmt.Errorf("the run was cut short while %s was running, so its result is unknown: it may or may not have taken effect", name)
	}
	switch most := p.config.Now().Limits.ToolData; {
	case tool == nil:
		var names []string
		for _, allowed := range p.Offer(ctx, p.Caller) {
			names = append(names, allowed.Name)
		}
		return nil, refusal.NotFound.Errorf("no tool %.80q is on the whitelist%s", name, refusal.Hint(name, slices.Values(names)))
	case tool.Held != "":
		return nil, refusal.Conflict.Errorf("%s is held: %s", name, tool.Held)
	case len(p.call.Arguments) > int(most):
		return nil, refusal.TooLarge.Errorf("the arguments of %s are over %s (limits.tool_data)", name, most)
	}
	schema, err := tool.schema()
	if err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", name, err)
	}
	if _, err := schema.Check([]byte(p.call.Arguments)); err != nil {
		return nil, refusal.Invalid.Errorf("bad arguments for %s: %v", name, err)
	}
	return p.approve(ctx, tool)
}

func (p passage) run(ctx context.Context, tool *entry) ([]byte, error) {
	if tool.Prepare != nil {
		if err := tool.Prepare(ctx); err != nil {
			return nil, err
		}
	}
	if _, begun := p.past[TypeCall]; !begun {
		intent := Record{Type: TypeCall, Arguments: p.call.Arguments}
		if !tool.ReadOnly { // It is then never repeated, whatever the tool has since become.
			intent.Digest = tool.Digest()
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err := p.journal(intent); err != nil {
			return nil, err
		}
	}
	if !tool.ReadOnly {
		if err := p.Run.BeforeWrite(); err != nil {
			return nil, err
		}
	}
	limits := p.config.Now().Limits
	if !tool.Untimed {
		var cancel context.CancelFunc
		ctx, cancel = Deadline(ctx, tool.Name, limits)
		defer cancel()
	}
	output, err := tool.Run(ctx, []byte(p.call.Arguments))
	switch {
	case err != nil && ctx.Err() != nil && !tool.ReadOnly:
		return nil, fmt.Errorf("%w; %w", context.Cause(ctx), ErrUnsure)
	case err != nil && ctx.Err() != nil && !tool.Untimed:
		return nil, context.Cause(ctx)
	case errors.As(err, new(LostError)) && !tool.ReadOnly:
		return nil, fmt.Errorf("%w; %w", refusal.Invalid.Errorf("%v", err), ErrUnsure)
	case err != nil:
		return nil, refusal.Invalid.Errorf("%v", err)
	case len(output) > int(limits.ToolData):
		return nil, refusal.TooLarge.Errorf("the result of %s is over %s (limits.tool_data); ask for less", tool.Name, limits.ToolData)
	}
	return output, nil
}

// Use is what a running tool knows of its call.
type Use struct {
	Key, Agent, Space, Step string
	Tainted                 bool
	// FromPeer is for the tool to set, if its output holds a peer's text.
	FromPeer bool
}

type useKey struct{}

// UseOf gives a running tool its Use.
func UseOf(ctx context.Context) *Use { return ctx.Value(useKey{}).(*Use) }

// Deadline bounds one call of a tool, or of anything that gets a tool's time.
func Deadline(ctx context.Context, name string, limits config.Limits) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, time.Duration(limits.ToolTime),
		refusal.TooLarge.Errorf("%s was stopped after %s (limits.tool_time)", name, limits.ToolTime))
}

func (p passage) stamp(record Record) Record {
	record.Time, record.Key, record.Agent = time.Now().UTC(), p.call.Key, p.Agent
	record.CallID, record.Tool = p.call.ID, fmt.Sprintf("%.200s", p.call.Name)
	return record
}

func (p passage) journal(record Record) error {
	body := store.JSON(p.stamp(record))
	return p.Run.Commit(func(tx *store.Tx) error {
		tx.Append(p.Run.Stream(), body)
		if question, asked := p.past[TypeQuestion]; asked { // After a restart it may have been refused before it could wait.
			approval.Withdraw(tx, question.Approval)
		}
		return nil
	})
}
