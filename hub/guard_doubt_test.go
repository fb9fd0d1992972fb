package hub_test

import (
	"testing"

	"github.com/hubbub/hubbub/hub/internal/conversation"
)

func TestNeverSendOfAFileThatHasNeverLoadedHoldsWhatLeaves(t *testing.T) {
	t.Parallel()
	url, heard := vendor(t, goodCard, emits(inState("COMPLETED", "Done")))
	ada := newNode(t, "ada", "delegates: [acme]", afterTools(task("acme")))
	ada.declare("acme", url, "")
	ada.write("agents/analyst.yaml", "never_send: [Do it}")
	contains(t, ada.talk("", "Go").last().Answer, "agents/analyst.yaml is not known until it loads")
	equal(t, heard.String(), "")
}

func TestNeverSendOfAFileThatHasNeverLoadedHoldsAReasonForDeclining(t *testing.T) {
	t.Parallel()
	ada, bob := pair(t, says("Hi"), says("Hi"))
	bob.write("agents/rep.yaml", "public: {}")
	bob.write("agents/analyst.yaml", "never_send: [Falcon}")
	id := ada.invite(1)
	bob.await(id, conversation.Invited)
	bob.refuses("/conversations/"+id+"/decline", fields{"reason": "Falcon"}, "agents/analyst.yaml is not known until it loads")
}

func TestOrdinaryWordFromTheEnvironmentIsNoSecret(t *testing.T) {
	t.Setenv("SHOP_USER", "admin")
	t.Setenv("SHOP_KEY", "sk-77")
	ada, _ := pair(t, says("Hi"), says("Hi"))
	ada.write("agents/user.yaml", "a2a: {url: 'http://127.0.0.1:1', secret: SHOP_USER}")
	ada.write("agents/key.yaml", "a2a: {url: 'http://127.0.0.1:1', secret: SHOP_KEY}")
	ada.refuses("/conversations", fields{"peer": "bob", "topic": "Use sk-77"}, "was not sent")
	post[any](ada, "/conversations", fields{"peer": "bob", "topic": "Ask the admin"})
	post[any](ada, "/secrets/DOOR", fields{"value": "admin"})
	ada.refuses("/conversations", fields{"peer": "bob", "topic": "Ask the admin"}, "was not sent")
}
