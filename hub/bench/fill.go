package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// The agents that the model plays differently.
const (
	waiterPrompt = "You never finish."
	askerPrompt  = "You publish a note."
)

var homeFiles = fstest.MapFS{
	"agents/main.yaml":     {Data: []byte("system_prompt: Help.\n")},
	"agents/rep.yaml":      {Data: []byte(hubAgent)},
	"agents/guarded.yaml":  {Data: []byte("public: {never_send: []}\n")},
	"agents/coder.yaml":    {Data: []byte("public: {never_send: []}\n")},
	"agents/waiter.yaml":   {Data: []byte("system_prompt: " + waiterPrompt + "\n" + hubAgent)},
	"agents/asker.yaml":    {Data: []byte("system_prompt: " + askerPrompt + "\ntools: [memory_publish]\n")},
	"workflows/brief.yaml": {Data: []byte("triggers: [{webhook: true}]\nsteps: [{id: read, agent: rep, output: findings}, {id: write, agent: rep, output: report, publish: written}]\n")},
	"workflows/gate.yaml":  {Data: []byte("steps: [{id: ask, approval: 'Go on?'}]\n")},
}

// play is the model of every household. It answers at once, with "Noted" and 40 words in 5 chunks.
func play(c *modeltest.Call) {
	switch {
	case c.Has(waiterPrompt):
		<-c.Done()
	case c.Has(askerPrompt) && !c.Has("tool_call_id"):
		c.Use("memory_publish", fmt.Sprintf(`{"text":"Finding %d"}`, c.N))
	case c.Has("notes for its long-term memory"):
		c.Say(fmt.Sprintf(`{"notes":[{"text":"Lesson %d"}]}`, c.N))
	case c.Has("Propose the projects"):
		c.Say(`[{"name":"billing","type":"development"}]`)
	default:
		c.Say("Noted")
		for i := range 5 {
			c.Say(" " + strings.Join(sentence(c.N, 10+i, 8), " "))
		}
	}
}

// stock is one kind of thing in a home. add makes the nth, and names what the doors are tried on.
type stock struct {
	name   string
	usual  int
	atOnce int
	add    func(e *errand, n int)
}

const (
	versionsEach  = 3
	documentsEach = 50
	turnsEach     = 10
	documentSize  = 5000
)

