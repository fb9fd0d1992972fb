package conversation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Accept takes up an invitation.
func (c *Conversations) Accept(who auth.Caller, typed string, part Part) (Conversation, error) {
	r, err := c.find(who, typed)
	if err != nil {
		return Conversation{}, err
	}
	files := c.config.Refresh()
	part.Agent = cmp.Or(part.Agent, r.Log.Wanted)
	part, err = c.checkPart(files, part)
	return c.command(who, r.ID, "accept invitation", func(tx *store.Tx, r *record) error {
		if err := cmp.Or(r.mustBeInvited(), err); err != nil {
			return err
		}
		return c.accept(tx, r, files, part)
	})
}

// Decline says no to an invitation. The peer is told the reason.
func (c *Conversations) Decline(who auth.Caller, id, reason string) (Conversation, error) {
	return c.command(who, id, "decline invitation", func(tx *store.Tx, r *record) error {
		if err := cmp.Or(r.mustBeInvited(), c.guard(r, "reason", reason)); err != nil {
			return err
		}
		return r.write(tx, &wire.Event{Action: &wire.Event_Decline{Decline: &wire.Stop{Reason: reason}}})
	})
}

func (r *record) mustBeInvited() error {
	if r.Side == initiator {
		return refusal.Conflict.Errorf("this hub sent the invitation, so it is for %s to answer", r.Hubs[responder])
	}
	return r.mustBe(Invited)
}

func (c *Conversations) accept(tx *store.Tx, r *record, files *config.Config, part Part) error {
	r.Calls, r.Outside = false, c.agents.Tokens.Speaks(part.Agent)
	return r.write(tx, &wire.Event{Action: &wire.Event_Accept{Accept: &wire.Accept{
		Agent: part.Agent, MaxMessage: uint32(files.Limits.Message), Approval: part.Approval, Attachments: r.bring(tx, part),
	}}})
}

// consider accepts an invitation as soon as the agent files say so. Until then it waits for a person.
func (c *Conversations) consider(ctx context.Context, r *record) error {
	from, err := c.peers.Identify(r.Peer)
	if err != nil && !errors.Is(err, peer.ErrRemoved) {
		return err
	}
	for files := c.config.Refresh(); ; files = c.config.Now() {
		if speaker := c.autoAccepting(files, from.Name, r.Log.Wanted); speaker != "" {
			_, err := c.change(r.ID, func(tx *store.Tx, r *record) error {
				if r.now().Phase != Invited {
					return nil
				}
				return c.accept(tx, r, files, Part{Agent: speaker})
			})
			return err
		}
		if !r.Calls {
			if r, err = c.change(r.ID, func(_ *store.Tx, r *record) error { r.Calls = r.Calls || r.now().Phase == Invited; return nil }); err != nil {
				return err
			}
		}
		select {
		case <-files.Replaced():
		case <-ctx.Done():
			return nil
		}
	}
}

// autoAccepting names the first agent that is ready, wanted, and takes this peer's invitations.
func (c *Conversations) autoAccepting(files *config.Config, peerName, wanted string) string {
	isPeer := func(name string) bool { return name != "" && peer.SameName(name, peerName) }
	for _, candidate := range files.Agents {
		ready, err := c.agents.Public(files, candidate.Name)
		if err == nil && strings.EqualFold(cmp.Or(wanted, ready.Name), ready.Name) && slices.ContainsFunc(ready.Public.AutoAccept, isPeer) {
			return ready.Name
		}
	}
	return ""
}
