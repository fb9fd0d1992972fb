package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

// machine makes an execution's decisions, and touches nothing. Each is an event, for its shell to store and to act on.
type machine struct {
	*state
	fresh []event
	// left has each task as it was when it stopped being live, and published each step that has just published.
	left      []task
	published []publication
}

type publication struct {
	step  *plan.Step
	value json.RawMessage
}

func (m *machine) emit(e event) {
	m.fresh = append(m.fresh, e)
	m.apply(e)
}

func (m *machine) note(t *task, kind, text string) {
	m.emit(event{Type: kind, Step: t.step, Item: t.index, Text: text})
}

// shift moves a task to another state.
func (m *machine) shift(t *task, to string, value json.RawMessage) {
	if m.live[t.number] == t && to != Waiting {
		was := *t
		if to != Cancelled { // It has ended by itself.
			was.ref = ""
		}
		m.left = append(m.left, was)
	}
	m.emit(event{Type: ofTask + to, Step: t.step, Item: t.index, Value: value})
}

// next decides all that can be decided, and gives a task that has now begun, if there is one.
func (m *machine) next() *task {
	for m.failures == 0 && m.stopped == nil {
		switch {
		case m.launches+m.epoch > maxWork:
			m.stop(fmt.Sprintf("it has run over %d tasks and rounds", maxWork))
		case len(m.candidates) == 0:
			return m.launch()
		default:
			i := m.candidates[0]
			m.candidates = m.candidates[1:]
			if err := m.consider(m.plan.Steps[i]); err != nil {
				m.emit(event{Type: Failed, Step: i, Text: err.Error()})
			}
		}
	}
	// After a failure, work under way is finished, since it may have effects. A question or a wait is put off until a retry.
	for _, t := range m.tasks() {
		if t.state == delayed || m.plan.Steps[t.step].Kind == plan.Approval {
			m.shift(t, Pending, nil)
		}
	}
	return nil
}

// tasks gives the live ones, in the order of their launch.
func (m *machine) tasks() []*task {
	return slices.SortedFunc(maps.Values(m.live), func(a, b *task) int { return a.number - b.number })
}

func (m *machine) launch() *task {
	for len(m.queue) > 0 && m.queue[0].state != Pending {
		m.queue = m.queue[1:]
	}
	for i := 0; i < len(m.queue) && m.count[Running] < m.plan.Limit && len(m.live) < maxLive; i++ {
		if t := m.queue[i]; t.state == Pending && m.steps[t.step].active < m.plan.Steps[t.step].Limit {
			m.shift(t, Running, nil)
			return t
		}
	}
	return nil
}

// consider begins, skips or ends a step, if its time has come.
func (m *machine) consider(step *plan.Step) error {
	at := &m.steps[step.Index]
	if at.state == Running && at.done == len(at.tasks) {
		return m.complete(step)
	}
	ready, runs := m.readiness(step)
	if at.state != Pending || !ready {
		return nil
	}
	var err error
	if runs && step.Condition != nil {
		runs, err = m.holds(step, "when", step.Condition)
	}
	if err != nil {
		return err
	} else if !runs {
		m.emit(event{Type: Skipped, Step: step.Index})
		return nil
	}
	items, err := m.items(step)
	if err == nil {
		m.emit(event{Type: Running, Step: step.Index, Items: items, From: m.itemSources(step)})
		m.candidates = append(m.candidates, step.Index) // It may have none.
	}
	return err
}

// readiness says whether a step's time has come, and whether it is then to run: not if all that
// it follows were skipped, or all that could have published what it is on.
func (m *machine) readiness(step *plan.Step) (ready, runs bool) {
	completed := func(i int) bool { return m.steps[i].state == Completed }
	open := func(i int) bool { return !completed(i) && m.steps[i].state != Skipped }
	for _, i := range slices.Backward(step.Awaits) { // The last to end is most often the last that was written.
		if open(i) {
			return false, false
		}
	}
	heard := len(step.Hears) == 0 || slices.ContainsFunc(step.Hears, func(i int) bool { return completed(i) || m.lastRan[i] > m.steps[step.Index].epoch })
	return heard || !slices.ContainsFunc(step.Hears, open), heard && (len(step.Follows) == 0 || slices.ContainsFunc(step.Follows, completed))
}

func (m *machine) scope(step int, t *task) template.Scope {
	return func(key string) json.RawMessage {
		switch w := m.board[key]; {
		case key == plan.Item:
			return t.item
		case key == plan.Index:
			return strconv.AppendInt(nil, int64(t.index), 10)
		case key == plan.Round:
			return strconv.AppendInt(nil, int64(m.round(step)), 10)
		case w != nil:
			return w.value
		}
		return nil
	}
}

// round counts from 1 in a loop, and is 0 outside any.
func (s *state) round(step int) int {
	if end := s.plan.LoopOf(step); end != nil {
		return s.steps[end.Index].rounds + 1
	}
	return 0
}

