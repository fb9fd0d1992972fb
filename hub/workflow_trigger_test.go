package hub_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// idle is a workflow's steps, for a test of what starts it.
const idle = "\nsteps: [{id: look, tool: whiteboard_read}]"

// executions waits until a workflow has so many, and gives them, oldest first.
func (n *node) executions(name string, least int) (all []workflow.Execution) {
	n.t.Helper()
	for end := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if all = get[[]workflow.Execution](n, "/executions?limit=1000&workflow="+name); len(all) >= least {
			slices.Reverse(all)
			return all
		} else if time.Now().After(end) {
			n.t.Fatalf("%s has only %+v", name, all)
		}
	}
}

// requested checks the initial_request of each execution of a workflow. Events are taken in
// order, so one that was wrongly taken, or taken twice, shows before the last.
func (n *node) requested(name string, want ...string) (last string) {
	n.t.Helper()
	var got []string
	for _, x := range n.executions(name, len(want)) {
		last = n.reaches(x.ID, workflow.Completed)
		got = append(got, strings.Trim(string(get[workflow.Detail](n, "/executions/"+x.ID).Whiteboard["initial_request"]), `"`))
	}
	equal(n.t, strings.Join(got, "|"), strings.Join(want, "|"))
	return last
}

func (n *node) restart() {
	n.stop()
	n.start()
}

func TestWebhookTakesAnyTextOnceAndOnlyFromItsToken(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	for name, triggers := range map[string]string{"hook": "[{webhook: true}]", "other": "[{webhook: true}]", "shut": "[]"} {
		ada.write("workflows/"+name+".yaml", "triggers: "+triggers+idle)
	}
	token := "Bearer " + post[auth.Issued](ada, "/tokens", fields{"name": "ci", "workflows": []string{"hook", "shut"}}).Secret
	reader := "Bearer " + post[auth.Issued](ada, "/tokens", fields{"name": "reader"}).Secret
	send := func(route, body string, headers ...string) string {
		return ada.request(route, body, append([]string{"Authorization", token}, headers...)...)
	}
	const hook = "POST /api/workflows/hook/webhook"
	contains(t, send(hook, `{"n":1}`, "Content-Type", "application/json", "Idempotency-Key", "k"), "status 200")
	contains(t, ada.requested("hook", `{\"n\":1}`), `"body":{"n":1}`, "by the webhook of ci")
	first := ada.executions("hook", 1)[0].ID
	ada.restart()
	contains(t, send(hook, `{"n":2}`, "Idempotency-Key", "k"), "status 200", first)
	for _, c := range [][2]string{{"plain words", "text/plain"}, {"a=b", "application/x-www-form-urlencoded"}, {"{broken", "application/json"}, {"", ""}, {"", "application/json"}} {
		contains(t, send(hook, c[0], "Content-Type", c[1]), "status 200")
	}
	contains(t, send(hook, "\xff"), "status 400", "UTF-8")
	contains(t, send(hook, "x", "Authorization", "Bearer wrong"), "status 401")
	contains(t, send(hook, "x", "Authorization", reader), "status 403")
	contains(t, send("POST /api/workflows/shut/webhook", "x"), "status 409", "has no webhook")
	for _, route := range []string{
		"POST /api/workflows/other/webhook", "POST /api/workflows/nosuch/webhook", "POST /api/workflows/hook/run", "GET /api/workflows",
		"GET /api/executions", "GET /api/executions/" + first, "POST /api/executions/" + first + "/cancel", "POST /api/executions/" + first + "/retry",
	} {
		contains(t, send(route, ""), "status 403")
	}
	ada.requested("hook", `{\"n\":1}`, "plain words", "a=b", "{broken", "The webhook was called.", "The webhook was called.")
	ada.requested("other")
}

