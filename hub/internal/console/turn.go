package console

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// phases are the steps of the bar, in order.
var phases = []string{"thinking", "planning", "executing", "reviewing", "result"}

// turn is a chat's run, put together from its events.
type turn struct {
	*visit
	run     agent.Run
	message string

	reached []string // phases, the present one last
	verdict string
	todos   []agent.Todo
	items   []*item

	reply *item            // the last
	calls map[string]*item // those under way, by key
}

// item is a reply, a question, a tool call, a review, a recall, a new summary or an error.
type item struct {
	chat.Event // that began it
	id         string
	// end is the event that ended it: a result, an answer, or a reply's end or withdrawal.
	end *chat.Event

	draft          draft
	text, thinking strings.Builder
	asked          *question
}

func (v *visit) turn(id string) (*turn, error) {
	run, err := v.Chats.Find(v.who, id)
	message, messageErr := v.Agents.Asked(v.who, run.ID)
	return &turn{visit: v, run: run, message: message, reached: []string{"thinking"}, calls: map[string]*item{}}, cmp.Or(err, messageErr)
}

// hear takes in the run to its end. With a screen, it shows each event as it comes.
func (t *turn) hear(s *screen) error {
	for events, err := range t.Chats.Events(t.ctx, t.run, chat.Cursor{}) {
		for _, e := range events {
			if touched, fresh := t.take(e); s != nil && touched != nil {
				touched.show(s, e, fresh)
			}
			if s != nil && e.Type == chat.EventSummary {
				thread, showErr := t.Chats.Show(t.who, t.run.Thread)
				s.set("summary", runningSummary(thread))
				err = cmp.Or(err, showErr)
			}
		}
		if s != nil {
			s.refresh("phases", phaseBar(t))
			s.refresh("plan", plan(t))
			err = cmp.Or(err, s.pace())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take gives the item that an event has changed or made, if any.
func (t *turn) take(e chat.Event) (touched *item, fresh bool) {
	switch e.Type {
	case chat.EventPhase:
		t.reached = append(t.reached, e.Phase)
	case chat.EventTodos:
		t.todos = *e.Todos
	case chat.EventToken, chat.EventReasoning:
		if fresh = t.reply == nil || t.reply.end != nil; fresh {
			t.reply = t.begin(chat.Event{Type: chat.EventToken})
		}
		map[string]*strings.Builder{chat.EventToken: &t.reply.text, chat.EventReasoning: &t.reply.thinking}[e.Type].WriteString(e.Text)
		return t.reply, fresh
	case chat.EventMessage, chat.EventSuperseded:
		if t.reply != nil && e.Type == chat.EventMessage && t.reply.end != nil {
			t.reply = nil // This one had no text.
		} else if t.reply != nil {
			t.reply.end = &e
		}
		return t.reply, false
	case chat.EventApproval, chat.EventToolStart:
		t.calls[e.Key] = t.begin(e)
		if e.Type == chat.EventApproval {
			if asked, err := t.Inbox.Show(t.who, e.Approval); err == nil {
				t.calls[e.Key].asked = &question{Approval: asked}
			}
		}
		return t.calls[e.Key], true
	case chat.EventDecided, chat.EventToolResult:
		if touched = t.calls[e.Key]; touched != nil {
			touched.end = &e
		}
	case chat.EventRecall, chat.EventSummary:
		return t.begin(e), true
	case chat.EventReview, chat.EventError:
		t.verdict = cmp.Or(e.Verdict, t.verdict)
		return t.begin(e), true
	}
	return touched, false
}

func (t *turn) begin(e chat.Event) *item {
	i := &item{Event: e, id: "item-" + t.run.ID + "-" + strconv.Itoa(len(t.items))}
	i.draft.id, t.items = i.id, append(t.items, i)
	return i
}

func (i *item) show(s *screen, e chat.Event, fresh bool) {
	streams := e.Type == chat.EventToken || e.Type == chat.EventReasoning
	switch {
	case fresh && streams:
		s.add("items", replyDraft(i.id))
	case fresh:
		s.add("items", turnItem(i))
	case !streams:
		s.set(i.id, turnItem(i))
	}
	switch e.Type {
	case chat.EventToken:
		i.draft.say(s, e.Text)
	case chat.EventReasoning:
		i.draft.think(s, e.Text)
	}
}

// standingOf says how far a phase is: "now", "past", or "" if the run has not been there.
func (t *turn) standingOf(phase string) string {
	switch {
	case t.reached[len(t.reached)-1] == phase && (t.run.Ended.IsZero() || phase == "result"):
		return "now"
	case slices.Contains(t.reached, phase):
		return "past"
	}
	return ""
}

// task reads the arguments of a delegation.
func (i *item) task() (task agent.Delegation, ok bool) {
	ok = i.Name == tool.Task && json.Unmarshal([]byte(i.Arguments), &task) == nil
	return task, ok
}

func (i *item) status() string {
	switch {
	case i.end == nil:
		return "running"
	case i.end.Error != "":
		return "failed"
	}
	return "done"
}
