package workflow

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

// The states of an execution. A step can also be pending or skipped.
const (
	Running   = "running"
	Waiting   = "waiting"
	Completed = "completed"
	Failed    = "failed"
	Cancelled = "cancelled"
	Pending   = "pending"
	Skipped   = "skipped"
	delayed   = "delayed" // a task, until its next try
)

// event is a change to an execution. Its state is a function of its events alone.
type event struct {
	Type string
	Step int `json:",omitempty"`
	Item int `json:",omitempty"`

	Items []json.RawMessage `json:",omitempty"`
	Key   string            `json:",omitempty"`
	Value json.RawMessage   `json:",omitempty"`
	Text  string            `json:",omitempty"`
	By    string            `json:",omitempty"`
	// From names the sources of a Value, or of Items, unless only the person and their agents have had a say in it.
	From []string `json:",omitempty"`
}

// The types of an event. That of a task's is its new state with "task " before it, and that of a step's is its new state.
const (
	ofTask       = "task "
	eventRef     = "ref"     // Text names the task's run or conversation
	eventAsked   = "asked"   // Text names its question
	eventWriting = "writing" // its tool may now take effect
	eventSwayed  = "swayed"  // its agent has read more than the person's own words
	eventWrote   = "wrote"   // Key has Value or, with none, the step's output. Text names the call that wrote it
	eventLooped  = "looped"
	eventSpent   = "spent" // its loop has run out of rounds
	eventTainted = "tainted"
	eventRetried = "retried"
	eventStopped = "stopped" // the execution is cancelled or, with Text, has failed as a whole
)

// state is an execution in memory.
type state struct {
	plan    *plan.Plan
	now     time.Time
	steps   []progress
	board   map[string]*Write
	writes  []Write
	tainted bool
	stopped *event

	live     map[int]*task // by number: those that are running, waiting or delayed
	count    map[string]int
	failures int // steps
	launches int
	epoch    int // counts the times that any loop has gone back
	// lastRan has for each step one more than the epoch in which it last completed, so that a loop does not unsay its event.
	lastRan []int

	// These may hold what is no longer so, and are checked when they are used.
	candidates []int
	queue      []*task
}

// progress is how far a step is in its present round.
type progress struct {
	state, failure string
	tasks          []*task
	active, done   int // tasks
	size           int // of their values
	rounds         int // that its own loop has gone back
	epoch          int // in which it was last set back
	clash          int // the version of its output's key that it has failed rather than overwrite
	started, ended time.Time
	itemsFrom      []string
	swayed, spent  bool
}

// task is a step's work on one item. A step with no for_each has one.
type task struct {
	step, index   int
	item, value   json.RawMessage
	state         string
	number        int // of its launch, which no other try of any task shares
	failures      int
	ref, question string
	writing       bool
}

// Write is who put a value on the whiteboard.
type Write struct {
	Key     string    `json:"key"`
	Version int       `json:"version" doc:"Counts the key's writes"`
	By      string    `json:"by"`
	Time    time.Time `json:"time"`

	value       json.RawMessage
	from        []string
	step, epoch int
	call        string
}

func newState(p *plan.Plan) *state {
	s := &state{plan: p, steps: make([]progress, len(p.Steps)), lastRan: make([]int, len(p.Steps)), board: map[string]*Write{}, live: map[int]*task{}, count: map[string]int{}}
	for i := range s.steps {
		s.steps[i].state, s.candidates = Pending, append(s.candidates, i)
	}
	return s
}

