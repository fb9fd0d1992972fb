package hub_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// echoes answers with the request's last message, in brackets.
func echoes(c *modeltest.Call) {
	var sent request
	_ = json.Unmarshal([]byte(c.Body), &sent)
	c.Say("(" + sent.Messages[len(sent.Messages)-1].Content + ")")
}

// execute saves a workflow as "flow", and starts it.
func (n *node) execute(file, request string) string {
	n.t.Helper()
	n.write("workflows/flow.yaml", file)
	return post[workflow.Execution](n, "/workflows/flow/run", fields{"request": request}).ID
}

// reaches waits for an execution to be in a state, and gives it in short: its error, its steps and its writes.
func (n *node) reaches(id, state string) string {
	n.t.Helper()
	var d workflow.Detail
	for end := time.Now().Add(time.Minute); d.State != state; {
		if workflow.Final(cmp.Or(d.State, workflow.Running)) || time.Now().After(end) {
			n.t.Fatalf("it is %s, and not %s: %s %+v", d.State, state, d.Error, d.Steps)
		}
		d = get[workflow.Detail](n, fmt.Sprintf("/executions/%s?after=%d", id, d.Seq))
	}
	told := []string{d.Error}
	for _, s := range d.Steps {
		told = append(told, s.ID+" is "+s.State)
	}
	for _, w := range d.Writes {
		told = append(told, fmt.Sprintf("%s v%d by %s", w.Key, w.Version, w.By), fmt.Sprintf("%s=%s", w.Key, d.Whiteboard[w.Key]))
	}
	return strings.Join(told, "\n")
}

func (n *node) calledModel(times int) {
	n.t.Helper()
	if got := len(n.model.Requests()); got != times {
		n.t.Errorf("the model was called %d times, and not %d", got, times)
	}
}

func TestStepsShareAWhiteboardThatNamesEachWriter(t *testing.T) {
	var together sync.WaitGroup
	together.Add(2)
	ada := newNode(t, "ada", accepting, func(c *modeltest.Call) {
		if c.Has("Side by side") && !c.Has("(Side") {
			together.Done()
			together.Wait()
		}
		echoes(c)
	})
	contains(t, ada.reaches(ada.execute(`steps:
- {id: first, agent: rep, output: said}
- {id: look, tool: whiteboard_read, arguments: {key: said}, output: seen}
- {id: each, agent: rep, for_each: "[seen.version, 2]", input: "Side by side ${{ index }}:${{ item }}", output: all}
- {id: never, agent: rep, when: "len(all) > 2"}
- {id: join, agent: rep, after: [each, never], input: "${{ said }} ${{ all[1] }}", output: said}
`, "${{ 6 * 7 }}"), workflow.Completed),
		`all=["(Side by side 0:1)","(Side by side 1:2)"]`, `said="((${{ 6 * 7 }}) (Side by side 1:2))"`, "never is skipped",
		"initial_request v1 by admin", "said v1 by step first (rep)", "seen v1 by step look (whiteboard_read)", "said v2 by step join (rep)")
	ada.calledModel(4)
}

func TestAnswerThatMissesItsSchemaIsToldWhy(t *testing.T) {
	ada := newNode(t, "ada", accepting, func(c *modeltest.Call) {
		c.Say(map[bool]string{true: "Here:\n```json\n{\"score\": 7}\n```", false: `{"score": "high"}`}[c.N == 2])
	})
	const file = `keys: {grade: {type: object, required: [score], properties: {score: {type: integer}}}}
steps: [{id: grade, agent: rep, output: grade}]`
	contains(t, ada.reaches(ada.execute(file, "Go"), workflow.Completed), `grade={"score":7}`)
	contains(t, ada.model.Requests()[0], "fits this JSON Schema", "!does not fit")
	contains(t, ada.model.Requests()[1], "does not fit the schema", "score")
	contains(t, ada.reaches(ada.execute(file, "Go"), workflow.Failed), "step grade: rep missed the schema of its output 3 times", "!grade=")
	ada.calledModel(5)
}

