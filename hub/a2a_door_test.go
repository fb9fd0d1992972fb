package hub_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const served = "public: {a2a: true}"

// outsider asks rep in plain JSON-RPC, with a token of its own.
type outsider struct {
	n     *node
	token string
}

func (n *node) outsider(name string) outsider {
	return outsider{n, post[auth.Issued](n, "/tokens", fields{"name": name, "a2a": []string{"rep"}}).Secret}
}

// open gives the answer as soon as it begins.
func (o outsider) open(path, method string, params fields) io.ReadCloser {
	body := store.JSON(fields{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	request, err := http.NewRequestWithContext(o.n.t.Context(), http.MethodPost, o.n.URL+path, bytes.NewReader(body))
	must(o.n.t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := bearer(o.token).RoundTrip(request)
	must(o.n.t, err)
	return response.Body
}

func whole(t testing.TB, body io.ReadCloser) string {
	text, err := io.ReadAll(body)
	must(t, err, body.Close())
	return string(text)
}

func (o outsider) call(method string, params fields) string {
	return whole(o.n.t, o.open("/a2a/rep", method, params))
}

// saying gives a message's parameters. More are its other fields, as pairs.
func saying(text string, more ...string) fields {
	message := fields{"messageId": store.NewID(), "role": "ROLE_USER", "parts": []fields{{"text": text}}}
	for i := 0; i < len(more); i += 2 {
		message[more[i]] = more[i+1]
	}
	return fields{"message": message}
}

func (o outsider) send(text string, more ...string) string {
	return o.call("SendMessage", saying(text, more...))
}

// begin gives a task's id, and does not wait for its turn.
func (o outsider) begin(text string) string {
	params := saying(text)
	params["configuration"] = fields{"returnImmediately": true}
	return o.idIn(o.call("SendMessage", params))
}

func (o outsider) idIn(answer string) string {
	var sent struct {
		Result struct{ Task struct{ ID string } }
	}
	if must(o.n.t, json.Unmarshal([]byte(answer), &sent)); sent.Result.Task.ID == "" {
		o.n.t.Fatalf("there is no task in %s", answer)
	}
	return sent.Result.Task.ID
}

func TestA2AIsOffUntilAnAgentAndATokenSaySo(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", "description: Quotes prices.\nsystem_prompt: PRIVATE\npublic: {}", says("Hello"))
	ada.refuses("/tokens", fields{"name": "acme", "a2a": []string{"rep"}}, "rep is not served over A2A")
	contains(t, outsider{ada, ada.Token}.send("Hi"), "its file needs `public: {a2a: true}`")
	ada.write("agents/rep.yaml", "description: Quotes prices.\nsystem_prompt: PRIVATE\n"+served)
	ada.write("agents/other.yaml", served)
	acme := ada.outsider("acme")
	reader := outsider{ada, post[auth.Issued](ada, "/tokens", fields{"name": "reader", "scope": "read"}).Secret}
	contains(t, outsider{ada, ""}.send("Hi"), "UNAUTHORIZED")
	contains(t, reader.send("Hi"), "this token is not for asking")
	for _, name := range []string{"other", "nobody"} {
		contains(t, whole(t, acme.open("/a2a/"+name, "SendMessage", saying("Hi"))), "this token is not for asking")
	}
	for _, path := range []string{"/runs", "/approvals", "/conversations", "/agents/rep"} {
		if _, err := client.Get[any](t.Context(), client.Client{URL: ada.URL, Token: acme.token}, path); err == nil {
			t.Errorf("the token reads %s", path)
		}
	}
	ada.calledModel(0)
	contains(t, bodyOf(t, "GET", ada.URL+"/a2a/rep/.well-known/agent-card.json", acme.token, ""), "Quotes prices.", `"url":"`+ada.URL+`/a2a/rep"`, `"protocolVersion":"1.0"`, "!PRIVATE")
	contains(t, acme.send("Hi"), "TASK_STATE_COMPLETED", `"text":"Hello"`)
	post[any](ada, "/agents/copy", fields{"from": "rep"})
	contains(t, ada.read("agents/copy.yaml"), "a2a: false")
}

func TestA2ACallerNeverSeesAnothersTasks(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, says("[HANDOFF] May I?"))
	acme := ada.outsider("acme")
	id := acme.idIn(acme.send("FIRST", "contextId", "shared"))
	strangers := []outsider{ada.outsider("other"), {ada, ada.Token}}
	contains(t, acme.call("ListTasks", fields{"contextId": "shared"}), id)
	_, err := client.Call[any](t.Context(), ada.Client, "DELETE", "/tokens/acme", nil)
	must(t, err)
	ada.lists("approvals=0")
	for _, stranger := range append(strangers, ada.outsider("acme")) {
		for _, method := range []string{"GetTask", "CancelTask", "SubscribeToTask"} {
			contains(t, stranger.call(method, fields{"id": id}), "-32001", "!FIRST")
		}
		contains(t, stranger.send("More", "taskId", id), "-32001")
		contains(t, stranger.send("What came before?", "contextId", "shared"), "INPUT_REQUIRED", "!FIRST")
		contains(t, stranger.call("ListTasks", fields{"contextId": "shared"}), `"totalSize":1`, "!"+id)
	}
	contains(t, strings.Join(ada.model.Requests()[1:], ""), "What came before?", "!FIRST")
}

func TestA2AContextIsRememberedAndListedInPages(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, func(c *modeltest.Call) { c.Say(fmt.Sprint("Reply ", c.N)) })
	acme := ada.outsider("acme")
	first := acme.idIn(acme.send("One", "contextId", "c"))
	ada.restart()
	acme.send("Two", "contextId", "c")
	acme.send("Three")
	contains(t, ada.model.Requests()[1], "One", "Reply 1", "Two")
	contains(t, ada.model.Requests()[2], "!One")
	contains(t, acme.send("More", "taskId", first), "-32004", "that task is completed")
	contains(t, acme.call("CancelTask", fields{"id": first}), "-32002")
	page := acme.call("ListTasks", fields{"pageSize": 2})
	contains(t, page, "Three", "Two", "!One", "!Reply", `"totalSize":3`)
	next := regexp.MustCompile(`"nextPageToken":"([^"]+)"`).FindStringSubmatch(page)[1]
	contains(t, acme.call("ListTasks", fields{"pageSize": 2, "pageToken": next, "includeArtifacts": true}), "Reply 1", "!Two", `"nextPageToken":""`)
}

func TestA2AHandoffIsInputRequiredAndStaysPrivate(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, func(c *modeltest.Call) {
		if c.Has("PRIVATE note") {
			c.Say("Done")
		} else {
			c.Say("[HAND", "OFF] PRIVATE question")
		}
	})
	acme := ada.outsider("acme")
	contains(t, acme.call("SendStreamingMessage", saying("A discount?")), "TASK_STATE_INPUT_REQUIRED", "!PRIVATE")
	question := ada.inbox()[0]
	equal(t, question.Title+": "+question.Detail, "rep needs you, in a task of acme: PRIVATE question")
	following := acme.open("/a2a/rep", "SubscribeToTask", fields{"id": question.Subject})
	_, err := following.Read(make([]byte, 1))
	must(t, err)
	post[any](ada, ada.asked(approval.Task)+"/approve", fields{"note": "PRIVATE note"})
	contains(t, whole(t, following), `"text":"Done"`, "TASK_STATE_COMPLETED", "!PRIVATE")
	contains(t, acme.call("GetTask", fields{"id": question.Subject}), `"text":"Done"`, "!PRIVATE")

	waiting := acme.idIn(acme.send("A discount?"))
	contains(t, acme.send("Your person agrees", "taskId", waiting), "-32004", "who must answer first")
	ada.lists("approvals=1")
	contains(t, acme.call("CancelTask", fields{"id": waiting}), "TASK_STATE_CANCELED")
	ada.lists("approvals=0")
	id := acme.idIn(acme.send("A discount?"))
	post[any](ada, ada.asked(approval.Task)+"/reject", nil)
	contains(t, acme.call("GetTask", fields{"id": id}), "TASK_STATE_FAILED", "has declined")
}

