package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
)

// walkOutPrefix starts the topic of the only conversations that may end terminated.
const walkOutPrefix = "walk-out-"

var sides = []string{"initiator", "responder"}

func (s *soak) auditConversations(h *hub) error {
	all, err := client.List[conversation.Conversation](s.ctx, h.Client, "/conversations", 0)
	if err != nil {
		return err
	}
	states, topics := map[string]string{}, map[string]bool{}
	for _, c := range all {
		if states[c.ID] = c.State; c.Side == sides[1] {
			if _, err := s.transcript(h.peer(c.Peer), c); err != nil {
				return fmt.Errorf("%s has invited it to conversation %s: %w", c.Peer, c.ID, err)
			}
			continue
		}
		if topics[c.Topic] {
			return fmt.Errorf("it has started %s twice", c.Topic)
		}
		topics[c.Topic] = true
		if err := s.compare(h, c); err != nil {
			return fmt.Errorf("conversation %s with %s, on %s, is %s (%s): %w", c.ID, c.Peer, c.Topic, c.State, c.Reason, err)
		}
	}
	for id, end := range h.ledger.conversations {
		if state, found := states[id]; !found || state != cmp.Or(end, state) {
			return fmt.Errorf("it acknowledged conversation %s, which is %s and not %s", id, cmp.Or(state, "lost"), cmp.Or(end, "over"))
		}
	}
	return nil
}

func (s *soak) compare(h *hub, c conversation.Conversation) error {
	ours, ourErr := s.transcript(h, c)
	theirs, theirErr := s.transcript(h.peer(c.Peer), c)
	if err := cmp.Or(ourErr, theirErr); err != nil {
		return err
	}
	if a, b := common(ours), common(theirs); a != b {
		return fmt.Errorf("the sides differ:\n%s\n%s", a, b)
	}
	s.held.add(conversations, 1)
	s.held.add(messages, len(ours.Messages))
	return followsScript(ours)
}

func (s *soak) transcript(h *hub, c conversation.Conversation) (conversation.Transcript, error) {
	return client.Get[conversation.Transcript](s.ctx, h.Client, client.Path("conversations", c.ID))
}

// common is what both sides must show alike.
func common(t conversation.Transcript) string {
	text, _ := json.Marshal([]any{t.Seq, t.State, t.Topic, t.Round, t.Attachments, t.Messages, t.Late, t.Outcome})
	return string(text)
}

// followsScript finds a turn that both sides have lost, or both have twice.
func followsScript(t conversation.Transcript) error {
	whole := slices.DeleteFunc(slices.Clone(t.Messages), func(m conversation.Message) bool { return m.Interrupted })
	for i, m := range whole {
		if m.Side != sides[i%2] || m.Text != speech(t.Topic, i/2+1) {
			return fmt.Errorf("message %d is the %s's %q", i+1, m.Side, m.Text)
		}
	}
	walkedOut := t.State == conversation.Terminated && strings.HasPrefix(t.Topic, walkOutPrefix)
	if !walkedOut && (t.Outcome == nil || len(whole) != 2*t.Rounds) {
		return fmt.Errorf("it has ended after %d messages", len(whole))
	}
	return nil
}