func (m *machine) holds(step *plan.Step, what string, condition *template.Template) (bool, error) {
	value, err := condition.Render(m.scope(step.Index, nil))
	truth, isTruth := value.(bool)
	if err == nil && !isTruth {
		text, _ := words.JSON(value)
		err = fmt.Errorf("it must give true or false, and gave %.100s", text)
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", what, err)
	}
	return truth, nil
}

func (m *machine) items(step *plan.Step) (items []json.RawMessage, err error) {
	if step.Each == nil {
		return make([]json.RawMessage, 1), nil
	}
	value, err := step.Each.Render(m.scope(step.Index, nil))
	text, _ := words.JSON(value)
	switch excess := checkValue(text, 0); {
	case err != nil:
		return nil, fmt.Errorf("for_each: %w", err)
	case excess != nil:
		return nil, fmt.Errorf("the list of for_each %w", excess)
	case value == nil || json.Unmarshal(text, &items) != nil:
		return nil, fmt.Errorf("for_each must give a list, and gave %.100s", text)
	case len(items) > maxItems:
		return nil, fmt.Errorf("for_each gave %d items, and the most is %d", len(items), maxItems)
	}
	return items, nil
}

// complete writes a step's output, and ends it or goes round again.
func (m *machine) complete(step *plan.Step) error {
	at := &m.steps[step.Index]
	if len(step.Publish) > 0 && config.Size(at.size) > maxEvent {
		return fmt.Errorf("its output is over %s, which is too much to publish", maxEvent)
	}
	if step.Output != "" {
		// A person who retries the step has been told of that one write, and of no other.
		if last := m.board[step.Output]; last != nil && m.beside(step, last) && last.Version != at.clash {
			why := fmt.Sprintf("%s has written %s beside this step, and one would overwrite the other; a retry lets this one win", last.By, step.Output)
			m.emit(event{Type: Failed, Step: step.Index, Key: step.Output, Text: why})
			return nil
		} else if err := m.plan.Schemas[step.Output].Check(m.output(step.Index)); err != nil {
			return fmt.Errorf("its output misses the schema of %s: %w", step.Output, err)
		}
		m.emit(event{Type: eventWrote, Step: step.Index, Key: step.Output, By: m.author(step), From: m.outputSources(step)})
	}
	again, err := m.goesRound(step)
	if err != nil {
		return err
	}
	if len(step.Publish) > 0 {
		m.published = append(m.published, publication{step, m.output(step.Index)})
	}
	m.emit(event{Type: map[bool]string{true: eventLooped, false: Completed}[again], Step: step.Index})
	return nil
}

// goesRound says whether a step's loop has another round. A person who retries one that has run out of them gives it one more.
func (m *machine) goesRound(step *plan.Step) (bool, error) {
	at := &m.steps[step.Index]
	may := step.Loop != nil && at.rounds+1 < step.Loop.Max || at.spent
	if step.More == nil || !may && step.PassesMax {
		return may, nil
	}
	wanted, err := m.holds(step, "while", step.More)
	if err != nil || !wanted || may {
		return wanted, err
	}
	m.emit(event{Type: eventSpent, Step: step.Index})
	return false, fmt.Errorf("`%.200s` still holds after round %d, its loop's last; a retry gives it one more, and `at_max: continue` in the loop would go on", step.Loop.While, at.rounds+1)
}

// beside reports whether a write is neither the step's own, nor from before it, nor from an earlier round of a loop that holds both.
func (m *machine) beside(step *plan.Step, w *Write) bool {
	return w.step != step.Index && !step.Succeeds(w.step) && (w.epoch >= m.steps[step.Index].epoch || !m.plan.Together(step.Index, w.step))
}

func (m *machine) author(step *plan.Step) string {
	by := "step " + step.ID
	if name := step.Agent + step.Tool; name != "" {
		by += " (" + name + ")"
	}
	if round := m.round(step.Index); round > 1 {
		by += ", round " + strconv.Itoa(round)
	}
	return by
}

// errFinal marks a failure that another try would not mend.
type errFinal struct{ error }

// finish ends a try. It reports whether there is to be another, after a while.
func (m *machine) finish(t *task, value json.RawMessage, err error) (again bool) {
	if _, final := errors.AsType[errFinal](err); err == nil {
		m.shift(t, Completed, value)
	} else if again = !final && t.failures < m.plan.Steps[t.step].Retries; again {
		m.shift(t, delayed, nil)
	} else {
		if m.plan.Steps[t.step].Each != nil {
			err = fmt.Errorf("item %d: %w", t.index, err)
		}
		m.shift(t, Failed, nil)
		m.emit(event{Type: Failed, Step: t.step, Text: fmt.Sprintf("%.2000s", err)})
	}
	return again
}

// stop ends the execution at once, as cancelled or, with a reason, as failed.
func (m *machine) stop(reason string) {
	for _, t := range m.tasks() {
		m.shift(t, Cancelled, nil)
	}
	m.emit(event{Type: eventStopped, Text: reason})
}
