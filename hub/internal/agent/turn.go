package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/agent/remote"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// turn is one agent's part in a run: the top agent's, or a delegate's.
type turn struct {
	*run
	agent  *config.Agent
	parent *turn
	caller tool.Caller
	// path starts the key of each of its steps, and replies counts them.
	path    string
	replies int
	// voice carries one reply while it is written. The number tells it from any other try.
	voice func(draft uint64) (speech, error)
	// place is where it stands with an outside agent.
	place remote.Place
	// unswayed says that its model asked for the calls under way before the run had read a peer's text.
	unswayed bool
	// using, unless nil, shows that a tool is running until done is called.
	using func(name string) (done func(failed bool))

	mu   sync.Mutex
	seen map[string]int // counts the calls that are keyed by what they ask
}

// speech is where a reply goes.
type speech struct {
	say, think func(string)
	// end is told whether the reply is whole, before it is journalled.
	end func(whole bool)
}

func silence(uint64) (speech, error) {
	return speech{func(string) {}, func(string) {}, func(bool) {}}, nil
}

func (r *run) newTurn(agent *config.Agent, parent *turn, path string) *turn {
	t := &turn{run: r, agent: agent, parent: parent, path: path, voice: silence}
	t.caller = tool.Caller{
		Whitelist: agent.Tools, Agent: agent.Name, Unattended: agent.Unattended, Named: cmp.Or(agent.Public, &config.Public{}).Tools,
		ReadOnly: r.readOnly, Run: r,
	}
	if r.step != nil {
		t.caller.Step, t.caller.Named = r.step.ID, slices.Concat(t.caller.Named, r.step.Named)
	}
	if len(agent.Delegates) > 0 {
		t.caller.Whitelist = slices.Concat(agent.Tools, []string{tool.Todos, tool.Task})
	}
	return t
}

// nextKey gives the key of the turn's next reply.
func (t *turn) nextKey() string {
	t.replies++
	return t.path + strconv.Itoa(t.replies)
}

type turnKey struct{}

// reply gives the messages with which the agent goes on from a context: its
// tool calls, each with its result, and last its text. Even with an error they are whole.
func (t *turn) reply(context []model.Message) ([]model.Message, error) {
	if t.agent.Plugin != "" {
		return t.replyByPlugin(context)
	} else if t.agent.Outside != nil {
		return t.replyFromOutside(context)
	}
	return t.loop(t.runner.Gate.Offer(t.ctx, &t.caller), context)
}

// loop ends when the model calls no tool, or the budget does.
func (t *turn) loop(tools []tool.Tool, messages []model.Message) ([]model.Message, error) {
	settings, err := t.runner.Config.Now().Model(t.agent.Model)
	if err != nil {
		return nil, err
	}
	request := model.Request{Messages: slices.Clip(messages)}
	for _, offered := range tools {
		request.Tools = append(request.Tools, model.Tool{Name: offered.Name, Description: offered.Description, Parameters: offered.Schema})
	}
	for {
		key := t.nextKey()
		message, err := t.complete(t.ctx, Step{Record: tool.Record{Type: StepModel, Key: key, Agent: t.agent.Name}}, t.voice, settings, request)
		if err == nil {
			request.Messages = append(append(request.Messages, message), t.callAll(key, tools, message.Calls)...)
		}
		if err != nil || len(message.Calls) == 0 {
			return request.Messages[len(messages):], err
		}
	}
}

// callAll runs calls that change nothing side by side, and each of the others alone, in its place.
func (t *turn) callAll(key string, tools []tool.Tool, calls []model.ToolCall) []model.Message {
	results := make([]model.Message, len(calls))
	t.unswayed = !t.Tainted()
	var running sync.WaitGroup
	defer running.Wait()
	for i, call := range calls {
		asked := tool.Call{Key: fmt.Sprint(key, ".", i+1), ID: call.ID, Name: call.Name, Arguments: call.Arguments}
		if t.caller.Public { // Another try at the turn would ask the model anew.
			asked.Key = t.keyOfCall("call", call.Name, call.Arguments)
		}
		use := func() {
			output, err := t.call(t.ctx, asked)
			result := tool.Record{CallID: call.ID, Output: string(output)}
			if err != nil {
				result.Error = err.Error()
			}
			results[i] = toolMessage(result)
		}
		harmless := slices.ContainsFunc(tools, func(known tool.Tool) bool { return known.Name == call.Name && known.ReadOnly })
		if harmless && call.Name != tool.Todos && len(calls) > 1 {
			running.Go(use)
			continue
		}
		running.Wait()
		use()
	}
	return results
}

// call shows only tools that are on the whitelist: any other name is the model's own text.
func (t *turn) call(ctx context.Context, call tool.Call) (output []byte, err error) {
	if t.using != nil {
		if _, known := t.runner.Gate.Find(ctx, &t.caller, call.Name); known {
			done := t.using(call.Name)
			defer func() { done(err != nil) }()
		}
	}
	if !slices.Contains(inward, call.Name) {
		t.read(OriginTool)
	}
	if call.Name != tool.Task { // A delegate's own calls say whether it is at work.
		defer t.occupy()()
	}
	call.Network = t.leaves(call)
	if output, err = t.runner.Gate.Call(context.WithValue(ctx, turnKey{}, t), &t.caller, call); tool.Recalls(call.Name) {
		t.recalled.Store(call.Key, string(output))
	}
	return output, err
}

// The kinds of text in a run's draft.
const (
	DraftText = iota
	DraftThinking
)

// draft is the voice of a top agent, whose readers follow the run's stream.
func (r *run) draft(number uint64) (speech, error) {
	draft, err := r.runner.Store.Draft(r.Stream(), number)
	return speech{
		say:   func(text string) { draft.Write(DraftText, text) },
		think: func(text string) { draft.Write(DraftThinking, text) },
		end:   func(bool) { draft.End() },
	}, err
}
