package conversation

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// TakeOver silences the local agent, and stops its turn. The person then speaks for this side.
func (c *Conversations) TakeOver(who auth.Caller, id string) (Conversation, error) {
	return c.command(who, id, "take over", func(_ *store.Tx, r *record) error {
		r.TakenOver = true
		return r.mustBe(Invited, Active, Paused, PendingApproval, Rejected)
	})
}

// HandBack lets the local agent speak again. It sees all that was said.
func (c *Conversations) HandBack(who auth.Caller, id string) (Conversation, error) {
	return c.command(who, id, "hand back", func(_ *store.Tx, r *record) error {
		if !r.TakenOver {
			return refusal.Conflict.Errorf("conversation %s has not been taken over", r.ID)
		}
		r.TakenOver = false
		return nil
	})
}

// Said is a person's message.
type Said struct {
	Text string          `json:"text"`
	Type string          `json:"type,omitempty" enum:"message,proposal,decision,close"`
	Data json.RawMessage `json:"data,omitempty"`
}

func (s Said) check(limit int) error {
	if strings.TrimSpace(s.Text) == "" {
		return refusal.Invalid.Errorf("the message is empty")
	} else if len(s.Text)+len(s.Data) > limit {
		return refusal.TooLarge.Errorf("the message is over %s, the smaller limits.message of the two hubs", config.Size(limit))
	}
	return nil
}

// Say sends a person's message, and lifts this side's hold. In this side's turn
// it takes the turn; otherwise it goes out at once, and takes none.
func (c *Conversations) Say(who auth.Caller, typed string, said Said) (Conversation, error) {
	r, err := c.find(who, typed)
	if err != nil {
		return Conversation{}, err
	}
	message := &wire.Message{Type: typeNamed(said.Type), Text: said.Text, Data: said.Data, Person: true}
	if err = said.check(r.now().MaxMessage); err == nil {
		c.config.Refresh()
		err = c.sendable(r.now().Agents[r.Side], "message", said.Text, string(said.Data))
	}
	return c.command(who, r.ID, "speak", func(tx *store.Tx, r *record) error {
		return cmp.Or(r.mustBe(Active, Paused), err, r.interpose(tx, message))
	})
}

func (r *record) interpose(tx *store.Tx, message *wire.Message) error {
	now := r.now()
	switch {
	case now.Phase != Active:
		return refusal.Conflict.Errorf("the last message has been written")
	case !r.TakenOver:
		return refusal.Conflict.Errorf("the agent speaks for this side; first run `hubbub conversation takeover %.8s`", r.ID)
	case now.Holds[r.Side]:
		if err := r.lift(tx); err != nil {
			return err
		}
	}
	message.Turn, message.Interjection = uint32(now.Turn), now.speaker() != r.Side
	return r.say(tx, message)
}
