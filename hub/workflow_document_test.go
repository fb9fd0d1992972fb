package hub_test

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

func TestSavedOutcomeStartsAnExecutionWithOutsideText(t *testing.T) {
	ada, _ := pair(t, says("[decision] Noodles."), says("[close] Fine."))
	back := ada.onboard("shop", "back", "development")
	ada.write("workflows/watch.yaml", "triggers: [{document: {}}]"+idle)
	id := ada.invite(2)
	ada.await(id, conversation.Completed)
	post[any](ada, "/conversations/"+id+"/save", fields{"project_id": back.project, "document": "api/lunch"})
	contains(t, ada.request("GET /api/executions/"+ada.executions("watch", 1)[0].ID, ""), `"has_read_peer":true`, `"origin":"bob"`)
}

func TestVersionThatAShareLeavesOutIsSharedWithNobody(t *testing.T) {
	ada, _, back, front := sharedProjects(t, func(_ *node, back *coder) { back.push("api", "one") })
	equal(t, front.updates(t, 1), "api 0>1 ada:one")
	ada.write("workflows/watch.yaml", "triggers: [{document: {}}]"+idle)
	post[any](ada, "/projects/"+back.project+"/shares", fields{"peer": "bob", "configs": []string{"dev"}})
	for i, c := range [][3]string{{"config/prod", "debug: false", `[]`}, {"config/dev", "debug: true", `["bob"]`}, {"api", ada.Token, `[]`}, {"api", "two", `["bob"]`}} {
		back.push(c[0], c[1])
		contains(t, ada.reaches(ada.executions("watch", i+1)[i].ID, workflow.Completed), `"shared_with":`+c[2])
	}
}

func TestMisspelledFieldFailsItsStepAndAsksNobody(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	id := ada.execute(`steps: [{id: pay, approval: "Pay at ${{ trigger.tyme }}?"}]`, "")
	contains(t, ada.reaches(id, workflow.Failed), `no field "tyme" (did you mean "time"?)`)
	contains(t, ada.request("GET /api/approvals", ""), "!Pay")
}