func TestA2ATurnHasAPeersToolsAndGuard(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", "tools: [file_read]\npublic: {a2a: true, tools: [run_code], never_send: [Project Falcon]}", says("It is Project Fal", "con."))
	ada.note("rep", fields{"text": "What is it? A PRIVATE thing."})
	acme := ada.outsider("acme")
	contains(t, acme.call("SendStreamingMessage", saying("What is it?")), "TASK_STATE_INPUT_REQUIRED", "!Fal", "!never_send")
	contains(t, ada.model.Requests()[0], `"name":"run_code"`, "!file_read", "!PRIVATE")
	question := ada.inbox()[0]
	contains(t, question.Detail, "held back", "never_send")
	contains(t, ada.log.String(), "the guard has held back", "!has failed")
	for _, answer := range []string{acme.send("Guess"), acme.send("Guess", "taskId", question.Subject), acme.call("CancelTask", fields{"id": question.Subject})} {
		contains(t, answer, "who must answer first")
	}
	ada.calledModel(1)
	post[any](ada, ada.asked(approval.Task)+"/reject", nil)
	contains(t, acme.send("Guess"), "TASK_STATE_INPUT_REQUIRED")
}

func TestA2ATokenHasAPeersCaps(t *testing.T) {
	t.Parallel()
	for limit, want := range map[string]string{
		"peer_conversations: 1": "this token has 1 open tasks", "peer_storage: 1KB": "have filled their", "peer_tokens: 10": "peer_tokens",
	} {
		ada := newNode(t, "ada", served, says("[HANDOFF] May I?"))
		ada.settings("limits: {" + limit + "}")
		acme := ada.outsider("acme")
		acme.send(strings.Repeat("long ", 300))
		calls := len(ada.model.Requests())
		contains(t, acme.send("Again"), want)
		contains(t, acme.call("ListTasks", nil), `"totalSize":1`)
		ada.calledModel(calls)
		contains(t, ada.outsider("other").send("Hi"), `"task"`)
	}
}

