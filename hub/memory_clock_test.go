package hub_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

func (m *mind) status() memory.Status {
	return get[memory.Status](m.node, "/agents/rep/memories/status")
}

func TestAgentReflectsEverySixHoursOnlyOnWhatIsNew(t *testing.T) {
	m := newMind(t)
	m.passes(30 * days)
	m.calledModel(0)

	told, _ := m.tell("rep", "", "My desk is in room 12.")
	m.reflects(says("Here you are:\n```json\n", `{"notes": [{"text": "Their desk is in room 12", "kind": "Fact", "importance": 4.0, "entities": ["room 12"]}]}`, "\n```"))
	due := m.time.Now().Add(6 * time.Hour)
	m.passes(6*time.Hour - time.Second)
	if m.calledModel(1); !m.status().Next.Equal(due) {
		t.Errorf("it reflects next at %s", m.status().Next)
	}
	m.passes(time.Second)
	m.soon("/agents/rep/memories/status", `"reflected"`)
	old := m.notes("rep")[0]
	contains(t, fmt.Sprintf("%+v", old), "Kind:semantic Importance:4 Entities:[room 12]", "Origin:agent", "How:reflection", "Memories:["+told.Run+"]")
	m.restart()
	if m.passes(30 * days); !m.status().Next.IsZero() {
		t.Errorf("with nothing new, it reflects at %s", m.status().Next)
	}
	m.calledModel(2)

	m.tell("rep", "", "They put my desk up in the attic.")
	m.reflects(func(c *modeltest.Call) {
		contains(t, c.Body, "Your note "+old.ID[:8], "!My desk is in room 12")
		c.Say(`{"notes": [{"text": "They sit in the attic", "sources": [1], "replaces": ["` + old.ID[:8] + `", "unknown"]}]}`)
	})
	m.stop()
	m.time.advance(7 * time.Hour)
	m.start()
	m.soon("/agents/rep/memories", "attic")
	contains(t, m.recalls("rep", "Which room is my desk in?"), "They sit in the attic", "!room 12")
}

func TestReflectionThatGivesBadJSONLosesNothingAndIsTriedAgain(t *testing.T) {
	m := newMind(t)
	m.tell("rep", "", "I am allergic to nuts.")
	for _, bad := range []script{
		says(`{"notes": [{"text": "Half`), says("Nothing to note."), says(`{"notes": [{"text": "Fine"}, {"kind": "semantic"}]}`), says(`{"notes": ["text"]}`),
		func(c *modeltest.Call) { c.Say(`{"notes": []}`); c.RunOut() },
	} {
		m.reflects(bad)
		m.refuses("/agents/rep/reflect", nil, "its messages are kept")
	}
	contains(t, strings.Join(m.model.Requests(), ""), "note 2: a note needs a text")
	contains(t, m.request("GET /api/status", ""), "rep could not reflect")
	m.reflects(says("{"))
	m.passes(m.status().Next.Sub(m.time.Now()))
	m.soon("/agents/rep/memories/status", "not JSON")
	if wait := m.status().Next.Sub(m.time.Now()); len(m.notes("rep")) > 0 || wait != 320*time.Minute {
		t.Fatalf("it has %v, and waits %s", m.notes("rep"), wait)
	}
	m.reflects(func(c *modeltest.Call) {
		if c.Has("could not be used") && c.Has("allergic to nuts") {
			c.Say(`{"notes": [{"text": "No nuts"}]}`)
		}
	})
	m.restart()
	m.passes(320 * time.Minute)
	m.soon("/agents/rep/memories", "No nuts")
	if status := m.status(); len(m.notes("rep")) != 1 || status.Error != "" || !status.Next.IsZero() {
		t.Errorf("the status is %+v", status)
	}
}

func TestAnswerThatRestsOnAToolIsReflectedOnApart(t *testing.T) {
	m := newMind(t)
	m.tell("rep", "", "I like tea.")
	m.tell("rep", "", `use run_code {"code": "6 * 7111"}`)
	m.reflects(func(c *modeltest.Call) {
		c.Say(fmt.Sprintf(`{"notes": [{"text": "Has read the tool: %t", "sources": [1]}]}`, c.Has("42666")))
	})
	var drawn []string
	for _, n := range post[memory.Reflected](m.node, "/agents/rep/reflect", nil).Notes {
		drawn = append(drawn, n.Text+" "+n.Origin)
	}
	equal(t, strings.Join(drawn, ", "), "Has read the tool: false agent, Has read the tool: true tool")
}

