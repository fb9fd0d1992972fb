package hub_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/protocol/wire"
)

func TestNothingAfterAHandoffMarkerReachesThePeerWhereverThatStands(t *testing.T) {
	type reply struct {
		script
		asked string
	}
	replies := []reply{
		{says("Let me check. [HANDOFF]"), "rep asks you, in words that bob has seen too: Let me check."},
		{func(c *modeltest.Call) {
			if c.Has("tool_call_id") {
				c.Say("PRIVATE?")
			} else {
				c.Say("Let me check. [HANDOFF]")
				c.Use("unknown", "{}")
			}
		}, "rep asks you: PRIVATE?"},
	}
	for rest, asked := range map[string]string{
		"\n[HANDOFF] PRIVATE?":                  "PRIVATE?",
		" **[Handoff]:** PRIVATE? [CLOSE]":      "PRIVATE?",
		"\n\n## [HAND-OFF: PRIVATE?]":           "[HAND-OFF: PRIVATE?]",
		" [handoff - PRIVATE?]":                 "[handoff - PRIVATE?]",
		" [Handoff to Ada] PRIVATE?":            "[Handoff to Ada] PRIVATE?",
		" [HANDOFF NEEDED] PRIVATE?":            "[HANDOFF NEEDED] PRIVATE?",
		"[HANDOFF] PRIVATE [HANDOFF] twice now": "PRIVATE [HANDOFF] twice now",
	} {
		text := "Let me check." + rest
		replies = append(replies, reply{says(text), "rep asks you: " + asked}, reply{says(strings.Split(text, "")...), "rep asks you: " + asked})
	}
	ada := newNode(t, "ada", accepting, func(c *modeltest.Call) {
		_, topic, _ := strings.Cut(c.Body, "Topic: ")
		i, _ := strconv.Atoi(topic[:4])
		replies[i].script(c)
	})
	bob, side := newSpy(ada), wire.Side_SIDE_INITIATOR
	for i, r := range replies {
		id, stream := bob.provoke(side, fmt.Sprintf("%04d", i))
		if _, stored, _ := bob.heard(side, stream); stored != "Let me check." {
			t.Errorf("reply %d: the peer has %q", i, stored)
		}
		equal(t, ada.show(id).Reason, r.asked)
	}
	contains(t, fmt.Sprintf("%q", bob.bytes()), "!PRIVATE")
}
