package conversation

import "github.com/hubbub/hubbub/hub/internal/refusal"

// guard refuses text that would carry a secret to the peer. Before an
// invitation is answered, every agent says what is secret.
func (c *Conversations) guard(r *record, what, text string) error {
	return c.sendable(r.now().Agents[r.Side], what, text)
}

// sendable checks texts, both as they are and as JSON, against an agent's guard.
func (c *Conversations) sendable(agent, what string, texts ...string) error {
	for _, text := range texts {
		if text == "" { // So a person can always end a conversation.
			continue
		}
		guard, err := c.agents.Guard(agent)
		if err != nil {
			return err
		}
		if found := guard.CheckJSON([]byte(text)); found != nil {
			return refusal.Forbidden.Errorf("the %s was not sent, as %v", what, found)
		}
	}
	return nil
}
