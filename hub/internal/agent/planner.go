package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Planner names the agent that answers questions about documents. A file of that name replaces the built-in one.
const Planner = "planner"

var documentReaders = []string{tool.DocumentList, tool.DocumentSearch, tool.DocumentRead}

var planner = config.Agent{
	Name: Planner, Model: "default", Tools: documentReaders,
	Description: "Answers from the documents, and says which ones.",
	SystemPrompt: "You help a software team find its way in its projects' documents. Reply in the language of the question. " +
		"Search first, and read only what the question needs. After each fact, cite its source as (PROJECT_NAME/TYPE, vN). " +
		"If the documents do not say, say so, and do not guess.",
	Suggestions: []config.Suggestions{{Group: "To begin with", Prompts: []string{
		"What does each project do?", "Where do the documents contradict each other?", "Which documents are missing?",
	}}},
}

// Find gives an agent by its name.
func Find(files *config.Config, name string) (*config.Agent, error) {
	found, err := files.Agent(name)
	if refusal.CodeOf(err) == refusal.NotFound && strings.EqualFold(name, Planner) {
		return &planner, nil
	}
	return found, err
}

// topTurn makes a request's first turn. In a space, an agent can read that space's documents and do nothing else,
// whatever its file says, since whoever asks may be allowed no more than that.
func (r *run) topTurn(agent *config.Agent, request Request) *turn {
	if r.access, r.readOnly = request.access(), request.Lounge; request.Tainted {
		r.Taint()
	}
	if request.Step != nil { // Its input may be any earlier step's output.
		r.read(OriginTool)
	}
	if request.Space != "" {
		confined := *agent
		confined.Delegates = nil
		confined.Tools = slices.DeleteFunc(slices.Clone(documentReaders), func(name string) bool { return !tool.Whitelist(agent.Tools).Allows(name) })
		agent = &confined
	}
	top := r.newTurn(agent, nil, "")
	top.caller.Space = request.Space
	return top
}

// Consult has an agent answer a caller who waits. The run belongs to no thread.
func (r *Runner) Consult(ctx context.Context, request Request, origin Origin) (reply Reply, err error) {
	agent, err := Find(r.Config.Recent(), request.Agent)
	if err != nil {
		return reply, err
	}
	reply.Run, err = r.execute(ctx, agent.Name, origin, func(current *run) (*Answer, error) {
		answer, _, err := current.topTurn(agent, request).answer(History{About: request.About}, &contract.Message{Origin: request.origin(), Text: request.Text})
		reply.Text, reply.Tainted, reply.Given = answer.Text, current.Tainted(), current.given
		return &answer, err
	})
	return reply, cmp.Or(ctx.Err(), err)
}

// Reply is what Consult gives.
type Reply struct {
	Run, Text string
	Tainted   bool
	Given     []Recalled
}