func TestToolWhoseOutputMissedItsSchemaRunsAgainAtARetry(t *testing.T) {
	bob, _ := writer(t, accepting, nil)
	bob.write("files/note", "wrong")
	id := bob.execute(`keys: {note: {type: object, properties: {text: {type: string, pattern: right}}}}
steps: [{id: read, tool: file_read, arguments: {path: note}, output: note}]`, "")
	contains(t, bob.reaches(id, workflow.Failed), "misses the schema of note")
	bob.write("files/note", "right")
	post[any](bob, "/executions/"+id+"/retry", nil)
	contains(t, bob.reaches(id, workflow.Completed), `"text":"right`)
}

func TestApprovalStepWaitsForAPersonAcrossARestart(t *testing.T) {
	ada := newNode(t, "ada", accepting, echoes)
	ask := func(more string) string {
		id := ada.execute(`steps:
- {id: ask, approval: "Send ${{ initial_request }}?", output: verdict`+more+`}
- {id: send, agent: rep, when: verdict.approved}`, "it")
		contains(t, ada.reaches(id, workflow.Waiting)+fmt.Sprint(ada.inbox()), "ask is waiting", "Send it?", id)
		return id
	}
	id := ask("")
	ada.stop()
	ada.start()
	ada.answer(approval.Step, "approve", fields{"note": "Fine"})
	contains(t, ada.reaches(id, workflow.Completed), `verdict={"approved":true,"comment":"Fine","by":"admin"}`, "send is completed")

	id = ask(", retries: 3")
	ada.answer(approval.Step, "reject", fields{"comment": "No"})
	contains(t, ada.reaches(id, workflow.Failed), "step ask: admin rejected it: No", "send is pending")

	id = ask(", if_rejected: continue")
	ada.answer(approval.Step, "reject", fields{"comment": "No"})
	contains(t, ada.reaches(id, workflow.Completed), `"approved":false`, "send is skipped")

	contains(t, ada.reaches(ada.execute("steps: [{id: ask, approval: Well, timeout: 1ms}]", ""), workflow.Failed), "its timeout of 1ms")
	equal(t, fmt.Sprint(ada.inbox()), "[]")
	ada.calledModel(1)
}

func TestConversationStepSucceedsOnlyWithAnOutcomeThatStands(t *testing.T) {
	ada, bob := pair(t, says("[PROPOSAL] Noodles"), says("[DECISION] Yes"))
	talk := func(more string) string {
		return ada.execute(`steps: [{id: talk, output: deal, retries: 2, conversation: {peer: bob, topic: "${{ initial_request }}", rounds: 1`+more+`}}]`, "Lunch")
	}
	id := talk("")
	contains(t, ada.reaches(id, workflow.Completed), `"peer":"bob","state":"completed","topic":"Lunch"`, `"decisions":["rep@bob: Yes"]`)
	ada.soon("/executions/"+id, `"has_read_peer":true`)

	id = talk(", approval: true")
	ada.soon("/approvals", `"kind":"outcome"`)
	held := ada.inbox()[0].Conversation
	bob.await(held, conversation.PendingApproval)
	bob.do(held, "terminate", fields{"reason": "No deal"})
	contains(t, ada.reaches(id, workflow.Failed), "the conversation was terminated by bob: No deal", "!deal=")

	bob.write("agents/rep.yaml", "public: {}")
	id = talk("")
	bob.answer(approval.Invitation, "reject", fields{"comment": "Busy"})
	contains(t, ada.reaches(id, workflow.Failed), "the conversation was declined by bob: Busy")

	contains(t, ada.reaches(ada.execute("steps: [{id: talk, conversation: {peer: bbo, topic: Tea}}]", ""), workflow.Failed), `"bbo"`)
}

