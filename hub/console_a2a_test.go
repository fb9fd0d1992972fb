package hub_test

import "testing"

func TestConsoleShowsOutsideAgentsAndOutsidersTasks(t *testing.T) {
	b := newBrowser(t)
	url, _ := vendor(t, goodCard, emits(`{"message": {"parts": [{"text": "They cost 12 each."}]}}`))
	n := newNode(t, "ada", accepting, says("[HANDOFF] May I give them 10% off?"))
	n.declare("acme", url, "")
	p := b.signIn(n)
	p.visit("/agents/acme")
	p.sees("#editor", "It runs outside this hub", "!Tools", "!Public")
	p.write(`[name="set.description"]`, "Quotes prices.")
	p.click("#editor", "Save")
	p.sees("#editor output", "Saved.")
	p.look("agent-outside")
	p.visit("/agents/rep")
	p.click("#editor", "Serve it over A2A")
	p.click("#editor", "Save")
	p.sees("#editor output", "Saved.")
	p.look("agent-served")
	p.visit("/agents")
	p.sees("#agent-acme", "Quotes prices.", "outside, over A2A")
	p.look("agents-outside")

	post[any](n, "/chat", fields{"agent": "acme", "message": "What do mirrors cost?"})
	p.visit("/runs/" + get[[]struct{ ID string }](n, "/runs")[0].ID)
	p.sees("main", "Reply from outside", "They cost 12 each.")
	p.look("run-outside")

	shop := n.outsider("shop")
	id := shop.idIn(shop.send("A discount?"))
	p.visit("/inbox")
	p.sees(".question", "rep needs you, in a task of shop", "10% off")
	p.look("inbox-task")
	p.click(".question", "End the task")
	p.sees("main", "Nothing waits for you")
	contains(t, shop.call("GetTask", fields{"id": id}), "TASK_STATE_FAILED")
}
