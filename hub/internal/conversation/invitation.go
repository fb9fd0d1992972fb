package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Part is what a person brings to their side of a conversation.
type Part struct {
	Agent    string `json:"agent,omitempty" doc:"The public agent that speaks for this hub. By default the one that was asked for, or the only one"`
	Approval bool   `json:"approval,omitempty" doc:"The outcome needs this hub's approval"`
	Brief    string `json:"brief,omitempty" doc:"For the local agent alone"`
	Context  []File `json:"context,omitempty" doc:"For the local agent alone"`
	Attach   []File `json:"attach,omitempty" doc:"For both sides to read"`
}

// Start asks for a conversation.
type Start struct {
	Peer   string `json:"peer" doc:"The peer's local name"`
	Topic  string `json:"topic"`
	Goal   string `json:"goal,omitempty"`
	With   string `json:"with,omitempty" doc:"The peer's agent that is wanted"`
	Rounds *int   `json:"rounds,omitempty" doc:"By default limits.rounds"`
	Part
}

// Start invites a peer. If the peer is offline, the invitation waits for it.
func (c *Conversations) Start(who auth.Caller, request Start) (Conversation, error) {
	return c.StartAs(who, store.NewID(), request, func(*store.Tx) error { return nil })
}

// StartAs is Start for a caller who has chosen the id, and has a change of its own to commit with it.
func (c *Conversations) StartAs(who auth.Caller, id string, request Start, also func(*store.Tx) error) (Conversation, error) {
	if err := who.May(auth.Admin); err != nil {
		return Conversation{}, err
	}
	with, err := c.peers.Find(who, request.Peer)
	if err != nil {
		return Conversation{}, err
	}
	if with.Gone {
		return Conversation{}, refusal.Conflict.Errorf("%s has removed this hub; pair with it again first", with.Name)
	}
	files := c.config.Refresh()
	part, partErr := c.checkPart(files, request.Part)
	wanted, wantedErr := theirAgent(with, request.With)
	if err := cmp.Or(partErr, wantedErr); err != nil {
		return Conversation{}, err
	}
	invite := &wire.Invite{
		Topic: strings.TrimSpace(request.Topic), Goal: strings.TrimSpace(request.Goal), Wanted: wanted,
		Rounds: roundCount(*cmp.Or(request.Rounds, &files.Limits.Rounds)),
		Agent:  part.Agent, MaxMessage: uint32(files.Limits.Message), Approval: part.Approval,
	}
	// What the guard finds is told last, so that the only way to learn that a text passes is to send it.
	found := c.sendable(part.Agent, "topic or goal", invite.Topic, invite.Goal)
	var r *record
	err = c.store.Update(func(tx *store.Tx) error {
		r = c.begin(tx, id, with, initiator)
		invite.Attachments, r.Outside = r.bring(tx, part), c.agents.Tokens.Speaks(part.Agent)
		err := cmp.Or(r.write(tx, &wire.Event{Action: &wire.Event_Invite{Invite: invite}}), c.charge(tx, r), found)
		if c.save(tx, r); err != nil {
			return err
		}
		return also(tx)
	})
	if err != nil {
		return Conversation{}, err
	}
	return c.view(r), nil
}

// checkPart gives the part with its agent settled. It comes before the transaction, as guarding a large file is slow.
func (c *Conversations) checkPart(files *config.Config, part Part) (Part, error) {
	speaker, err := c.pickAgent(files, part.Agent)
	if err != nil {
		return part, err
	}
	if err := checkText("brief", part.Brief, maxNote); err != nil {
		return part, refusal.TooLarge.Errorf("%v; give a longer one as a context file", err)
	}
	limit := files.Limits.Attachments
	err = cmp.Or(checkFiles("context files", part.Context, limit), checkFiles("attachments", part.Attach, limit))
	for _, f := range part.Attach {
		if err == nil {
			err = c.sendable(speaker.Name, "attachment "+f.Name, f.Name, f.Text)
		}
	}
	part.Agent = speaker.Name
	return part, err
}

// bring stores a part, and gives the announcement of its attachments.
func (r *record) bring(tx *store.Tx, part Part) []*wire.Attachment {
	if part.Brief != "" || part.Context != nil {
		r.setAside(tx, aside{Brief: part.Brief, Context: part.Context})
	}
	return r.attach(tx, part.Attach)
}

// pickAgent gives the named agent or, with no name, the only public one.
func (c *Conversations) pickAgent(files *config.Config, name string) (*config.Agent, error) {
	if name != "" {
		return c.agents.Public(files, name)
	}
	var names []string
	for _, candidate := range files.Agents {
		if candidate.Public != nil {
			names = append(names, candidate.Name)
		}
	}
	switch len(names) {
	case 0:
		return nil, refusal.Conflict.Errorf("this hub has no public agent; run `hubbub init`, or `hubbub check` if it should have one")
	case 1:
		return c.agents.Public(files, names[0])
	}
	return nil, refusal.Invalid.Errorf("name the agent that is to speak, with --agent: %s", strings.Join(names, " or "))
}

// theirAgent gives the name of a peer's public agent as the peer spells it. A peer that
// has only just paired has yet to list its agents, and is asked for the name as it is.
func theirAgent(with peer.Peer, name string) (string, error) {
	var names []string
	for _, candidate := range with.Agents {
		if strings.EqualFold(candidate.Name, name) {
			return candidate.Name, nil
		}
		names = append(names, candidate.Name)
	}
	if name == "" || names == nil && !with.Online {
		return name, nil
	}
	return "", refusal.NotFound.Errorf("%s has no public agent %q%s", with.Name, name, refusal.Hint(name, slices.Values(names)))
}