func (s *state) apply(e event) {
	step := &s.steps[e.Step]
	if e.Type == Completed || e.Type == eventLooped {
		s.lastRan[e.Step] = s.epoch + 1
	}
	switch e.Type {
	case Running:
		step.state, step.started, step.tasks, step.itemsFrom = Running, s.now, make([]*task, len(e.Items)), e.From
		for i, item := range e.Items {
			step.tasks[i] = &task{step: e.Step, index: i, item: item}
			s.move(step.tasks[i], Pending)
		}
	case Completed, Skipped:
		step.state, step.ended, s.candidates = e.Type, s.now, append(s.candidates, s.plan.Steps[e.Step].Next...)
	case Failed:
		if step.state != Failed {
			step.state, step.ended, step.failure = Failed, s.now, e.Text
			step.clash = cmp.Or(s.version(e.Key), step.clash)
			s.failures++
		}
	case eventRef:
		step.tasks[e.Item].ref = e.Text
	case eventAsked:
		step.tasks[e.Item].question = e.Text
	case eventWriting:
		step.tasks[e.Item].writing = true
	case eventSwayed:
		step.swayed = true
	case eventWrote:
		s.write(e)
	case eventLooped:
		s.goBack(s.plan.Steps[e.Step])
	case eventSpent:
		step.spent = true
	case eventTainted:
		s.tainted = true
	case eventRetried:
		s.retry()
	case eventStopped:
		s.stopped = &e
	default:
		step.tasks[e.Item].value, step.size = e.Value, step.size+len(e.Value)
		s.move(step.tasks[e.Item], e.Type[len(ofTask):])
	}
}

// move changes a task's state, and all that is counted by it.
func (s *state) move(t *task, to string) {
	step := &s.steps[t.step]
	if s.live[t.number] == t {
		delete(s.live, t.number)
		s.count[t.state]--
		step.active--
	}
	switch t.state = to; to {
	case Pending:
		s.queue = append(s.queue, t)
	case Completed:
		step.done++
		s.candidates = append(s.candidates, t.step)
	case Running:
		s.launches++
		t.number, t.ref, t.question, t.writing = s.launches, "", "", false
	case delayed:
		t.failures++
	}
	if to == Running || to == Waiting || to == delayed {
		s.live[t.number] = t
		s.count[to]++
		step.active++
	}
}

func (s *state) write(e event) {
	w := Write{Key: e.Key, Version: s.version(e.Key) + 1, By: e.By, Time: s.now, from: e.From, step: e.Step, epoch: s.epoch, call: e.Text}
	s.writes = append(s.writes, w)
	if w.value = e.Value; w.value == nil {
		w.value = s.output(e.Step)
	}
	s.board[e.Key] = &w
}

func (s *state) version(key string) int {
	if w := s.board[key]; w != nil {
		return w.Version
	}
	return 0
}

// output is a step's value or, with for_each, the list of them.
func (s *state) output(i int) json.RawMessage {
	tasks := s.steps[i].tasks
	if s.plan.Steps[i].Each == nil {
		return tasks[0].value
	}
	values := make([]json.RawMessage, len(tasks))
	for n, t := range tasks {
		values[n] = t.value
	}
	return store.JSON(values)
}

func (s *state) goBack(end *plan.Step) {
	rounds := s.steps[end.Index].rounds + 1
	s.epoch++
	for _, i := range end.Body {
		s.steps[i] = progress{state: Pending, epoch: s.epoch}
	}
	s.steps[end.Index].rounds, s.candidates = rounds, append(s.candidates, end.Body...)
}

// retry takes up the steps that failed. Their items that were done stay done.
func (s *state) retry() {
	for i := range s.steps {
		if step := &s.steps[i]; step.state == Failed {
			step.state, step.failure, step.ended = map[bool]string{true: Pending, false: Running}[step.tasks == nil], "", time.Time{}
		}
		for _, t := range s.steps[i].tasks {
			if t.state != Completed {
				t.failures = 0
				s.move(t, Pending)
			}
		}
		s.candidates = append(s.candidates, i)
	}
	s.failures, s.stopped = 0, nil
}

// standing gives the execution's state, once nothing more can be decided, and why it has failed.
func (s *state) standing() (state, failure string) {
	switch {
	case s.count[Running]+s.count[delayed] > 0:
		return Running, ""
	case s.count[Waiting] > 0:
		return Waiting, ""
	case s.stopped != nil && s.stopped.Text == "":
		return Cancelled, ""
	case s.stopped != nil:
		return Failed, s.stopped.Text
	}
	for i := 0; i < len(s.steps) && s.failures > 0; i++ {
		if s.steps[i].state == Failed {
			return Failed, "step " + s.plan.Steps[i].ID + ": " + s.steps[i].failure
		}
	}
	return Completed, ""
}
