package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

// Workflow is a file that has loaded.
type Workflow struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	File        string    `json:"file"`
	Triggers    []Trigger `json:"triggers"`
	Steps       []Step    `json:"steps"`
	Problem     string    `json:"problem,omitempty" doc:"The file's fault. Its triggers start the last good version"`
}

// Trigger is one of a Workflow's.
type Trigger struct {
	config.Trigger
	Next time.Time `json:"next,omitzero" doc:"Of a cron"`
}

// Step is a step's place in its graph, and in an execution how far it is.
type Step struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind" enum:"agent,tool,conversation,approval"`
	Name   string   `json:"name,omitempty" doc:"Of its agent or its tool"`
	Output string   `json:"output,omitempty"`
	After  []string `json:"after,omitempty"`
	On     []string `json:"on,omitempty" doc:"The steps that publish what it is on"`
	LoopTo string   `json:"loop_to,omitempty"`
	Depth  int      `json:"depth" doc:"The longest way to it"`

	State   string    `json:"state,omitempty" enum:"pending,running,waiting,completed,failed,skipped,cancelled"`
	Error   string    `json:"error,omitempty"`
	Round   int       `json:"round,omitempty"`
	Items   int       `json:"items,omitempty" doc:"Of its for_each"`
	Done    int       `json:"items_done,omitempty"`
	Refs    []string  `json:"refs,omitempty" doc:"The ids of its runs, or of its conversations"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
}

func stepsOf(p *plan.Plan) []Step {
	ids := func(indexes []int) (names []string) {
		for _, i := range indexes {
			names = append(names, p.Steps[i].ID)
		}
		return names
	}
	steps := make([]Step, len(p.Steps))
	for i, s := range p.Steps {
		steps[i] = Step{ID: s.ID, Kind: s.Kind, Name: s.Agent + s.Tool, Output: s.Output, After: ids(s.Follows), On: ids(s.Hears), Depth: s.Depth}
		if s.Loop != nil {
			steps[i].LoopTo = p.Steps[s.Back].ID
		}
	}
	return steps
}

// Catalog lists the workflows, by name. Their triggers are armed when it returns.
func (w *Workflows) Catalog(who auth.Caller) ([]Workflow, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	files, listed := w.config.Refresh(), []Workflow{}
	err := w.arm(files)
	for _, file := range files.Workflows {
		v, versionErr := w.versionOf(file)
		if err = cmp.Or(err, versionErr); err != nil {
			return nil, err
		}
		one := Workflow{file.Name, file.Description, file.Source.File, []Trigger{}, stepsOf(v.Plan), files.File(file.Source.File).Problem}
		err = w.store.View(func(s *store.Snapshot) error {
			for _, t := range file.Triggers {
				timer, _ := schedule.Find(s, cronTimer+"/"+triggerID(file, t))
				one.Triggers = append(one.Triggers, Trigger{t, timer.At})
			}
			return nil
		})
		listed = append(listed, one)
	}
	return listed, err
}

// List gives a page of executions, newest first: those of one workflow or, with no name, all.
func (w *Workflows) List(who auth.Caller, name string, page store.Page) (list []Execution, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	return store.GetNewest[Execution](w.store, strings.TrimSuffix(listStream+"/"+strings.ToLower(name), "/"), executionPrefix, page)
}

// Detail is an Execution with its steps and its whiteboard.
type Detail struct {
	Execution
	Seq        uint64                     `json:"seq" doc:"Counts its changes"`
	Steps      []Step                     `json:"steps"`
	Whiteboard map[string]json.RawMessage `json:"whiteboard"`
	Writes     []Write                    `json:"writes" doc:"Who wrote what, oldest first"`
	Tainted    bool                       `json:"has_read_peer,omitempty" doc:"Its agents ask before they write or reach the network"`
}

// Show gives the execution whose id starts as typed.
func (w *Workflows) Show(who auth.Caller, typed string) (Detail, error) {
	if err := who.May(auth.Read); err != nil {
		return Detail{}, err
	}
	id, err := w.resolve(typed)
	if err != nil {
		return Detail{}, err
	}
	x, err := store.Read(w.store, func(s *store.Snapshot) (*execution, error) { return w.load(s, id) })
	if err != nil {
		return Detail{}, err
	}
	d := Detail{x.Execution, x.seq, stepsOf(x.plan), map[string]json.RawMessage{}, x.writes, x.tainted}
	for key, last := range x.board {
		d.Whiteboard[key] = last.value
	}
	for i := range d.Steps {
		x.describe(i, &d.Steps[i])
	}
	return d, nil
}

func (x *execution) describe(i int, step *Step) {
	at, working := x.steps[i], map[string]bool{}
	step.State, step.Error, step.Round, step.Started, step.Ended = at.state, at.failure, x.round(i), at.started, at.ended
	if x.plan.Steps[i].Each != nil {
		step.Items, step.Done = len(at.tasks), at.done
	}
	for _, t := range at.tasks {
		if working[t.state] = true; t.ref != "" {
			step.Refs = append(step.Refs, t.ref)
		}
	}
	switch {
	case at.state != Running || working[Running] || working[delayed]:
	case working[Waiting]:
		step.State = Waiting
	case working[Cancelled]:
		step.State = Cancelled
	default: // It waits for its turn, or for a retry.
		step.State = Pending
	}
}

// Await is Show, once the execution has changed after seq, or ctx has ended.
func (w *Workflows) Await(ctx context.Context, who auth.Caller, typed string, seq uint64) (Detail, error) {
	id, err := w.resolve(typed)
	if err = cmp.Or(who.May(auth.Read), err); err != nil {
		return Detail{}, err
	}
	for update := range w.store.Updates(ctx, executionPrefix+id, seq) { // If the store fails, Show says so.
		if len(update.Entries) > 0 {
			break
		}
	}
	return w.Show(who, id)
}

// Note says in a few words what there is to know of a step beyond its state.
func (s Step) Note() string {
	var notes []string
	if s.Round > 1 {
		notes = append(notes, fmt.Sprint("round ", s.Round))
	}
	if s.Items > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d done", s.Done, s.Items))
	}
	if s.Error != "" {
		notes = append(notes, s.Error)
	}
	return strings.Join(notes, ", ")
}

// String says when the trigger fires.
func (t Trigger) String() string {
	switch {
	case t.Cron != "":
		return strings.TrimSpace("at " + t.Cron + " " + t.Timezone)
	case t.Document != nil:
		return words.OneLine("on a change of " + cmp.Or(t.Document.Type, "a document") + " " + t.Document.Space + " " + t.Document.Project)
	case t.Conversation != "":
		return "on an approved conversation"
	case t.Event != "":
		return "on the event " + t.Event
	}
	return "by its webhook"
}
