package plugin

import (
	"context"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

// tools gives the plugins' tools, for the gate.
func (h *Host) tools() (tools []tool.Tool) {
	for _, p := range h.Catalog() {
		for _, part := range p.Parts {
			if part.Kind == Tool {
				tools = append(tools, tool.Tool{
					Name: part.Name, Description: part.Description, Schema: part.Schema, ReadOnly: part.ReadOnly, Source: "plugin " + p.Name,
					Network: len(p.Grant.HTTP) > 0 || p.Grant.Unconfined,
					Prepare: func(ctx context.Context) error { return h.Prepare(ctx, Tool, part.Name) },
					Run:     func(ctx context.Context, arguments []byte) ([]byte, error) { return h.runTool(ctx, part, arguments) },
				})
			}
		}
	}
	return tools
}

// runTool holds a tool to the claim that the gate saw, even if an upgrade has come between.
func (h *Host) runTool(ctx context.Context, part Part, arguments []byte) ([]byte, error) {
	result, err := h.call(ctx, part, &contract.Call{Work: &contract.Call_Arguments{Arguments: arguments}}, nil)
	if err == nil && !wire.ValidData(result.GetOutput()) {
		return nil, fmt.Errorf("the output of %s is not %s", part.Name, wire.DataRule)
	}
	return result.GetOutput(), err
}

// Speak has a plugin's agent take a turn.
func (h *Host) Speak(ctx context.Context, agent string, turn *contract.Turn, scope *capability.Scope) (*contract.Message, error) {
	result, err := h.call(ctx, Part{Kind: Agent, Name: agent}, &contract.Call{Work: &contract.Call_Turn{Turn: turn}}, scope)
	if err == nil && result.GetReply() == nil {
		err = refusal.Invalid.Errorf("the plugin agent %s gave no reply", agent)
	}
	return result.GetReply(), err
}

// Summarize calls a plugin's summarizer.
func (h *Host) Summarize(ctx context.Context, summarizer string, transcript *contract.Transcript) (string, error) {
	result, err := h.call(ctx, Part{Kind: Summarizer, Name: summarizer}, &contract.Call{Work: &contract.Call_Summarize{Summarize: transcript}}, nil)
	if most := h.hub.Config.Now().Limits.ToolData; len(result.GetSummary()) > int(most) {
		return "", refusal.TooLarge.Errorf("the summary of %s is over %s (limits.tool_data)", summarizer, most)
	}
	return strings.ToValidUTF8(result.GetSummary(), "\uFFFD"), err
}

// acquire keeps the plugin that supplies a part from being stopped, until its calls.Done.
func (h *Host) acquire(name string) *loaded {
	h.mu.RLock()
	defer h.mu.RUnlock()
	l := h.parts[name]
	if l != nil {
		l.calls.Add(1)
	}
	return l
}

// ready acquires a plugin and prepares it.
func (h *Host) ready(ctx context.Context, kind Kind, name string) (*loaded, error) {
	for {
		if _, err := h.Catalog().Find(kind, name); err != nil {
			return nil, err
		}
		l := h.acquire(name)
		if l == nil {
			continue
		}
		err := l.prepare(ctx)
		if err == nil {
			return l, nil
		}
		l.calls.Done()
		h.moving.Lock() // An upgrade may have moved its files from under it. If so, the new version answers.
		current, _ := h.named(l.holder.Name)
		h.moving.Unlock()
		if current == l || ctx.Err() != nil {
			return nil, err
		}
	}
}

func (h *Host) call(ctx context.Context, part Part, call *contract.Call, scope *capability.Scope) (*contract.Result, error) {
	l, err := h.ready(ctx, part.Kind, part.Name)
	if err != nil {
		return nil, err
	}
	defer l.calls.Done()
	select {
	case l.slots[part.Kind] <- struct{}{}:
		defer func() { <-l.slots[part.Kind] }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	call.Name = part.Name
	session := h.hub.Session(ctx, &l.holder)
	session.Scope, session.ReadOnly = scope, part.ReadOnly
	return l.answer(ctx, call, session)
}

// answer carries one call, and closes its session.
func (l *loaded) answer(ctx context.Context, call *contract.Call, session *capability.Session) (*contract.Result, error) {
	defer session.Close()
	call.Settings = l.now().settings
	if deadline, ok := ctx.Deadline(); ok {
		call.Deadline = deadline.UnixMilli()
	}
	if size := call.SizeVT(); size > contract.MaxFrame-1<<10 {
		return nil, refusal.TooLarge.Errorf("plugin %s cannot be given %s at once", l.holder.Name, config.Size(size))
	}
	result, err := l.runtime.Call(ctx, call, session.Dispatch)
	if failure, failed := result.GetValue().(*contract.Result_Error); err == nil && failed {
		return nil, refusal.Invalid.Errorf("%.4000s", failure.Error)
	} else if err != nil {
		return nil, tool.LostError{Cause: l.blame(ctx, err)}
	}
	return result, nil
}
