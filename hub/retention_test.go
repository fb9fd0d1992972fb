package hub_test

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// calendar is a simulated clock that knows when a sweep has ended, as nothing else then waits for an hour.
type calendar struct {
	simulated
	swept background.Signal
}

func (c *calendar) At(t time.Time) <-chan time.Time {
	if t.Sub(c.Now()) == time.Hour {
		defer c.swept.Raise()
	}
	return c.simulated.At(t)
}

// passes lets each length of time pass, with a sweep after it.
func (c *calendar) passes(lengths ...time.Duration) {
	for _, d := range lengths {
		c.advance(d)
		<-c.swept
	}
}

func (n *node) onCalendar(start time.Time) *calendar {
	c := &calendar{simulated{now: start, alarms: map[chan time.Time]time.Time{}}, background.NewSignal()}
	n.clock = c
	n.restart()
	return c
}

// stored reads the store while the hub is stopped.
func (n *node) stored(read func(*store.Snapshot)) {
	n.stop()
	s, err := store.Open(filepath.Join(n.home, "data"), slog.New(slog.DiscardHandler))
	must(n.t, err)
	must(n.t, s.View(func(s *store.Snapshot) error { read(s); return nil }), s.Close())
	n.start()
}

// lists checks the length of each list, as in "runs=2".
func (n *node) lists(wanted ...string) {
	n.t.Helper()
	for _, want := range wanted {
		path := want[:strings.LastIndex(want, "=")]
		equal(n.t, fmt.Sprint(path, "=", len(get[[]any](n, "/"+path))), want)
	}
}

const forgetful = "memory: false\ntools: [conversation_list]\n" + accepting

func TestByProductsGoByTheirAgeAndLeaveNothingBehind(t *testing.T) {
	ada := newNode(t, "ada", forgetful, echoes)
	c := ada.onCalendar(time.Now())
	ada.write("workflows/hear.yaml", "triggers: [{event: flow.said}]"+idle)
	ada.write("workflows/flow.yaml", "triggers: [{webhook: true}]\nsteps: [{id: ask, approval: Well}, {id: say, agent: rep, input: Hello, publish: [said]}]")
	deliver := func() string {
		return ada.request("POST /api/workflows/flow/webhook", "Hello", "Idempotency-Key", "k")
	}
	deliver()
	ada.answer(approval.Step, "approve", fields{})
	ada.requested("hear", "(Hello)")
	id := ada.executions("flow", 1)[0].ID
	post[any](ada, "/tools/conversation_list/call", fields{})
	old, _ := ada.tell("rep", "home", "My desk is in room 12.")

	c.passes(time.Hour, 29*days)
	ada.lists("runs=2", "executions=2", "events=1")
	c.passes(days, 59*days)
	ada.lists("runs=2", "executions=2", "events=0")
	contains(t, deliver(), id)
	c.passes(days)
	ada.lists("runs=0", "executions=0", "executions?workflow=flow=0", "threads=1", "threads/home/turns=1")
	for _, path := range []string{"runs/" + old.Run, "runs/" + old.Run + "/events", "executions/" + id} {
		contains(t, ada.request("GET /api/"+path, ""), "status 404", "past retention", "retention.runs")
	}
	ada.stored(func(s *store.Snapshot) {
		contains(t, "\n"+strings.Join(s.Names(""), "\n"), "\nthread/home", "!\nrun/", "!\nexecution/", "!delivery/", "!-chain/")
		equal(t, fmt.Sprint(s.Family("run"), s.Family("execution")), "[run] [execution]")
		for _, stream := range []string{"runs", "executions", "executions/flow", "events", "tool-calls", "inbox"} {
			if left, _ := s.Newest(stream, store.Page{Limit: 1}); left != nil || s.Head(stream).Seq == 0 {
				t.Errorf("%s has %q of %d", stream, left, s.Head(stream).Seq)
			}
		}
		contains(t, fmt.Sprint(store.Decode[auth.Act](s, auth.AuditStream)), "approve")
	})

	_, sent := ada.tell("rep", "home", "Where is it?")
	contains(t, sent, "room 12")
	contains(t, deliver(), "status 200", "!"+id)
}

func TestEditedPeriodAppliesToWhatIsAlreadyThere(t *testing.T) {
	ada := newNode(t, "ada", forgetful, echoes)
	ada.settings("retention: {runs: forever}")
	c := ada.onCalendar(time.Now())
	ada.tell("rep", "", "One")
	c.passes(time.Hour, 1000*days)
	young, _ := ada.tell("rep", "", "Two")
	c.passes(time.Hour, 13*days)
	ada.lists("runs=2")
	ada.settings("retention: {runs: 2 weeks}")
	c.passes(time.Hour)
	ada.lists("runs=1")
	equal(t, get[[]agent.Run](ada, "/runs")[0].ID, young.Run)
}

