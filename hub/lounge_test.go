package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// lounge waits until so many messages have been said, and gives their types.
func (n *node) lounge(count int) (types string, last lounge.Message) {
	n.t.Helper()
	n.soon("/lounge", fmt.Sprintf(`"messages":%d}`, count))
	messages := get[[]lounge.Message](n, "/lounge/messages")
	for _, m := range slices.Backward(messages) {
		types += m.Type[:1]
	}
	return types, messages[0]
}

func TestLoungeRestsAfterThreeAutomaticMessagesUntilAPersonOrASession(t *testing.T) {
	m := newMind(t)
	m.settings("lounge: {host: rep}")
	state := func() lounge.State { return get[lounge.State](m.node, "/lounge") }
	rests := func(count int, want string) {
		t.Helper()
		m.passes(30 * days)
		if types, _ := m.lounge(count); types != want || !state().NextCheck.IsZero() || len(state().Speakers) > 0 {
			t.Fatalf("the lounge has %s, and is %+v", types, state())
		}
		m.calledModel(strings.Count(want, "t") + strings.Count(want, "a"))
	}
	checks := func(from int) {
		t.Helper()
		for count := from; count < from+3; count++ {
			_, before := m.lounge(count)
			m.soon("/lounge", "next_check")
			wait := state().NextCheck.Sub(m.time.Now())
			if m.passes(wait - time.Second); wait < 2*time.Minute || wait > 3*time.Minute || state().NextCheck.IsZero() {
				t.Fatalf("the check came after %s: %+v", wait, state())
			}
			m.passes(time.Second)
			if _, next := m.lounge(count + 1); next.From == before.From {
				t.Fatalf("%s has answered itself", next.From)
			}
		}
	}
	post[any](m.node, "/lounge/messages", fields{"text": "Anyone?"})
	rests(1, "p")
	post[any](m.node, "/lounge", fields{"enabled": true})
	checks(1)
	m.restart()
	rests(4, "paaa")
	post[any](m.node, "/lounge/messages", fields{"text": "Go on"})
	checks(5)
	rests(8, "paaapaaa")
	opened := post[lounge.Message](m.node, "/lounge/sessions", fields{"topic": "Tea"})
	checks(13)
	rests(16, "paaapaaasttttaaa")
	var speakers []string
	for _, turn := range get[[]lounge.Message](m.node, "/lounge/messages?cursor=13&limit=4") {
		speakers = append(speakers, turn.From)
	}
	equal(t, fmt.Sprint(speakers), fmt.Sprint([]string{opened.Agents[1], "rep", opened.Agents[1], "rep"}))
	contains(t, m.model.Requests()[12], "Tea", "!Go on")

	post[any](m.node, "/lounge/messages", fields{"text": "One more"})
	post[any](m.node, "/lounge", fields{"enabled": false})
	rests(17, "paaapaaasttttaaap")
}

func TestLoungeKeepsToItsDailyBudget(t *testing.T) {
	m := newMind(t)
	m.settings("lounge: {host: rep, enabled: true, daily_tokens: 150}")
	post[any](m.node, "/lounge/sessions", nil)
	types, last := m.lounge(4)
	contains(t, types+last.Text, "sttf", "150 tokens for today (lounge.daily_tokens)")
	m.refuses("/lounge/sessions", nil, "lounge.daily_tokens")
	m.passes(time.Hour)
	m.calledModel(2)
	m.time.advance(days)
	post[any](m.node, "/lounge/messages", fields{"text": "@Other: hello"})
	types, last = m.lounge(6)
	equal(t, types+last.From, "sttfptother")
	m.refuses("/lounge/messages", fields{"text": "@ohter hello"}, `did you mean "other"`)
}

func TestAgentInTheLoungeAndItsDelegateCanOnlyRead(t *testing.T) {
	n, written := writer(t, "tools: [file_*, memory_*]\nunattended: [file_write]\ndelegates: [aide]", afterTools(func(c *modeltest.Call) {
		contains(t, c.Body, "file_read", "!memory_save", "!memory_publish")
		if c.Use("file_write", `{"path": "out.txt", "content": "x"}`); c.Has("in the lounge") {
			task("aide")(c)
		}
	}))
	n.write("agents/aide.yaml", "tools: [file_*]\nunattended: [file_write]")
	post[any](n, "/lounge/messages", fields{"text": "@rep write it"})
	if _, last := n.lounge(2); written() || !strings.Contains(last.Text, `no tool "file_write"`) {
		t.Errorf("it said %+v", last)
	}
}

func TestLoungeSessionOutlivesARestartAndStopsWhenAsked(t *testing.T) {
	begun := make(chan struct{})
	n := newNode(t, "ada", accepting, func(c *modeltest.Call) {
		if c.Say("Well"); c.N == 2 || c.N == 4 {
			begun <- struct{}{}
			<-c.Done()
		}
	})
	n.refuses("/lounge/sessions", nil, "lounge.host")
	n.write("agents/main.yaml", "model: default")
	post[any](n, "/lounge/sessions", nil)
	<-begun
	n.refuses("/lounge/sessions", nil, "rep is speaking")
	n.restart()
	<-begun
	post[any](n, "/lounge/stop", nil)
	n.soon("/runs?limit=1", `"cancelled"`)
	n.restart()
	if types, _ := n.lounge(3); types != "stt" || len(get[lounge.State](n, "/lounge").Speakers) > 0 {
		t.Errorf("the lounge has %s", types)
	}
}
