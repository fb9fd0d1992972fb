package hub_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// told is the events of a run, as far as they were read.
type told []chat.Event

// String gives them in short, with adjacent tokens joined.
func (events told) String() string {
	var words []string
	for i, e := range events {
		if i > 0 && e.Text != "" && events[i-1].Type == e.Type {
			words[len(words)-1] += e.Text
		} else if e.Type != chat.EventMessage {
			words = append(words, strings.TrimSuffix(e.Type+":"+e.Status+e.Text+e.Phase+e.Name+e.Verdict+e.Message, ":"))
		}
	}
	return strings.Join(words, " | ")
}

func (events told) last() chat.Event { return events[len(events)-1] }

// talk sends a message to rep, and reads the run's events until one of the given types, or done.
func (n *node) talk(thread, text string, until ...string) (events told) {
	n.t.Helper()
	for event, err := range n.Chat(n.t.Context(), chat.Message{Agent: "rep", Thread: thread, Text: text}) {
		must(n.t, err)
		if events = append(events, event); slices.Contains(until, event.Type) {
			break
		}
	}
	return events
}

// rest goes on from where the reading of a run stopped.
func (n *node) rest(events told, until ...string) told {
	n.t.Helper()
	for event, err := range n.Follow(n.t.Context(), events[0].Run, events.last().Cursor) {
		must(n.t, err)
		if events = append(events, event); slices.Contains(until, event.Type) {
			break
		}
	}
	return events
}

