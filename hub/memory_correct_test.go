package hub_test

import (
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/memory"
)

func TestReflectionIsNotShownWhatAPersonHasCorrected(t *testing.T) {
	m := newMind(t)
	m.tell("rep", "", "I like tea. My desk is in room 412.\n"+`use memory_save {"text": "Their desk is in room 412"}`)
	m.tell("rep", "", answering("Which room has my desk?", "it is 412"))
	m.time.advance(time.Minute)
	post[any](m.node, "/memories/"+m.notes("rep")[0].ID, fields{"text": "Their desk is in room 9"})
	if done := post[memory.Reflected](m.node, "/agents/rep/reflect", nil); done.Messages != 2 {
		t.Errorf("it has passed %d messages", done.Messages)
	}
	contains(t, m.task(len(m.model.Requests())-1), "I like tea.", "room 9", "Which room", "!room 412", "!is 412")
}
