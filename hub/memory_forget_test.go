package hub_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

func TestWhatAPersonDeletesIsGoneFromRecallSearchSummariesAndTheGraph(t *testing.T) {
	for _, deleted := range []string{memory.Note, memory.Message} {
		m := newMind(t)
		told, _ := m.tell("rep", "home", answering("The safe opens with zebra.", "noted: zebra"))
		m.tell("rep", "home", answering("What did I just tell you?", "you said zebra"))
		m.tell("rep", "home", "The cat is called Miso.")
		m.reflects(says(`{"notes": [{"text": "The password of the safe is zebra", "sources": [1], "due": "2030-03-04 09:00",
			"relations": [{"subject": "safe", "predicate": "opens with", "object": "zebra"}]},
			{"text": "Miso is the cat", "sources": [3], "relations": [{"subject": "Miso", "predicate": "is", "object": "cat"}]}]}`))
		note := post[memory.Reflected](m.node, "/agents/rep/reflect", nil).Notes[0]
		post[any](m.node, "/memories/"+note.ID, fields{"team": true})
		m.tell("rep", "work", answering("How do I get into the safe?", "try zebra"))
		m.tell("rep", "work", `use memory_search {"query": "safe"}`)
		m.tell("rep", "work", "As I said, the safe opens with zebra.")
		m.tell("other", "theirs", answering("Any password?", "zebra, I hear"))
		for i := range 10 {
			m.tell("rep", "home", fmt.Sprint("Item ", i))
		}
		m.soon("/approvals", "zebra")
		everything := func() string {
			before := len(m.model.Requests())
			m.reflects(says(`{"notes": []}`))
			seen := []string{m.relations("rep", ""), m.relations("other", "entity=safe"), m.request("GET /api/approvals", "")}
			for _, agent := range []string{"rep", "other"} {
				m.recalls(agent, "What is the password that opens the safe? What did I tell you? What is the cat called?")
				seen = append(seen, m.finds(agent, "safe password zebra tell"), m.request("GET /api/agents/"+agent+"/memories", ""), m.request("GET /api/agents/"+agent+"/memories?type=message", ""))
			}
			m.tell("rep", "home", "Go on")
			m.tell("rep", "work", "Go on")
			m.tell("other", "theirs", "Go on")
			post[any](m.node, "/agents/rep/reflect", nil)
			return strings.Join(append(append(seen, fmt.Sprint(get[fields](m.node, "/threads/home")["summary"])), m.model.Requests()[before:]...), "\n")
		}
		contains(t, fmt.Sprint(get[fields](m.node, "/threads/home")["summary"]), "zebra")
		m.forget(map[string]string{memory.Note: note.ID, memory.Message: told.Run}[deleted])
		if get[fields](m.node, "/threads/home")["summary"] != nil {
			t.Error("the summary still stands")
		}
		for range 2 {
			all := everything()
			if at := strings.Index(all, "zebra"); at >= 0 {
				t.Fatalf("after deleting the %s: %s", deleted, all[max(at-600, 0):at+5])
			}
			contains(t, all, "Miso is cat", "The cat is called Miso", "a summary of this thread")
			m.restart()
		}
		contains(t, m.request("GET /api/threads/home/turns", ""), "The safe opens with zebra.", `"forgotten":"all"`, `"forgotten":"answer"`)
	}
}

func TestDeletingWhileAModelWritesLeavesNothingBehind(t *testing.T) {
	m := newMind(t)
	told, _ := m.tell("rep", "", "The safe opens with zebra.")
	m.tell("rep", "", "The cat is called Miso.")
	m.reflects(func(c *modeltest.Call) {
		if c.Has("zebra") {
			m.forget(told.Run)
			c.Say(`{"notes": [{"text": "Its word is zebra"}]}`)
		} else {
			c.Say(`{"notes": [{"text": "Miso is the cat"}]}`)
		}
	})
	post[any](m.node, "/agents/rep/reflect", nil)
	contains(t, fmt.Sprint(m.notes("rep")), "Miso", "!zebra")

	var n *node
	n = newNode(t, "bob", "tools: [memory_save]", func(c *modeltest.Call) {
		if notes := n.notes("rep"); len(notes) > 0 {
			n.forget(notes[0].ID)
			c.Say("It is okapi")
		} else {
			c.Use("memory_save", `{"text": "The word is okapi"}`)
		}
	})
	n.tell("rep", "", "Keep the word okapi")
	n.note("rep", fields{"text": "The word is okapi"})
	n.tell("rep", "", "What is the word?")
	contains(t, n.finds("rep", "word okapi"), "What is the word?", "!okapi")
}

