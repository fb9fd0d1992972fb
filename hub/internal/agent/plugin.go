package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

// askPlugin has the agent's plugin take a turn, and checks its reply.
func (t *turn) askPlugin(key string, asked *contract.Turn, say, think func(string)) (_ *contract.Message, err error) {
	if asked.Config, err = configJSON(t.agent); err != nil {
		return nil, err
	}
	reply, err := t.runner.Plugins.Speak(t.ctx, t.agent.Plugin, asked, &capability.Scope{
		Say: say, Think: think,
		Tool: func(ctx context.Context, name, arguments string) ([]byte, error) {
			return t.call(ctx, tool.Call{Key: t.keyOfCall(key, name, arguments), Name: name, Arguments: arguments})
		},
	})
	switch {
	case err != nil:
		return nil, err
	case reply.Type != "" && !slices.Contains(types, reply.Type):
		return nil, fmt.Errorf("plugin %s gave a message of the unknown type %.40q", t.agent.Plugin, reply.Type)
	case len(reply.Data) > 0 && !wire.ValidData(reply.Data):
		return nil, fmt.Errorf("plugin %s gave data that is not %s", t.agent.Plugin, wire.DataRule)
	}
	return reply, nil
}

// keyOfCall goes by what a call asks, since an agent that starts over may make its calls in another order.
func (t *turn) keyOfCall(key, name, arguments string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(arguments))
	if decoder.UseNumber(); decoder.Decode(&value) == nil { // Spacing and the order of keys make no other call.
		arguments = string(store.JSON(value))
	}
	key = fmt.Sprintf("%s.%.6x", key, sha256.Sum256([]byte(name+" "+arguments)))
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seen == nil {
		t.seen = map[string]int{}
	}
	t.seen[key]++
	return fmt.Sprint(key, "-", t.seen[key])
}

// replyByPlugin is reply, for an agent with no model.
func (t *turn) replyByPlugin(messages []model.Message) ([]model.Message, error) {
	step := Step{Record: tool.Record{Type: StepModel, Key: t.nextKey(), Agent: t.agent.Name}, Draft: newDraft()}
	t.read(OriginTool) // A plugin reads what it is granted, with no tool.
	if before, done := t.past.step(step.Type, step.Key); done {
		return []model.Message{*before.Message}, nil
	}
	to, err := t.voice(step.Draft)
	if err != nil {
		return nil, err
	}
	var text, thinking strings.Builder
	keep := func(kept *strings.Builder, pass func(string)) func(string) {
		return func(piece string) {
			if piece = strings.ToValidUTF8(piece, "\uFFFD"); config.Size(text.Len()+thinking.Len()+len(piece)) > t.limits.Message {
				t.stop(fmt.Errorf("the reply of %s is over %s (limits.message)", t.agent.Name, t.limits.Message))
				return
			}
			kept.WriteString(piece)
			pass(piece)
		}
	}
	reply, err := t.askPlugin(step.Key, turnOf(messages, t.limits.Rounds), keep(&text, to.say), keep(&thinking, to.think))
	keep(&text, to.say)(reply.GetText())
	if to.end(err == nil); err != nil {
		return nil, err
	}
	step.Message = &model.Message{Role: model.Assistant, Text: text.String(), Thinking: thinking.String()}
	return []model.Message{*step.Message}, t.note(step, nil)
}

// turnOf gives a model's context as a plugin gets it. A chat has no last round.
func turnOf(messages []model.Message, roundsLeft int) *contract.Turn {
	asked := &contract.Turn{Transcript: new(contract.Transcript), Round: 1}
	for _, m := range messages {
		said := &contract.Message{Origin: m.Origin, From: m.Origin, Type: contract.TypeMessage, Text: m.Text}
		if m.Role == model.Assistant && len(m.Calls) == 0 {
			said.Origin, said.From = contract.OriginSelf, contract.OriginSelf
			asked.Round++
		} else if m.Role != model.User {
			continue
		}
		asked.Transcript.Messages = append(asked.Transcript.Messages, said)
	}
	asked.Rounds = asked.Round + uint32(roundsLeft)
	return asked
}
