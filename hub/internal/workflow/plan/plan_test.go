package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/hub/internal/workflow/template"
)

// check loads a workflow as `hubbub check` does, beside the agent x and the tools look and ping.
func check(t *testing.T, text string) (*Plan, error) {
	home := config.Home(t.TempDir())
	if err := errors.Join(home.Make(), os.MkdirAll(home.Path(config.WorkflowsDir), 0o700)); err != nil {
		t.Fatal(err)
	}
	for file, text := range map[string]string{"agents/x.yaml": "tools: [look]", "workflows/w.yaml": text} {
		if err := os.WriteFile(home.Path(file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files := config.Load(home, Checks(plugin.Catalog{{Parts: []plugin.Part{
		{Kind: plugin.Tool, Name: "look", Schema: []byte(`{"type":"object","properties":{"query":{}},"required":["query"],"additionalProperties":false}`)},
		{Kind: plugin.Tool, Name: "ping", Schema: []byte(`{"type":"object"}`)},
	}}}))
	if err := files.Problems["workflows/w.yaml"]; err != nil {
		return nil, err
	}
	return Compile(files.Workflows[0])
}

const first = "steps:\n- {id: a, agent: x, output: k, publish: done}\n"

// b gives a workflow whose second step, b, has some lines from line 4 on.
func b(lines ...string) string { return first + "- id: b\n  " + strings.Join(lines, "\n  ") + "\n" }

// x is b for an agent, with the lines from line 5 on.
func x(lines ...string) string { return b(append([]string{"agent: x"}, lines...)...) }

// triggered has the lines of a trigger from line 4 on.
func triggered(lines ...string) string { return first + "triggers:\n- " + strings.Join(lines, "\n  ") }

func TestEachMistakeNamesItsFileLineAndCause(t *testing.T) {
	const quotes = "may need quotes around the whole value"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"", 1, "a workflow needs `steps:`"},
		{"steps:\n" + strings.Repeat("- {}\n", MaxSteps+1), 1, "a list of 1 to 2000"},
		{"steps:\n  a: {agent: x}", 1, "steps must be a list"},
		{first + "name: my flow", 3, `"my flow" cannot be a name`},
		{first + "limit: 0", 3, "limit must be from 1 to 1000"},
		{first + "on: push", 3, `unknown key "on"`},
		{first + "- agent: x", 3, "step 2: it needs an `id:`"},
		{first + "- {id: a, agent: x}", 3, "step a: an earlier step has that id"},
		{b("input: hi"), 3, "step b: it needs exactly one of `agent:`"},
		{x("tool: look"), 5, "it has both `agent:` and `tool:`, and a step does one thing; an agent's tools go in `tools:`"},
		{b("agent:"), 4, "`agent:` needs a name"},
		{b("approval: ''"), 4, "`approval:` needs a question"},
		{b("conversation: {peer: bob}"), 4, "`conversation:` needs `peer:` and `topic:`"},
		{x("agent: x"), 5, "already defined"},
		{x("outpt: y"), 5, `unknown key "outpt" (did you mean "output"?)`},
		{x("arguments: {}"), 5, "`arguments:` is for a step with `tool:`"},
		{b("tool: ping", "input: hi"), 5, "`input:` is for a step with `agent:` or `approval:`"},
		{b("approval: ok?", "if_rejected: skip"), 5, `if_rejected cannot be "skip"; write fail or continue`},
		{x("retries: 11"), 5, "retries must be from 0 to 10"},
		{x("limit: 2"), 5, "`limit:` is how many items of `for_each:`"},
		{x("timeout: 30"), 5, `"30" is not a length of time`},

		{b("agent: xx"), 4, `no agent "xx" (did you mean "x"?)`},
		{b("tool: lok"), 4, `unknown tool "lok" (did you mean "look"?)`},
		{b("tool: l*"), 4, "name one tool, with no glob"},
		{x("tools:", "- look", "- pong"), 7, `unknown tool "pong"`},
		{x("tools: ping"), 5, "x does not have ping; add it to `tools:` in agents/x.yaml"},
		{b("tool: look"), 3, `the arguments of look: "query" is missing`},
		{b("tool: look", "arguments:", "  qery: a"), 6, `unknown key "qery" (did you mean "query"?)`},
		{b("conversation: {peer: bob, topic: t, agent: y}"), 4, `no agent "y"`},
		{b("conversation: {peer: bob, topic: t, agent: x}"), 4, "x is private; add `public: {}`"},

		{x("after:"), 5, "`after:` is empty; write `after: []`"},
		{x("after: aa"), 5, `unknown step "aa" (did you mean "a"?)`},
		{x("after: a, c"), 5, "several steps go in brackets: `after: [a, c]`"},
		{x("on:"), 5, "`on:` is empty"},
		{x("on: don"), 5, `no step publishes "don" (did you mean "done"?)`},
		{x("publish: a.b"), 5, `"a.b" cannot name an event`},
		{x("after: c") + "- {id: c, agent: x}", 5, "a cycle with no bound: b waits for c waits for b"},
		{x("on: again", "publish: again"), 5, "a cycle with no bound: b waits for b"},
		{x("loop: {to: a}"), 5, "a loop must state its bound"},
		{x("loop:", "  max: 101"), 6, "from 1 to 100 rounds"},
		{x("loop: {max: 2, at_max: go}"), 5, `loop.at_max cannot be "go"`},
		{x("loop: {to: z, max: 2}"), 5, `unknown step "z"`},
		{x("after: []", "loop: {to: a, max: 2}"), 6, "a loop goes back, and a does not come before this step"},
		{x("loop: {to: a, max: 2}") + "- {id: c, agent: x, loop: {to: b, max: 2}}", 6, "its loop overlaps that of b"},
		{x("after: []") + "- {id: c, agent: x, after: [a, b], loop: {to: a, max: 2}}\n- {id: d, agent: x, after: [a, b], loop: {to: b, max: 2}}", 6, "two loops wait for each other"},

		{x("output: item"), 5, "the hub itself gives item its value"},
		{x("output: my-key"), 5, `"my-key" cannot be a key`},
		{first + "keys:\n  in: {}", 4, `"in" cannot be a key`},
		{first + "keys:\n  k: {required: 1}", 4, "the schema of k: "},
		{first + "keys:\n  k: {type: text}", 4, `the schema of k: "text" is not a type`},
		{first + "keys:\n  k: {items: {properties: {type: {type: [strng]}}}}", 4, `(did you mean "string"?)`},
		{x("after: []", "output: k"), 6, "a also writes k, and the two run side by side"},
		{x("input: ${{ kk }}"), 5, `unknown key "kk" (did you mean "k"?)`},
		{x("input: ${{ item }}"), 5, "item is only for the work of a step with `for_each:`"},
		{x("for_each: k", "when: index > 0"), 6, "index is only for the work"},
		{x("input: ${{ round }}"), 5, "round is only for a step in a loop"},
		{x("after: []", "input: ${{ k }}"), 6, "k is written by a, which does not come before this step"},
		{x("input: ${{ y }}", "output: y"), 5, "y is this step's own output"},
		{x("input: ${{ y }}") + "- {id: c, agent: x, output: y}", 5, "y is written by c, which comes after this step"},

		{x("input: ${{ k"), 5, "input: a ${{ here has no }}"},
		{x("input: ${{ map(k, # + 1) }}"), 5, "which starts a comment in YAML"},
		{x("input: ${{ k + }}"), 5, "in `k +`: it ends too soon"},
		{x("input: ${{ uper(k) }}"), 5, `unknown function "uper" (did you mean "upper"?)`},
		{x("input: ${{ len(1) }}"), 5, "invalid argument for len"},
		{x("when:"), 5, "when: the expression is empty"},
		{x("when: k = 1"), 5, "write == to compare"},
		{x("when: ${{ k }} > 1"), 5, "this must be one expression"},
		{x("when: !k"), 5, "starts with !, so it needs quotes"},
		{x("when: !k && k", "output: y"), 5, quotes},
		{x("for_each: 3"), 5, "`for_each:` needs a list"},
		{x("for_each:", "- a", "- ${{ z }}"), 7, `unknown key "z"`},
		{x("input: ${{ k ? 1 : 2 }}"), 5, quotes},
		{x("input: {{ k }}"), 5, "quotes"},
		{b("tool: look", "arguments: {query: ${{ k }}}"), 5, quotes},
		{x("for_each: [${{ k }}, b]"), 5, quotes},
		{first + "- {id: b, agent: x, input: ${{ k }} }", 3, quotes},
		{x("input: a", "\toutput: y"), 6, "tab"},

		{triggered("request: hi"), 4, "a trigger has exactly one of"},
		{triggered("webhook: true", "timezone: UTC"), 5, "`timezone:` is for a trigger with `cron:`"},
		{triggered("webhook: false"), 4, "would never fire; write `webhook: true`, or remove it"},
		{triggered("webhook:"), 4, "write `webhook: true`"},
		{triggered("cron: every day"), 4, `"every day" is not a cron time`},
		{triggered("cron: 0 7 * * *", "timezone: Berlin"), 5, `"Berlin" is not a time zone`},
		{triggered("cron: */5 * * * *"), 4, "quotes"},
		{triggered("cron: * * * * *"), 4, "quotes"},
		{triggered("cron: @daily"), 4, quotes},
		{triggered("document:"), 4, "`document:` is empty"},
		{triggered("document: {type: apo}"), 4, `"apo" is not a type of document (did you mean "api"?)`},
		{triggered("conversation: ended"), 4, "write `conversation: approved`"},
		{triggered("event:"), 4, "`event:` needs a plugin's topic"},
		{triggered("event: e\n- event: e"), 5, "an earlier trigger is the same"},
	} {
		_, err := check(t, c.text)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, fmt.Sprintf("workflows/w.yaml:%d: ", c.line)) || !strings.Contains(got, c.want) {
			t.Errorf("%.200q:\n got %s\nwant %d: %s", c.text, got, c.line, c.want)
		}
	}
}

