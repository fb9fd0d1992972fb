package conversation

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Pause holds a conversation. It acts at once on this hub, link or no link.
func (c *Conversations) Pause(who auth.Caller, id string) (Conversation, error) {
	return c.command(who, id, "pause", func(tx *store.Tx, r *record) error {
		if err := r.mustBe(Active, Paused); err != nil || r.now().Holds[r.Side] {
			return err
		}
		if r.now().Phase == concluding {
			return refusal.Conflict.Errorf("the last message has been written, so there is nothing to pause")
		}
		return r.hold(tx, "you paused it", false)
	})
}

// Resume lifts this side's hold. The note is for the local agent alone.
func (c *Conversations) Resume(who auth.Caller, id, note string) (Conversation, error) {
	return c.command(who, id, "resume", func(tx *store.Tx, r *record) error {
		if err := r.mustBe(Paused); err != nil {
			return err
		}
		if !r.now().Holds[r.Side] {
			return refusal.Conflict.Errorf("%s has paused this conversation, and only it can resume", r.Hubs[r.other()])
		}
		if err := checkText("note", note, maxNote); err != nil {
			return refusal.Invalid.Errorf("%v", err)
		}
		err := r.lift(tx)
		if strings.TrimSpace(note) != "" {
			r.setAside(tx, aside{Note: note})
		}
		return err
	})
}

// Terminate ends a conversation with no outcome. The peer is told the reason.
func (c *Conversations) Terminate(who auth.Caller, id, reason string) (Conversation, error) {
	return c.command(who, id, "terminate", func(tx *store.Tx, r *record) error {
		if err := cmp.Or(r.mustBe(Invited, Active, Paused, PendingApproval, Rejected), c.guard(r, "reason", reason)); err != nil {
			return err
		}
		return r.terminate(tx, reason)
	})
}

// command makes a person's change to the conversation whose id starts as typed, and audits it.
func (c *Conversations) command(who auth.Caller, typed, action string, edit func(*store.Tx, *record) error) (Conversation, error) {
	if err := who.May(auth.Admin); err != nil {
		return Conversation{}, err
	}
	id, err := c.store.Resolve(kind, typed, "hubbub conversation list")
	if err != nil {
		return Conversation{}, err
	}
	c.config.Refresh() // The person may just have mended what made it pause, or added to never_send.
	r, err := c.change(id, func(tx *store.Tx, r *record) error {
		subject := "conversation " + r.ID + " with " + r.Hubs[r.other()]
		if digest := r.now().Outcome; len(digest) > 0 {
			subject += ", outcome " + hex.EncodeToString(digest)
		}
		who.Audit(tx, action, subject)
		return edit(tx, r)
	})
	if err != nil {
		return Conversation{}, err
	}
	return c.view(r), nil
}

func (r *record) mustBe(states ...string) error {
	if status := r.now().Status(); !slices.Contains(states, status) {
		return wrongState(r.ID, status, states...)
	}
	return nil
}

// nextSteps says what a person can do in each state.
var nextSteps = map[string]string{
	Invited:         "the invited side must first `accept` it",
	Active:          "follow it with `hubbub conversation watch`, or `pause` it",
	Paused:          "the side that holds it must first `resume` it",
	PendingApproval: "its outcome waits, so `approve`, `reject`, `edit` or `reopen` it",
	Rejected:        "first `edit` its outcome, or `reopen` it",
}

func wrongState(id, status string, wanted ...string) error {
	return refusal.Conflict.Errorf("conversation %s is %s, and that needs it to be %s; %s", id, status, strings.Join(wanted, " or "),
		cmp.Or(nextSteps[status], "it is over, so begin another with `hubbub conversation start`"))
}
