package hub_test

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

var killSeed = flag.Uint64("kill.seed", 1, "the seed of the moments at which a hub with workflows is killed")

// outside is all that the steps of a workflow reach. It lets a number of calls pass, and then tells of each.
type outside struct {
	mu     sync.Mutex
	visits map[string]string // by job: a letter for each step that came, in order
	passes int
	hold   bool // writes never return
	met    chan struct{}
}

var jobName = regexp.MustCompile(`job\d+`)

func (o *outside) visit(step, text string, release <-chan struct{}) (job string) {
	o.mu.Lock()
	job = jobName.FindString(text)
	o.visits[job] += step
	held := o.hold && step == "w"
	if !o.hold || held {
		if o.passes--; o.passes == 0 {
			close(o.met)
		}
	}
	o.mu.Unlock()
	if held {
		<-release
	}
	return job
}

// expect gives a channel that is closed by the last of so many calls or, with hold, of so many writes.
func (o *outside) expect(calls int, hold bool) <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.passes, o.hold, o.met = calls, hold, make(chan struct{})
	return o.met
}

func (o *outside) of(job string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.visits[job]
}

// spawn runs the built command on a node's home, until kill.
func (n *node) spawn(binary string) (kill func()) {
	cmd := exec.Command(binary, "serve", "--json", "--home", n.home)
	cmd.Stderr = n.t.Output()
	out, err := cmd.StdoutPipe()
	must(n.t, err, cmd.Start())
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	n.t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadBytes('\n')
	must(n.t, err, json.Unmarshal(line, &n.Client))
	n.Token = strings.TrimSpace(n.read("admin-token"))
	return kill
}

func TestKillsLoseNoExecutionAndRepeatNoFinishedStep(t *testing.T) {
	const rounds, batch = 6, 3
	binary := filepath.Join(t.TempDir(), "hubbub.exe")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/hubbub").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	o, server := &outside{visits: map[string]string{}}, newMCPServer(nil)
	for _, name := range []string{"read", "write"} {
		offered := plainTool(name)
		offered.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: name == "read"}
		server.AddTool(offered, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return textResult(o.visit(name[:1], string(call.Params.Arguments), t.Context().Done())), nil
		})
	}
	n := &node{log: new(logged), t: t, name: "ada", home: t.TempDir(), model: modeltest.Start(func(c *modeltest.Call) { c.Say(o.visit("a", c.Body, nil)) })}
	t.Cleanup(n.model.Close)
	n.settings("mcp_servers: {site: {trusted: true, url: '" + serveMCP(t, server, true) + "'}}")
	n.write("agents/rep.yaml", "tools: []")
	n.write("workflows/hook.yaml", "triggers: [{webhook: true}]\nsteps: [{id: pass, tool: whiteboard_read, arguments: {key: initial_request}, publish: came}]")
	n.write("workflows/job.yaml", `triggers: [{event: hook.came}]
steps:
- {id: think, agent: rep, output: thought}
- {id: read, tool: site_read, arguments: {job: "${{ thought }}"}, output: seen}
- {id: write, tool: site_write, arguments: {job: "${{ seen }}"}, output: written}`)

	// The sender is cut off too, and sends again all that it is not sure of.
	sent, kill := 0, n.spawn(binary)
	send := func(upTo int) {
		for i := max(sent-batch, 0); i < upTo; i++ {
			contains(t, n.request("POST /api/workflows/hook/webhook", fmt.Sprint("job", i), "Idempotency-Key", fmt.Sprint(i)), "status 200")
		}
		sent = upTo
	}
	settle := func() []workflow.Execution {
		for ; ; time.Sleep(5 * time.Millisecond) {
			if all := n.executions("job", sent); !slices.ContainsFunc(all, func(x workflow.Execution) bool { return x.State == workflow.Running }) {
				return all
			}
		}
	}
	random := rand.New(rand.NewPCG(*killSeed, 0))
	for range rounds {
		met := o.expect(1+random.IntN(3*batch), false)
		send(sent + batch)
		<-met
		time.Sleep(time.Duration(random.IntN(1000)) * time.Microsecond)
		kill()
		kill = n.spawn(binary)
	}
	// The last kill surely falls into a write of each job of its batch.
	settle()
	met := o.expect(batch, true)
	send(sent + batch)
	<-met
	kill()
	o.expect(0, false)
	n.spawn(binary)

	jobs, questions, done := settle(), n.inbox(), map[string]bool{}
	for _, x := range jobs {
		job := jobName.FindString(n.reaches(x.ID, x.State))
		want, state := "^a+r+w$", workflow.Completed
		if i := slices.IndexFunc(questions, func(q approval.Approval) bool { return q.Execution == x.ID && q.Kind == approval.CutOff }); i >= 0 {
			before, question := o.of(job), "/approvals/"+questions[i].ID
			if want = "^" + before + "$"; !regexp.MustCompile("^a+r+w?$").MatchString(before) {
				t.Errorf("before anyone was asked, %s had made the calls %s", job, before)
			}
			switch i % 3 {
			case 0:
				want = "^" + before + "w$"
				post[any](n, question+"/approve", nil)
			case 1:
				post[any](n, question+"/approve", fields{"done": true})
			default:
				state = workflow.Failed
				post[any](n, question+"/reject", nil)
			}
		}
		contains(t, n.reaches(x.ID, state), "think is completed", "read is completed", "write is "+state, "! v2 ")
		if done[job] = true; !regexp.MustCompile(want).MatchString(o.of(job)) {
			t.Errorf("%s made the calls %s, and not %s", job, o.of(job), want)
		}
	}
	counts := []int{len(done), len(n.executions("job", 0)), len(n.executions("hook", 0)), len(get[[]any](n, "/runs"))}
	if !slices.Equal(counts, []int{sent, sent, sent, sent}) || len(questions) < batch || len(n.inbox()) > 0 {
		t.Errorf("%d jobs were sent; there are %v jobs, executions, deliveries and runs, and were %d questions", sent, counts, len(questions))
	}
}
