package agent

import (
	"context"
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
	return []tool.Tool{
		tool.Define(tool.Tool{
			Name: tool.Todos, ReadOnly: true,
			Description: "Keeps your plan for a task of several steps. Give the whole list each time, and update it as you go.",
		}, writeTodos),
		tool.Define(tool.Tool{
			Name: tool.Task, ReadOnly: true, Untimed: true,
			Description: "Hands a task to one of your agents, and gives its answer.",
		}, delegate),
	}
}

// todoList is a plan as a model writes it.
type todoList struct {
	Todos []struct {
		ID      any    `json:"id,omitempty" doc:"By default its place in the list"`
		Content string `json:"content"`
		Status  string `json:"status" enum:"pending,in_progress,completed"`
	} `json:"todos" maxItems:"100"`
}

// writeTodos keeps nothing itself: the plan is its last result in the journal.
func writeTodos(_ context.Context, plan todoList) ([]Todo, error) {
	todos := []Todo{}
	for i, item := range plan.Todos {
		if item.ID == nil || item.ID == "" {
			item.ID = i + 1
		}
		todos = append(todos, Todo{fmt.Sprint(item.ID), item.Content, item.Status})
	}
	return todos, nil
}

// Delegation is the arguments of a delegation.
type Delegation struct {
	Agent string `json:"subagent_type" doc:"The agent's name"`
	Text  string `json:"description" doc:"The whole task, with all that the agent needs to know"`
}

func delegate(ctx context.Context, task Delegation) (string, error) {
	parent, inRun := ctx.Value(turnKey{}).(*turn)
	if !inRun {
		return "", errors.New("only an agent can delegate")
	}
	if err := parent.mayDelegate(task.Agent); err != nil {
		return "", err
	}
	agent, err := parent.runner.Config.Now().Agent(task.Agent)
	if err != nil {
		return "", err
	}
	child := parent.turnOf(agent, tool.UseOf(ctx).Key)
	answer, _, err := child.answer(History{}, &contract.Message{Origin: contract.OriginAgent, Text: task.Text})
	if err != nil {
		return "", fmt.Errorf("%s failed: %w%s", agent.Name, err, parent.writes(child.path))
	}
	if agent.Outside != nil {
		answer.Text = Quoted("From "+agent.Name+", which is outside this hub", answer.Text)
	}
	if answer.Verdict != "" && answer.Verdict != Satisfied {
		answer.Text += "\n\n(This answer has not passed its review: " + answer.Verdict + ".)"
	}
	return answer.Text, nil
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
