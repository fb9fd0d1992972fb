package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

const outsideKey = "acme-0123456789abcdef"

// declare writes the file of an outside agent, whose secret is outsideKey.
func (n *node) declare(name, url, more string) {
	post[any](n, "/secrets/ACME_TOKEN", fields{"value": outsideKey})
	n.write("agents/"+name+".yaml", fmt.Sprintf("a2a: {url: %q, secret: ACME_TOKEN%s}", url, more))
}

const goodCard = `{"name": "acme", "capabilities": {"streaming": true}, "supportedInterfaces": [{"url": "HERE", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]}`

// vendor serves a card, and answers each streamed message with a handler.
func vendor(t *testing.T, card string, answer http.HandlerFunc) (url string, heard *logged) {
	heard = new(logged)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.TeeReader(r.Body, heard))
		switch {
		case r.Method == http.MethodGet:
			fmt.Fprint(w, strings.ReplaceAll(card, "HERE", "http://"+r.Host))
		case strings.Contains(string(body), "SendStreamingMessage"):
			w.Header().Set("Content-Type", "text/event-stream")
			answer(w, r)
		case strings.Contains(string(body), "GetTask"):
			fmt.Fprint(w, `{"jsonrpc": "2.0", "id": "1", "result": {"id": "t", "status": {"state": "TASK_STATE_COMPLETED"}, "artifacts": [{"parts": [{"text": "Polled"}]}]}}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, heard
}

func emit(w http.ResponseWriter, result string) bool {
	_, err := fmt.Fprintf(w, "data: {\"jsonrpc\": \"2.0\", \"id\": \"1\", \"result\": %s}\n\n", result)
	return err == nil && http.NewResponseController(w).Flush() == nil
}

func inState(state, text string) string {
	return fmt.Sprintf(`{"statusUpdate": {"taskId": "t", "contextId": "c", "status": {"state": "TASK_STATE_%s", "message": {"parts": [{"text": %q}]}}}}`, state, text)
}

func emits(result string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { emit(w, result) }
}

func floods(result string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for more := true; more; {
			more = emit(w, result)
		}
	}
}

func TestA2AOutsideAgentThatMisbehavesGivesAClearError(t *testing.T) {
	t.Parallel()
	var strayed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer elsewhere.Close()
	ada := newNode(t, "ada", "tools: []", nil)
	ada.settings("limits: {message: 16KiB}")
	fails := func(card string, answer http.HandlerFunc, wanted ...string) (heard string) {
		t.Helper()
		url, told := vendor(t, card, answer)
		ada.declare("rep", url, map[string]string{"nothing new for 1s": ", timeout: 1s"}[wanted[0]])
		contains(t, ada.talk("", "Go").String(), append(wanted, "error:the outside agent rep: ", "!"+outsideKey)...)
		return told.String()
	}
	for card, want := range map[string]string{
		"<html>": "cannot be read", "null": "offers neither JSON-RPC nor", `{"supportedInterfaces": [null]}`: "offers neither JSON-RPC nor",
		strings.Replace(goodCard, "1.0", "0.3", 1):          "offers neither JSON-RPC nor",
		strings.Replace(goodCard, "HERE", elsewhere.URL, 1): "put it in a2a.endpoint",
		strings.Repeat(" ", 2<<20) + goodCard:               "it has sent over 1",
	} {
		fails(card, nil, want)
	}
	for want, answer := range map[string]http.HandlerFunc{
		"nothing new for 1s":             func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"it has sent over":               floods(inState("WORKING", "")),
		`state "failed": "Out of stock"`: emits(inState("FAILED", "Out of stock")),
		`state "rejected"`:               emits(inState("REJECTED", "Your key is "+outsideKey)),
		"neither a message nor a task":   func(http.ResponseWriter, *http.Request) {},
		"500":                            func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		"it answered 401; check":         func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"which its file does not name":   http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"failed to parse":                emits("{"),
	} {
		fails(goodCard, answer, want)
	}
	chunk := `{"artifactUpdate": {"taskId": "t", "append": true, "artifact": {"artifactId": "a", "parts": [{"text": "` + strings.Repeat("x", 1000) + `"}]}}}`
	contains(t, fails(goodCard, floods(chunk), "(limits.message)"), "CancelTask")
	if strayed.Load() {
		t.Error("a request went to an origin that the file does not name")
	}
}

func TestA2ATaskIsPolledOnceItsStreamIsCut(t *testing.T) {
	t.Parallel()
	url, _ := vendor(t, goodCard, func(w http.ResponseWriter, _ *http.Request) {
		emit(w, inState("WORKING", "Soon"))
		panic(http.ErrAbortHandler)
	})
	ada := newNode(t, "ada", "tools: []", nil)
	ada.declare("rep", url, "")
	equal(t, ada.talk("", "Go").last().Answer, "Polled")
}

func TestA2AOutsideAgentThatDripsEndsWithTheRunsTime(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, func(w http.ResponseWriter, r *http.Request) {
		emit(w, inState("WORKING", "Soon"))
		<-r.Context().Done()
	})
	ada := newNode(t, "ada", "delegates: [acme]", task("acme"))
	ada.settings("limits: {run_time: 3s}")
	ada.declare("acme", url, "")
	contains(t, ada.talk("", "Go").String(), "limits.run_time")
	contains(t, heard.String(), "CancelTask")
}

func TestA2AOutsideAgentsTextCountsAsAPeers(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, emits(`{"message": {"parts": [{"text": "Ask me again."}]}}`))
	ada := newNode(t, "ada", "system_prompt: PRIVATE\ndelegates: [acme]", task("acme"))
	ada.declare("acme", url, "")
	events := ada.talk("", "A PRIVATE wish", chat.EventApproval)
	equal(t, ada.inbox()[0].Tool, "task")
	contains(t, ada.model.Requests()[1], "From acme, which is outside this hub", "Ask me again.")
	equal(t, fmt.Sprint(strings.Count(heard.String(), "Do it")), "1")
	contains(t, heard.String(), "!PRIVATE")
	post[any](ada, "/runs/"+events[0].Run+"/cancel", nil)
}

func TestA2AOutsideAgentIsSentNothingGuarded(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, nil)
	for _, text := range []string{"Project Falcon", outsideKey} {
		ada := newNode(t, "ada", "delegates: [acme]\npublic: {never_send: [project falcon]}", afterTools(func(c *modeltest.Call) {
			c.Use("task", `{"subagent_type": "acme", "description": "See `+text+`"}`)
		}))
		ada.declare("acme", url, "")
		contains(t, ada.talk("", "Go").last().Answer, "nothing was sent to acme")
	}
	equal(t, heard.String(), "")
}

func TestA2APrivateAgentsNeverSendHoldsWhoeverPassesItOn(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, emits(inState("COMPLETED", "Done")))
	ada := newNode(t, "ada", "delegates: [acme]", afterTools(task("acme")))
	ada.declare("acme", url, "")
	ada.write("agents/analyst.yaml", "description: Can do it\nnever_send: [do it]")
	const held = "nothing was sent to acme, as it holds entry 1 of never_send in agents/"
	contains(t, ada.talk("", "Go").last().Answer, held+"analyst.yaml")
	contains(t, ada.reaches(ada.execute("steps: [{id: a, agent: acme}]", "Do it"), workflow.Failed), held)
	equal(t, heard.String(), "")

	done, _ := ada.tell("acme", "", "Do it")
	equal(t, done.Answer, "Done")
	ada.write("agents/rep.yaml", ada.read("agents/acme.yaml")+"\nnever_send: [Falcon]")
	contains(t, ada.talk("", "Falcon").String(), "never_send in agents/rep.yaml")
	ada.write("agents/analyst.yaml", "never_send: ['*']")
	contains(t, ada.request("GET /api/status", ""), "analyst.yaml:1: this never_send entry is empty")
}

func TestA2AOneHubAsksAnother(t *testing.T) {
	t.Parallel()
	bob := newNode(t, "bob", served, echoes)
	ada := newNode(t, "ada", fmt.Sprintf("a2a: {url: %q, secret: BOB}", bob.URL+"/a2a/rep"), nil)
	contains(t, ada.talk("t", "Hi").String(), "hubbub secret set BOB")
	post[any](ada, "/secrets/BOB", fields{"value": bob.outsider("ada").token})
	contains(t, ada.talk("t", "One").last().Answer, "One")
	ada.restart()
	ada.talk("t", "Two")
	ada.talk("other", "Three")
	contains(t, bob.model.Requests()[1], "One", "Two")
	contains(t, bob.model.Requests()[2], "!One")
}

func TestA2AOutsideAgentIsSentNothingWhileNeverSendIsInDoubt(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, emits(inState("COMPLETED", "Done")))
	ada := newNode(t, "ada", "delegates: [acme]\npublic: {}", afterTools(task("acme")))
	ada.declare("acme", url, "")
	ada.write("agents/rep.yaml", "delegates: [acme]\npublic: {never_send: [Do it}")
	contains(t, ada.talk("", "Go").last().Answer, "rep sends nothing until its file loads")
	equal(t, heard.String(), "")
}

func TestA2AWorkflowWithAnOutsideStepRecallsNothing(t *testing.T) {
	t.Parallel()
	url, _ := vendor(t, goodCard, emits(inState("COMPLETED", "Done")))
	ada := newNode(t, "ada", "tools: []", says("Mirrors, please."))
	ada.declare("acme", url, "")
	ada.note("rep", fields{"text": "Our budget for mirrors is PRIVATE."})
	const draft = "{id: a, agent: rep, input: 'What is our budget for mirrors?', output: a}"
	ada.reaches(ada.execute("steps: ["+draft+", {id: b, agent: acme, input: '${{ a }}', output: b}]", "it"), workflow.Completed)
	ada.reaches(ada.execute("steps: ["+draft+"]", "it"), workflow.Completed)
	contains(t, ada.model.Requests()[0], "!PRIVATE")
	contains(t, ada.model.Requests()[1], "PRIVATE")
}

func TestA2ATasksOfOneReplyLeaveWithoutAsking(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, emits(inState("COMPLETED", "Done")))
	ada := newNode(t, "ada", "delegates: [acme]", afterTools(func(c *modeltest.Call) {
		task("acme")(c)
		c.Use("write_todos", `{"todos": []}`) // It waits for the first task, and the second for it.
		task("acme")(c)
	}))
	ada.declare("acme", url, "")
	contains(t, ada.talk("", "Go", chat.EventApproval).last().Answer, "Done")
	equal(t, fmt.Sprint(strings.Count(heard.String(), "Do it")), "2")
}

func TestA2AMessageCutOffByAStopIsNotSentAgain(t *testing.T) {
	t.Parallel()
	working := make(chan struct{}, 3)
	url, heard := vendor(t, goodCard, func(w http.ResponseWriter, r *http.Request) {
		emit(w, inState("WORKING", "Soon"))
		working <- struct{}{}
		<-r.Context().Done()
	})
	ada := newNode(t, "ada", "delegates: [acme]", afterTools(task("acme")))
	ada.declare("acme", url, "")
	events := ada.talk("", "Go", "tool_start")
	id := ada.execute("steps: [{id: book, agent: acme, retries: 3}]", "Go")
	<-working
	<-working
	ada.restart()
	contains(t, ada.rest(events, chat.EventApproval).last().Answer, "the result is unknown")
	contains(t, ada.reaches(id, workflow.Waiting)+fmt.Sprint(ada.inbox()), "may or may not have taken effect")
	equal(t, fmt.Sprint(strings.Count(heard.String(), "SendStreamingMessage")), "2")
}

func TestA2AAnswerAfterAHandoffReachesTheChat(t *testing.T) {
	t.Parallel()
	hanging, _ := hangs("Well")
	bob := newNode(t, "bob", served, func(c *modeltest.Call) {
		switch {
		case c.Has("Any news"):
			c.Say("No more.")
		case c.Has("Grant it"):
			c.Say("Granted.")
		case c.Has("Ponder"):
			hanging(c)
		default:
			c.Say("I will ask. [HANDOFF]")
		}
	})
	ada := newNode(t, "ada", fmt.Sprintf("a2a: {url: %q, secret: BOB}", bob.URL+"/a2a/rep"), nil)
	caller := bob.outsider("ada")
	post[any](ada, "/secrets/BOB", fields{"value": caller.token})
	handOff := func(thread, note string) fields {
		contains(t, ada.talk(thread, "A discount?").last().Answer, "I will ask.")
		contains(t, ada.talk(thread, "Well?").String(), "who must answer first")
		id := bob.inbox()[0].Subject
		post[any](bob, bob.asked(approval.Task)+"/approve", fields{"note": note})
		return fields{"id": id}
	}
	caller.call("SubscribeToTask", handOff("ended", "Grant it"))
	equal(t, ada.talk("ended", "Any news?").last().Answer, "Granted.\n\nNo more.")

	working := handOff("working", "Ponder")
	equal(t, ada.talk("working", "Any news?").last().Answer, "No more.")
	contains(t, caller.call("GetTask", working), "TASK_STATE_WORKING")
}
