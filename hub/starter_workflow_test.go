package hub_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// team plays the starter's agents, each by what its request holds. Its reviewers wait for their cue.
func team(cue <-chan struct{}) script {
	return func(c *modeltest.Call) {
		switch {
		case c.Has("You gather facts") && c.Has("come twenty"):
			c.Say("Orders come twenty a page (back/api, v1).")
		case c.Has("You gather facts"):
			c.Use("document_search", `{"query": "page"}`)
		case c.Has("(back/api, v1)"):
			c.Say("# Today\n\nPaging is settled.")
		case c.Has("Is it ready?"):
			c.Say(fmt.Sprintf("```json\n{\"ready\": %t, \"changes\": [\"Name the day\"]}\n```", c.Has("It will do")))
		case c.Has("You review drafts") && c.Has("on Monday"):
			c.Say("It will do.")
		case c.Has("You review drafts"):
			select {
			case <-cue:
				c.Say("When?")
			case <-c.Done():
			}
		case c.Has("- Name the day") && c.Has("We move soon."):
			c.Say("We move **on Monday**. " + hostile)
		case c.Has("Announce the move"):
			c.Say("We move soon.")
		default:
			c.Say("Does the new page size break you?")
		}
	}
}

func startWorkflows(n *node) {
	post[any](n, "/starters/workflows", nil)
	get[any](n, "/workflows")
}

func TestStarterReportResearchesWritesAndSaves(t *testing.T) {
	n := newNode(t, "ada", accepting, team(nil))
	n.onboard("shop", "back", "development").push("api", "Orders come twenty a page.")
	startWorkflows(n)
	n.write("workflows/report.yaml", strings.Replace(n.read("workflows/report.yaml"), "0 7 * * *", `"@every 1s"`, 1))
	n.soon("/executions", `"state":"completed","cause":"cron`)
	saved, err := filepath.Glob(filepath.Join(n.home, "files", "reports", "2*.md"))
	if must(t, err); len(saved) == 0 {
		t.Fatal("no report was saved")
	}
	equal(t, n.read("files/reports/"+filepath.Base(saved[0])), "# Today\n\nPaging is settled.")
}

func TestStarterReviewRewritesWhileTheConsoleLightsItsSteps(t *testing.T) {
	b, cue := newBrowser(t), make(chan struct{})
	n := newNode(t, "ada", accepting, team(cue))
	p := b.signIn(n)
	p.click("nav", "Workflows")
	p.sees("main", "No workflows yet")
	p.look("workflows-empty")
	p.click("main", "Add the three")
	p.click(".grid", "review")
	p.sees("#graph", "write", "clarity", "decide")
	p.look("workflow")
	p.click(".heading", "Run")
	p.write("#run textarea", "Announce the move")
	p.click("#run", "Start")
	p.wait(`document.querySelectorAll("#graph .running").length === 3 && document.querySelector("#box-write.completed")`)
	p.sees("#key-draft", "by step write (writer)", "We move soon.")
	p.look("execution-running")
	close(cue)
	p.sees("#standing", "completed")
	p.sees("#key-draft", "round 2", "We move on Monday.", "Version 1 was by step write (writer)")
	p.wait(`!document.querySelector("#whiteboard :is(script, img, iframe)")`)
	p.click("#step-decide", "Open")
	p.click(".facts", "a workflow")
	p.sees("#key-verdict", `"ready": true`)

	n.write("workflows/slip.yaml", "steps: [{id: a, agent: writter}]")
	n.write("workflows/gate.yaml", "steps:\n- {id: first, approval: Sure?}\n- {id: never, when: 'false', approval: x}\n- {id: last, after: [first, never], approval: Really?}")
	p.click("nav", "Workflows")
	p.sees("main", "slip.yaml:1", "Next:")
	p.look("workflows")
	p.visit("/executions/" + post[workflow.Execution](n, "/workflows/gate/run", nil).ID)
	p.click(".question", "Reject")
	p.click(".heading", "Retry")
	p.click(".question", "Approve")
	p.sees(".question", "Really?")
	p.look("execution-waiting")
	p.click(".heading", "Stop")
	p.click("#confirm", "Stop")
	p.sees("#standing", "cancelled")
}

func TestStarterAsksThePeerAboutAChangedAPIAndThenAPerson(t *testing.T) {
	ada, bob := pair(t, team(nil), says("We need a week."))
	startWorkflows(ada)
	back := ada.onboard("shop", "back", "development")
	back.push("api", "ten a page\n")
	post[any](ada, "/projects/"+back.project+"/shares", fields{"peer": "bob"})
	bob.answer(approval.Share, "approve", fields{"space": "site"})
	ada.soon("/shares", `"state":"active"`)
	back.push("api", "fifty a page\n")

	ada.soon("/approvals", "Go ahead with version 2 of back/api?")
	contains(t, bob.model.Requests()[0], "back/api has changed to version 2", "-ten a page", "+fifty a page", "!may lack its end")
	ada.answer(approval.Step, "approve", fields{"comment": "In a week"})
	executions := get[[]workflow.Execution](ada, "/executions")
	d := get[workflow.Detail](ada, "/executions/"+executions[0].ID)
	equal(t, fmt.Sprint(len(executions), d.State, executions[1].State), "2completedcompleted")
	contains(t, string(d.Whiteboard["outcomes"])+string(d.Whiteboard["decision"]), `"peer":"bob"`, `"approved":true,"comment":"In a week"`)
}

func TestStarterNeverPassesACutDiffOffAsWhole(t *testing.T) {
	ada, bob := pair(t, says("[CLOSE] See the diff."), says("[CLOSE] Seen."))
	startWorkflows(ada)
	back := ada.onboard("shop", "back", "development")
	back.push("api", "ten a page\n")
	post[any](ada, "/projects/"+back.project+"/shares", fields{"peer": "bob"})
	bob.answer(approval.Share, "approve", fields{"space": "site"})
	ada.soon("/shares", `"state":"active"`)
	back.push("api", strings.Repeat("fifty a page\n", 21_000))
	ada.soon("/approvals", "only the start of the diff")
	contains(t, bob.show(get[[]conversation.Conversation](bob, "/conversations")[0].ID).Goal, "may lack its end. Find out what")
}
