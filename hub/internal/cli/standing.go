package cli

import (
	"fmt"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/conversation"
)

// standing says where a conversation stands, and what a person can do about it.
func standing(c conversation.Conversation) string {
	text := "It is " + c.State + "."
	switch {
	case c.State == conversation.Invited && c.Side == "responder":
		text = fmt.Sprintf("%s invites you. Answer with `hubbub conversation accept %.8s`, or `decline`.", c.Peer, c.ID)
	case c.State == conversation.Invited:
		text = "Waiting for " + c.Peer + " to accept."
	case c.Held:
		text = fmt.Sprintf("It is paused: %s\nGo on with `hubbub conversation resume %.8s`.", indented(c.Reason), c.ID)
	case c.Waits == approval.Outcome:
		text = fmt.Sprintf("Its outcome waits for you: `hubbub conversation approve %.8s`, or `edit` or `reject`.", c.ID)
	case c.State == conversation.PendingApproval:
		text = "Its outcome waits for " + c.Peer + "."
	case c.State == conversation.Rejected:
		text = fmt.Sprintf("It was rejected by %s\nGo on with `hubbub conversation edit %.8s`, or `reopen` or `terminate`.", indented(c.Reason), c.ID)
	case c.State == conversation.Paused:
		text = "It is paused, " + c.Reason + "."
	case c.Reason != "":
		text = "It was " + c.State + " by " + indented(c.Reason)
	}
	if c.TakenOver {
		text += fmt.Sprintf("\nYou speak for this side: `hubbub conversation say %.8s TEXT`, or `handback`.", c.ID)
	}
	if c.Forked {
		text += "\n" + c.Peer + " holds another history of it, as one of the hubs was restored from a backup."
	}
	if c.Pending {
		text += "\n" + c.Peer + " is offline, so what was last done here is pending."
	}
	return text
}
