package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	stored "github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

func machineFor(text string) (*machine, error) {
	file, err := config.ParseWorkflow("w.yaml", text)
	if err != nil {
		return nil, err
	}
	p, err := plan.Compile(file)
	if err != nil {
		return nil, err
	}
	return &machine{state: newState(p)}, nil
}

// modelStep is a step as the test has written it, and what its events have said since. It takes nothing from the plan.
type modelStep struct {
	follows, hears, body         []int
	never, asks                  bool
	items, limit, retries, bound int

	state  string
	round  int
	tasks  []string
	misses []int
}

func (s *modelStep) ended() bool { return s.state == Completed || s.state == Skipped }

// model is a random workflow, and the judge of its events.
type model struct {
	text           string
	steps          []*modelStep
	limit          int
	failed, halted bool
}

func randomModel(r *rand.Rand) *model {
	o := &model{limit: 1 + r.IntN(5)}
	o.text = fmt.Sprintf("limit: %d\nsteps:\n", o.limit)
	var publishers [2][]int
	count := 1 + r.IntN(9)
	lines, before, firstListener := make([]string, count), make([][]int, count), 1+r.IntN(count)
	for i := range count {
		s := &modelStep{items: 1, limit: 1, asks: r.IntN(5) == 0, retries: r.IntN(3), state: Pending}
		o.steps = append(o.steps, s)
		add := func(format string, args ...any) { lines[i] += ", " + fmt.Sprintf(format, args...) }
		add("%s: x, output: k%d, retries: %d", map[bool]string{true: "approval", false: "agent"}[s.asks], i, s.retries)
		if topic := r.IntN(2); i < firstListener && r.IntN(3) > 0 {
			publishers[topic] = append(publishers[topic], i)
			add("publish: e%d", topic)
		} else if s.hears = publishers[topic]; i >= firstListener && s.hears != nil && r.IntN(2) == 0 {
			add("on: e%d", topic)
		} else {
			s.hears = nil
		}
		if r.IntN(2) == 0 {
			s.follows = r.Perm(i)[:r.IntN(min(i, 3)+1)]
			var ids []string
			for _, j := range s.follows {
				ids = append(ids, fmt.Sprint("s", j))
			}
			add("after: [%s]", strings.Join(ids, ", "))
		} else if i > 0 && s.hears == nil {
			s.follows = []int{i - 1}
		}
		if r.IntN(3) == 0 {
			s.never = r.IntN(2) == 0
			add("when: %t", !s.never)
		}
		if r.IntN(3) == 0 {
			s.items, s.limit = r.IntN(6), 1+r.IntN(3)
			add("for_each: 1..%d, limit: %d", s.items, s.limit)
		}
		before[i] = []int{i}
		for _, j := range slices.Concat(s.follows, s.hears) {
			before[i] = append(before[i], before[j]...)
		}
		before[i] = slices.Compact(slices.Sorted(slices.Values(before[i])))
		if r.IntN(4) == 0 {
			to, most, until := before[i][r.IntN(len(before[i]))], 1+r.IntN(3), 1+r.IntN(4)
			s.body, s.bound = slices.DeleteFunc(slices.Clone(before[i]), func(j int) bool { return !slices.Contains(before[j], to) }), min(most, until)
			add("loop: {to: s%d, max: %d, while: round < %d, at_max: continue}", to, most, until)
		}
	}
	for i, line := range lines {
		o.text += fmt.Sprintf("- {id: s%d%s}\n", i, line)
	}
	return o
}

// due says whether a step's time has come, and whether it must then run.
func (o *model) due(i int) (ready, runs bool) {
	s := o.steps[i]
	some := func(steps []int, is func(*modelStep) bool) bool {
		return slices.ContainsFunc(steps, func(j int) bool { return j != i && is(o.steps[j]) })
	}
	open, completed := func(s *modelStep) bool { return !s.ended() }, func(s *modelStep) bool { return s.state == Completed }
	for _, end := range o.steps {
		inside := func(j int) bool { return slices.Contains(end.body, j) }
		if !inside(i) && slices.ContainsFunc(slices.Concat(s.follows, s.hears), inside) && !end.ended() {
			return false, false
		}
	}
	heard := s.hears == nil || some(s.hears, completed)
	return !some(s.follows, open) && !some(s.body, open) && (heard || !some(s.hears, open)),
		heard && !s.never && (len(s.follows) == 0 || some(s.follows, completed))
}

func (s *modelStep) count(states ...string) (n int) {
	for _, state := range s.tasks {
		if slices.Contains(states, state) {
			n++
		}
	}
	return n
}

