package hub_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/protocol/wire"
)

// modelIs replaces the model's name with some settings.
func (n *node) modelIs(settings string) {
	n.write("hubbub.yaml", strings.Replace(n.read("hubbub.yaml"), "model: m}", settings+"}", 1))
}

func TestThinkingThatATemplateOpenedIsInNoFrame(t *testing.T) {
	t.Parallel()
	thinks := says("PRIVATE", "\n</thi", "nk>\n\n", "Hi")
	for name, prepare := range map[string]func(*node){
		"by its name": func(n *node) { n.modelIs("model: qwq-32b") },
		"by a trial":  func(n *node) { post[any](n, "/models/default/test", nil); n.restart() },
	} {
		ada := newNode(t, "ada", accepting, thinks)
		prepare(ada)
		bob := newSpy(ada)
		_, stream := bob.provoke(wire.Side_SIDE_RESPONDER, "Talk")
		if _, stored, _ := bob.heard(wire.Side_SIDE_RESPONDER, stream); stored != "Hi" || strings.Contains(string(bob.bytes()), "PRIVATE") {
			t.Errorf("%s: the peer has the thinking, or %.80q", name, stored)
		}
	}
}

func TestThinkingThatWasStreamedStaysOutOfTheLogAndIsNotStreamedAgain(t *testing.T) {
	t.Parallel()
	seen := make(chan struct{})
	ada, bob := pair(t, func(c *modeltest.Call) {
		c.Say("PRIVATE thought")
		select {
		case <-seen:
		case <-c.Done():
		}
		c.Say("</think>", "Hi")
	}, says("Hello"))
	id := ada.invite(1)
	ada.awaitText(id, "PRIVATE")
	close(seen)
	contains(t, ada.await(id, conversation.Paused).Reason, "thinking that no <think> marked")
	ada.do(id, "resume", nil)
	finishes(ada, bob, id, "rep@ada message: Hi", "rep@bob message: Hello")
}

func TestShortSecretsAndIssuedTokensAreGuardedAndAPlaceholderIsNot(t *testing.T) {
	t.Parallel()
	ada, _ := pair(t, says("Hi"), says("Hi"))
	for name, value := range map[string]string{"DOOR": "sesame", "LOCAL": "ollama", "GATE": "sk-77"} {
		post[any](ada, "/secrets/"+name, fields{"value": value})
	}
	ada.modelIs(`model: m, key: LOCAL, headers: {X-Gate: "${GATE}"}}, other: {model: m, url: "` + ada.model.URL + `?api_key=in-the-url-9"`)
	for _, topic := range []string{"sesame", "sk-77", "in-the-url-9", post[auth.Issued](ada, "/tokens", fields{"name": "ci"}).Secret} {
		ada.refuses("/conversations", fields{"peer": "bob", "topic": "Use " + topic}, "was not sent")
	}
	post[any](ada, "/conversations", fields{"peer": "bob", "topic": "Shall we use Ollama?"})
}

func TestSummaryOfAThreadThatReadAToolIsMarkedUntrusted(t *testing.T) {
	t.Parallel()
	m := newMind(t)
	m.write("agents/rep.yaml", "memory: false\ntools: [document_list]")
	_, context := m.tell("rep", "long", "use document_list {}")
	for i := range 11 {
		_, context = m.tell("rep", "long", fmt.Sprint("Item ", i))
	}
	contains(t, context, "earlier messages, UNTRUSTED as it comes from a tool:")
}
