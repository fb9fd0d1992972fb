package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

type boardCall struct {
	Key     string
	Value   json.RawMessage
	Version int
}

// Tools let an agent use the whiteboard of its step. They change nothing outside the execution, so they never ask.
func (w *Workflows) Tools() []tool.Tool {
	return []tool.Tool{{
		Name: tool.WhiteboardRead, Source: tool.Hub, ReadOnly: true, Run: w.onBoard(readBoard),
		Description: "Gives a key of the team's whiteboard, with its version and its writer. With no key, it lists them.",
		Schema:      json.RawMessage(`{"type":"object","properties":{"key":{"type":"string"}}}`),
	}, {
		Name: tool.WhiteboardWrite, Source: tool.Hub, ReadOnly: true, Run: w.onBoard(writeBoard),
		Description: "Writes a key of the team's whiteboard, unless someone has written it since you read it.",
		Schema: json.RawMessage(`{"type":"object","required":["key","value"],"properties":{"key":{"type":"string"},"value":{"description":"Any JSON"},` +
			`"version":{"type":"integer","description":"The version that you read. Leave it out for a new key"}}}`),
	}}
}

func (w *Workflows) onBoard(do func(*execution, *task, *tool.Use, boardCall) (any, error)) func(context.Context, []byte) ([]byte, error) {
	return func(ctx context.Context, arguments []byte) ([]byte, error) {
		var asked boardCall
		var result any
		use, failure := tool.UseOf(ctx), errors.New("only a running step of a workflow has a whiteboard")
		err := json.Unmarshal(arguments, &asked)
		if use.Step != "" && err == nil {
			err = w.store.Update(func(tx *store.Tx) error {
				return w.onTask(tx, use.Step, func(x *execution, t *task) error {
					if t.state == Running {
						result, failure = do(x, t, use, asked)
					}
					return nil
				})
			})
		}
		if err = cmp.Or(err, failure); err != nil {
			return nil, err
		}
		return template.JSON(result)
	}
}

func readBoard(x *execution, _ *task, use *tool.Use, asked boardCall) (any, error) {
	last := x.board[asked.Key]
	switch use.FromPeer = x.tainted; {
	case asked.Key == "":
		return maps.Clone(x.board), nil
	case last == nil:
		return map[string]any{"key": asked.Key, "version": 0, "value": nil}, nil
	}
	return map[string]any{"key": asked.Key, "version": last.Version, "by": last.By, "value": last.value}, nil
}

func writeBoard(x *execution, t *task, use *tool.Use, asked boardCall) (any, error) {
	call := use.Step + " " + use.Key
	if i := slices.IndexFunc(x.writes, func(w Write) bool { return w.call == call }); i >= 0 { // A restart has repeated it.
		return x.writes[i], nil
	} else if err := plan.CheckKey(asked.Key); err != nil {
		return nil, err
	} else if slices.ContainsFunc(x.plan.Steps, func(s *plan.Step) bool { return s.Kind == plan.Approval && s.Output == asked.Key }) {
		return nil, fmt.Errorf("%s holds a person's approval, so only they write it", asked.Key)
	} else if err := checkValue(asked.Value, 0); err != nil {
		return nil, fmt.Errorf("the value %w", err)
	} else if now := x.version(asked.Key); now != asked.Version {
		return nil, fmt.Errorf("%s is at version %d, and not %d; read it, and write again with what you add to that", asked.Key, now, asked.Version)
	} else if err := x.plan.Schemas[asked.Key].Check(asked.Value); err != nil {
		return nil, fmt.Errorf("that misses the schema of %s, %s: %w", asked.Key, x.plan.Schemas[asked.Key].Text, err)
	}
	x.taint(use.Tainted)
	x.emit(event{Type: eventWrote, Step: t.step, Key: asked.Key, Value: asked.Value, Text: call, From: []string{fromBoard}, By: cmp.Or(use.Agent, "a tool") + ", in " + x.author(x.plan.Steps[t.step])})
	return x.writes[len(x.writes)-1], nil
}
