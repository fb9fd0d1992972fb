package conversation

import (
	"context"
	"encoding/hex"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// question is what a conversation has in the inbox.
type question struct {
	ID      string        `json:",omitempty"`
	Kind    approval.Kind `json:",omitempty"`
	Subject string        `json:",omitempty"`
}

// ask makes the inbox agree with the record, so that a question is there exactly while it matters.
func (r *record) ask(tx *store.Tx) {
	now, peer := r.now(), r.Hubs[r.other()]
	wanted := approval.Approval{Conversation: r.ID}
	switch {
	case now.Phase == Invited && r.Calls:
		wanted.Kind, wanted.Title, wanted.Detail = approval.Invitation, peer+" invites you to a conversation", now.Topic
	case now.Status() == Paused && now.Holds[r.Side] && r.Calls:
		wanted.Kind, wanted.Title, wanted.Detail = approval.Handoff, now.Agents[r.Side]+" needs you, in its conversation with "+peer, r.Why
	case now.Phase == PendingApproval && now.Asked[r.Side] && !now.Signed[r.Side] && !r.reviewing():
		wanted.Kind, wanted.Title, wanted.Detail = approval.Outcome, "An outcome with "+peer+" waits for your approval", now.Topic
		wanted.Subject = hex.EncodeToString(now.Outcome)
	case now.Phase == Rejected && now.Stop != r.Side && !r.reviewing():
		wanted.Kind, wanted.Title, wanted.Detail = approval.Rejection, peer+" has rejected an outcome", now.Reason
		wanted.Subject = hex.EncodeToString(now.Outcome)
	}
	if wanted.Kind == r.Question.Kind && wanted.Subject == r.Question.Subject {
		return
	}
	if r.Question.ID != "" {
		approval.Withdraw(tx, r.Question.ID)
	}
	if r.Question = (question{Kind: wanted.Kind, Subject: wanted.Subject}); wanted.Kind != "" {
		r.Question.ID = approval.Ask(tx, wanted)
	}
}

// decide is the approval.Decider of a conversation's questions.
func (c *Conversations) decide(_ context.Context, who auth.Caller, q approval.Approval, yes bool, answer approval.Answer) (err error) {
	switch id := q.Conversation; {
	case q.Kind == approval.Invitation && yes:
		_, err = c.Accept(who, id, Part{Agent: answer.Agent})
	case q.Kind == approval.Invitation:
		_, err = c.Decline(who, id, answer.Comment)
	case q.Kind == approval.Handoff && yes:
		_, err = c.Resume(who, id, answer.Note)
	case q.Kind == approval.Rejection && yes:
		_, err = c.Reopen(who, id, MoreRounds)
	case q.Kind == approval.Handoff || q.Kind == approval.Rejection:
		_, err = c.Terminate(who, id, answer.Comment)
	case yes:
		_, err = c.Approve(who, id, "") // The question does not show the outcome.
	default:
		_, err = c.Reject(who, id, answer.Comment)
	}
	return err
}
