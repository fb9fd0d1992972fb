package agent

import (
	"errors"
	"time"

	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

const (
	runPrefix     = "run/"     // id → Run; also the run's stream of Steps
	runningPrefix = "running/" // id → Request, for each run that has not ended; empty if a caller waits for it
	runsStream    = "runs"     // every id, in order
)

// The states of a Run.
const (
	Running   = "running"
	Waiting   = "waiting"
	Completed = "completed"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// Run is one agent turn, with its model calls, tool calls and delegations.
type Run struct {
	ID         string    `json:"id"`
	Agent      string    `json:"agent"`
	Origin     string    `json:"origin" doc:"What started it"`
	Thread     string    `json:"thread_id,omitempty"`
	State      string    `json:"state" enum:"running,waiting,completed,failed,cancelled"`
	Error      string    `json:"error,omitempty"`
	Started    time.Time `json:"started"`
	Ended      time.Time `json:"ended,omitzero"`
	ModelCalls int       `json:"model_calls"`
	ToolCalls  int       `json:"tool_calls"`
	Tokens     int       `json:"tokens"`
}

// Step is an entry of a run's stream. The gate writes those of tool calls.
type Step struct {
	tool.Record
	Message  *model.Message `json:"message,omitempty" doc:"What the model, or the plugin, wrote"`
	Tokens   int            `json:"tokens,omitempty"`
	Draft    uint64         `json:"draft,omitempty" doc:"Tells the streamed text of this try from that of one that a restart cut short"`
	Memories []string       `json:"memories,omitempty" doc:"The ids of those that were recalled"`
	Origin   string         `json:"origin,omitempty" doc:"The least trusted that the run has read, with those"`
	Turns    int            `json:"turns,omitempty" doc:"How many of its thread's turns the summary now covers"`
	Grade    *Grade         `json:"grade,omitempty"`
	Answer   *Answer        `json:"answer,omitempty" doc:"What the run gave, as far as it got"`
}

// The types of a Step, beyond those of a tool.Record.
const (
	StepStarted    = "started"
	StepSummarized = "summarized"
	StepRecalled   = "recalled"
	// StepModel is a reply in an agent's own turn, and StepAsked any other reply of a model.
	StepModel = "model"
	StepAsked = "asked"
	// StepSent comes before a message leaves for an outside agent.
	StepSent    = "sent"
	StepGrading = "grading"
	StepGraded  = "graded"
	StepEnded   = "ended"
)

// Stream names the journal stream of a run's Steps.
func Stream(id string) string { return runPrefix + id }

func newRun(agent, origin string) Run {
	return Run{ID: store.NewID(), Agent: agent, Origin: origin, State: Running, Started: time.Now().UTC()}
}

func (r *Run) begin(tx *store.Tx, request Request) {
	tx.Append(runsStream, []byte(r.ID))
	tx.Put(runPrefix+r.ID, r)
	tx.Put(runningPrefix+r.ID, request)
	tx.AppendJSON(Stream(r.ID), Step{Record: tool.Record{Time: r.Started, Type: StepStarted, Agent: r.Agent, Arguments: request.Text}})
}

func (r *Run) finish(err error, cancelled bool) {
	r.State, r.Ended = Completed, time.Now().UTC()
	if err != nil {
		r.State, r.Error = Failed, err.Error()
	}
	if err != nil && (cancelled || errors.Is(err, errCancelled)) {
		r.State = Cancelled
	}
}

func (r *Run) end(tx *store.Tx, answer *Answer) {
	tx.Delete(runningPrefix + r.ID)
	tx.Put(runPrefix+r.ID, r)
	tx.AppendJSON(Stream(r.ID), Step{Record: tool.Record{Time: r.Ended, Type: StepEnded, Output: r.State, Error: r.Error}, Answer: answer})
}

// note journals a step, with whatever else belongs to the same change.
func (r *run) note(step Step, also func(*store.Tx)) error {
	step.Time = time.Now().UTC()
	body := store.JSON(step)
	return r.Commit(func(tx *store.Tx) error {
		if tx.Append(r.Stream(), body); also != nil {
			also(tx)
		}
		return nil
	})
}