func same(t *testing.T, got fmt.Stringer, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// request is what a model server was sent.
type request struct {
	Messages []struct {
		Role, Content string
		CallID        string                `json:"tool_call_id"`
		Calls         []struct{ ID string } `json:"tool_calls"`
	}
}

// wellFormed fails unless a strict server would take the messages, and gives them.
func wellFormed(t *testing.T, body string) (sent request) {
	t.Helper()
	must(t, json.Unmarshal([]byte(body), &sent))
	var open []string
	for i, m := range sent.Messages {
		if m.Role == "tool" && len(open) > 0 && m.CallID == open[0] {
			open = open[1:]
		} else if m.Role == "tool" || len(open) > 0 || i > 0 && m.Role == sent.Messages[i-1].Role || i == 1 && m.Role != "user" {
			t.Fatalf("message %d is out of place in %.2000s", i, body)
		}
		for _, call := range m.Calls {
			open = append(open, call.ID)
		}
	}
	return sent
}

// afterTools has a model use tools until its request ends in a result, and then repeat that.
func afterTools(use script) script {
	return func(c *modeltest.Call) {
		var sent request
		_ = json.Unmarshal([]byte(c.Body), &sent)
		if last := sent.Messages[len(sent.Messages)-1]; last.Role == "tool" {
			c.Say(last.Content)
		} else {
			use(c)
		}
	}
}

func TestChatStreamsInOrderAndKeepsItsHistory(t *testing.T) {
	ada := newNode(t, "ada", "tools: [run_code]", afterTools(func(c *modeltest.Call) {
		c.Think("hmm")
		c.Say("One ", "moment.")
		c.Use("run_code", `{"code": "6 * 7"}`)
	}))
	events := ada.talk("", "What is it?")
	same(t, events, `thinking:start | reasoning:hmm | thinking:end | token:One moment. | phase:executing | tool_start:run_code | tool_result:run_code | `+
		`token:{"result":42} | phase:result | done:completed`)
	thread := events.last().Thread
	if again := ada.talk(thread, "And again?").last(); again.Answer != `{"result":42}` || again.Thread != thread {
		t.Errorf("got %+v", again)
	}
	if sent := wellFormed(t, ada.model.Requests()[2]).Messages; len(sent) != 6 || sent[1].Content != "What is it?" {
		t.Errorf("the second turn began with %+v", sent)
	}
	ada.refuses("/chat/stream", fields{"message": " "}, "empty")
	ada.refuses("/chat/stream", fields{"message": "Hi", "thread_id": nil, "extra": 1}, `no agent "main"`)
	contains(t, fmt.Sprint(get[[]chat.Turn](ada, "/threads/"+thread[:6]+"/turns")), "And again?", "What is it?")
}

func TestErrorIsFollowedByDoneAndNoCannedReply(t *testing.T) {
	ada := newNode(t, "ada", "description: x", says())
	same(t, ada.talk("", "Hi"), "thinking:start | thinking:end | error:rep gave an empty reply | done:failed")
	ada.write("hubbub.yaml", strings.Replace(ada.read("hubbub.yaml"), "models:", "#", 1))
	contains(t, ada.talk("mine", "Hi").String(), "error:no model is set up; add one", "!token")
}

func TestReaderThatDropsAtAnyEventMissesAndRepeatsNothing(t *testing.T) {
	next := make(chan struct{}, 100)
	ada := newNode(t, "ada", "tools: [run_code]", func(c *modeltest.Call) {
		for _, piece := range []string{"a", "价", "c"} {
			c.Say(piece)
			<-next
		}
		if c.N < 3 {
			c.Use("run_code", `{"code": "1"}`)
		}
	})
	everyType := strings.Fields("thinking token message_end phase tool_start tool_result")
	events := ada.talk("", "Go", everyType...)
	for events.last().Type != chat.EventDone {
		if events = ada.rest(events, everyType...); events.last().Type == chat.EventToken {
			next <- struct{}{}
		}
	}
	const call = "tool_start:run_code | tool_result:run_code | token:a价c | "
	const want = "thinking:start | thinking:end | token:a价c | phase:executing | " + call + call + "phase:result | done:completed"
	same(t, events, want)
	for i := range len(events) - 1 { // The run has ended, so now its text comes from the journal.
		same(t, ada.rest(slices.Clone(events[:i+1])), want)
	}
}

func TestCancelledRunLeavesAHistoryThatAModelAccepts(t *testing.T) {
	stalled := make(chan struct{})
	ada := newNode(t, "ada", "delegates: [helper]\ntools: [file_write]", func(c *modeltest.Call) {
		switch {
		case c.Has("You help"):
			stalled <- struct{}{}
			<-c.Done()
		case c.Has("Never mind"):
			c.Say("Fine")
		default:
			c.Use("task", `{"subagent_type": "helper", "description": "Think"}`)
			c.Use("file_write", `{"path": "a", "text": "b"}`)
		}
	})
	ada.write("agents/helper.yaml", "system_prompt: You help")
	events := ada.talk("t", "Go", chat.EventToolStart)
	<-stalled
	ada.refuses("/chat/stream", fields{"message": "More", "thread_id": "t"}, "still being answered")
	if run := post[agent.Run](ada, "/runs/"+events[0].Run[:8]+"/cancel", nil); run.State != agent.Cancelled || run.ModelCalls != 2 {
		t.Errorf("got %+v", run)
	}
	contains(t, ada.rest(events).String(), "tool_result:task", "error:the run was cancelled | done:cancelled", "!approval")
	ada.refuses("/runs/"+events[0].Run+"/cancel", nil, "it is cancelled")
	ada.talk("t", "Never mind")
	wellFormed(t, ada.model.Requests()[2])
}

func TestModelIsGivenTheLastMessagesAndNeverHalfACall(t *testing.T) {
	ada := newNode(t, "ada", "tools: [write_todos]", afterTools(func(c *modeltest.Call) {
		for range 1 + c.N%23 {
			c.Use("write_todos", `{"todos": []}`)
		}
	}))
	ada.settings("summarizer: {plugin: digest}")
	for i := range 30 {
		ada.talk("t", fmt.Sprint("Message ", i))
	}
	for i, body := range ada.model.Requests() {
		if sent := wellFormed(t, body).Messages; i%2 == 0 && (len(sent) > 42 || i > 20 && len(sent) < 22) {
			t.Errorf("turn %d began with %d messages", i/2, len(sent))
		}
	}
}

func TestPluginAgentAnswersAChatAndATask(t *testing.T) {
	ada := newNode(t, "ada", "delegates: [seller]", afterTools(func(c *modeltest.Call) {
		c.Use("task", `{"subagent_type": "seller", "description": "Hello"}`)
	}))
	ada.write("agents/seller.yaml", "plugin: negotiator\nconfig: {role: sell, file: none.csv}\ntools: [table_query]")
	contains(t, ada.talk("", "Go").String(), "tool_start:task | tool_start:table_query | tool_result:table_query", "outside the files capability")
}

func TestThreadThatItsModelRefusesRecovers(t *testing.T) {
	ada := newNode(t, "ada", "tools: [run_code]", func(c *modeltest.Call) {
		switch {
		case len(c.Body) > 100_000: // An empty reply fails the run.
		case c.N == 1 || c.N == 3:
			c.Use("run_code", `{"code": "'x' * 60000"}`)
		default:
			c.Say("Fine")
		}
	})
	for i, want := range []string{"completed", "failed", "completed"} {
		if got := ada.talk("t", "Go").last().Status; got != want {
			t.Errorf("turn %d is %s", i, got)
		}
	}
}

func TestCallThatNoServerWouldTakeBackIsMendedInTheHistory(t *testing.T) {
	ada := newNode(t, "ada", "tools: [run_code]", afterTools(uses("multi.parallel", "[1]")))
	contains(t, ada.talk("", "Go").last().Answer, `no tool "multi.parallel"`)
	contains(t, ada.model.Requests()[1], `{"arguments":"{}","name":"multi_parallel"}`)
}
