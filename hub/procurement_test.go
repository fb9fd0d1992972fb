package hub_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/starters"
)

const (
	analystsReport = "My finding: S003 is the sounder source."
	mirrorDraft    = "Buy from S005, as it is cheaper."
	mirrorFeedback = "Give the pass rates, and name a risk."
	mirrorAnswer   = "Buy from S003: 99.1% pass against 95.2%. The risk is its stock of 64."
)

// mirrorTeam plays the main agent, the analyst and the grader, each by what its request holds.
func mirrorTeam(c *modeltest.Call) {
	plan := func(status string) {
		c.Use("write_todos", fmt.Sprintf(`{"todos":[{"id":"1","content":"Compare the suppliers","status":%q}]}`, status))
	}
	switch grader, analyst := c.Has("The rubric:"), c.Has("You analyse the suppliers"); {
	case grader && c.Has(mirrorDraft):
		c.Say(`{"verdict":"needs_revision","feedback":"` + mirrorFeedback + `"}`)
	case grader:
		c.Say(`{"verdict":"satisfied"}`)
	case analyst && c.Has("Glintmoor Optics"):
		c.Say(analystsReport)
	case analyst && c.Has("Rear-view mirror"):
		c.Use("supplier_search", `{"keyword":"S003, S005"}`)
	case analyst:
		c.Use("part_search", `{"keyword":"mirrors"}`)
	case c.Has(mirrorFeedback):
		c.Say(strings.SplitAfter(mirrorAnswer, " ")...)
	case c.Has(`"status":"completed"`):
		c.Say(mirrorDraft)
	case c.Has(analystsReport):
		plan("completed")
	case c.Has("Compare the suppliers"):
		c.Use("task", `{"subagent_type":"supplier-analyst","description":"Who should supply our mirrors?"}`)
	default:
		plan("in_progress")
	}
}

// plainEvents reads a chat as a client does that knows only the wire. It joins
// neighbouring tokens, since where they are cut depends on the reader's pace.
func plainEvents(n *node, message string) (events []fields) {
	request, err := http.NewRequestWithContext(n.t.Context(), http.MethodPost, n.URL+"/api/chat/stream", strings.NewReader(fmt.Sprintf(`{"message":%q}`, message)))
	must(n.t, err)
	request.Header, request.Close = http.Header{"Authorization": {"Bearer " + n.Token}, "Content-Type": {"application/json"}}, true
	response, err := http.DefaultClient.Do(request)
	must(n.t, err)
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, found := strings.CutPrefix(lines.Text(), "data: "); found {
			var event fields
			must(n.t, json.Unmarshal([]byte(data), &event))
			if last := len(events) - 1; last >= 0 && event["type"] == "token" && events[last]["type"] == "token" {
				events[last]["text"] = fmt.Sprint(events[last]["text"], event["text"])
			} else {
				events = append(events, event)
			}
		}
	}
	return events
}

func TestProcurementStarterPlansDelegatesAndRedoesRejectedWork(t *testing.T) {
	n := newNode(t, "ada", accepting, mirrorTeam)
	_, _, err := starters.Procurement.Write(n.home)
	must(t, err)
	post[any](n, "/plugins/procurement/grant", fields{"files": []string{"files"}})
	get[any](n, "/status") // which has the hub read the new files

	events := plainEvents(n, "compare the two mirror suppliers and recommend one")
	var told []string
	for _, event := range events {
		line := []string{fmt.Sprint(event["type"])}
		for _, field := range []string{"status", "phase", "todos", "name", "agent", "text", "verdict", "iteration", "error", "message"} {
			if value, present := event[field]; present {
				line = append(line, fmt.Sprint(value))
			}
		}
		told = append(told, strings.Join(line, " "))
	}
	want := []string{
		"thinking start", "thinking end", "message_end",
		"phase planning", "todo_update [map[content:Compare the suppliers id:1 status:in_progress]]", "message_end",
		"phase executing", "tool_start task main",
		"tool_start part_search supplier-analyst", "tool_result part_search supplier-analyst",
		"tool_start supplier_search supplier-analyst", "tool_result supplier_search supplier-analyst",
		"tool_result task main", "message_end",
		"todo_update [map[content:Compare the suppliers id:1 status:completed]]",
		"token " + mirrorDraft, "message_end",
		"phase reviewing", "review_result needs_revision 0", "superseded",
		"phase executing", "token " + mirrorAnswer, "message_end",
		"phase reviewing", "review_result satisfied 1",
		"phase result", "done completed satisfied",
	}
	if !slices.Equal(told, want) {
		t.Fatalf("the events are:\n%s", strings.Join(told, "\n"))
	}

	done := events[len(events)-1]
	turns := get[json.RawMessage](n, fmt.Sprint("/threads/", done["thread_id"], "/turns"))
	if contains(t, string(turns), mirrorAnswer, "!"+mirrorDraft, "!"+analystsReport); done["answer"] != mirrorAnswer {
		t.Errorf("the answer is %q", done["answer"])
	}

	parts := string(post[json.RawMessage](n, "/tools/part_search/call", fields{"keyword": "mirrors"}))
	suppliers := string(post[json.RawMessage](n, "/tools/supplier_search/call", fields{"keyword": "S003, S005"}))
	contains(t, parts+suppliers, `"supplier":"S003"`, `"supplier":"S005"`, `"99.1%"`, `"95.2%"`, "!S001")
	gradings := slices.DeleteFunc(n.model.Requests(), func(body string) bool { return !strings.Contains(body, "The rubric:") })
	if len(gradings) != 2 {
		t.Fatalf("the grader was asked %d times", len(gradings))
	}
	for _, body := range gradings {
		for _, evidence := range []string{"For each supplier compared", parts, suppliers, analystsReport} {
			if grading := (modeltest.Call{Body: body}); !grading.Has(evidence) {
				t.Errorf("the grader was not given %s in:\n%s", evidence, body)
			}
		}
	}
}
