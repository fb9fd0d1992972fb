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
)

type boardRead struct {
	Key string `json:"key,omitempty"`
}

type boardWrite struct {
	Key     string          `json:"key"`
	Value   json.RawMessage `json:"value" doc:"Any JSON"`
	Version int             `json:"version,omitempty" doc:"The version that you read. Leave it out for a new key"`
}

// Tools let an agent use the whiteboard of its step. They change nothing outside the execution, so they never ask.
func (w *Workflows) Tools() []tool.Tool {
	return []tool.Tool{
		tool.Define(tool.Tool{
			Name: tool.WhiteboardRead, ReadOnly: true,
			Description: "Gives a key of the team's whiteboard, with its version and its writer. With no key, it lists them.",
		}, onBoard(w, readBoard)),
		tool.Define(tool.Tool{
			Name: tool.WhiteboardWrite, ReadOnly: true,
			Description: "Writes a key of the team's whiteboard, unless someone has written it since you read it.",
		}, onBoard(w, writeBoard)),
	}
}

func onBoard[In any](w *Workflows, do func(*execution, *task, *tool.Use, In) (any, error)) func(context.Context, In) (any, error) {
	return func(ctx context.Context, asked In) (result any, err error) {
		use, failure := tool.UseOf(ctx), errors.New("only a running step of a workflow has a whiteboard")
		if use.Step != "" {
			err = w.store.Update(func(tx *store.Tx) error {
				return w.onTask(tx, use.Step, func(x *execution, t *task) error {
					if t.state == Running {
						result, failure = do(x, t, use, asked)
					}
					return nil
				})
			})
		}
		return result, cmp.Or(err, failure)
	}
}

func readBoard(x *execution, _ *task, use *tool.Use, asked boardRead) (any, error) {
	last := x.board[asked.Key]
	switch use.FromPeer = x.tainted; {
	case asked.Key == "":
		return maps.Clone(x.board), nil
	case last == nil:
		return map[string]any{"key": asked.Key, "version": 0, "value": nil}, nil
	}
	return map[string]any{"key": asked.Key, "version": last.Version, "by": last.By, "value": last.value}, nil
}

func writeBoard(x *execution, t *task, use *tool.Use, asked boardWrite) (any, error) {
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
