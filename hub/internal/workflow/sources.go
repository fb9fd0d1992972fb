package workflow

import (
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

// A source is who, other than the person and their agents, has had a say in a value. A model is told
// it, so it is named only in the hub's words and those of the workflow's file.
const (
	fromPeer     = "a conversation with a peer"
	fromDocument = "a document"
	fromWebhook  = "a webhook"
	fromEvent    = "an event"
	fromBoard    = "a tool call that wrote to the whiteboard"
)

// sources gives those of some keys, as a step reads them.
func (s *state) sources(step int, keys []string) (from []string) {
	for _, key := range keys {
		if key == plan.Item {
			from = append(from, s.steps[step].itemsFrom...)
		} else if w := s.board[key]; w != nil {
			from = append(from, w.from...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(from)))
}

func (s *state) itemSources(step *plan.Step) []string {
	if step.Each == nil {
		return nil
	}
	return s.sources(step.Index, step.Each.Keys())
}

func (s *state) outputSources(step *plan.Step) []string {
	switch {
	case step.Kind == plan.Tool:
		return []string{"the tool " + step.Tool}
	case step.Kind == plan.Conversation:
		return []string{fromPeer}
	case s.steps[step.Index].swayed:
		return []string{"the agent " + step.Agent}
	}
	return nil
}

// compose joins a task's rendered template.Prose, and says which parts of it have a source.
func (s *state) compose(t *task, prose any) (text string, quotes agent.Quotes) {
	var joined strings.Builder
	for _, passage := range prose.([]template.Passage) {
		if from := s.sources(t.step, passage.Keys); len(from) > 0 {
			quotes = append(quotes, agent.Quote{Start: joined.Len(), End: joined.Len() + len(passage.Text), From: strings.Join(from, " and ")})
		}
		joined.WriteString(passage.Text)
	}
	return joined.String(), quotes
}
