package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

const (
	kind             = "execution"
	executionPrefix  = kind + "/"           // id → Execution; also its stream of entries
	runningPrefix    = "execution-running/" // the ids of those that a restart must take up
	definitionPrefix = "workflow/"          // hash → definition
	listStream       = "executions"         // every id, in order
	chainPrefix      = "execution-chain/"   // id → how many have come of it
)

// Execution is one run of a workflow.
type Execution struct {
	ID       string    `json:"id"`
	Workflow string    `json:"workflow"`
	State    string    `json:"state" enum:"running,waiting,completed,failed,cancelled"`
	Error    string    `json:"error,omitempty"`
	Cause    string    `json:"cause" doc:"Who or what started it"`
	Hops     int       `json:"hops" doc:"How many executions have led to it"`
	Root     string    `json:"root,omitempty" doc:"The first of them"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
	// Definition names the file's text as it was when the execution began.
	Definition string `json:"definition"`
}

// entry is the events of one transaction.
type entry struct {
	Time   time.Time
	Events []event
}

// execution is an Execution that a transaction is changing.
type execution struct {
	Execution
	machine
	tx  *store.Tx
	seq uint64 // of the last entry that its state has
}

func (x *execution) stream() string { return executionPrefix + x.ID }

// calls names the stream of its tool steps' records.
func (x *execution) calls() string { return x.stream() + "/calls" }

// load reads an execution from its events.
func (w *Workflows) load(s *store.Snapshot, id string) (*execution, error) {
	x := new(execution)
	if !s.Get(executionPrefix+id, &x.Execution) {
		return nil, refusal.NotFound.Errorf("there is no such execution")
	}
	p, err := w.plans.get(x.Definition, func() (d definition) { s.Get(definitionPrefix+x.Definition, &d); return d })
	if err != nil {
		return nil, err
	}
	x.replay(s, p)
	return x, nil
}

func (x *execution) replay(s *store.Snapshot, p *plan.Plan) {
	x.machine, x.seq = machine{state: newState(p)}, 0
	for _, e := range store.Decode[entry](s, x.stream()) {
		x.now = e.Time
		x.seq++
		for _, event := range e.Events {
			x.apply(event)
		}
	}
}

// change lets do act on an execution, and then does all that follows from that, in one transaction.
func (w *Workflows) change(tx *store.Tx, id string, do func(*execution) error) (err error) {
	x := w.busy[id]
	if x == nil || tx.Head(x.stream()).Seq != x.seq { // A transaction that failed has left it ahead of the store.
		if x, err = w.load(&tx.Snapshot, id); err != nil {
			return err
		}
	}
	delete(w.busy, id)
	x.tx, x.now = tx, time.Now().UTC()
	if err := do(x); err != nil {
		return err
	}
	w.proceed(x)
	return nil
}

// proceed does all that follows from the events so far. If the store would refuse that, the execution fails, where another try would only be refused again.
func (w *Workflows) proceed(x *execution) {
	was, now, decided, left := x.Execution, x.now, slices.Clone(x.fresh), slices.Clone(x.left)
	if !x.tx.Try(func() { w.settle(x) }) {
		x.replay(&x.tx.Snapshot, x.plan)
		x.Execution, x.now, x.left = was, now, left
		for _, e := range decided {
			x.emit(e)
		}
		x.stop("too many steps with large lists or events came due at once")
		w.settle(x)
	}
	if x.tx = nil; x.State == Running {
		w.busy[x.ID] = x
	}
}

func (w *Workflows) settle(x *execution) {
	more := false
	for t := x.next(); t != nil; t = x.next() {
		w.launch(x, t)
		if more = x.tx.Fullness() > 0.3; more {
			w.timers.Set(x.tx, goOnTimer+"/"+x.ID, x.now)
			break
		}
	}
	for _, t := range x.left {
		w.release(x, t)
	}
	for _, p := range x.published {
		for _, name := range p.step.Publish {
			capability.Publish(x.tx, capability.Event{Workflow: x.Workflow, Topic: x.Workflow + "." + name, Key: x.ID, Data: p.value, Cause: x.cause()})
		}
	}
	if len(x.fresh) > 0 {
		body, _ := json.Append(nil, entry{x.now, x.fresh}, json.TrustRawMessage) // All of it is plain data, or checked JSON.
		x.seq = x.tx.Append(x.stream(), body).Seq
	}
	x.fresh, x.left, x.published = x.fresh[:0], x.left[:0], nil
	state, failure := x.standing()
	if more {
		state, failure = Running, ""
	}
	if state != x.State {
		if x.State, x.Error, x.Ended = state, failure, (time.Time{}); Final(state) {
			x.Ended = x.now
		}
		if x.tx.Put(executionPrefix+x.ID, x.Execution); state == Running {
			x.tx.Put(runningPrefix+x.ID, true)
		} else {
			x.tx.Delete(runningPrefix + x.ID)
		}
	}
}

// Final reports whether an execution in a state has ended.
func Final(state string) bool { return state != Running && state != Waiting }

// cause is what the execution hands on to those that it starts.
func (x *execution) cause() capability.Cause {
	return capability.Cause{Hops: x.Hops + 1, Root: cmp.Or(x.Root, x.ID), FromPeer: x.tainted}
}

func (x *execution) taint(outside bool) {
	if outside && !x.tainted {
		x.emit(event{Type: eventTainted})
	}
}

// Busy counts the executions that have work under way, and do not only wait.
func Busy(s *store.Snapshot) int { return len(s.Names(runningPrefix)) }
