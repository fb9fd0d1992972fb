package hub_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/setup"
)

func TestNewAgentInheritsNoStandingApproval(t *testing.T) {
	const file = "tools: [file_write]\nmemory: false"
	bob, _ := writer(t, file, afterTools(uses("file_write", writing)))
	deleteByHand := func() { must(t, os.Remove(filepath.Join(bob.home, "agents", "rep.yaml"))) }
	for _, replace := range []func(){
		func() { bob.request("DELETE /api/agents/rep", ""); bob.write("agents/rep.yaml", file) },
		func() { deleteByHand(); post[any](bob, "/agents/rep", fields{"text": file}) },
		func() { deleteByHand(); post[any](bob, "/agents/other", fields{"text": "name: Rep\n" + file}) },
	} {
		events := bob.talk("", "Go", chat.EventApproval)
		post[any](bob, "/approvals/"+events.last().Approval+"/approve", fields{"always": true})
		bob.rest(events)
		bob.refuses("/agents/twin", fields{"text": "name: rep"}, "already has the name")
		post[any](bob, "/agents/rep", fields{"version": get[setup.AgentFile](bob, "/agents/rep").Version, "set": fields{"description": "Edited"}})
		contains(t, bob.request("GET /api/standing-approvals", ""), "file_write")
		if replace(); len(get[[]any](bob, "/standing-approvals")) > 0 {
			t.Fatal("the new agent has the old one's approval")
		}
	}
}

func TestNewAgentInheritsNoMemories(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	post[any](ada, "/agents/rep/memories", fields{"text": "The door code is 4471"})
	ada.request("DELETE /api/agents/rep", "")
	const left = "has left memories"
	ada.refuses("/agents/rep", fields{"set": fields{"description": "New"}}, left)
	ada.refuses("/agents/REP", fields{"from": "assistant"}, left)
	made := post[setup.AgentFile](ada, "/agents/bea", fields{"text": "description: New"})
	ada.refuses("/agents/bea", fields{"version": made.Version, "set": fields{"name": "rep"}}, left)
	ada.request("DELETE /api/agents/rep/memories", "")
	post[any](ada, "/agents/rep", fields{"text": "description: New"})
}