func TestNoteThatFallsDueRemindsOnceEvenIfTheHubWasOff(t *testing.T) {
	m := newMind(t)
	waiting := func() (texts string) {
		for _, q := range m.inbox() {
			texts = q.Detail + ";" + texts
		}
		return texts
	}
	done, context := m.tell("rep", "", `use memory_save {"text": "Call Bob", "due": "in 2h"}`)
	contains(t, done.Answer+context, "reminded at 2030-03-04 12:00", "Today is Monday, 2030-03-04.")
	m.reflects(says(`{"notes": [{"text": "They want to ring Bob", "due": "2030-03-04 12:00"}]}`))
	post[any](m.node, "/agents/rep/reflect", nil)
	m.note("rep", fields{"text": "Pay the rent", "due": "tomorrow"})
	moved := m.note("rep", fields{"text": "Water the fern", "due": "2030-03-04 11:00"})
	post[any](m.node, "/memories/"+moved, fields{"due": "2030-04-01"})
	m.forget(m.note("rep", fields{"text": "Deleted", "due": "in 1h"}))
	m.note("rep", fields{"text": "No party", "replaces": []string{m.note("rep", fields{"text": "Party", "due": "in 1h"})}})
	m.passes(2*time.Hour - time.Second)
	equal(t, waiting(), "")
	m.passes(time.Second)
	equal(t, waiting(), "Call Bob;")
	m.answer(approval.Reminder, "approve", fields{})
	m.stop()
	m.time.advance(3 * days)
	m.start()
	m.passes(0)
	m.restart()
	m.note("rep", fields{"text": "pay the rent", "due": "2030-03-05 9:00"})
	post[any](m.node, "/memories/"+m.notes("rep")[0].ID, fields{"text": "Call Robert"})
	m.passes(days)
	equal(t, waiting(), "Pay the rent;")
	m.passes(30 * days)
	equal(t, waiting(), "Pay the rent;Water the fern;")
}

func TestUnusedNoteFadesOutOfRecallAndIsNeverDeleted(t *testing.T) {
	m := newMind(t)
	m.note("rep", fields{"text": "The ferry costs UNUSED"})
	m.note("rep", fields{"text": "The ferry and the bridge cost USED2"})
	m.note("rep", fields{"text": "A long trip on the ferry, with a cabin, a car and a meal, costs VITAL", "importance": 5})
	for i := range 60 { // These match better than the one that still counts.
		m.note("rep", fields{"text": fmt.Sprint("Ferry costs TRIFLE", i), "importance": 1})
	}
	m.time.advance(170 * days)
	contains(t, m.recalls("rep", "Is there a bridge?"), "USED2")
	m.time.advance(11 * days)
	contains(t, m.recalls("rep", "What does the ferry cost?"), "USED2", "VITAL", "!UNUSED", "!TRIFLE")
	contains(t, m.finds("rep", "unused"), "UNUSED", `"faded":true`)
	m.time.advance(5000 * days)
	m.tell("rep", "", `use memory_search {"query": "unused"}`)
	contains(t, m.recalls("rep", "What does the ferry cost?"), "ferry costs UNUSED", "VITAL", "!USED2")
}

func TestReflectionWaitsForItsAgentsFileAndIsNotBegunTwice(t *testing.T) {
	m := newMind(t)
	dentist := m.note("rep", fields{"text": "See the dentist", "due": "in 20 days"})
	m.tell("rep", "", "The dentist is off.")
	m.write("agents/rep.yaml", "tools: [")
	m.restart()
	m.passes(7 * time.Hour)
	m.write("agents/rep.yaml", remembering)
	begun, release := make(chan bool), make(chan bool)
	m.reflects(func(c *modeltest.Call) {
		begun <- true
		<-release
		c.Say("{")
		c.RunOut()
	})
	m.passes(10 * time.Minute)
	<-begun
	for range 5 {
		m.passes(10 * time.Minute)
	}
	m.reflects(says(`{"notes": [{"text": "No dentist", "due": "none", "replaces": ["` + dentist + `"]}]}`))
	close(release)
	m.soon("/agents/rep/memories/status", "cut off")
	m.calledModel(2)
	for len(m.notes("rep")) < 2 {
		m.passes(10 * time.Minute)
	}
	if m.passes(30 * days); len(m.inbox()) > 0 {
		t.Errorf("the inbox has %+v", m.inbox())
	}
}
