package hub_test

import "testing"

func TestConsoleShowsAnExecutionTheQuestionOfItsConversation(t *testing.T) {
	b := newBrowser(t)
	ada, _ := pair(t, says("[PROPOSAL] Noodles"), says("[DECISION] Yes"))
	p := b.signIn(ada)
	p.visit("/executions/" + ada.execute("steps: [{id: talk, conversation: {peer: bob, topic: Lunch, rounds: 1, approval: true}}]", ""))
	p.sees(".execution .question", "outcome")
	p.look("execution-outcome")
}