func TestEachChangeOfADocumentStartsOneExecutionFromTheSaveOn(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	back := ada.onboard("shop", "back", "development")
	ada.write("workflows/README", "")
	back.push("api", "before\n")
	push := func(name, text string) {
		c := ada.connect(nil)
		c.project = back.project
		c.push(name, text)
	}
	ada.restart()

	// Nothing tells the hub of this file before the change comes.
	const file = "triggers: [{document: {space: shop, project: back, type: api}}]" + idle
	must(t, os.WriteFile(filepath.Join(ada.home, "workflows", "watch.yaml"), []byte(file), 0o600))
	push("api", "after\n")
	push("design", "of another type")
	ada.restart()
	changes := []string{"back/api has changed to version 2."}
	contains(t, ada.requested("watch", changes...), `"content":"after\n"`, `-before\n+after`, `"previous_version":1`)

	// A hub that starts with a fault in the file keeps the trigger's place until that is mended.
	ada.write("workflows/watch.yaml", file+"\nstesp: []")
	for version := 3; version <= 5; version++ {
		ada.restart()
		push("api", fmt.Sprintln(version))
		if changes = append(changes, fmt.Sprintf("back/api has changed to version %d.", version)); version == 3 {
			ada.write("workflows/watch.yaml", file)
		}
	}
	ada.requested("watch", changes...)
}

func TestOnlyAnApprovedConversationStartsAnExecution(t *testing.T) {
	ada, bob := pair(t, says("[PROPOSAL] Noodles"), says("[DECISION] Yes"))
	for _, n := range []*node{ada, bob} {
		n.write("workflows/after.yaml", "triggers: [{conversation: approved, request: Agreed}]"+idle)
	}
	finishes(ada, bob, ada.invite(1), "rep@ada proposal: Noodles", "rep@bob decision: Yes")
	alone := post[conversation.Conversation](ada, "/conversations", fields{"peer": "bob", "topic": "Lunch", "rounds": 1, "approval": true}).ID
	ada.answer(approval.Outcome, "approve", fields{})
	bob.await(alone, conversation.Approved)
	ada.requested("after", "Agreed")
	id := pending(ada, bob)
	ada.answer(approval.Outcome, "approve", fields{})
	bob.answer(approval.Outcome, "approve", fields{})
	for n, want := range map[*node][]string{ada: {"Agreed", "Agreed"}, bob: {"Agreed"}} {
		contains(t, n.requested("after", want...), id, `"decisions":["rep@bob: Yes"]`, `"proposal":"rep@ada: Noodles"`)
		n.soon("/executions/"+n.executions("after", 1)[0].ID, `"has_read_peer":true`)
	}
}

func TestPublishedEventStartsOneExecutionAcrossRestarts(t *testing.T) {
	ada := newNode(t, "ada", accepting, echoes)
	ada.write("workflows/hear.yaml", "triggers: [{event: flow.said}]"+idle)
	var said []string
	for i := range 3 {
		ada.execute("steps: [{id: say, agent: rep, publish: [said, muttered]}]", fmt.Sprint(i))
		ada.restart()
		ada.reaches(ada.executions("flow", i+1)[i].ID, workflow.Completed)
		said = append(said, fmt.Sprintf("(%d)", i))
	}
	contains(t, ada.requested("hear", said...), `"source":"flow"`, "by the event flow.said")
}

func TestWorkflowsThatStartEachOtherAreStopped(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	const file = "triggers: [{event: %s.done}]\nsteps: [{id: look, tool: whiteboard_read, publish: done}]"
	ada.write("workflows/back.yaml", fmt.Sprintf(file, "flow"))
	ada.execute(fmt.Sprintf(file, "back"), "")
	last := ada.executions("", 10)[9]
	contains(t, ada.reaches(last.ID, workflow.Failed), "started each other 8 times in a row", "look is pending")
	equal(t, fmt.Sprint(last.Hops, len(get[[]any](ada, "/events"))), "9 9")
}

func TestCronTimesMissedWhileTheHubWasOffRunOnce(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	ada.write("workflows/tick.yaml", "triggers: [{cron: '@every 1s'}]"+idle)
	if next := get[[]workflow.Workflow](ada, "/workflows")[0].Triggers[0].Next; next.IsZero() {
		t.Fatal("the cron has no next time")
	}
	ada.stop()
	time.Sleep(2100 * time.Millisecond) // Two times pass.
	back := time.Now()
	ada.start()
	for get[[]workflow.Workflow](ada, "/workflows")[0].Triggers[0].Next.Before(back) {
		time.Sleep(time.Millisecond)
	}
	since := slices.DeleteFunc(ada.executions("tick", 1), func(x workflow.Execution) bool { return x.Started.Before(back) })
	if due := int(time.Now().Unix() - back.Unix()); len(since) < 1 || len(since) > 1+due {
		t.Fatalf("with %d times due since the start, it ran %+v", due, since)
	}
	contains(t, ada.reaches(since[0].ID, workflow.Completed), `"kind":"cron"`, "by cron @every 1s")
}