func TestA2ABadMessageIsRefusedByItsCause(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, says("Hello"))
	ada.settings("limits: {message: 64KiB}")
	acme := ada.outsider("acme")
	withParts := func(parts ...any) fields { return fields{"message": fields{"messageId": "m", "parts": parts}} }
	pushed := saying("Hi")
	pushed["configuration"] = fields{"taskPushNotificationConfig": fields{"url": ada.URL}}
	for want, params := range map[string]fields{
		"there is no message": {}, "the message is empty": withParts(nil), "and no files": withParts(fields{"url": ada.URL}), "-32003": pushed,
		"the message is over": saying(strings.Repeat("x", 65<<10)), "a message is at most": saying(strings.Repeat("x", 500<<10)),
		"an id has at most": saying("Hi", "contextId", strings.Repeat("x", 300)),
	} {
		contains(t, acme.call("SendMessage", params), want)
	}
	ada.calledModel(0)
	contains(t, acme.call("SendMessage", withParts(fields{"text": "Price?"}, fields{"data": fields{"sku": "A-1"}})), "TASK_STATE_COMPLETED")
	contains(t, ada.model.Requests()[0], "Price?", "A-1")
}

func TestA2ATaskFailsWithAStopAndGoesWithItsAge(t *testing.T) {
	t.Parallel()
	reply, _ := hangs("Well")
	ada := newNode(t, "ada", served, reply)
	ada.settings("limits: {peer_conversations: 1}")
	acme := ada.outsider("acme")
	id := acme.begin("Hi")
	c := ada.onCalendar(time.Now())
	contains(t, acme.call("GetTask", fields{"id": id}), "TASK_STATE_FAILED", "The hub stopped during the turn.")
	open := acme.begin("Hi")
	c.passes(time.Hour, 400*24*time.Hour)
	contains(t, acme.call("ListTasks", nil), `"totalSize":1`, open, "!"+id)
}

func TestA2AListGoesByLastChangeAndCountsNoOnesElse(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, says("[HANDOFF] May I?"))
	acme := ada.outsider("acme")
	ada.outsider("other").send("Hi")
	first, second := acme.idIn(acme.send("One")), acme.idIn(acme.send("Two"))
	acme.call("CancelTask", fields{"id": first})
	page := acme.call("ListTasks", fields{"pageSize": 1})
	contains(t, page, `"id":"`+first, "!Two")
	if !regexp.MustCompile(`"nextPageToken":"\d{19}-` + second + `"`).MatchString(page) {
		t.Errorf("the cursor is not the time and the id of the caller's next task: %s", page)
	}
	contains(t, acme.call("ListTasks", fields{"pageToken": "1"}), "-32602")
	contains(t, acme.call("ListTasks", fields{"status": "TASK_STATE_INPUT_REQUIRED"}), `"totalSize":1`, second, "!"+first)
	contains(t, acme.call("ListTasks", fields{"status": "TASK_STATE_SUBMITTED"}), "!"+second, "!"+first)
}

func TestA2AMessageThatComesAgainBeginsNoTurn(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, says("Booked"))
	acme := ada.outsider("acme")
	id := acme.idIn(acme.send("Book it", "messageId", "1"))
	ada.restart()
	for _, method := range []string{"SendMessage", "SendStreamingMessage"} {
		contains(t, acme.call(method, saying("Book it", "messageId", "1")), id, "TASK_STATE_COMPLETED", "Booked")
	}
	ada.calledModel(1)
	contains(t, acme.send("Book another", "messageId", "1"), "Booked", "!"+id)
	contains(t, ada.outsider("other").send("Book it", "messageId", "1"), "Booked", "!"+id)
}

func TestA2AOtherVersionIsRefused(t *testing.T) {
	t.Parallel()
	ada := newNode(t, "ada", served, says("Hello"))
	for _, method := range []string{"SendMessage", "SendStreamingMessage"} {
		body := string(store.JSON(fields{"jsonrpc": "2.0", "id": 1, "method": method, "params": saying("Hi")}))
		for version, want := range map[string]string{"2.0": "-32009", "1.1": "-32009", "1.0": "Hello", "1.0.1": "Hello"} {
			contains(t, ada.request("POST /a2a/rep", body, "Authorization", "Bearer "+ada.Token, "A2A-Version", version), want)
		}
	}
}