// judge takes an event, and says what is wrong with it.
func (o *model) judge(e event) (fault string) {
	s := o.steps[e.Step]
	to, isTask := strings.CutPrefix(e.Type, ofTask)
	switch {
	case isTask:
		return o.judgeTask(s, e.Item, to)
	case to == Running || to == Skipped:
		if ready, runs := o.due(e.Step); !ready || runs != (to == Running) || s.state != Pending || o.failed || o.halted || runs && len(e.Items) != s.items {
			return fmt.Sprintf("it is %s; ready: %t, to run: %t", s.state, ready, runs)
		}
		s.state, s.tasks, s.misses = to, slices.Repeat([]string{Pending}, len(e.Items)), make([]int, len(e.Items))
	case to == Completed || to == eventLooped:
		if s.round++; s.state != Running || s.count(Completed) != s.items || (to == eventLooped) != (s.round < s.bound) {
			return fmt.Sprintf("it is %s in round %d of %d, with %v", s.state, s.round, s.bound, s.tasks)
		}
		round := s.round
		for i := 0; to == eventLooped && i < len(s.body); i++ {
			inner := o.steps[s.body[i]]
			inner.state, inner.round, inner.tasks = Pending, 0, nil
		}
		if s.round = round; to == Completed {
			s.state = Completed
		}
	case to == Failed:
		if o.failed = true; s.count(Failed) == 0 {
			return "none of its tasks has failed"
		}
	case to == eventStopped:
		o.halted = true
	case to == eventRetried:
		o.failed = false
		for _, s := range o.steps {
			for i, state := range s.tasks {
				if s.misses[i] = 0; state == Failed {
					s.tasks[i] = Pending
				}
			}
		}
	}
	return ""
}

func (o *model) judgeTask(s *modelStep, item int, to string) (fault string) {
	from, running := s.tasks[item], 0
	s.tasks[item] = to
	for _, s := range o.steps {
		running += s.count(Running)
	}
	if to == delayed {
		s.misses[item]++
	}
	switch {
	case from == Completed || o.halted || to == Running && (from != Pending || o.failed):
		return "it was " + from
	case running > o.limit || s.count(Running, Waiting, delayed) > s.limit:
		return "that is over a limit"
	case s.misses[item] > s.retries || to == Failed && s.misses[item] < s.retries:
		return "that is the wrong number of tries"
	}
	return ""
}

// play runs a model's workflow to its end, as chance has it, and counts what it has met.
func (o *model) play(r *rand.Rand, m *machine, met map[string]int) error {
	var journal [][]byte
	for range 5000 {
		for t := m.next(); t != nil; t = m.next() {
			if o.steps[t.step].asks {
				m.shift(t, Waiting, nil)
			}
		}
		for _, e := range m.fresh {
			if met[e.Type]++; e.Type == eventWrote && strings.Count(string(m.board[e.Key].value), "7") != o.steps[e.Step].items {
				return fmt.Errorf("%s is %s", e.Key, m.board[e.Key].value)
			} else if fault := o.judge(e); fault != "" {
				return fmt.Errorf("%q of s%d, item %d: %s", e.Type, e.Step, e.Item, fault)
			}
		}
		body, _ := stored.Marshal(m.fresh)
		journal, m.fresh = append(journal, body), nil
		state, _ := m.standing()
		if r.IntN(10) == 0 {
			m = &machine{state: newState(m.plan)}
			for _, body := range journal {
				var events []event
				if err := stored.Unmarshal(body, &events); err != nil {
					return err
				}
				for _, e := range events {
					m.apply(e)
				}
			}
			if after, _ := m.standing(); after != state || m.next() != nil || m.fresh != nil {
				return fmt.Errorf("it was %s, and after a restart is %s and does %+v", state, after, m.fresh)
			}
		}
		for i, s := range o.steps {
			if ready, _ := o.due(i); !o.failed && !o.halted && (ready && s.state == Pending || state == Completed && !s.ended()) {
				return fmt.Errorf("it is %s, and has left s%d %s", state, i, s.state)
			}
		}
		live := m.tasks()
		switch {
		case (state == Cancelled) != o.halted || Final(state) != (len(live) == 0) || state == Failed && !o.failed || state == Completed && o.failed:
			return fmt.Errorf("it is %s, with %d tasks", state, len(live))
		case state == Failed:
			m.emit(event{Type: eventRetried})
		case Final(state):
			met["end "+state]++
			return nil
		case r.IntN(100) == 0:
			m.stop("")
		default:
			if t := live[r.IntN(len(live))]; t.state == delayed || r.IntN(20) == 0 { // The second is a tool that a restart has cut off.
				m.shift(t, Pending, nil)
			} else if r.IntN(4) == 0 {
				m.finish(t, nil, errors.New("no"))
			} else {
				m.finish(t, json.RawMessage("7"), nil)
			}
		}
	}
	return errors.New("it never ends")
}

