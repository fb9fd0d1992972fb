package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/wire"
)

// The phases, after thinking.
const (
	planning  = "planning"
	executing = "executing"
	reviewing = "reviewing"
	result    = "result"
)

// narrator turns a run's steps into events. Apart from text they are a pure
// function of the steps, so a reader that comes back is told them again from the
// start, less those that it has had.
type narrator struct {
	run    agent.Run
	had    Cursor
	events []Event

	told           int // events, but for text
	thought, ended bool
	phase          string
	started        map[string]bool // calls, by key
	previewed      [2]int          // bytes of the live draft, by kind
}

// tell adds an event that counts.
func (n *narrator) tell(event Event) {
	if event.Type != EventThinking && event.Type != EventSummary && event.Type != EventRecall {
		n.stopThinking()
	}
	if n.told++; n.told > n.had.Events {
		if n.had.Events = n.told; event.Type == EventMessage {
			n.had = Cursor{Events: n.told}
		}
		n.add(event)
	}
}

func (n *narrator) add(event Event) {
	event.Cursor = n.had
	n.events = append(n.events, event)
}

func (n *narrator) stopThinking() {
	if !n.thought {
		n.thought = true
		n.tell(Event{Type: EventThinking, Status: "end"})
	}
}

func (n *narrator) enter(phase string) {
	if n.phase != phase {
		n.phase = phase
		n.tell(Event{Type: EventPhase, Phase: phase})
	}
}

// write tells what is new in a piece of a draft that starts at an offset.
func (n *narrator) write(draft uint64, kind uint32, offset int, text string) {
	n.retry(draft)
	had, eventType := &n.had.Thinking, EventReasoning
	if kind == agent.DraftText {
		had, eventType = &n.had.Text, EventToken
	}
	if fresh := offset + len(text) - *had; fresh > 0 {
		if kind == agent.DraftText {
			n.stopThinking()
		}
		*had += fresh
		n.add(Event{Type: eventType, Text: text[max(len(text)-fresh, 0):]})
	}
}

// retry withdraws the text of a try that a restart cut short.
func (n *narrator) retry(draft uint64) {
	if lost := n.had; lost.Draft != draft {
		if n.had = (Cursor{Events: lost.Events, Draft: draft}); lost.Text > 0 {
			n.add(Event{Type: EventSuperseded})
		}
	}
}

func (n *narrator) preview(preview *wire.Preview) {
	if preview.GetFresh() {
		n.previewed = [2]int{}
	}
	for _, piece := range preview.GetPieces() {
		n.write(preview.Tag, piece.Kind, n.previewed[piece.Kind], piece.Text)
		n.previewed[piece.Kind] += len(piece.Text)
	}
}

func (n *narrator) step(step agent.Step) {
	top := !strings.Contains(step.Key, "/")
	switch step.Type {
	case agent.StepStarted:
		n.tell(Event{Type: EventThinking, Status: "start", Thread: n.run.Thread, Run: n.run.ID})
	case agent.StepSummarized:
		n.tell(Event{Type: EventSummary, Turns: step.Turns})
	case agent.StepRecalled:
		n.tell(Event{Type: EventRecall, Agent: step.Agent, Key: step.Key, Memories: step.Memories})
	case agent.StepModel:
		if top {
			n.reply(step)
		}
	case agent.StepGrading:
		if top {
			n.enter(reviewing)
		}
	case agent.StepGraded:
		if top {
			n.review(step.Grade)
		}
	case agent.StepEnded:
		n.end(step)
	case tool.TypeQuestion, tool.TypeVerdict, tool.TypeCall, tool.TypeResult:
		n.call(step.Record, top)
	}
}

func (n *narrator) reply(step agent.Step) {
	before := n.told
	if !n.thought {
		before++
	}
	if before >= n.had.Events { // The reader has not had its end.
		n.write(step.Draft, agent.DraftThinking, 0, step.Message.Thinking)
		n.write(step.Draft, agent.DraftText, 0, step.Message.Text)
	}
	n.tell(Event{Type: EventMessage})
}

func (n *narrator) call(call tool.Record, top bool) {
	if call.Tool == tool.Todos {
		var todos []agent.Todo
		if top && call.Type == tool.TypeResult && json.Unmarshal([]byte(call.Output), &todos) == nil {
			if n.phase != executing { // Ticking an item off is no new planning.
				n.enter(planning)
			}
			n.tell(Event{Type: EventTodos, Todos: &todos})
		}
		return
	}
	n.enter(executing)
	tell := func(event Event) {
		event.Name, event.Agent, event.Key, event.Approval = call.Tool, call.Agent, call.Key, call.Approval
		n.tell(event)
	}
	switch call.Type {
	case tool.TypeQuestion:
		tell(Event{Type: EventApproval, Arguments: call.Arguments})
	case tool.TypeVerdict:
		tell(Event{Type: EventDecided, Status: map[bool]string{true: "approved", false: "rejected"}[call.Error == ""]})
	default:
		if !n.started[call.Key] { // A call that the gate refused has only a result.
			n.started[call.Key] = true
			tell(Event{Type: EventToolStart, Arguments: call.Arguments})
		}
		if call.Type == tool.TypeResult {
			tell(Event{Type: EventToolResult, Output: fmt.Sprintf("%.2000s", call.Output), Error: call.Error})
		}
	}
}

func (n *narrator) review(grade *agent.Grade) {
	n.tell(Event{Type: EventReview, Verdict: grade.Verdict, Iteration: &grade.Iteration, Feedback: grade.Feedback})
	if grade.Verdict == agent.NeedsRevision {
		n.tell(Event{Type: EventSuperseded})
		n.enter(executing)
	}
}

func (n *narrator) end(step agent.Step) {
	if n.ended = true; step.Error != "" {
		n.tell(Event{Type: EventError, Message: step.Error})
	} else {
		n.enter(result)
	}
	answer := cmp.Or(step.Answer, new(agent.Answer)) // A run that a restore has ended has none.
	n.tell(Event{Type: EventDone, Thread: n.run.Thread, Run: n.run.ID, Status: step.Output, Answer: answer.Text, Verdict: answer.Verdict})
}
