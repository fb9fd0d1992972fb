package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// The types of an Event.
const (
	EventThinking   = "thinking"
	EventSummary    = "summary"
	EventRecall     = "recall"
	EventReasoning  = "reasoning"
	EventToken      = "token"
	EventMessage    = "message_end"
	EventSuperseded = "superseded"
	EventPhase      = "phase"
	EventTodos      = "todo_update"
	EventApproval   = "approval"
	EventDecided    = "approval_result"
	EventToolStart  = "tool_start"
	EventToolResult = "tool_result"
	EventReview     = "review_result"
	EventError      = "error"
	EventDone       = "done"
)

// Event is something that a reader of a run is told.
type Event struct {
	// Cursor is where a reader that has had this event goes on from.
	Cursor Cursor `json:"-"`
	Type   string `json:"type" enum:"thinking,summary,recall,reasoning,token,message_end,superseded,phase,todo_update,approval,approval_result,tool_start,tool_result,review_result,error,done"`

	Status string        `json:"status,omitempty" doc:"Of thinking: start or end. Of approval_result: approved or rejected. Of done: the run's state"`
	Text   string        `json:"text,omitempty"`
	Phase  string        `json:"phase,omitempty" enum:"planning,executing,reviewing,result"`
	Todos  *[]agent.Todo `json:"todos,omitempty"`

	Turns    int      `json:"turns,omitempty" doc:"How many of the thread's turns its new summary covers"`
	Memories []string `json:"memories,omitempty" doc:"The ids of those that an agent was given"`

	Name      string `json:"name,omitempty" doc:"The tool's"`
	Agent     string `json:"agent,omitempty" doc:"The one that calls it"`
	Key       string `json:"key,omitempty" doc:"The same for all events of one call. A delegate's starts with that of its task and a slash"`
	Arguments string `json:"arguments,omitempty"`
	Output    string `json:"output,omitempty" doc:"The start of it. The run has the rest"`
	Error     string `json:"error,omitempty"`
	Approval  string `json:"approval_id,omitempty"`

	Verdict   string `json:"verdict,omitempty"`
	Iteration *int   `json:"iteration,omitempty"`
	Feedback  string `json:"feedback,omitempty"`

	Message string `json:"message,omitempty" doc:"Of an error"`
	Answer  string `json:"answer,omitempty" doc:"The final answer, whole"`
	Thread  string `json:"thread_id,omitempty"`
	Run     string `json:"run_id,omitempty"`
}

// Cursor is how much of a run a reader has had. Text is counted apart from the
// other events, since how it is cut into tokens depends on the reader's pace.
type Cursor struct {
	Events int
	// Of the reply that is being written: which try it is, and how many bytes of its text and its thinking.
	Draft          uint64
	Text, Thinking int
}

func (c Cursor) String() string {
	return fmt.Sprintf("%d.%d.%d.%d", c.Events, c.Draft, c.Text, c.Thinking)
}

// ParseCursor reads what String wrote. The empty text is the start.
func ParseCursor(text string) (c Cursor, err error) {
	if _, err := fmt.Sscanf(text, "%d.%d.%d.%d", &c.Events, &c.Draft, &c.Text, &c.Thinking); text != "" && (err != nil || min(c.Text, c.Thinking) < 0) {
		return c, refusal.Invalid.Errorf("%.40q is not the id of an event", text)
	}
	return c, nil
}

// Find gives a chat's run, by the start of its id.
func (c *Chats) Find(who auth.Caller, typed string) (agent.Run, error) {
	run, err := c.agents.Find(who, typed)
	if err == nil && run.Thread == "" {
		err = refusal.Conflict.Errorf("run %s is for %s, and only a chat's run has events", run.ID, run.Origin)
	}
	return run, err
}

// Events yields, in batches, what follows a cursor in a run that Send or Find gave. The last event is done.
func (c *Chats) Events(ctx context.Context, run agent.Run, after Cursor) iter.Seq2[[]Event, error] {
	return func(yield func([]Event, error) bool) {
		n := narrator{run: run, had: after, started: map[string]bool{}}
		for update, err := range c.store.Updates(ctx, agent.Stream(run.ID), 0) {
			if err == nil && len(update.Entries) == 0 && !run.Ended.IsZero() { // Its end is still to be read, unless it has just been deleted.
				_, err = c.agents.Find(auth.Owner, run.ID)
			}
			n.preview(update.Preview)
			for _, entry := range update.Entries {
				var step agent.Step
				if err == nil {
					err = json.Unmarshal(entry.Body, &step)
					n.step(step)
				}
			}
			if (len(n.events) > 0 || err != nil) && !yield(n.events, err) || err != nil || n.ended {
				return
			}
			n.events = n.events[:0]
		}
	}
}