// stocks is the usual home, in the order in which it is filled. Its agents, tokens, secrets and shares fill the audit trail.
var stocks = []stock{
	{"agents", 20, 1, func(e *errand, _ int) { e.do(`POST /api/agents/a$n {"text":"system_prompt: $words"}`) }},
	{"tokens", 20, 8, func(e *errand, _ int) { e.do(`POST /api/tokens {"name":"t$n"}`) }},
	{"secrets", 5, 8, func(e *errand, _ int) { e.do(`POST /api/secrets/KEY_$n {"value":"a-secret-of-the-bench-$n"}`) }},
	{"projects", 20, 8, func(e *errand, n int) {
		e.keep(fmt.Sprint("p", n), e.do(`POST /api/spaces/work/projects {"name":"p$n","type":"development"}`).field("project_id"))
	}},
	{"shared projects", 2, 1, func(e *errand, n int) {
		e.do(fmt.Sprintf(`POST /api/projects/$p%d/shares {"peer":"listener"}`, n))
		offer := e.awaitOn(e.listener, "GET /api/approvals", `"share"`).field("id")
		e.doOn(e.listener, "POST /api/approvals/"+offer+`/approve {"space":"work"}`)
	}},
	{"documents of 5 KB, with 3 versions each", 1000, 32, func(e *errand, n int) {
		text := prose(n)[:documentSize]
		for range versionsEach {
			e.push(fmt.Sprintf("$p%d", n/documentsEach), fmt.Sprint("api/d", n), text)
			text = edited(text)
		}
	}},
	{"versions of one more document", 100, 8, func(e *errand, n int) { e.push("$p0", "changelog", fmt.Sprintln("Release", n)) }},
	{"threads, with 10 runs each", 100, 32, func(e *errand, n int) {
		for turn := range turnsEach {
			said := strings.Join(sentence(n*turnsEach+turn, 3, 15), " ")
			e.keep("run", e.must(`POST /api/chat/stream {"thread_id":"thread-$n","message":"`+said+`"}`, `"completed"`).field("run_id"))
		}
	}},
	{"notes, with a relation each", 1000, 32, func(e *errand, n int) {
		relation := fmt.Sprintf(`{"subject":"e%d","predicate":"knows","object":"e%d"}`, n, n/4)
		e.keep("note", e.do(`POST /api/agents/main/memories {"text":"`+strings.Join(noteOf(n), " ")+`","relations":[`+relation+`]}`).field("id"))
	}},
	{"conversations of 2 rounds", 100, 32, func(e *errand, _ int) {
		e.keep("conversation", e.talk(`"agent":"rep","rounds":2,"attach":[{"name":"terms.txt","text":"Terms: $words"}]`, "completed"))
	}},
	{"executions of 2 steps", 200, 32, func(e *errand, _ int) {
		id := e.do(`POST /api/workflows/brief/run {"request":"$words"}`).field("id")
		e.await("GET /api/executions/"+id, `"ended"`)
		e.keep("execution", id)
	}},
	{"questions in the inbox", 20, 1, func(e *errand, _ int) { e.keep("question", e.expand("$newQuestion")) }},
	{"A2A tasks", 100, 32, func(e *errand, _ int) {
		e.keep("task", e.must(`a2a SendMessage {"message":$message}`, "COMPLETED").field("result", "task", "id"))
	}},
	{"lines in the lounge", 200, 32, func(e *errand, _ int) { e.do(`POST /api/lounge/messages {"text":"$words"}`) }},
}

// fill gives the home so many times the usual stocks, through its doors.
func (h *household) fill(ctx context.Context, scale float64) error {
	if err := h.prepare(ctx); err != nil {
		return err
	}
	for _, s := range stocks {
		began, count := time.Now(), int(math.Ceil(float64(s.usual)*scale))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(s.atOnce)
		var first sync.Map
		for n := range count {
			group.Go(func() error {
				e := h.errand(ctx)
				e.values["n"], e.keep = strconv.Itoa(n), func(name, value string) { first.LoadOrStore(name, value) }
				s.add(e, n)
				return e.err
			})
		}
		if err := group.Wait(); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		for name, value := range first.Range {
			h.facts[name.(string)] = value.(string)
		}
		if scale >= 1 {
			fmt.Fprintf(os.Stderr, "%d %s: %s\n", count, s.name, time.Since(began).Round(time.Millisecond))
		}
	}
	e := h.errand(ctx)
	e.do(`POST /api/projects/$reader/subscriptions {"target_doc_id":"$p0/design"}`)
	e.push("$p0", "design", prose(0))
	e.push("$p0", "design", edited(prose(0)))
	// Each search waits for its index, which would otherwise catch up while doors are timed.
	e.do("GET /api/spaces/work/search?q=$query")
	e.do("GET /api/agents/main/memories/search?query=n0")
	return e.err
}

// prepare makes what every home has one of. The laggard is told of each API, and reads none.
func (h *household) prepare(ctx context.Context) error {
	e := h.errand(ctx)
	e.fail(introduce(ctx, h.speaker, h.listener))
	e.expand("$plugin")
	for _, hub := range h.servers() {
		e.doOn(hub, `POST /api/spaces {"name":"work"}`)
	}
	for _, name := range []string{"reader", "laggard"} {
		h.facts[name] = e.do(`POST /api/spaces/work/projects {"name":"` + name + `","type":"development"}`).field("project_id")
	}
	e.do(`POST /api/projects/$laggard/subscriptions {"target_doc_type":"api"}`)
	h.facts["coder"] = e.do(`POST /api/tokens {"name":"coder","space":"work","projects":["*"],"agent":"coder","tools":["shout"],"a2a":["rep","waiter"]}`).field("token")
	return e.err
}
