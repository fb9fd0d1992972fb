// Package plan turns a workflow's file into a graph that can be run, and finds each
// mistake that shows without running it. It touches nothing.
package plan

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

// The kinds of step, and the keys that say so.
const (
	Agent        = "agent"
	Tool         = "tool"
	Conversation = "conversation"
	Approval     = "approval"
)

// The limits of a file.
const (
	MaxSteps   = 2000
	maxRounds  = 100
	maxRetries = 10
)

// Plan is a workflow that can be run. It never changes.
type Plan struct {
	*config.Workflow
	Steps   []*Step
	Schemas map[string]tool.Shape
	loops   []*Step // their last steps
}

// Step is a step with its place among the others, which it knows by their indexes.
type Step struct {
	config.Step
	Index int
	Kind  string
	path  string

	// Work holds all that it is given: input, arguments, approval and conversation.
	Work                  template.Template
	Condition, Each, More *template.Template
	// These say that it does not fail at a person's no, and at the end of its loop's rounds.
	PassesNo, PassesMax bool

	// Follows are the steps in `after`, and Hears those that publish what is in `on`.
	Follows, Hears []int
	// Awaits must have ended before it is ready: those that it follows, and those that loops add.
	Awaits []int
	// Next are the steps whose readiness depends on it.
	Next []int
	// Body is the steps that its loop repeats, and Back the first of them.
	Body []int
	Back int
	// Depth is the length of the longest way to it.
	Depth int
	// may has the steps that can come before it, and must those that have surely ended by then.
	may, must set
	// branches says that it may be skipped.
	branches bool
	// Shape is the schema of its output or, with for_each, of each item of that.
	Shape tool.Shape
}

