package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Todo is an item of an agent's plan.
type Todo struct {
	ID      string `json:"id"`
	Content string `json:"content"`
	Status  string `json:"status" enum:"pending,in_progress,completed"`
}

// Tools gives the tools with which an agent plans and delegates. They change
// nothing outside the run, so they never ask, and are taken up after a restart.
func Tools() []tool.Tool {
	return []tool.Tool{{
		Name: tool.Todos, Source: tool.Hub, ReadOnly: true, Run: writeTodos,
		Description: "Keeps your plan for a task of several steps. Give the whole list each time, and update it as you go.",
		Schema: json.RawMessage(`{"type":"object","required":["todos"],"properties":{"todos":{"type":"array","maxItems":100,"items":{` +
			`"type":"object","required":["content","status"],"properties":{"id":{"description":"By default its place in the list"},"content":{"type":"string"},` +
			`"status":{"type":"string","enum":["pending","in_progress","completed"]}}}}}}`),
	}, {
		Name: tool.Task, Source: tool.Hub, ReadOnly: true, Untimed: true, Run: delegate,
		Description: "Hands a task to one of your agents, and gives its answer.",
		Schema: json.RawMessage(`{"type":"object","required":["subagent_type","description"],"properties":{` +
			`"subagent_type":{"type":"string","description":"The agent's name"},` +
			`"description":{"type":"string","description":"The whole task, with all that the agent needs to know"}}}`),
	}}
}

// writeTodos keeps nothing itself: the plan is its last result in the journal.
func writeTodos(_ context.Context, arguments []byte) ([]byte, error) {
	var plan struct {
		Todos []struct {
			ID              any
			Content, Status string
		}
	}
	if err := json.Unmarshal(arguments, &plan); err != nil {
		return nil, err
	}
	todos := []Todo{}
	for i, item := range plan.Todos {
		if item.ID == nil || item.ID == "" {
			item.ID = i + 1
		}
		todos = append(todos, Todo{fmt.Sprint(item.ID), item.Content, item.Status})
	}
	return json.Marshal(todos)
}

// Task is the arguments of a delegation.
type Task struct {
	Agent string `json:"subagent_type"`
	Text  string `json:"description"`
}

func delegate(ctx context.Context, arguments []byte) ([]byte, error) {
	var task Task
	parent, inRun := ctx.Value(turnKey{}).(*turn)
	if err := json.Unmarshal(arguments, &task); err != nil || !inRun {
		return nil, errors.New("only an agent can delegate")
	}
	if err := parent.mayDelegate(task.Agent); err != nil {
		return nil, err
	}
	agent, err := parent.runner.Config.Now().Agent(task.Agent)
	if err != nil {
		return nil, err
	}
	child := parent.turnOf(agent, tool.UseOf(ctx).Key)
	answer, _, err := child.answer(History{}, &contract.Message{Origin: contract.OriginAgent, Text: task.Text})
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w%s", agent.Name, err, parent.writes(child.path))
	}
	if agent.Outside != nil {
		answer.Text = Quoted("From "+agent.Name+", which is outside this hub", answer.Text)
	}
	if answer.Verdict != "" && answer.Verdict != Satisfied {
		answer.Text += "\n\n(This answer has not passed its review: " + answer.Verdict + ".)"
	}
	return json.Marshal(answer.Text)
}

// turnOf gives the turn of a delegate, whose steps lie under the key of the call that hands it its task.
func (t *turn) turnOf(delegate *config.Agent, key string) *turn {
	return t.newTurn(delegate, t, key+"/")
}

func (t *turn) mayDelegate(name string) error {
	is := func(other string) bool { return strings.EqualFold(other, name) }
	var chain []string
	for above := t; above != nil; above = above.parent {
		chain = slices.Insert(chain, 0, above.agent.Name)
	}
	switch {
	case !slices.ContainsFunc(t.agent.Delegates, is):
		return fmt.Errorf("%.80q is not a delegate of %s%s", name, t.agent.Name, refusal.Hint(name, slices.Values(t.agent.Delegates)))
	case slices.ContainsFunc(chain, is):
		return fmt.Errorf("that would delegate in a circle (%s > %s); do the work yourself", strings.Join(chain, " > "), name)
	case len(chain) > t.limits.Depth:
		return fmt.Errorf("delegation goes at most %d deep (limits.depth); do the work yourself", t.limits.Depth)
	}
	return nil
}