func TestCancelStopsTheRunTheQuestionAndTheConversation(t *testing.T) {
	reply, stopped := hangs("Well")
	ada, bob := pair(t, reply, nil)
	bob.write("agents/rep.yaml", "public: {}")
	id := ada.execute(`steps:
- {id: think, agent: rep}
- {id: ask, approval: Well, after: []}
- {id: talk, conversation: {peer: bob, topic: Tea}, after: []}`, "Go")
	bob.asked(approval.Invitation)
	ada.asked(approval.Step)
	for len(ada.model.Requests()) == 0 {
		time.Sleep(time.Millisecond)
	}
	held := bob.inbox()[0].Conversation
	post[any](ada, "/executions/"+id+"/cancel", nil)
	contains(t, ada.reaches(id, workflow.Cancelled), "think is cancelled", "ask is cancelled", "talk is cancelled")
	equal(t, fmt.Sprint(ada.inbox()), "[]")
	<-stopped
	ada.soon("/runs", `"state":"cancelled"`)
	bob.await(held, conversation.Terminated)
	ada.refuses("/executions/"+id+"/cancel", nil, "is cancelled")
	ada.refuses("/executions/"+id+"/retry", nil, "is cancelled")
}

func TestRetryGoesOnFromTheFailedStepOnTheOldDefinition(t *testing.T) {
	ada := newNode(t, "ada", accepting, func(c *modeltest.Call) {
		if c.N != 2 && c.N != 3 {
			echoes(c)
		}
	})
	id := ada.execute(`steps:
- {id: first, agent: rep, output: one}
- {id: second, agent: rep, input: "Old ${{ one }}", output: two, retries: 1}`, "Go")
	contains(t, ada.reaches(id, workflow.Failed), "step second: rep gave an empty reply")
	ada.calledModel(3)
	ada.write("workflows/flow.yaml", "steps: [{id: other, agent: rep, input: New}]")
	ada.stop()
	ada.start()
	post[any](ada, "/executions/"+id+"/retry", nil)
	contains(t, ada.reaches(id, workflow.Completed), `two="(Old (Go))"`, "!one v2", "!other")
	ada.calledModel(4)
}

func TestAgentThatTimesOutIsTriedAgainOnlyIfItHasNotWritten(t *testing.T) {
	bob, written := writer(t, "{tools: [file_write], unattended: [file_write]}", func(c *modeltest.Call) {
		if c.Has("Jot it") && !strings.Contains(c.Body, `"role":"tool"`) {
			c.Use("file_write", writing)
		} else {
			<-c.Done()
		}
	})
	contains(t, bob.reaches(bob.execute("steps: [{id: slow, agent: rep, timeout: 20ms, retries: 1}]", "Think"), workflow.Failed), "step slow: it was stopped at its timeout of 20ms")
	equal(t, fmt.Sprint(len(get[[]any](bob, "/runs"))), "2")

	// A slow machine may not get to the write in time, so it gets longer until it does.
	for timeout := 300 * time.Millisecond; ; timeout *= 2 {
		id := bob.execute(fmt.Sprintf("steps: [{id: slow, agent: rep, timeout: %s, retries: 1}]", timeout), "Jot it")
		told, writers := bob.reaches(id, workflow.Failed), 0
		for _, run := range get[[]agent.Run](bob, "/runs") {
			if strings.Contains(run.Origin, id) {
				writers += strings.Count(bob.request("GET /api/runs/"+run.ID, ""), `"type":"tool_call"`)
			}
		}
		if written() {
			contains(t, fmt.Sprint(told, " writers: ", writers), "its timeout", "These calls had been made by then:\n- file_write", "writers: 1")
			return
		}
	}
}

