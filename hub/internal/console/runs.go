package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

func (v *visit) runs() (page, error) {
	runs, next, err := v.Agents.Runs(v.who, v.listed(100))
	return page{body: runsPage(runs, v.paging(next))}, err
}

func (v *visit) run() (page, error) {
	run, err := v.Agents.Show(v.who, v.item)
	shown := page{title: "Run of " + run.Agent, body: runPage(run, treeOf(run))}
	if !run.Ended.IsZero() {
		shown.follow = func() error { <-v.ctx.Done(); return nil }
	}
	return shown, err
}

// node is the steps of a run that share a key: a reply, a tool call, a review, a summary or a recall.
type node struct {
	id         string
	steps      []agent.Step
	start, end time.Time
	tokens     int // with those of its children
	children   []*node
	parent     *node
}

// treeOf puts a delegate's steps under their task. The root has the run's own start and end.
func treeOf(run agent.RunDetail) *node {
	root := &node{start: run.Started, end: run.Started}
	byKey := map[string]*node{}
	for i, step := range run.Steps {
		n := byKey[step.Key]
		if step.Type == agent.StepStarted || step.Type == agent.StepEnded {
			n = root
		} else if n == nil || step.Key == "" {
			parent := cmp.Or(byKey[step.Key[:max(strings.LastIndex(step.Key, "/"), 0)]], root)
			if !strings.Contains(step.Key, "/") {
				parent = root
			}
			n = &node{id: fmt.Sprint("step-", i), start: step.Time, parent: parent}
			if step.Message != nil || step.Type == agent.StepSummarized || step.Type == agent.StepRecalled { // It is journalled when it ends, and began when the step before it did.
				n.start = parent.end
			}
			byKey[step.Key], parent.children = n, append(parent.children, n)
		}
		for n.steps = append(n.steps, step); n != nil; n = n.parent {
			n.end, n.tokens = step.Time, n.tokens+step.Tokens
		}
	}
	return root
}

func (n *node) title() string {
	first := n.steps[0]
	switch {
	case first.Type == agent.StepGrading:
		return "Review"
	case first.Type == agent.StepModel:
		return "Reply"
	case first.Type == agent.StepSent:
		return "Reply from outside"
	case first.Type == agent.StepSummarized:
		return "Summary of " + count(first.Turns, "turn")
	case first.Type == agent.StepRecalled:
		return "Recall of " + countMemories(len(first.Memories))
	case first.Type == agent.StepAsked:
		return "Question to a model"
	case first.Tool == tool.Task && len(n.children) > 0:
		return "Task for " + n.children[0].steps[0].Agent
	}
	return first.Tool
}

// outcome is the word that says how a node ended, where that is more than "it did".
func (n *node) outcome() string {
	switch last := n.steps[len(n.steps)-1]; {
	case last.Error != "":
		return agent.Failed
	case last.Grade != nil:
		return last.Grade.Verdict
	case last.Type == tool.TypeQuestion:
		return agent.Waiting
	}
	return ""
}

// share gives how far into the run a time is, in percent.
func (n *node) share(at time.Time) float64 {
	return 100 * float64(at.Sub(n.start)) / float64(max(n.end.Sub(n.start), 1))
}

func elapsed(run agent.Run) time.Duration {
	if run.Ended.IsZero() {
		return time.Since(run.Started).Truncate(time.Second)
	}
	return run.Ended.Sub(run.Started)
}

// originOf gives the page of what started a run, if it has one.
func originOf(run agent.Run) (title, path string) {
	if id, ok := strings.CutPrefix(run.Origin, "conversation "); ok {
		return "a conversation", at("conversations", id)
	} else if id, ok := strings.CutPrefix(run.Origin, "execution "); ok {
		return "a workflow", at("executions", id)
	} else if id, ok := strings.CutPrefix(run.Origin, chat.SummaryOrigin); ok {
		return "a thread’s summary", at("chat", id)
	}
	switch {
	case run.Origin == lounge.Origin:
		return run.Origin, "/lounge"
	case run.Origin == memory.ReflectionOrigin:
		return run.Origin, shelfPath(run.Agent)
	case run.Thread != "":
		return run.Origin, at("chat", run.Thread)
	}
	return run.Origin, ""
}
