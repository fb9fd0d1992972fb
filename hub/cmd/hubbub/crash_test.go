package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// trap counts the moments at which a run meets the outside, and kills the hub at one of them.
type trap struct {
	mu      sync.Mutex
	hub     *process
	at, met int
	// after lets that step finish first, so that the kill falls around its journalling.
	after  bool
	sprung chan struct{}
	visits map[string]int
	// doubted has the arguments of each call whose result the model was told is unknown.
	doubted []string
}

// wroteOnce allows no visit only where the kill fell between a write's journalled intent and its request, and the model was told.
func (k *trap) wroteOnce(path string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	doubted := slices.ContainsFunc(k.doubted, func(arguments string) bool { return strings.Contains(arguments, path) })
	return k.visits[path] == 1 || k.visits[path] == 0 && k.after && doubted
}

func (k *trap) pass(ctx context.Context, step func()) {
	k.mu.Lock()
	k.met++
	springs, after, victim, sprung := k.met == k.at, k.after, k.hub.cmd.Process, k.sprung
	k.mu.Unlock()
	if !springs || after {
		step()
	}
	if springs {
		go func() { _ = victim.Kill(); close(sprung) }()
	}
	if springs && !after {
		<-ctx.Done()
	}
}

// team plans, delegates a read and two writes of which one needs approval, and is sent back once.
func team(site string, c *modeltest.Call) {
	fetch := func(tool, path string) { c.Use(tool, fmt.Sprintf(`{"act": "fetch", "text": "%s/%s"}`, site, path)) }
	switch results := strings.Count(c.Body, `"role":"tool"`); {
	case c.Has("You grade") && c.Has("> Second"):
		c.Say(`{"verdict": "satisfied"}`)
	case c.Has("You grade"):
		c.Say(`{"verdict": "needs_revision"}`)
	case c.Has("You help") && results == 0:
		fetch("probe_look", "read")
		fetch("probe_do", "approved")
	case c.Has("You help"):
		c.Say("Helped")
	case results == 0:
		c.Use("write_todos", `{"todos": [{"content": "Work", "status": "pending"}]}`)
	case results == 1:
		c.Use("task", `{"subagent_type": "helper", "description": "Help"}`)
		fetch("probe_do", "unattended")
	case c.Has("A reviewer"):
		c.Say(" answer")
	default:
		c.Say(" draft")
	}
}

func TestRunFinishesAfterAKillAtAnyStepAndWritesOnce(t *testing.T) {
	k := new(trap)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		k.mu.Lock()
		k.visits[r.URL.Path]++
		k.mu.Unlock()
		k.pass(r.Context(), func() { _ = http.NewResponseController(w).Flush() })
	}))
	defer site.Close()
	model := modeltest.Start(func(c *modeltest.Call) {
		if top := !c.Has("You grade") && !c.Has("You help"); top && strings.Count(c.Body, `"role":"tool"`) > 1 {
			c.Say(map[bool]string{true: "Second", false: "First"}[c.Has("A reviewer")]) // So a kill falls in the middle of the text.
		}
		k.pass(c, func() { team(site.URL, c) })
	})
	defer model.Close()
	k.hub = newTeam(t, model.URL, site.URL)

	k.run(t, 0, false) // So that each run below has something to recall.
	want := k.run(t, 0, false)
	steps := k.met
	if steps != 12 || !strings.HasPrefix(want, "thinking recall") || !strings.HasSuffix(want, "First draft message_end phase review_result superseded phase Second answer message_end phase review_result phase done") {
		t.Fatalf("undisturbed, it had %d steps: %s", steps, want)
	}
	for at := 1; at <= steps; at++ {
		for _, after := range []bool{false, true} {
			if got := k.run(t, at, after); got != want {
				t.Errorf("killed at step %d (after it: %v):\ngot  %s\nwant %s", at, after, got, want)
			}
			if !k.wroteOnce("/approved") || !k.wroteOnce("/unattended") || k.visits["/read"] < 1 {
				t.Errorf("killed at step %d (after it: %v), the tools ran %v", at, after, k.visits)
			}
		}
	}
	if unknown := slices.IndexFunc(model.Requests(), func(body string) bool { return strings.Contains(body, "its result is unknown") }); unknown < 0 {
		t.Error("no model was told that a write may not have happened")
	}
}

func newTeam(t *testing.T, model, site string) *process {
	p, dir := newProcess(t, "ada", model), t.TempDir()
	manifest := fmt.Sprintf("{name: probe, version: 1, contract: 1, runtime: process, capabilities: {http: ['%s']}}", site)
	must(t, buildProbe(filepath.Join(dir, "plugin.bin")), os.WriteFile(filepath.Join(dir, "plugin.yaml"), []byte(manifest), 0o600),
		exec.Command(p.cmd.Path, "plugin", "install", dir, "--yes", "--unconfined", "--home", p.home).Run())
	for name, file := range map[string]string{
		"main":   "{tools: [probe_do], unattended: [probe_do], delegates: [helper], review: {rubrics: {default: Good.}}}",
		"helper": "{system_prompt: You help, tools: [probe_look, probe_do]}",
	} {
		must(t, os.WriteFile(filepath.Join(p.home, "agents", name+".yaml"), []byte(file), 0o600))
	}
	return p
}

// run reads one run to its end, as a client would across a restart, and gives its events in short.
func (k *trap) run(t *testing.T, at int, after bool) string {
	k.mu.Lock()
	k.at, k.met, k.after, k.sprung, k.visits, k.doubted = at, 0, after, make(chan struct{}), map[string]int{}, nil
	k.mu.Unlock()
	var (
		told      []string
		text, id  string
		question  string
		arguments = map[string]string{}
		cursor    chat.Cursor
		restarted bool
	)
	approve := func() { _, _ = client.Post[any](t.Context(), k.hub.Client, "/approvals/"+question+"/approve", nil) }
	restart := func() {
		<-k.sprung
		k.mu.Lock()
		defer k.mu.Unlock()
		k.hub.kill()
		k.hub.start()
		if restarted = true; question != "" { // It must outlive the hub, and the kill may have cut its answer off.
			approve()
		}
	}
	for events := k.hub.Chat(t.Context(), chat.Message{Text: "Go"}); !slices.Contains(told, chat.EventDone); events = k.hub.Follow(t.Context(), id, cursor) {
		for event, err := range events {
			if err != nil && !restarted {
				restart()
				break
			}
			must(t, err)
			switch cursor, id = event.Cursor, cmp.Or(event.Run, id); {
			case event.Type == chat.EventToken:
				text += event.Text
			case event.Type == chat.EventSuperseded && text != "": // A draft that the kill cut short.
				text = ""
			default:
				told, text = append(told, strings.Fields(text+" "+event.Type)...), ""
			}
			if arguments[event.Key] += event.Arguments; strings.Contains(event.Error, "its result is unknown") {
				k.doubted = append(k.doubted, arguments[event.Key])
			}
			if event.Type == chat.EventApproval {
				question = event.Approval
				gone, cancel := context.WithCancel(t.Context())
				cancel()
				k.pass(gone, approve)
			}
		}
		if id == "" { // The kill came before the first event.
			runs, err := client.List[agent.Run](t.Context(), k.hub.Client, "/runs", 1)
			must(t, err)
			id = runs[0].ID
		}
	}
	if at > 0 && !restarted {
		restart()
	}
	return strings.Join(told, " ")
}