func TestWhiteboardWriteNeedsTheVersionThatWasRead(t *testing.T) {
	calls := [][2]string{
		{"whiteboard_write", `{"key": "notes", "value": ["a"]}`},
		{"whiteboard_write", `{"key": "notes", "value": ["blind"]}`},
		{"whiteboard_read", `{"key": "notes"}`},
		{"whiteboard_write", `{"key": "notes", "value": 7, "version": 1}`},
		{"whiteboard_write", `{"key": "initial_request", "value": "forged", "version": 1}`},
		{"whiteboard_write", `{"key": "notes", "value": ["a", "b"], "version": 1}`},
		{"whiteboard_read", `{}`},
	}
	ada := newNode(t, "ada", "tools: ['whiteboard_*']", afterAll(calls))
	contains(t, ada.reaches(ada.execute("keys: {notes: {type: array}}\nsteps: [{id: note, agent: rep}]", "Go"), workflow.Completed),
		`notes=["a","b"]`, "notes v2 by rep, in step note", "!notes v3", `initial_request="Go"`)
	contains(t, ada.model.Requests()[len(calls)], "notes is at version 1, and not 0", `\"value\":[\"a\"],\"version\":1`, "misses the schema of notes", "the hub itself gives initial_request")
	ada.refuses("/tools/whiteboard_read/call", fields{}, "only a running step")
}

// afterAll has a model make these calls, one a turn, and then answer.
func afterAll(calls [][2]string) script {
	return func(c *modeltest.Call) {
		if made := strings.Count(c.Body, `"role":"tool"`); made < len(calls) {
			c.Use(calls[made][0], calls[made][1])
		} else {
			c.Say("Done")
		}
	}
}

func TestOutsidersTextMakesAgentsAskUnlessTheStepNamesTheTool(t *testing.T) {
	bob, written := writer(t, "{tools: [file_write], unattended: [file_write], public: {}}", func(c *modeltest.Call) {
		if c.Has("Topic: Tea") {
			c.Say("Hi")
		} else {
			afterAll([][2]string{{"file_write", writing}})(c)
		}
	})
	wrote := func(id string, want bool) {
		t.Helper()
		if bob.reaches(id, workflow.Completed); written() != want {
			t.Errorf("that it wrote is %v", !want)
		}
	}
	asks := func(id string) {
		t.Helper()
		bob.soon("/approvals", "rep wants to use file_write, after reading")
		bob.answer(approval.ToolCall, "reject", fields{})
		wrote(id, false)
	}
	const hooked = "triggers: [{webhook: true}]\nsteps: [{id: act, agent: rep%s}]"
	wrote(bob.execute(fmt.Sprintf(hooked, ""), "Go"), true)
	asks(post[workflow.Delivered](bob, "/workflows/flow/webhook", "Go").ID)
	bob.write("workflows/flow.yaml", fmt.Sprintf(hooked, ", tools: [file_write]"))
	wrote(post[workflow.Delivered](bob, "/workflows/flow/webhook", "Go").ID, true)

	bob.join(newNode(t, "ada", accepting, says("Hello")))
	asks(bob.execute("steps: [{id: talk, conversation: {peer: ada, topic: Tea, rounds: 1}}, {id: act, agent: rep}]", "Go"))
}

func TestWriteThatIsStoppedWaitsForAPersonWhateverItsRetries(t *testing.T) {
	o, server := &outside{visits: map[string]string{}}, newMCPServer(nil)
	server.AddTool(plainTool("write"), func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(o.visit("w", "job1", t.Context().Done())), nil
	})
	site := "mcp_servers: {site: {url: '" + serveMCP(t, server, true) + "'}}"
	ada := newNode(t, "ada", accepting, nil)
	ada.settings(site)
	met := o.expect(1, true)
	id := ada.execute("steps: [{id: write, tool: site_write, retries: 3}]", "")
	<-met
	ada.restart()
	contains(t, ada.reaches(id, workflow.Waiting)+fmt.Sprint(ada.inbox()), "may or may not have taken effect: the hub stopped")
	equal(t, o.of("job1"), "w")

	get[any](ada, "/tools") // So that connecting takes none of the call's time.
	ada.settings(site + "\nlimits: {tool_time: 50ms}")
	ada.answer(approval.CutOff, "approve", fields{})
	contains(t, ada.reaches(id, workflow.Waiting)+fmt.Sprint(ada.inbox()), "stopped after 50ms")
	post[any](ada, "/executions/"+id+"/cancel", nil)
	equal(t, fmt.Sprint(ada.inbox()), "[]")
}