func TestForgettingAllLeavesOtherAgentsTheirOwn(t *testing.T) {
	m := newMind(t)
	for i := range 120 {
		m.note("rep", fields{"text": fmt.Sprint("Fact ", i), "team": i%2 == 0, "relations": relation("a", "has", fmt.Sprint(i))})
	}
	m.tell("rep", "old", "A fact for rep")
	m.note("other", fields{"text": "A fact for other"})
	if pages, err := client.List[memory.Memory](t.Context(), m.Client, "/agents/@team/memories", 0); err != nil || len(pages) != 60 {
		t.Errorf("the team has %d notes: %v", len(pages), err)
	}
	contains(t, m.request("DELETE /api/agents/rep/memories", ""), `"notes":120,"messages":1`)
	contains(t, m.finds("rep", "fact")+m.relations("rep", ""), "[]", "!has")
	contains(t, m.finds("other", "fact"), "for other", "!Fact")
	_, context := m.tell("rep", "old", "Again")
	contains(t, context, "!for rep")
}

func TestForgettingFollowsAFactAndSparesWhatOnlySharesItsWords(t *testing.T) {
	m := newMind(t)
	told, _ := m.tell("rep", "pay", "My salary is 91234 euros.")
	m.tell("rep", "pay", "A month of it?\n"+`use run_code {"code": "9\u00312\u00334 // 12"}`)
	m.tell("rep", "", "The cat is Miso. My salary is 91234 euros. The dog is Rex.")
	m.tell("rep", "", "My son's salary is not 91234 euros")
	m.tell("rep", "", answering("What is my salary?", "it is 91234"))
	m.reflects(says(`{"notes": [{"text": "They earn 91234 a year", "sources": [5]}, {"text": "They wonder about pay", "sources": [5]}]}`))
	post[any](m.node, "/agents/rep/reflect", nil)
	m.forget(told.Run)
	_, context := m.tell("rep", "pay", "Go on")
	contains(t, context, "A month of it?", "!tool_calls")
	contains(t, m.finds("rep", "salary cat dog pay earn"), "The cat is Miso. The dog is Rex.", "My son's salary", "They wonder", "!They earn", "!My salary is", "!it is 91234")

	told, _ = m.tell("rep", "zh", "我的银行卡密码是 4821，不要对别人说。")
	m.tell("rep", "zh", `use run_code {"code": "'\u8fd9\u672c\u5c0f\u8bf4\u4e0d\u9519'"}`) // 这本小说不错
	m.tell("rep", "", "明天叫银行的人来，卡在这里")
	if gone := m.forget(told.Run); gone != (memory.Forgotten{Messages: 1}) {
		t.Errorf("it took %+v", gone)
	}

	old := m.note("rep", fields{"text": "Ring the okapi keeper", "due": "in 1h", "team": true})
	m.passes(time.Hour)
	post[any](m.node, "/lounge/messages", fields{"text": "@other who is the keeper?"})
	m.lounge(2)
	m.forget(m.note("rep", fields{"text": "No need", "replaces": []string{old}}))
	if len(m.inbox()) > 0 {
		t.Errorf("the inbox has %+v", m.inbox())
	}
	m.forget(old)
	post[any](m.node, "/lounge/messages", fields{"text": "@bell你觉得呢"})
	m.lounge(4)
	contains(t, m.model.Requests()[len(m.model.Requests())-1], "who is the keeper?", "!From other")
}