func TestWhatAnOldBackupHoldsIsKeptForAPeriodFromItsRestore(t *testing.T) {
	ada := newNode(t, "ada", forgetful, echoes)
	c := ada.onCalendar(time.Now().Add(-200 * days))
	ada.reaches(ada.execute("steps: [{id: say, agent: rep, publish: said}]", "Hello"), workflow.Completed)
	c.passes(time.Hour)
	file := ada.backup()
	ada.stop()
	c.advance(200 * days)
	ada.restore(file)
	c.passes(time.Hour, 29*days)
	ada.lists("events=1")
	c.passes(days)
	ada.lists("events=0")
}

func TestWorkThatIsUnfinishedOrHasJustEndedIsKept(t *testing.T) {
	ada := newNode(t, "ada", forgetful, echoes)
	c := ada.onCalendar(time.Now().Add(-200 * days)) // So the calendar's 200th day is the one on which things really end.
	id := ada.execute("steps: [{id: say, agent: rep}, {id: ask, approval: Well}]", "Hello")
	ada.reaches(id, workflow.Waiting)
	c.passes(time.Hour, 200*days)
	ada.answer(approval.Step, "approve", fields{})
	contains(t, ada.reaches(id, workflow.Completed), "Hello")
	c.passes(89 * days)
	ada.lists("runs=1", "executions=1")

	waiting := ada.execute("steps: [{id: say, agent: rep}, {id: ask, approval: Well}]", "Again")
	ada.reaches(waiting, workflow.Waiting)
	ada.reaches(ada.execute(idle, ""), workflow.Completed)
	c.passes(time.Hour, 500*days)
	ada.lists("runs=1", "executions=1", "executions?workflow=flow=1", "approvals=1")
	equal(t, ada.executions("flow", 1)[0].ID, waiting)
}

func TestEventThatATriggerHasNotReadIsKept(t *testing.T) {
	ada := newNode(t, "ada", forgetful, echoes)
	const hear = "triggers: [{event: flow.said}]" + idle
	ada.write("workflows/hear.yaml", hear)
	get[any](ada, "/workflows")
	ada.write("workflows/hear.yaml", hear+"\nfaulty: true")
	c := ada.onCalendar(time.Now())
	ada.reaches(ada.execute("steps: [{id: say, agent: rep, publish: [said]}]", "Hello"), workflow.Completed)
	c.passes(time.Hour, 100*days)
	ada.write("workflows/hear.yaml", hear)
	ada.requested("hear", "(Hello)")
	c.passes(time.Hour)
	ada.lists("events=0")
}

func TestConversationKeepsItsRunsUntilItEndsAndThenStillVerifies(t *testing.T) {
	ada, bob := pair(t, says("Noodles"), says("[DECISION] Yes"))
	c := ada.onCalendar(time.Now())
	ada.execute("steps: [{id: talk, conversation: {peer: bob, topic: Lunch, rounds: 1, approval: true}}]", "")
	ada.soon("/approvals", `"kind":"outcome"`)
	id := ada.inbox()[0].Conversation
	runs := fmt.Sprint("runs=", len(get[[]any](ada, "/runs")))
	c.passes(time.Hour, 100*days)
	ada.lists(runs)
	ada.do(id, "approve", nil)
	bob.await(id, conversation.Approved)
	ada.reaches(ada.executions("flow", 1)[0].ID, workflow.Completed)
	for end := time.Now().Add(time.Minute); len(get[[]any](ada, "/runs")) > 0 && time.Now().Before(end); { // Bob may not have confirmed the last entry yet.
		c.passes(days)
	}
	ada.lists("runs=0")
	contains(t, lines(ada.show(id)), "Noodles", "Yes")
	file, err := ada.Download(t.Context(), "/conversations/"+id+"/export")
	must(t, err)
	_, err = conversation.Verify(file)
	must(t, err)
}

func TestConsoleShowsAThreadWhoseRunsArePastRetention(t *testing.T) {
	b, ada := newBrowser(t), newNode(t, "ada", forgetful, echoes)
	c := ada.onCalendar(time.Now())
	ada.tell("rep", "home", "Hello")
	c.passes(time.Hour, 90*days)
	p := b.signIn(ada)
	p.visit("/chat/home")
	p.sees(".turn", "(Hello)")
	p.click(".turn", "Steps, time and tokens")
	p.sees("main", "past retention")
}

func TestEachOrderToForgetIsAuditedOnce(t *testing.T) {
	ada := newNode(t, "ada", accepting, nil)
	id := ada.note("rep", fields{"text": "The desk is in room 12"})
	ada.note("rep", fields{"text": "The cat is called Miso"})
	ada.forget(id)
	for range 2 {
		contains(t, ada.request("DELETE /api/agents/rep/memories", ""), "status 200")
	}
	ada.stored(func(s *store.Snapshot) {
		var subjects []string
		for _, act := range store.Decode[auth.Act](s, auth.AuditStream) {
			if act.Action == "forget" {
				subjects = append(subjects, act.Subject)
			}
		}
		equal(t, strings.Join(subjects, "|"), "note "+id+" of rep|all of rep|all of rep")
	})
}