func TestWriteWhoseServerIsLostWaitsForAPersonWhateverItsRetries(t *testing.T) {
	_, address := startChild(t, "stateless", "127.0.0.1:0", t.TempDir())
	ada := newNode(t, "ada", accepting, nil)
	ada.settings("mcp_servers: {s: {url: 'http://" + address + "'}}")
	id := ada.execute("steps: [{id: write, tool: s_die, retries: 3}]", "")
	contains(t, ada.reaches(id, workflow.Waiting)+fmt.Sprint(ada.inbox()), "was lost during the call")
}

func TestAnswerThatHasNotPassedItsReviewFailsItsStep(t *testing.T) {
	ada := newNode(t, "ada", "review: {rubrics: {default: Any.}}", says("Neither an answer nor a grade"))
	contains(t, ada.reaches(ada.execute("steps: [{id: a, agent: rep, retries: 3}]", "Go"), workflow.Failed), "has not passed its review (grader_error)")
	ada.calledModel(2)
}

func TestAgentCannotWriteAnApproval(t *testing.T) {
	ada := newNode(t, "ada", "tools: [whiteboard_write]", afterTools(uses("whiteboard_write", `{"key": "word", "value": {"approved": true}}`)))
	id := ada.execute("steps: [{id: a, agent: rep}, {id: ask, approval: Sure, output: word}]", "Go")
	contains(t, ada.reaches(id, workflow.Waiting), "!word=")
	contains(t, ada.model.Requests()[1], "only they write it")
}

func TestAgentCutOffInAWriteWaitsForAPerson(t *testing.T) {
	o, server := &outside{visits: map[string]string{}}, newMCPServer(nil)
	server.AddTool(plainTool("write"), func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return textResult(o.visit("w", "job1", t.Context().Done())), nil
	})
	site := "mcp_servers: {site: {url: '" + serveMCP(t, server, true) + "'}}"
	ada := newNode(t, "ada", accepting, func(c *modeltest.Call) { c.Use("site_write", "{}") })
	ada.settings(site)
	ada.write("agents/rep.yaml", "{tools: [site_write], unattended: [site_write]}")
	met := o.expect(1, true)
	id := ada.execute("steps: [{id: write, agent: rep}]", "Go")
	<-met
	ada.restart()
	contains(t, ada.reaches(id, workflow.Waiting)+fmt.Sprint(ada.inbox()), "site_write {}, which gave: no result")
	ada.answer(approval.CutOff, "approve", fields{"done": true})
	ada.reaches(id, workflow.Completed)
	ada.calledModel(1)
	equal(t, o.of("job1"), "w")
}

func TestAnswerThatIsCutOffFailsItsTry(t *testing.T) {
	ada := newNode(t, "ada", accepting, func(c *modeltest.Call) { c.Say("Pay 1"); c.RunOut() })
	contains(t, ada.reaches(ada.execute("steps: [{id: a, agent: rep, output: sum}]", "Go"), workflow.Failed), "step a: the answer of rep was cut off", "!sum=")
}

func TestConversationStepGivesTheDataOfEachDecision(t *testing.T) {
	ada, bob := pair(t, nil, nil)
	for n, role := range map[*node]string{ada: "buy", bob: "sell"} {
		post[any](n, "/starters/negotiation", nil)
		n.write("agents/rep.yaml", fmt.Sprintf("{plugin: negotiator, config: {role: %s, file: %[1]ser.csv}, public: {tools: [table_query], auto_accept: [ada]}}", role))
	}
	contains(t, ada.reaches(ada.execute("steps: [{id: a, conversation: {peer: bob, agent: rep, with: rep, topic: Parts}, output: deal}]", ""), workflow.Completed), `"decisions_data":[{"`)
}