func TestWhatPeopleTypeMeansWhatTheyMeant(t *testing.T) {
	for _, c := range [][2]string{
		{x(), `after [0], on [], work {"approval":"","input":[{"Text":"2"`},
		{x("when: true"), "when true"},
		{x("when: False"), "when false"},
		{x("when: ${{ k > 1 }}"), "when true"},
		{x("when: k > 2"), "when false"},
		{x("when: >", "  ${{ k > 1 }}"), "when true"},
		{x("for_each: [a, 1, '${{ k }}']"), `each ["a",1,2]`},
		{x("for_each: []"), `each []`},
		{x("for_each: ${{ 1..k }}"), `each [1,2]`},
		{x("after: a"), "after [0]"},
		{x("after: []"), "after []"},
		{x("on: done"), "after [], on [0]"},
		{x("timeout: 5m"), "timeout 5m0s"},
		{x("input: 007"), `"input":[{"Text":"007"`},
		{b("tool: ping"), `{"arguments":{}}`},
		{b("tool: look", `arguments: {query: "${{ k }}"}`), `{"arguments":{"query":2}}`},
		{"steps:\n- {id: 01, agent: x}\n- {id: 2, agent: x}\n- {id: 3, agent: x, after: 01}", "after [0]"},
		{"steps:\n- &a {id: a, agent: x, when: false, input: one}\n- <<: *a\n  id: b\n  input: two", `"two","Keys":null}]}, when false`},
		{"steps:\n- &a {id: a, agent: x, when: false, input: one}\n- id: b\n  input: two\n  <<: *a", `"two","Keys":null}]}, when false`},
		// Whichever of its publishers it hears, a has ended by then.
		{x("publish: e") + "- {id: c, agent: x, after: a, publish: e}\n- {id: d, agent: x, on: e, output: k}", "on [1 2]"},
	} {
		p, err := check(t, c[0])
		if err != nil {
			t.Errorf("%q: %v", c[0], err)
			continue
		}
		s := p.Steps[len(p.Steps)-1]
		show := func(part *template.Template) (text []byte) {
			if part != nil {
				value, _ := part.Render(func(string) json.RawMessage { return []byte("2") })
				text, _ = words.JSON(value)
			}
			return text
		}
		got := fmt.Sprintf("after %v, on %v, work %s, when %s, each %s, timeout %s", s.Follows, s.Hears, show(&s.Work), show(s.Condition), show(s.Each), s.Timeout)
		if !strings.Contains(got, c[1]) {
			t.Errorf("%q: got %s, want %s", c[0], got, c[1])
		}
	}
}
