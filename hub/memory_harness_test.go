package hub_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// simulated is a clock that moves only when it is told to.
type simulated struct {
	mu     sync.Mutex
	now    time.Time
	alarms map[chan time.Time]time.Time
}

func clockAt(now time.Time) *simulated {
	return &simulated{now: now, alarms: map[chan time.Time]time.Time{}}
}

func (c *simulated) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *simulated) At(t time.Time) <-chan time.Time {
	defer c.advance(0)
	c.mu.Lock()
	defer c.mu.Unlock()
	alarm := make(chan time.Time, 1)
	c.alarms[alarm] = t
	return alarm
}

func (c *simulated) advance(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(by)
	for alarm, at := range c.alarms {
		if !at.After(c.now) {
			alarm <- c.now
			delete(c.alarms, alarm)
		}
	}
}

const days = 24 * time.Hour

// mind is a hub on a simulated clock. Its model obeys the last line of a message: "say TEXT", "use TOOL JSON", or else it says OK.
// It summarizes by repeating all that it is given, and reflects by the script in reflection.
type mind struct {
	*node
	time       *simulated
	reflection atomic.Pointer[script]
}

const remembering = "tools: [memory_*, run_code, conversation_list]\nunattended: [memory_publish]\n"

func newMind(t *testing.T) *mind {
	m := &mind{time: clockAt(time.Date(2030, 3, 4, 10, 0, 0, 0, time.UTC))}
	m.node = newNode(t, "ada", remembering+accepting, afterTools(func(c *modeltest.Call) {
		var sent request
		_ = json.Unmarshal([]byte(c.Body), &sent)
		last := sent.Messages[len(sent.Messages)-1].Content
		verb, rest, _ := strings.Cut(last[strings.LastIndex(last, "\n")+1:], " ")
		switch {
		case c.Has("long-term memory"):
			(*m.reflection.Load())(c)
		case c.Has("material to summarize"):
			c.Say(last)
		case verb == "say":
			c.Say(strings.Map(rotate, rest))
		case verb == "use":
			name, arguments, _ := strings.Cut(rest, " ")
			c.Use(name, arguments)
		default:
			c.Say("OK")
		}
	}))
	m.clock = m.time
	m.reflects(says(`{"notes": []}`))
	m.write("agents/other.yaml", remembering)
	m.write("agents/bell.yaml", remembering)
	m.restart()
	return m
}

func rotate(r rune) rune {
	if r >= 'a' && r <= 'z' {
		return 'a' + (r-'a'+13)%26
	} else if r >= '0' && r <= '9' {
		return '0' + (r-'0'+5)%10
	}
	return r
}

// answering gives a message to which the model answers with a text, whose words in lower case the message does not have.
func answering(message, answer string) string {
	return message + "\nsay " + strings.Map(rotate, answer)
}

func (m *mind) reflects(reply script) { m.reflection.Store(&reply) }

// passes moves the clock on, and returns once every timer that is then due has fired, as they do in order.
func (m *mind) passes(d time.Duration) {
	m.t.Helper()
	m.time.advance(d)
	last := m.note("bell", fields{"text": "ring", "due": m.time.Now().Format(time.RFC3339)})
	m.soon("/memories/"+last, `"reminder"`)
	m.forget(last)
}

// tell has a turn, and gives its last event and the request that the model got for it.
func (n *node) tell(agent, thread, text string) (done chat.Event, context string) {
	n.t.Helper()
	for event, err := range n.Chat(n.t.Context(), chat.Message{Agent: agent, Thread: thread, Text: text}) {
		if must(n.t, err); event.Type == chat.EventError || event.Type == chat.EventApproval {
			n.t.Fatalf("%.80s: %+v", text, event)
		}
		done = event
	}
	requests := slices.DeleteFunc(slices.Clone(n.model.Requests()), func(body string) bool { // A reflection may have come due meanwhile.
		return strings.Contains(body, "notes for its long-term memory")
	})
	return done, requests[len(requests)-1]
}

// recalls gives what an agent's model is sent for a question in a new thread. Nothing stays of that turn.
func (n *node) recalls(agent, question string) string {
	n.t.Helper()
	done, context := n.tell(agent, "", question)
	n.forget(done.Run)
	return context
}

func (n *node) note(agent string, note fields) (id string) {
	n.t.Helper()
	return post[memory.Memory](n, "/agents/"+agent+"/memories", note).ID
}

func (n *node) forget(id string) memory.Forgotten {
	n.t.Helper()
	gone, err := client.Call[memory.Forgotten](n.t.Context(), n.Client, http.MethodDelete, "/memories/"+id, nil)
	must(n.t, err)
	return gone
}

func (n *node) finds(agent, query string) string {
	return n.request("GET /api/agents/"+agent+"/memories/search?query="+url.QueryEscape(query), "")
}

func (n *node) notes(agent string) []memory.Memory {
	notes := get[[]memory.Memory](n, "/agents/"+agent+"/memories")
	slices.Reverse(notes)
	return notes
}

func (n *node) relations(agent, query string) string {
	var edges []string
	for _, e := range get[memory.Graph](n, "/agents/"+agent+"/memories/graph?"+query).Edges {
		edges = append(edges, e.Subject+" "+e.Predicate+" "+e.Object)
	}
	return strings.Join(edges, "; ")
}

func relation(subject, predicate, object string) []fields {
	return []fields{{"subject": subject, "predicate": predicate, "object": object}}
}