// Compile reads a workflow. It does not ask whether the agents and tools exist.
func Compile(w *config.Workflow) (*Plan, error) {
	p := &Plan{Workflow: w}
	if len(w.Steps) == 0 || len(w.Steps) > MaxSteps {
		return nil, w.Source.Errorf("steps", "a workflow needs `steps:`, a list of 1 to %d", MaxSteps)
	}
	for i, written := range w.Steps {
		s := &Step{Step: written, Index: i, path: "steps." + strconv.Itoa(i)}
		p.Steps = append(p.Steps, s)
		if err := p.read(s); err != nil {
			return nil, err
		}
	}
	for _, pass := range []func() error{p.link, p.order, p.bindLoops, p.order, p.readSchemas, p.checkKeys, p.checkTriggers} {
		if err := pass(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Plan) errorf(s *Step, key, format string, args ...any) error {
	return p.Source.Errorf(strings.TrimSuffix(s.path+"."+key, "."), "step %s: %s", cmp.Or(s.ID, strconv.Itoa(s.Index+1)), fmt.Sprintf(format, args...))
}

func (p *Plan) has(s *Step, key string) bool { return p.Source.Has(s.path + "." + key) }

var word = regexp.MustCompile(`^[\pL\d_][\pL\d_-]*$`)

// read checks a step by itself.
func (p *Plan) read(s *Step) error {
	kinds := slices.DeleteFunc([]string{Agent, Tool, Conversation, Approval}, func(kind string) bool { return !p.has(s, kind) })
	switch {
	case !word.MatchString(s.ID) || len(s.ID) > 64:
		return p.errorf(s, "id", "it needs an `id:` of up to 64 letters, digits, \"-\" and \"_\"")
	case len(kinds) > 1:
		return p.errorf(s, kinds[1], "it has both `%s:` and `%s:`, and a step does one thing%s", kinds[0], kinds[1], map[bool]string{true: "; an agent's tools go in `tools:`"}[kinds[1] == Tool])
	case len(kinds) == 0:
		return p.errorf(s, "", "it needs exactly one of `agent:`, `tool:`, `conversation:` and `approval:`")
	case s.Agent+s.Tool+s.Approval == "" && (s.Conversation == nil || s.Conversation.Peer == "" || s.Conversation.Topic == ""):
		return p.errorf(s, kinds[0], "`%s:` needs %s", kinds[0], map[string]string{Agent: "a name", Tool: "a name", Approval: "a question", Conversation: "`peer:` and `topic:`"}[kinds[0]])
	}
	s.Kind = kinds[0]
	for _, only := range [][]string{{"tools", Agent}, {"arguments", Tool}, {"if_rejected", Approval}, {"input", Agent, Approval}} {
		if p.has(s, only[0]) && !slices.Contains(only[1:], s.Kind) {
			return p.errorf(s, only[0], "`%s:` is for a step with `%s:`", only[0], strings.Join(only[1:], ":` or `"))
		}
	}
	switch {
	case s.Retries < 0 || s.Retries > maxRetries:
		return p.errorf(s, "retries", "retries must be from 0 to %d", maxRetries)
	case p.has(s, "limit") && (s.ForEach == nil || s.Limit < 1):
		return p.errorf(s, "limit", "`limit:` is how many items of `for_each:` run at once, and is 1 or more")
	case p.has(s, "loop") && (s.Loop == nil || s.Loop.Max < 1 || s.Loop.Max > maxRounds):
		return p.errorf(s, "loop.max", "a loop must state its bound: `max:`, from 1 to %d rounds", maxRounds)
	}
	s.Limit = cmp.Or(s.Limit, 4)
	var rejectedErr, maxErr error
	s.PassesNo, rejectedErr = p.continues(s, "if_rejected", s.IfRejected)
	s.PassesMax, maxErr = p.continues(s, "loop.at_max", cmp.Or(s.Loop, &config.Loop{}).AtMax)
	return cmp.Or(rejectedErr, maxErr, p.parse(s))
}

// continues reads a choice between fail, which is the default, and continue.
func (p *Plan) continues(s *Step, key, choice string) (bool, error) {
	if choice = strings.ToLower(choice); choice != "" && choice != "fail" && choice != "continue" {
		return false, p.errorf(s, key, "%s cannot be %q; write fail or continue", key, choice)
	}
	return choice == "continue", nil
}

// parse reads a step's templates and expressions.
func (p *Plan) parse(s *Step) error {
	work := map[string]any{"input": s.Input, "approval": s.Approval}
	if s.Kind == Agent && !p.has(s, "input") {
		work["input"] = template.Prose("${{ " + map[bool]string{true: Request, false: Item}[s.ForEach == nil] + " }}")
	} else if s.Kind == Agent {
		work["input"] = template.Prose(s.Input)
	} else if s.Kind == Tool {
		work = map[string]any{"arguments": s.Arguments}
	} else if c := s.Conversation; c != nil {
		files := map[string]any{}
		for name, text := range c.Attach {
			files[name] = text
		}
		work = map[string]any{Conversation: map[string]any{"peer": c.Peer, "with": c.With, "topic": c.Topic, "goal": c.Goal, "brief": template.Prose(c.Brief), "attach": files}}
	}
	var fault *template.Fault
	s.Work, fault = template.Parse(s.path, work)
	each, isText := s.ForEach.(string)
	if list, isList := s.ForEach.([]any); isList && fault == nil {
		s.Each = new(template.Template)
		*s.Each, fault = template.Parse(s.path+".for_each", list)
	} else if p.has(s, "for_each") && !isText && !isList {
		return p.errorf(s, "for_each", "`for_each:` needs a list, such as [a, b], or an expression that gives one, such as ${{ topics }}")
	}
	for _, e := range []struct {
		key, text string
		into      **template.Template
	}{{"when", s.When, &s.Condition}, {"for_each", each, &s.Each}, {"loop.while", cmp.Or(s.Loop, &config.Loop{}).While, &s.More}} {
		if p.has(s, e.key) && fault == nil && *e.into == nil {
			*e.into = new(template.Template)
			**e.into, fault = template.ParseExpression(s.path+"."+e.key, e.text)
		}
	}
	if fault != nil {
		where := strings.TrimPrefix(fault.Path, s.path+".")
		return p.errorf(s, where, "%s: %v", where, fault)
	}
	return nil
}

// link finds the steps that each names.
func (p *Plan) link() error {
	byID, publishers := map[string]int{}, map[string][]int{}
	for i, s := range p.Steps {
		if _, taken := byID[s.ID]; taken {
			return p.errorf(s, "id", "an earlier step has that id")
		}
		byID[s.ID] = i
		for n, event := range s.Publish {
			if publishers[event] = append(publishers[event], i); !word.MatchString(event) {
				return p.errorf(s, "publish."+strconv.Itoa(n), "%q cannot name an event: use letters, digits, \"-\" and \"_\"", event)
			}
		}
	}
	find := func(s *Step, key, id string) (int, error) {
		if i, known := byID[id]; known {
			return i, nil
		}
		if strings.Contains(id, ",") && key != "loop.to" {
			return 0, p.errorf(s, key, "several steps go in brackets: `after: [%s]`", id)
		}
		return 0, p.errorf(s, key, "unknown step %q%s", id, refusal.Hint(id, maps.Keys(byID)))
	}
	for i, s := range p.Steps {
		switch {
		case p.has(s, "after") && s.After == nil:
			return p.errorf(s, "after", "`after:` is empty; write `after: []` to start at once, or remove it to follow the step above")
		case p.has(s, "on") && len(s.On) == 0:
			return p.errorf(s, "on", "`on:` is empty; name an event that another step has in `publish:`")
		case i > 0 && !p.has(s, "after") && len(s.On) == 0:
			s.Follows = []int{i - 1}
		}
		for n, id := range s.After {
			before, err := find(s, "after."+strconv.Itoa(n), id)
			if s.Follows = append(s.Follows, before); err != nil {
				return err
			}
		}
		for n, event := range s.On {
			if s.Hears = append(s.Hears, publishers[event]...); publishers[event] == nil {
				return p.errorf(s, "on."+strconv.Itoa(n), "no step publishes %q%s", event, refusal.Hint(event, maps.Keys(publishers)))
			}
		}
		s.Hears, s.Awaits = slices.Compact(slices.Sorted(slices.Values(s.Hears))), slices.Clone(s.Follows)
		if s.Loop != nil {
			var err error
			if s.Back, err = find(s, "loop.to", cmp.Or(s.Loop.To, s.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}