func TestRandomWorkflowRunsEachStepOnceWhenReadyAndEnds(t *testing.T) {
	met := map[string]int{}
	for seed := range uint64(800) {
		r := rand.New(rand.NewPCG(seed, 0))
		o := randomModel(r)
		m, err := machineFor(o.text)
		if err == nil {
			err = o.play(r, m, met)
		} else if strings.Contains(err.Error(), "overlaps") || strings.Contains(err.Error(), "wait for each other") {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, o.text)
		}
	}
	for _, kind := range []string{Skipped, eventLooped, eventRetried, ofTask + delayed, ofTask + Waiting, "end " + Completed, "end " + Cancelled} {
		if met[kind] < 50 {
			t.Errorf("only %d of %q were met", met[kind], kind)
		}
	}
}

// settle ends each task in the order of launch, with its step's id, or with a failure the first time for one step.
func settle(m *machine, failing string) (failure string) {
	for {
		for m.next() != nil {
		}
		live := m.tasks()
		if len(live) == 0 {
			_, failure = m.standing()
			return failure
		}
		if id := m.plan.Steps[live[0].step].ID; id == failing {
			m.finish(live[0], nil, errors.New("no"))
		} else {
			m.finish(live[0], json.RawMessage(`"`+id+`"`), nil)
		}
	}
}

func TestStepsNeverOverwriteEachOtherSilently(t *testing.T) {
	m, err := machineFor("steps:\n- {id: a, agent: x, output: k, when: true}\n- {id: b, agent: x, output: k, after: []}")
	if err != nil {
		t.Fatal(err)
	}
	// The first retry is for a failure of its own, so nobody has yet been told of the other write.
	for _, c := range [][3]string{{"b", "step b: no", `"a"`}, {"", "step b: step a (x) has written k beside", `"a"`}, {"", "", `"b"`}} {
		if got := settle(m, c[0]); !strings.HasPrefix(got, c[1]) || (got == "") != (c[1] == "") || string(m.board["k"].value) != c[2] {
			t.Fatalf("got %q and %s, want %q", got, m.board["k"].value, c)
		}
		m.emit(event{Type: eventRetried})
	}
}

func TestDecisionThatCannotBeMadeFailsItsStep(t *testing.T) {
	for _, c := range [][2]string{
		{"when: k", `step b: when: it must give true or false, and gave "a"`},
		{"when: k > 1", "step b: when: in `k > 1`: invalid operation: string > int"},
		{"for_each: k", `step b: for_each must give a list, and gave "a"`},
		{"for_each: 0..1000", "step b: for_each gave 1001 items, and the most is 1000"},
		{"loop: {max: 2, while: k}", `step b: while: it must give true or false, and gave "a"`},
		{"for_each: [1], output: pair", "step b: its output misses the schema of pair: minItems"},
	} {
		m, err := machineFor("keys: {pair: {minItems: 2}}\nsteps:\n- {id: a, agent: x, output: k}\n- {id: b, agent: x, " + c[0] + "}")
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if got := settle(m, ""); !strings.HasPrefix(got, c[1]) {
			t.Errorf("%s: got %q", c[0], got)
		}
	}
}

func TestLoopNeitherUnsaysAnEventNorExcusesAnOverwrite(t *testing.T) {
	const loop = "steps:\n- {id: side, agent: x, output: k}\n- {id: a, agent: x, after: []}\n- {id: b, agent: x, %s}\n- {id: c, agent: x, after: [a, b], loop: {to: a, max: 2}}\n"
	m, err := machineFor(fmt.Sprintf(loop, "when: round == 1, publish: alarm") + "- {id: d, agent: x, on: alarm}")
	if err != nil || settle(m, "") != "" || m.steps[4].state != Completed {
		t.Errorf("the listener has not run: %v", err)
	}
	if m, err = machineFor(fmt.Sprintf(loop, "when: round == 2, output: k")); err != nil || !strings.Contains(settle(m, ""), "has written k beside") {
		t.Errorf("the overwrite has passed: %v", err)
	}
}

func TestLoopThatRunsOutOfRoundsFailsAndEachRetryGivesItOneMore(t *testing.T) {
	const file = "steps:\n- {id: a, agent: x, loop: {max: 2, while: round < %s}}\n- {id: b, agent: x}"
	for loop, want := range map[string][]string{
		"2": {""}, "9, at_max: Continue": {""},
		"4": {"step a: `round < 4` still holds after round 2", "step a: `round < 4` still holds after round 3", ""},
	} {
		m, err := machineFor(fmt.Sprintf(file, loop))
		if err != nil {
			t.Fatal(err)
		}
		for i, failure := range want {
			if got := settle(m, ""); !strings.HasPrefix(got, failure) || (m.steps[1].state == Completed) != (failure == "") || m.round(0) != 2+i {
				t.Fatalf("%s: got %q in round %d, want %q", loop, got, m.round(0), failure)
			}
			m.emit(event{Type: eventRetried})
		}
	}
}
